from datetime import UTC, date, datetime
from decimal import Decimal
from random import Random

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harness.binary import TINY_BATCHES
from harness.transformation import Transformation, fields


def reading(path="in.parquet", spec=None, step="ParquetInput", **options):
    listed = {"fields": fields(spec)} if spec else {}
    return Transformation("read").source(step, "In", file={"name": path}, **{**listed, **options})


def writing(ktr, *lines, step="ParquetOutput", **options):
    options = {"filename": "out", "extension": "parquet", "overrideOutput": True, **options}
    return ktr.step(step, "Out", fields={"field": list(lines)}, **options)


def random_table(rows):
    random = Random(1)
    makers = {
        "id": (pa.int64(), lambda: random.randrange(-(2**63), 2**63)),
        "share": (pa.float64(), random.random),
        "flag": (pa.bool_(), lambda: random.random() < 0.5),
        "few": (pa.string(), lambda: random.choice(["茶", "longer than twelve bytes"])),
        "many": (pa.string(), lambda: "é" * random.randrange(9) + str(random.random())),
        "bytes": (pa.binary(), lambda: random.randbytes(random.randrange(20))),
        "price": (pa.decimal128(38, 2), lambda: Decimal(f"{random.randrange(-(10**20), 10**20)}e-2")),
        "at": (pa.timestamp("us", "UTC"), lambda: random.randrange(-(10**16), 10**17)),
    }
    columns = {
        name: pa.array([make() if random.random() < 0.9 else None for _ in range(rows)], type)
        for name, (type, make) in makers.items()
    }
    return pa.table(columns)


@pytest.mark.parametrize(
    "write",
    [
        lambda table, path: pq.write_table(table, path, row_group_size=700, dictionary_pagesize_limit=4096),
        lambda table, path: pq.write_table(table, path, compression="zstd", data_page_version="2.0"),
        lambda table, path: pl.DataFrame(table).write_parquet(path),
        lambda table, path: duckdb.from_arrow(table).write_parquet(str(path)),
    ],
)
def test_files_of_other_programs_are_copied_without_change(samovar, write):
    table = random_table(3000)
    write(table, samovar.folder / "in.parquet")
    samovar.run(writing(reading(), compression="SNAPPY", enableDictionary=True), capture=False)
    assert pq.read_table(samovar.folder / "out.parquet").equals(table)
    assert pa.table(duckdb.read_parquet(str(samovar.folder / "out.parquet")))["price"].equals(table["price"])


@pytest.mark.parametrize("step", ["ParquetOutput", "ArrowOutput"])
def test_large_groups_keep_their_order_and_the_bytes_never_depend_on_batches(samovar, step):
    table = pa.table({"n": range(300_000), "text": [f"row {n % 1000}" for n in range(300_000)]})
    pq.write_table(table, samovar.folder / "in.parquet", row_group_size=140_000)
    ktr = writing(reading(), step=step, rowGroupSize=1, enableDictionary=True, compression="ZSTD")
    results = set()
    for options in [(), ("--threads", "8", "--batch-rows", "999"), ("--threads", "1", "--memory", "1M")]:
        samovar.run(ktr, *options, capture=False)
        results.add((samovar.folder / "out.parquet").read_bytes())
    [result] = map(pa.BufferReader, results)
    if step == "ArrowOutput":
        assert pa.ipc.open_file(result).read_all().equals(table)
    else:
        assert pq.read_table(result).equals(table) and pq.read_metadata(result).num_row_groups > 3
        assert [pq.read_metadata(result).row_group(0).column(i).has_dictionary_page for i in (0, 1)] == [False, True]


@pytest.mark.parametrize("new_writer", [pa.ipc.new_file, pa.ipc.new_stream])
def test_arrow_files_and_streams_are_read(samovar, new_writer):
    table = pa.table({"a": [1, 2, 3], "b": pa.array(["x", None, "x"]).dictionary_encode(), "c": [0.5] * 3})
    with new_writer(samovar.folder / "in.arrow", table.schema) as writer:
        writer.write_table(table, 2)
    assert samovar.rows(reading("in.arrow", "c:Number, b", "ArrowInput")) == [[0.5, "x"], [0.5, None], [0.5, "x"]]
    samovar.write("in.arrow", (samovar.folder / "in.arrow").read_bytes()[:-8])
    assert "cannot read" in samovar.fails(reading("in.arrow", step="ArrowInput"))


def test_listed_fields_are_renamed_and_converted(samovar):
    samovar.env["TZ"] = "Asia/Tokyo"
    columns = {
        "N": [12],
        "f": pa.array([0.1], pa.float32()),
        "day": [date(2024, 3, 5)],
        "text": ["5.3.2024"],
        "raw": ["茶".encode()],
        "old": [datetime(9999, 12, 31, 1, 2, 3, 4)],
        "nested": [{"a": [1, 2]}],
    }
    pq.write_table(pa.table(columns), samovar.folder / "in.parquet", use_deprecated_int96_timestamps=True)
    lines = [
        {"path": "nested", "name": "json", "type": "String"},
        {"path": "n", "name": "number", "type": "String", "parquet_type": "Int64"},
        {"path": "N", "name": "again"},
        {"path": "f", "name": "f", "type": "Number"},
        {"path": "day", "name": "day", "type": "String", "format": "dd/MM/yyyy"},
        {"path": "text", "name": "text", "type": "Date", "format": "d.M.yyyy"},
        {"path": "raw", "name": "raw", "type": "String"},
        {"path": "old", "name": "old", "type": "Timestamp"},
    ]
    assert samovar.rows(reading(fields={"field": lines})) == [
        ['{"a":[1,2]}', "12", 12, 0.1, "05/03/2024", "2024-03-04T15:00:00Z", "茶", "9999-12-31T01:02:03.000004Z"]
    ]


def test_errors_name_the_file_the_row_and_the_column(samovar):
    pq.write_table(pa.table({"amount": ["1", "1O"]}), samovar.folder / "in.parquet")
    log = samovar.fails(reading(spec="amount:Integer"))
    assert 'in.parquet", line 2' in log and '"amount"' in log and '"1O"' in log
    assert 'in.parquet": it has no column "amont". Did you mean "amount"?' in samovar.fails(reading(spec="amont"))
    assert "does not exist" in samovar.fails(reading("missing.parquet", "a"))
    samovar.write("in.parquet", "a,b\n1,2\n")
    assert "not a parquet file" in samovar.fails(reading(spec="a"))


def test_a_column_that_nothing_reads_is_not_read(samovar):
    path = samovar.folder / "in.parquet"
    pq.write_table(pa.table({"good": [1, 2], "bad": ["needle", "x"]}), path, compression="none", write_statistics=False)
    path.write_bytes(path.read_bytes().replace(b"needle", b"need\xffe"))
    samovar.run(writing(reading(), {"name": "good"}), capture=False)
    assert pq.read_table(samovar.folder / "out.parquet").to_pydict() == {"good": [1, 2]}
    assert "In" in samovar.run(reading().step("Dummy"), capture=False).log
    assert '"bad" holds text that is not UTF-8' in samovar.fails(writing(reading()))


def test_damaged_files_fail_or_are_read_but_never_crash(samovar):
    random, path = Random(2), samovar.folder / "in.parquet"
    pq.write_table(random_table(50), path, compression="none", store_schema=False)
    whole, ktr = path.read_bytes(), reading()
    for _ in range(25):
        damaged = bytearray(whole)
        for _ in range(3):
            damaged[random.randrange(len(whole))] = random.randrange(256)
        path.write_bytes(damaged)
        outcome = samovar.attempt(ktr, "--emit", "In=/dev/null", "--arrow-form", "exact", capture=False)
        assert outcome.status == 0 or "in.parquet" in outcome.log


def test_the_types_that_pdi_saves(samovar, ktr):
    samovar.env["TZ"] = "Asia/Tokyo"
    ktr.grid("n:BigNumber, at:Date:yyyy-MM-dd HH:mm, text", [["12.345", "2024-03-05 01:00", None]])
    lines = [
        ({"name": "n", "type": 7, "precision": 5, "scale": 2}, pa.decimal128(5, 2), Decimal("12.35")),
        ({"name": "n", "type": "BigNumber"}, pa.decimal128(20, 0), Decimal(12)),
        ({"name": "n", "type": 3, "scale": 1}, pa.float64(), 12.3),
        ({"name": "at", "type": 11}, pa.date32(), date(2024, 3, 5)),
        ({"name": "at", "type": 23}, pa.timestamp("ms", "UTC"), datetime(2024, 3, 4, 16, tzinfo=UTC)),
        ({"name": "at", "type": 21}, pa.string(), "2024-03-05 01:00"),
        ({"name": "text", "type": 21, "nullable": True, "default": "x"}, pa.string(), None),
        ({"name": "text", "type": 5, "nullable": False, "default": "-1"}, pa.int32(), -1),
        ({"name": "text", "type": 4, "nullable": False, "default": "1.5"}, pa.float32(), 1.5),
        ({"name": "text", "type": 2, "nullable": False, "default": "true"}, pa.bool_(), True),
        ({"name": "text", "type": 1, "nullable": False, "default": "ab"}, pa.binary(), b"ab"),
    ]
    samovar.run(writing(ktr, *({"path": f"c{i}", **line[0]} for i, line in enumerate(lines))))
    table = pq.read_table(samovar.folder / "out.parquet")
    assert [(column.type, column[0].as_py()) for column in table.columns] == [line[1:] for line in lines]
    assert [field.nullable for field in table.schema] == [True] * 7 + [False] * 4


def test_int96(samovar, ktr):
    samovar.run(writing(ktr.grid("at:Date:yyyy", [["2024"]]), {"name": "at", "type": 16}))
    assert pq.read_metadata(samovar.folder / "out.parquet").schema[0].physical_type == "INT96"
    assert samovar.rows(reading("out.parquet")) == [["2024-01-01T00:00:00Z"]]


@pytest.mark.parametrize(
    ("value", "line", "message"),
    [
        (2**31, {"type": 5}, "does not fit an integer of 32 bits"),
        (1000, {"type": 7, "precision": 3}, "does not fit a decimal of 3 digits"),
        (None, {"type": 15, "nullable": False}, "allows no nulls"),
        ("0." + "3" * 30, {}, "18 of them after the point"),
    ],
)
def test_a_value_that_does_not_fit_fails_and_keeps_the_old_file(samovar, ktr, value, line, message):
    samovar.write("out.parquet", "old")
    assert message in samovar.fails(writing(ktr.grid("n:BigNumber", [[1], [value]]), {"name": "n", **line}))
    assert samovar.read("out.parquet") == "old" and not list(samovar.folder.glob("out.*.partial"))


def test_a_file_is_replaced_only_if_the_document_says_so_and_even_without_rows(samovar):
    samovar.write("out.parquet", "old")
    assert '"overwrite" is off' in samovar.fails(writing(Transformation().grid("a", []), overrideOutput=False))
    samovar.run(writing(Transformation().grid("a", [])))
    assert samovar.stream(reading("out.parquet")).fields == ["a:string"]


KEYS = [["../a/b=%", "2024-03-05", 1], [None, "2024-03-05", 2], ["茶", None, 3], ["../a/b=%", "2024-03-05", 4]]


def partitioned(rows, **options):
    ktr = Transformation().grid("name, day:Date:yyyy-MM-dd, n:Integer", rows)
    return writing(ktr, partition_by={"field": ["name", "day"]}, **options)


@pytest.mark.parametrize("options", [(), (*TINY_BATCHES, "--memory", "16K")])
def test_partition_folders_are_written_as_hive_names_them(samovar, options):
    assert [row[2] for row in samovar.run(partitioned(KEYS), *options).streams["Out"].rows] == [1, 2, 3, 4]
    assert (samovar.folder / "out/name=..%2Fa%2Fb%3D%25/day=2024-03-05/part-0.parquet").exists()
    theirs = sorted(pq.read_table(samovar.folder / "out").to_pylist(), key=lambda row: row["n"])
    assert [[row["name"], row["day"], row["n"]] for row in theirs] == KEYS
    rows = samovar.rows(reading("out", "name, day:Date, n:Integer"))
    assert sorted(rows, key=lambda row: row[2]) == [[name, day and f"{day}T00:00:00Z", n] for name, day, n in KEYS]


def test_only_partitions_with_rows_are_replaced_and_only_on_success(samovar):
    samovar.run(partitioned(KEYS))
    failing = partitioned([["茶", None, 8]]).step("Delay", timeout=100, scaletime="milliseconds")
    samovar.fails(failing.step("Abort", abort_option="ABORT_WITH_ERROR"))
    assert sorted(pq.read_table(samovar.folder / "out")["n"].to_pylist()) == [1, 2, 3, 4]
    samovar.run(partitioned([["茶", None, 9]]))
    assert sorted(samovar.rows(reading("out", "n:Integer"))) == [[1], [2], [4], [9]]
    samovar.write("out/name=茶/day=__HIVE_DEFAULT_PARTITION__/000000_0", "")
    assert "000000_0" in samovar.fails(partitioned(KEYS))


def test_partition_folders_of_other_programs_are_read(samovar):
    query = "SELECT * FROM (VALUES (1, 2023, 1.5), (2, 2024, 2.5)) AS t(n, year, rate)"
    duckdb.sql(query).write_parquet(str(samovar.folder / "in"), partition_by=["year", "rate"])
    for name in ("_SUCCESS", ".part.crc", "_temporary/0/part"):
        samovar.write(f"in/{name}", "no data")
    stream = samovar.stream(reading("in"))
    assert stream.fields == ["n:integer", "year:string", "rate:string"]
    assert stream.rows == [[1, "2023", "1.5"], [2, "2024", "2.5"]]
    assert samovar.rows(reading("in/year=2024/", "year:Integer, rate:Number"), "--locale", "de_DE") == [[2024, 2.5]]


def test_an_empty_folder_is_an_error_unless_allowed(samovar):
    samovar.write("in/_SUCCESS", "")
    assert "has no file to read" in samovar.fails(reading("in", "a"))
    assert samovar.rows(reading("in", "a", ignore_empty_folder=True)) == []
