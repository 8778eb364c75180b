"""Steps work on sets. Each test gives the database's own client one statement for each row, on a twin table."""

from random import Random

import pytest

from harness.databases import keyed, literal, only, texts, values
from harness.tables import read_table

SPELLINGS = ["{}", "k{}", "K{}", "k{} ", "ḱ{}", "漢{}", "ß{}", "s{}"]
SPEC = "k, n:Integer, v:Integer"


def random_rows(seed, count=400, bad=0.0):
    random = Random(seed)

    def row():
        key = None if random.random() < 0.03 else random.choice(SPELLINGS).format(random.randrange(25))
        return [key, random.randrange(150), -1 if random.random() < bad else random.choice([None, 1, 2, 3])]

    return [row() for _ in range(count)]


def create(db, constraints=""):
    for table in ("t", "twin"):
        db.run(f"create table {table} (id {db.serial}, k varchar(20), n int, v int check (v >= 0){constraints})")


def assert_same(db):
    ours, twin = (db.run(f"select * from {table} order by id") for table in ("t", "twin"))
    assert len(twin) > 20
    assert ours == twin


def upsert_script(db, rows, key, other):
    script = []
    for row in rows:
        of = dict(zip("knv", map(literal, row)))
        same = {"postgresql": "is not distinct from", "mysql": "<=>", "sqlite": "is"}[db.kind]
        exact = "binary " if db.kind == "mysql" and other == "k" else ""
        unchanged = f"{exact}{other} {same} {of[other]} and v {same} {of['v']}"
        match = f"{key} = {of[key]}"
        script.append(f"update twin set {other} = {of[other]}, v = {of['v']} where {match} and not ({unchanged})")
        cells = f"{of['k']}, {row[1]}, {'null' if row[2] is None else row[2]}"
        script.append(f"insert into twin (k, n, v) select {cells} where not exists (select 1 from twin where {match})")
    return ";\n".join(script)


@pytest.mark.parametrize(("key", "other"), [("k", "n"), ("n", "k")])
@pytest.mark.parametrize("bad", [0, 0.05])
@pytest.mark.parametrize("batch_rows", [2048, 3])
def test_insert_update(samovar, ktr, db, key, other, bad, batch_rows):
    rows = random_rows(1, bad=bad)
    create(db)
    lookup = keyed("t", [key], f"-{key} {other} v")
    read_table(samovar, ktr, "In", SPEC, rows).step("InsertUpdate", connection="db", commit=100, lookup=lookup)
    streams = samovar.run(ktr.error_hop() if bad else ktr, "--batch-rows", batch_rows).streams
    db.run(upsert_script(db, rows, key, other), check=not bad)
    assert_same(db)
    assert streams["InsertUpdate"].rows == [row for row in rows if row[2] != -1]


def test_insert_update_with_mostly_unchanged_rows(samovar, ktr, db):
    """The step then reads the table once. A key that changes and changes back must not be taken for unchanged."""
    random = Random(9)
    rows = [[f"k{n}", n, 1] for n in range(300)]
    create(db, ", unique (n)")
    db.run(";".join(f"insert into {table} (k, n, v) values {values(rows)}" for table in ("t", "twin")))
    rows += [[f"k{n}", n, random.choice([1, 1, 1, 2, None])] for n in random.choices(range(320), k=700)]
    read_table(samovar, ktr, "In", SPEC, rows).step("InsertUpdate", connection="db", lookup=keyed("t", ["n"], "-n k v"))
    assert samovar.run(ktr, "--batch-rows", 10).streams["InsertUpdate"].rows == rows
    db.run(upsert_script(db, rows, "n", "k"))
    assert_same(db)


def test_another_unique_column_sees_the_rows_in_order(samovar, ktr, db):
    rows = [
        [f"k{k}", n, v]
        for (k, n, v) in ((Random(i).randrange(60), Random(-i - 1).randrange(70), 1) for i in range(400))
    ]
    create(db, ", unique (n)")
    lookup = keyed("t", ["k"], "-k n v")
    read_table(samovar, ktr, "In", SPEC, rows).step("InsertUpdate", connection="db", lookup=lookup).error_hop()
    assert samovar.run(ktr).streams["Rejects"].rows
    db.run(upsert_script(db, rows, "k", "n"), check=False)
    assert_same(db)


@pytest.mark.parametrize("looks_up", [False, True])
@pytest.mark.parametrize("key", ["k", "n"])
def test_synchronize(samovar, ktr, db, key, looks_up):
    random = Random(2)
    rows = [[*row, random.choice("iiudx")] for row in random_rows(3)]
    create(db)
    words = {"order_insert": "i", "order_update": "u", "order_delete": "d", "operation_order_field": "op"}
    read_table(samovar, ktr, "In", SPEC + ", op", rows)
    ktr.step(
        "SynchronizeAfterMerge", connection="db", lookup=keyed("t", [key], "-k -n v"), perform_lookup=looks_up, **words
    )
    script = []
    for *row, operation in rows:
        match = f"{key} = {literal(row['kn'.index(key)])}"
        first = f"(select v from (select v from twin where {match} order by id limit 1) f)"
        differs = f" and coalesce({first}, -1) <> {-1 if row[2] is None else row[2]}" if looks_up else ""
        statements = {
            "i": f"insert into twin (k, n, v) values {values([row])}",
            "u": f"update twin set v = {literal(row[2])} where {match}{differs}",
            "d": f"delete from twin where {match}",
        }
        script.append(statements.get(operation, "select 1"))
    samovar.run(ktr.error_hop())
    db.run(";\n".join(script))
    assert_same(db)


def test_a_bad_row_goes_alone_and_uses_up_what_it_would(samovar, ktr, db):
    rows = random_rows(4, 3000, bad=0.01)
    create(db)
    db.run("create table plain (k varchar(20), n int, v int check (v >= 0))")
    read_table(samovar, ktr, "In", SPEC, rows)
    for table in ("t", "plain"):
        ktr.step("TableOutput", table, after="In", connection="db", table=table, commit=1000).error_hop(f"Bad {table}")
    streams = samovar.run(ktr).streams
    inserts = (f"insert into twin (k, n, v) values {values([row])}" for row in rows)
    db.run(";\n".join(["pragma synchronous = off"] * (db.kind == "sqlite") + list(inserts)), check=False)
    assert_same(db)
    assert streams["Bad t"].rows == streams["Bad plain"].rows == [row for row in rows if row[2] == -1]
    assert sorted(db.run("select * from plain"), key=str) == sorted(texts(row for row in rows if row[2] != -1), key=str)


def test_a_trigger_sees_only_the_rows_before_its_own(samovar, ktr, db):
    db.run("create table t (n int); create table seen (n int)")
    note = "insert into seen select count(*) from t"
    function = f"create function f() returns trigger language plpgsql as $$ begin {note}; return null; end $$;"
    action = {"postgresql": "execute function f()", "mysql": note, "sqlite": f"begin {note}; end"}[db.kind]
    db.run(f"{function * (db.kind == 'postgresql')} create trigger g after insert on t for each row {action}")
    samovar.run(ktr.grid("n:Integer", [[n] for n in range(100)]).step("TableOutput", connection="db", table="t"))
    assert db.run("select n from seen order by n") == texts([n] for n in range(1, 101))


@only("postgresql", "mysql")
def test_loaded_values_are_converted_as_bound_ones(samovar, ktr, db):
    columns = "a decimal(12, 2), b int, c varchar(40), d date, e varchar(40), f double precision"
    db.run(f"create table t ({columns}); create table twin ({columns})")
    numbers = ["2.6749999999999998", "2.5", "3.5", "-0.5", "0.30000000000000004", "1E-20", "123456.785"]
    rows = [[x, x, "\\N\t\\.\n'\r", "2024/02/29 23:59:59.900", i, x] for i, x in enumerate(numbers * 4)]
    spec = "a:Number, b:Number, c, d:Date:yyyy/MM/dd HH:mm:ss.SSS, e:Integer, f:Number"
    ktr.grid(spec, rows).step("TableOutput", connection="db", table="t")
    samovar.run(ktr)
    ktr.elements["step"][-1]["table"] = "twin"
    # A table with a trigger gets its rows one by one.
    body = "execute function suppress_redundant_updates_trigger()" if db.kind == "postgresql" else "set @x = 1"
    db.run(f"create trigger g before update on twin for each row {body}")
    samovar.run(ktr)
    assert db.run("select * from t") == db.run("select * from twin")


@pytest.mark.parametrize("keys", [["n"], ["k"], ["k", "n"], ["k = ~NULL k"], ["n <= n"], ["k", "n > n"]])
@pytest.mark.parametrize("table_rows", [300, 6000])
def test_lookup(samovar, ktr, db, keys, table_rows):
    rows = random_rows(5, 250)
    stored = [[k, n + i // 300 * 150, v] for i, (k, n, v) in enumerate(random_rows(6, table_rows))]
    db.run(
        f"create table t (id {db.serial}, k varchar(20), n int, v int); insert into t (k, n, v) values {values(stored)}"
    )
    db.run(
        "create index i on t (k); create index j on t (n);" + ("analyze table t" if db.kind == "mysql" else "analyze")
    )
    lookup = keyed("t", keys, value={"name": "id", "default": -1}, orderby="id desc")
    read_table(samovar, ktr, "In", SPEC, rows).step("DBLookup", connection="db", lookup=lookup)

    def condition(key, row):
        column, test, _ = key.split(" ", 2) if " " in key else (key, "=", key)
        value = literal(row["kn".index(column)])
        return f"{column} is null" if "~" in key and value == "null" else f"{column} {test} {value}"

    where = (" and ".join(condition(key, row) for key in keys) for row in rows)
    expected = db.run(";\n".join(f"select coalesce(max(id), -1) from t where {match}" for match in where))
    assert texts(row[3:] for row in samovar.rows(ktr)) == expected


def dimension(update, **options):
    attributes = [("n", "Insert"), ("v", "Update"), ("p", "Punch through")]
    fields = {
        "key": {"name": "k", "lookup": "k"},
        "date": {"name": "day", "from": "starts", "to": "ends"},
        "field": [
            {"name": name if update else f"was_{name}", "lookup": name, "update": kind} for name, kind in attributes
        ],
        "return": {"name": "tk", "creation_method": "tablemax", "version": "version"},
    }
    return {"connection": "db", "table": "t", "update": update, "commit": 100, "fields": fields, **options}


@pytest.mark.parametrize("batch_rows", [2048, 1])
def test_dimension(samovar, ktr, db, batch_rows):
    random = Random(7)
    spellings = ["k{}", "k{}", "k{}", "K{}"]
    rows = [
        [
            random.choice(spellings).format(random.randrange(20)),
            f"{2000 + i}",
            *(int(random.random() < 0.2) for _ in "nvp"),
        ]
        for i in range(190)
    ]
    read_table(samovar, ktr, "In", "k, day:Date:yyyy, n:Integer, v:Integer, p:Integer", rows).step(
        "DimensionLookup", **dimension(True)
    )
    samovar("sql", samovar.write("test.ktr", ktr), "--execute")
    keys = [row[-1] for row in samovar.run(ktr, "--batch-rows", batch_rows).streams["DimensionLookup"].rows]

    members, table, expected = {}, [], []
    for k, _, n, v, p in rows:
        versions = members.setdefault(k.lower() if db.kind == "mysql" else k, [])
        if not versions or versions[-1][3] != n:
            versions.append([len(table) + 1, len(versions) + 1, k, n, v, p])
            table.append(versions[-1])
        versions[-1][4] = v
        if len(versions) > 1 and versions[-2][5] != p or versions[-1][5] != p:
            for version in versions:
                version[5] = p
        expected.append(versions[-1][0])
    assert keys == expected
    assert db.run("select tk, version, k, n, v, p from t where tk > 0 order by tk") == texts(table)

    for preloads in [False] if db.kind == "mysql" else [False, True]:
        ktr.elements["step"][-1].update(dimension(False, preload_cache=preloads))
        assert [row[5:7] for row in samovar.rows(ktr)] == [[key, row[2]] for key, row in zip(keys, rows)]


def test_a_row_from_the_past_splits_its_version(samovar, ktr, db):
    rows = [["a", year, n, 0, 0] for year, n in [(2000, 1), (2010, 2), (2005, 3), (2004, 1), (2007, 3), (2020, 2)]]
    ktr.grid("k, day:Date:yyyy, n:Integer, v:Integer, p:Integer", rows).step("DimensionLookup", **dimension(True))
    samovar("sql", samovar.write("test.ktr", ktr), "--execute")
    assert [row[-1] for row in samovar.run(ktr).streams["DimensionLookup"].rows] == [1, 2, 3, 1, 3, 2]
    assert db.run("select tk, version from t where tk > 0 order by starts") == texts([[1, 1], [3, 3], [2, 2]])
    assert db.run("select a.tk from t a, t b where a.tk < b.tk and a.starts < b.ends and b.starts < a.ends") == []


@pytest.mark.parametrize("method", ["tablemax", "autoinc"])
def test_combination(samovar, ktr, db, method):
    rows = [[k, v] for k, _, v in random_rows(8)]
    create(db)
    fields = {
        "key": [{"name": name, "lookup": name} for name in "kv"],
        "return": {"name": "id", "creation_method": method},
    }
    read_table(samovar, ktr, "In", "k, v:Integer", rows).step(
        "CombinationLookup", connection="db", table="t", fields=fields
    )
    script = []
    for k, v in rows:
        match = " and ".join(f"{c} is null" if x is None else f"{c} = {literal(x)}" for c, x in zip("kv", (k, v)))
        script.append(
            f"insert into twin (k, v) select {literal(k)}, {v or 'null'} where not exists (select 1 from twin where {match})"
        )
        script.append(f"select id from twin where {match}")
    assert texts(row[2:] for row in samovar.rows(ktr)) == db.run(";\n".join(script))
    assert_same(db)
