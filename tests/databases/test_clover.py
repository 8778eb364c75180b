"""Clover's database components."""

import pytest

from harness.databases import only, texts
from harness.graph import Graph, tag
from harness.servers import PASSWORD, USER


@pytest.fixture
def graph(samovar, db):
    """Its connection is in a .cfg file."""
    place = f"//127.0.0.1:{db.server.port}/" if db.server else ""
    samovar.write("db.cfg", f"dbURL=jdbc\\:{db.kind}\\:{place}{db.name}\nuser={USER}\npassword={PASSWORD}\n")
    graph = Graph(samovar)
    graph.globals.append(tag("Connection", id="db", type="JDBC", dbConfig="db.cfg"))
    return graph


def test_each_phase_sees_what_the_one_before_did(samovar, graph, db):
    graph.node(
        "DB_EXECUTE",
        dbConnection="db",
        sqlQuery="create table t (n int, s varchar(9))\nGO\ninsert into t values (0, 'GO')",
        sqlStatementDelimiter="GO",
    )
    graph.phase = 1
    graph.read("In", "n:integer, s", [[n, f"漢{n}"] for n in range(1, 50)]).node(
        "DB_OUTPUT_TABLE", inputs=["In:0"], dbConnection="db", dbTable="t"
    )
    graph.phase = 2
    graph.node(
        "DB_INPUT_TABLE",
        outputs=["text, unused, number:decimal"],
        dbConnection="db",
        sqlQuery="select $number:=n, $text:=s from t where n < 2",
    )
    assert samovar.run(graph).streams["DB_INPUT_TABLE:0"].rows == [["GO", None, "0.00"], ["漢1", None, "1.00"]]


@pytest.mark.parametrize("is_atomic", [False, True])
def test_statements_with_rejects_and_keys(samovar, graph, db, is_atomic):
    db.run(f"create table seen (s varchar(9)); create table t (id {db.serial}, n int check (n > 0))")
    sql = "insert into seen values ($s); insert into t (n) values ($n) returning $key:=id, $s:=$s"
    graph.read("In", "n:integer, s", [[1, "a"], [2, "b"], [0, "bad"]])
    graph.node(
        "DB_OUTPUT_TABLE",
        "Out",
        ["In:0"],
        ["n:integer, s, why", "s, key:long"],
        dbConnection="db",
        sqlQuery=sql,
        maxErrors=1,
        atomicSQL=is_atomic,
    )
    streams = samovar.run(graph).streams
    assert [row[:2] for row in streams["Out:0"].rows] == [[0, "bad"]]
    assert "constraint" in streams["Out:0"].rows[0][2].lower()
    assert streams["Out:1"].rows == [["a", 1], ["b", 2]]
    assert db.run("select * from seen") == [["a"], ["b"]] + [["bad"]] * (not is_atomic)


@pytest.mark.parametrize(("action", "kept"), [("COMMIT", 25), ("ROLLBACK", 20)])
def test_what_stays_after_an_error(samovar, graph, db, action, kept):
    db.run("create table t (n int primary key)")
    graph.read("In", "n:integer", [[n % 25] for n in range(40)])
    assert "Out" in samovar.fails(
        graph.node("DB_OUTPUT_TABLE", "Out", ["In:0"], dbConnection="db", dbTable="t", commit=10, errorAction=action)
    )
    assert db.run("select count(*) from t") == texts([[kept]])


@pytest.mark.parametrize(("unit", "kept"), [("ONE", 1), ("SET", 0)])
def test_execute_commits_as_it_is_told(samovar, graph, db, unit, kept):
    db.run("create table t (n int primary key)")
    samovar.fails(
        graph.node("DB_EXECUTE", dbConnection="db", inTransaction=unit, sqlQuery="insert into t values (1);" * 2)
    )
    assert db.run("select count(*) from t") == texts([[kept]])


@only("postgresql")
def test_execute_calls_a_function(samovar, graph, db):
    db.run("create function twice(n bigint) returns bigint language sql as 'select 2 * n'")
    call = {
        "sqlQuery": "{? = call twice(?)}",
        "callStatement": True,
        "inParameters": "2:=$n;",
        "outParameters": "1:=$m;",
    }
    graph.read("In", "n:long", [[4], [5]]).node("DB_EXECUTE", "Call", ["In:0"], ["m:long"], dbConnection="db", **call)
    assert samovar.run(graph).streams["Call:0"].rows == [[8], [10]]


def test_incremental_reading(samovar, graph, db):
    db.run("create table t (n int); insert into t values (1), (3), (2)")
    keys = {"incrementalKey": 'seen="MAX(n)!1"', "incrementalFile": "state"}
    graph.node(
        "DB_INPUT_TABLE",
        "In",
        outputs=["n:integer"],
        dbConnection="db",
        sqlQuery="select n from t where n > #seen",
        **keys,
    )
    assert samovar.run(graph).streams["In:0"].rows == [[3], [2]]
    db.run("insert into t values (4)")
    assert samovar.run(graph).streams["In:0"].rows == [[4]]
    samovar.run(graph)
    assert samovar.read("state") == "seen=4\n"


@only("postgresql", "mysql")
def test_bulk_writer_fills_the_columns_in_order(samovar, graph, db):
    db.run("create table t (a int, b varchar(9))")
    server = {
        "host": "127.0.0.1",
        "parameters": f"port={db.server.port}",
        "database": db.name,
        "username": USER,
        "password": PASSWORD,
    }
    rows = [[n, f"x{n}"] for n in range(40)]
    samovar.run(
        graph.read("In", "n, s", rows).node(f"{db.kind.upper()}_DATA_WRITER", inputs=["In:0"], table="t", **server)
    )
    assert db.run("select * from t") == texts(rows)


@only("mysql")
def test_mysql_reader(samovar, graph, db):
    server = {
        "hostname": "127.0.0.1",
        "port": db.server.port,
        "database": db.name,
        "username": USER,
        "password": PASSWORD,
    }
    graph.node("MYSQL_DATA_READER", "In", outputs=["n:integer, s"], sqlQuery="select 1, 2", **server)
    assert samovar.run(graph).streams["In:0"].rows == [[1, "2"]]


@only("postgresql")
@pytest.mark.parametrize("type", ["ORACLE", "INFORMIX"])
def test_vendors_writers_go_through_odbc(samovar, graph, db, type):
    """PostgreSQL stands in for their servers, so this shows no more than that the records reach the driver."""
    db.run("create table t (n int)")
    source = db.odbc_connection()["database"]
    graph.read("In", "n:integer", [[1], [2]])
    samovar.run(
        graph.node(f"{type}_DATA_WRITER", inputs=["In:0"], database=source, username=USER, password=PASSWORD, table="t")
    )
    assert db.run("select * from t") == [["1"], ["2"]]


def test_a_script_looks_up_in_a_database(samovar, graph, db):
    db.run("create table t (n int, s varchar(9)); insert into t values (1, 'a'), (2, 'b'), (2, 'c')")
    graph.read("In", "n:integer", [[2], [3], [1]])
    code = "//#CTL2\nfunction integer transform() { $out.0.n = lookup(rows).count($in.0.n); return ALL; }"
    graph.node("REFORMAT", "Count", ["In:0"], ["n:integer"], transform=code)
    table = {"dbConnection": "db", "metadata": graph.records["Count:0"], "sqlQuery": "select n from t where n = ?"}
    graph.globals.append(tag("LookupTable", id="rows", name="rows", type="dbLookup", **table))
    assert samovar.run(graph).streams["Count:0"].rows == [[2], [0], [1]]
