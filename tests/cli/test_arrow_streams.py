import subprocess
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from random import Random

import pyarrow as pa
import pytest

from harness.binary import BINARY, TINY_BATCHES
from harness.graph import Graph
from harness.transformation import Transformation, fields


def stream_bytes(table):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue().to_pybytes()


def feed(samovar, table, step="In"):
    samovar.write("in.arrows", stream_bytes(table))
    return "--feed", f"{step}=in.arrows"


def emitted(samovar, document, *options):
    samovar.run(document, "--emit", f"{document.last}=out.arrows", *options, capture=False)
    return pa.ipc.open_stream((samovar.folder / "out.arrows").read_bytes()).read_all()


LONG = "茶 is longer than twelve bytes"
NOON = datetime(2024, 3, 5, 12, 0, 0, 123000)
COLUMNS = [
    (pa.int8(), -5, "integer", -5),
    (pa.uint32(), 2**32 - 1, "integer", 2**32 - 1),
    (pa.uint64(), 2**64 - 1, "decimal", str(2**64 - 1)),
    (pa.float16(), -1.5, "number", -1.5),
    (pa.float32(), 0.25, "number", 0.25),
    (pa.bool_(), True, "boolean", True),
    (pa.null(), None, "string", None),
    (pa.large_string(), LONG, "string", LONG),
    (pa.string_view(), LONG, "string", LONG),
    (pa.string_view(), "short", "string", "short"),
    (pa.dictionary(pa.int8(), pa.string()), LONG, "string", LONG),
    (pa.binary(2), b"\0\xff", "binary", "00ff"),
    (pa.decimal32(5, 2), Decimal("-1.50"), "decimal", "-1.50"),
    (pa.decimal128(38, 1), Decimal("9" * 37 + ".5"), "decimal", "9" * 37 + ".5"),
    (pa.decimal256(76, 2), Decimal("-" + "7" * 74 + ".01"), "decimal", "-" + "7" * 74 + ".01"),
    (pa.date32(), date(2024, 3, 5), "date", "2024-03-04T15:00:00Z"),
    (pa.timestamp("ms"), NOON, "date", "2024-03-05T03:00:00.123Z"),
    (pa.timestamp("ns", "UTC"), NOON, "timestamp", "2024-03-05T12:00:00.123Z"),
    (pa.time64("us"), time(1, 2, 3, 4), "string", "01:02:03.000004"),
    (pa.duration("s"), timedelta(minutes=2), "integer", 120),
    (pa.list_(pa.string()), ['a"', None], "string", '["a\\"",null]'),
    (pa.list_(pa.int8(), 2), [1, 2], "string", "[1,2]"),
    (pa.map_(pa.int8(), pa.list_(pa.bool_())), [(1, [True]), (2, None)], "string", '{"1":[true],"2":null}'),
    (pa.struct({"a": pa.decimal128(3, 1), "b": pa.string()}), {"a": Decimal("1.5")}, "string", '{"a":1.5,"b":null}'),
]


def test_every_arrow_type_is_read_and_times_without_a_zone_are_local(samovar, ktr):
    samovar.env["TZ"] = "Asia/Tokyo"
    table = pa.table({f"c{i}": pa.array([None, value] * 3, type) for i, (type, value, _, _) in enumerate(COLUMNS)})
    stream = samovar.stream(ktr.source("Dummy", "In"), *feed(samovar, table))
    assert stream.fields == [f"c{i}:{column[2]}" for i, column in enumerate(COLUMNS)]
    assert stream.rows == [[None] * len(COLUMNS), [column[3] for column in COLUMNS]] * 3


@pytest.mark.parametrize("options", [(), TINY_BATCHES, ("--memory", "16K")])
def test_random_tables_come_back_as_they_went(samovar, ktr, options):
    random = Random(1)
    makers = {
        pa.int64(): lambda: random.randrange(-(2**63), 2**63),
        pa.float64(): random.random,
        pa.bool_(): lambda: random.random() < 0.5,
        pa.string(): lambda: "".join(random.choices("a茶🍵", k=random.randrange(20))),
        pa.binary(): lambda: random.randbytes(random.randrange(40)),
        pa.decimal128(38, 4): lambda: Decimal(f"{random.randrange(-(10**30), 10**30) >> random.randrange(99)}e-4"),
        pa.timestamp("ms", "UTC"): lambda: random.randrange(-(10**13), 10**14),
        pa.timestamp("ns", "UTC"): lambda: random.randrange(-(2**63), 2**63),
    }
    columns = {
        str(type): pa.array([make() if random.random() < 0.8 else None for _ in range(5001)], type)
        for type, make in makers.items()
    }
    table = pa.table(columns)
    assert emitted(samovar, ktr.source("Injector", "In"), *feed(samovar, table), *options).equals(table)


HUGE = "1" * 100 + ".5"
HARD_ROWS = [[HUGE, "9999-12-31 23:59:59.123456789"], ["1.50", "0001-01-01 00:00:00.000000000"], [None, None]]
HARD_FIELDS = "amount:BigNumber, at:Timestamp:yyyy-MM-dd HH:mm:ss.SSSSSSSSS"


def test_the_exact_form_keeps_every_value_and_its_mask(samovar, ktr):
    ktr.grid(HARD_FIELDS, HARD_ROWS).step("TextFileOutput", file={"name": "first", "extention": "txt"})
    first = samovar.run(ktr, "--emit", "Grid=out.arrows", "--arrow-form", "exact").streams["Grid"]
    second = Transformation().source("Dummy", "In").step("TextFileOutput", file={"name": "second", "extention": "txt"})
    assert samovar.run(second, "--feed", "In=out.arrows").streams["In"] == first
    assert samovar.read("second.txt") == samovar.read("first.txt")


def test_what_no_arrow_type_holds_is_text_or_an_error(samovar, ktr):
    table = emitted(samovar, ktr.grid(HARD_FIELDS, HARD_ROWS))
    assert table.slice(0, 1).to_pylist() == [{"amount": HUGE, "at": "9999-12-31T23:59:59.123456789Z"}]
    log = samovar.fails(ktr, "--emit", "Grid=other.arrows", "--arrow-form", "natural")
    assert '"amount"' in log and "does not fit a decimal of 38 digits" in log
    assert not (samovar.folder / "other.arrows").exists()


def test_early_dates_keep_their_day_across_the_two_calendars(samovar, ktr):
    table = emitted(samovar, ktr.grid("day:Date:yyyy-MM-dd", [["0001-01-01"], ["1500-07-04"]]))
    assert table["day"].to_pylist() == [datetime(1, 1, 1, tzinfo=UTC), datetime(1500, 7, 4, tzinfo=UTC)]
    again = Transformation().source("Dummy", "In")
    assert samovar.rows(again, *feed(samovar, table)) == samovar.rows(ktr)


def test_a_fed_step_keeps_its_fields_and_does_not_run(samovar, ktr):
    declared = fields("id:Integer, day:Date:dd.MM.yyyy")
    ktr.source("CsvInput", "In", filename="missing.csv", separator=",", lazy_conversion=True, fields=declared)
    table = pa.table({"other": [1], "DAY": ["05.03.2024"], "id": [7.0]})
    stream = samovar.stream(ktr, *feed(samovar, table))
    assert (stream.fields, stream.rows) == (["id:integer", "day:date"], [[7, "2024-03-05T00:00:00Z"]])
    assert '"7.5" is not an integer' in samovar.fails(ktr, *feed(samovar, table.set_column(2, "id", [[7.5]])))
    assert 'no field "id"' in samovar.fails(ktr, *feed(samovar, table.drop_columns("id")))


def test_a_fed_query_needs_no_database(samovar, ktr):
    ktr.source("TableInput", "In", connection="missing", sql="SELECT 1")
    assert samovar.rows(ktr, *feed(samovar, pa.table({"n": [1, 2]}))) == [[1], [2]]


def test_a_clover_node_is_fed_by_its_metadata(samovar):
    graph = Graph(samovar).node("DATA_READER", "In", outputs=["id:integer, name"], fileURL="missing.txt")
    graph.node("EXT_SORT", "Sort", ["In:0"], ["id:integer, name"], sortKey="id")
    table = emitted(samovar, graph, *feed(samovar, pa.table({"name": ["b", "a"], "id": ["2", "1"]})))
    assert table.to_pydict() == {"id": [1, 2], "name": ["a", "b"]}


def test_standard_input_and_output(samovar, ktr):
    table = pa.table({"n": range(100_000)})
    command = [BINARY, "run", samovar.write("a.ktr", ktr.source("Dummy", "In")), "--feed", "In=-", "--emit", "In=-"]
    output = subprocess.run(command, input=stream_bytes(table), capture_output=True, check=True).stdout
    assert pa.ipc.open_stream(output).read_all().equals(table)


@pytest.mark.parametrize("cut", [8, 20, 10_000])
def test_a_stream_that_is_cut_short_fails_and_publishes_nothing(samovar, ktr, cut):
    ktr.source("Dummy", "In").step("TextFileOutput", file={"name": "out", "extention": "txt"})
    samovar.write("in.arrows", stream_bytes(pa.table({"n": [1, 2]}))[:-cut])
    assert 'in.arrows": it ends early' in samovar.fails(ktr, "--feed", "In=in.arrows")
    assert not (samovar.folder / "out.txt").exists()


@pytest.mark.parametrize("option", ["--feed", "--emit"])
def test_a_misspelt_step_is_named(samovar, ktr, option):
    assert 'Did you mean "Grid"?' in samovar.fails(ktr.grid("a", []), option, "Grit=x.arrows")
