"""Values on their way into and out of databases, natively and through ODBC."""

import itertools
import subprocess
from decimal import Decimal

import pytest

from harness.binary import BINARY
from harness.databases import keyed, only, texts
from harness.transformation import Transformation

KINDS = ["postgresql", "mysql", "sqlite"]
SPEC = "n:Integer, amount:BigNumber:0.##########, x:Number, at:Timestamp:yyyy-MM-dd HH:mm:ss.SSSSSS, bytes:Binary, words, flag:Boolean"
ROWS = [
    [
        -(2**63),
        "12345678901234567890.0123456789",
        "0.1",
        "2024-02-29 23:59:59.123456",
        "\\x00é\t\n",
        "漢字 🙂 '\\N\" \t",
        "Y",
    ],
    [2**63 - 1, "-0.0000000001", "1E300", "1901-01-01 00:00:00.000001", "x" * 70_000, "𠮷" * 30_000, "N"],
    [0, None, None, None, None, None, None],
]


def by_value(rows):
    return sorted(([row[0], row[1] and Decimal(row[1]), *row[2:]] for row in rows), key=lambda row: row[0])


def assert_round_trip(samovar, first, second, copies, **size):
    """Of two connections. `size` is that of the decimal."""
    fill, copy, read = (Transformation(name) for name in ("fill", "copy", "read"))
    fill.grid(SPEC, ROWS * copies).step("TableOutput", connection="first", table="t")
    fill.elements["step"][0]["fields"]["field"][1].update(size)
    copy.source("TableInput", connection="first", sql="select * from t").step(
        "TableOutput", connection="second", table="u"
    )
    read.source("TableInput", connection="second", sql="select * from u")
    runs = []
    for document in (fill, copy, read):
        document.elements["connection"] = [{**first, "name": "first"}, {**second, "name": "second"}]
        assert samovar("sql", samovar.write("tables.ktr", document), "--execute").status == 0
        runs.append(samovar.run(document).streams)
    assert by_value(runs[2]["TableInput"].rows) == by_value(runs[0]["Grid"].rows)


@pytest.mark.parametrize("copies", [1, 8], ids=["row-by-row", "in-bulk"])
@pytest.mark.parametrize("kinds", list(itertools.permutations(KINDS, 2)), ids="-".join)
def test_round_trip(samovar, new_database, kinds, copies):
    assert_round_trip(samovar, *(new_database(kind).connection() for kind in kinds), copies)


@only("postgresql", "mysql")
def test_round_trip_through_odbc(samovar, db):
    # PostgreSQL's driver makes up a size for a numeric that has none.
    assert_round_trip(samovar, db.odbc_connection(), db.odbc_connection(), 8, length=30, precision=10)


@only("postgresql", "mysql")
@pytest.mark.parametrize("product", [None, "GENERIC"])
def test_steps_through_odbc(samovar, ktr, db, product):
    db.run("create table t (n int primary key, name varchar(5)); insert into t values (1, 'old'), (-1, 'kept')")
    ktr.elements["connection"] = [db.odbc_connection() | ({"type": product} if product else {})]
    ktr.grid("n:Integer, name", [[n % 40, f"漢{n}"] for n in range(60)])
    ktr.step("InsertUpdate", connection="db", commit=7, lookup=keyed("t", ["n"], "n name"))
    ktr.step(
        "DBJoin", connection="db", sql="select name as other from t where n = 0 - ?", parameter={"field": {"name": "n"}}
    )
    assert [row[0] for row in samovar.run(ktr).streams["DBJoin"].rows] == [0, 1, 0, 1]
    assert db.run("select * from t order by n") == texts(
        [[-1, "kept"], *([n, f"漢{n + 40 * (n < 20)}"] for n in range(40))]
    )


@only("postgresql", "mysql")
def test_a_bad_row_through_odbc(samovar, ktr, db):
    db.run("create table t (n int primary key)")
    ktr.elements["connection"] = [db.odbc_connection()]
    ktr.grid("n:Integer", [[n] for n in [*range(50), 7, 50]]).step(
        "TableOutput", connection="db", table="t"
    ).error_hop()
    assert samovar.run(ktr).streams["Rejects"].rows == [[7]]
    assert db.run("select count(*) from t") == [["51"]]


def test_reading_takes_constant_memory(samovar, ktr, db):
    db.run("create table t (n int); insert into t values " + ", ".join(f"({n})" for n in range(450)))
    ktr.source("TableInput", connection="db", sql=f"select a.n, '{'x' * 1000}' as wide from t a, t b")
    command = ["/usr/bin/time", "-f%M", BINARY, "run", samovar.write("test.ktr", ktr), "--threads", "2"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert int(done.stderr.split()[-1]) < 100 * 1024  # The rows are 200 MB.
