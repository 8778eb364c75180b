import struct

import pytest

from harness.graph import Graph
from harness.layouts import DELIMITED, FIXED, declare, reading

ALL_TYPES = "s, i:integer, l:long, n:number, d:decimal:length=30, t:date, b:boolean, y:byte"
SOME_VALUES = "漢𠮷|-7|9000000000|0.25|12345678901234567890.50|1970-01-01|true|ab\n|||||||\n"


def writing(samovar, content, spec, layout=DELIMITED, /, type="DATA_WRITER", **options):
    graph = reading(samovar, content, spec).node("SIMPLE_COPY", "Copy", ["Read:0"])
    graph.records["Copy:0"] = declare(graph, spec, layout)
    return graph.node(type, "Write", ["Copy:0"], **{"fileURL": "out.txt", "charset": "UTF-8", **options})


def test_quotes_and_excludes_fields(samovar):
    samovar.run(writing(samovar, 'a"b||x\n', "a, b, c", quotedStrings=True, outputFieldNames=True, excludeFields="c"))
    assert samovar.read("out.txt") == '"a"|"b"\n"a""b"|""\n'


def test_splits_by_size(samovar):
    samovar.run(writing(samovar, "aa\nbb\ncccccc\nd\n", "a", fileURL="out$$.txt", bytesPerFile=5), "--batch-rows", "3")
    assert [samovar.read(f"out0{n}.txt") for n in range(3)] == ["aa\nbb\n", "cccccc\n", "d\n"]


def test_fixed_fields_never_hold_half_a_character(samovar):
    graph = writing(
        samovar,
        "a漢字|1.255\n",
        "a:size=4, n:number:size=4:shift=1",
        FIXED,
        type="FIXLEN_DATA_WRITER",
        charset="Shift_JIS",
    )
    samovar.run(graph)
    assert samovar.read("out.txt", "shift_jis") == "a漢 =1.25\n"


def test_a_number_that_is_too_wide_fails(samovar):
    log = samovar.fails(writing(samovar, "12345\n", "n:integer:size=4", FIXED, type="FIXLEN_DATA_WRITER"))
    assert 'line 1, field "n": "12345" does not fit' in log


def test_structure_with_header_and_footer_ports(samovar):
    graph = Graph(samovar).read("Body", "n", [[1], [2]]).read("Head", "title", [["T"]]).read("Foot", "sum", [[3]])
    masks = {"mask": "$n costs $5\\n", "header": "<$title>\\n", "footer": "=$sum"}
    samovar.run(graph.node("STRUCTURE_WRITER", "Write", ["Body:0", "Head:0", "Foot:0"], fileURL="out.txt", **masks))
    assert samovar.read("out.txt") == "<T>\n1 costs $5\n2 costs $5\n=3"


def test_text_table(samovar):
    samovar.run(writing(samovar, "1|Ann\n", "id, name", type="TEXT_TABLE_WRITER"))
    rule = "+-----+-------+\n"
    assert samovar.read("out.txt") == f"{rule}|id   |name   |\n{rule}|1    |Ann    |\n{rule}"


def read_back(samovar, spec, type="CLOVER_READER", layout=DELIMITED, **options):
    graph = Graph(samovar).node(type, "Read", **{"fileURL": "out.txt", **options})
    graph.records["Read:0"] = declare(graph, spec, layout)
    return graph


def test_clover_files_keep_every_value_and_can_be_appended_to(samovar):
    graph = writing(samovar, SOME_VALUES, ALL_TYPES, type="CLOVER_WRITER", append=True)
    rows = samovar.rows(graph, step="Read:0")
    assert samovar.rows(read_back(samovar, ALL_TYPES)) == rows * 2
    assert "has fields of the types" in samovar.fails(read_back(samovar, "s"))
    samovar.write("out.txt", (samovar.folder / "out.txt").read_bytes()[:-1])
    assert "cut short" in samovar.fails(read_back(samovar, ALL_TYPES))


def test_reads_the_layout_of_clover_2_3(samovar):
    record = (
        b"\x02"
        + "a漢".encode("utf-16-be")
        + struct.pack(">iqq", -(2**31), 1250, 0)
        + b"\x02\xff\x38"
        + struct.pack(">i", 2)
    )
    samovar.write("out.txt", struct.pack(">i", len(record)) + record)
    spec = "s, i:integer, d:decimal, t:date, huge:decimal:length=30"
    assert samovar.rows(read_back(samovar, spec)) == [["a漢", None, "12.50", None, "-2.00"]]
    assert "does not have the fields" in samovar.fails(read_back(samovar, "s"))


@pytest.mark.parametrize("flag", ["", "deleted:size=1, "])
def test_dbase_tables(samovar, ktr, flag):
    spec = "name:size=4, n:decimal:size=6, day:date:size=8:format=yyyyMMdd, ok:boolean:size=1"
    samovar.run(
        writing(samovar, "Žl|1.5|20240229|true\n|||\n", spec, FIXED, type="DBF_DATA_WRITER", charset="windows-1250")
    )
    rows = samovar.rows(read_back(samovar, flag + spec, "DBF_DATA_READER", FIXED))
    assert [row[-4:] for row in rows] == [["Žl  ", "1.50", "2024-02-29T00:00:00Z", True], ["    ", None, None, None]]
    ktr.source("XBaseInput", file_dbf="out.txt", charset_name="windows-1250")
    assert samovar.rows(ktr)[0] == ["Žl", 1.5, "2024-02-29T00:00:00Z", True]
