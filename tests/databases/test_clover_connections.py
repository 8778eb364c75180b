"""How a graph reaches a database, and the components for vendors whose servers the tests do not have."""

import pytest

from harness.binary import BINARY
from harness.databases import only
from harness.graph import Graph, tag
from harness.servers import PASSWORD, USER

# What Java's PBEWithMD5AndDES makes of PASSWORD with the key "master".
ENCRYPTED = "GLdgMypsRSo="


def url_of(db):
    return f"jdbc:{db.kind}://127.0.0.1:{db.server.port}/{db.name}"


def connected(samovar, **connection):
    graph = Graph(samovar)
    graph.globals.append(tag("Connection", id="db", type="JDBC", **connection))
    return graph


def querying(samovar, **connection):
    graph = connected(samovar, **connection)
    return graph.node("DB_INPUT_TABLE", "In", outputs=["n:integer"], dbConnection="db", sqlQuery="select 7")


@only("mysql")
def test_an_encrypted_password(samovar, db):
    graph = querying(samovar, dbURL=url_of(db), user=USER, password=ENCRYPTED, passwordEncrypted=True)
    assert "Set SAMOVAR_CLOVER_PASSWORD" in samovar.fails(graph)
    assert "was not encrypted with" in samovar.fails(graph, "-p", "SAMOVAR_CLOVER_PASSWORD=other")
    assert samovar.rows(graph, "-p", "SAMOVAR_CLOVER_PASSWORD=master") == [[7]]
    outcome = samovar("-pass", "master", "-v", "test.grf", program=BINARY.with_name("clover"))
    assert outcome.status == 0
    assert "master" not in outcome.log


@only("postgresql")
def test_a_jndi_name(samovar, db):
    graph = querying(samovar, jndiName="java:comp/env/jdbc/shop")
    samovar.write("simple-jndi/jdbc.properties", "")
    assert "no line for jdbc/shop/url" in samovar.fails(graph)
    lines = {"url": url_of(db), "user": USER, "password": PASSWORD}
    samovar.write("simple-jndi/jdbc.properties", "".join(f"jdbc/shop/{key}={value}\n" for key, value in lines.items()))
    assert samovar.rows(graph) == [[7]]


@only("postgresql")
def test_the_oracle_reader_with_a_stand_in(samovar, db):
    source = {"tnsname": db.odbc_connection()["database"], "username": USER, "password": PASSWORD}
    graph = Graph(samovar).node("ORACLE_DATA_READER", outputs=["n:integer, s"], sqlQuery="select 1, 'a'", **source)
    assert samovar.rows(graph) == [[1, "a"]]


@only("postgresql")
@pytest.mark.parametrize("type", ["DB2", "MS_SQL"])
def test_a_vendors_writer_replaces_rows_of_a_stand_in(samovar, db, type):
    db.run("create table t (n int check (n > 0), s varchar(9)); insert into t values (9, 'old')")
    graph = connected(samovar, dbURL=url_of(db), user=USER, password=PASSWORD)
    graph.read("In", "n:integer, s", [[1, "a"], [2, None]])
    samovar.run(graph.node(f"{type}_DATA_WRITER", inputs=["In:0"], dbConnection="db", table="t", loadMode="replace"))
    assert db.run("select * from t") == [["1", "a"], ["2", None]]


@only("postgresql", "mysql")
def test_metadata_from_a_query(samovar, db):
    moment = "datetime" if db.kind == "mysql" else "timestamp"
    db.run(f"create table t (n int, s varchar(9), d numeric(8, 2), x float8, day date, moment {moment})")
    db.run("insert into t values (1, 'a', 2.5, 0.125, '2024-03-05', '2024-03-05 13:45:10')")
    graph = connected(samovar, dbURL=url_of(db), user=USER, password=PASSWORD)
    graph.node("DB_INPUT_TABLE", "In", dbConnection="db", sqlQuery="select * from t")
    graph.globals.append(tag("Metadata", id="asked", connection="db", sqlQuery="select * from t where 1 = 0"))
    graph.records["In:0"] = "asked"
    samovar.run(graph.node("DATA_WRITER", inputs=["In:0"], fileURL="out.txt", outputFieldNames=True))
    assert samovar.read("out.txt") == "n;s;d;x;day;moment\n1;a;2.50;0.125;2024-03-05;2024-03-05 13:45:10\n"
