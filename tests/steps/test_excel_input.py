import datetime
import random
import struct
import zipfile

import openpyxl
import pytest
import xlrd
import xlwt

from harness.tables import random_text
from harness.transformation import Transformation, fields
from harness.workbooks import MAIN, libreoffice, read_workbook, replace_parts, save_xlsx

SHEET = "xl/worksheets/sheet1.xml"
NOON = datetime.datetime(2024, 3, 5, 12, 30, 15)
TABLE = [
    ["name", "count", "price", "day", "paid"],
    ["  two  blanks & <signs>\nand a line", 3, 1.25, NOON, True],
    ["急須 𠮷", -7, 1e-7, datetime.datetime(1950, 1, 2), False],
    [None, "=B2+B3", "=1/0", "=D2+1", "=B2>0"],
    ['=A3&"!"', 7, 7, None, None],
]
SPEC = "name, count:Integer, price:Number, day:Date, paid:Boolean"


def raw_sheet(samovar, rows, tail=""):
    xml = f'<worksheet xmlns="{MAIN}"><sheetData>{rows}</sheetData>{tail}</worksheet>'
    return replace_parts(save_xlsx(samovar.folder / "in.xlsx", [[NOON]]), {SHEET: xml})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("books")
    source = save_xlsx(folder / "book.xlsx", {"Data": TABLE, "Empty": []})
    return {kind: libreoffice([source], kind, folder / "saved")[0] for kind in ("xlsx", "xls", "ods")}


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_reads_what_libreoffice_saves_whatever_the_declared_type(samovar, ktr, saved, kind):
    assert samovar.rows(read_workbook(ktr, saved[kind], SPEC, header=True, spreadsheet_type="JXL")) == [
        [TABLE[1][0], 3, 1.25, "2024-03-05T12:30:15Z", True],
        ["急須 𠮷", -7, 1e-7, "1950-01-02T00:00:00Z", False],
        [None, -4, None, "2024-03-06T12:30:15Z", True],
        ["急須 𠮷!", 7, 7, None, None],
    ]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_damaged_file_is_read_or_refused_and_never_crashes(samovar, ktr, saved, kind):
    rng = random.Random(1)
    path = samovar.folder / f"in.{kind}"
    read_workbook(ktr, path, "a, b, c")

    def damaged(data):
        data = bytearray(data)
        for _ in range(rng.choice([1, 3, 30])):
            data[rng.randrange(len(data))] = rng.choice([0, 255, ord("<"), ord('"'), rng.randrange(256)])
        return bytes(data)

    for attempt in range(40):
        path.write_bytes(saved[kind].read_bytes())
        if kind == "xls" or attempt % 4 == 0:
            path.write_bytes(damaged(path.read_bytes()))
        else:
            part = "content.xml" if kind == "ods" else rng.choice([SHEET, "xl/sharedStrings.xml", "xl/styles.xml"])
            replace_parts(path, {part: lambda text: damaged(text.encode())})
        outcome = samovar.attempt(ktr, capture=False)
        assert outcome.status == 0 or path.name in outcome.log
    path.write_bytes(saved[kind].read_bytes()[:3000])
    assert "damaged or cut short" in samovar.fails(ktr)


@pytest.mark.parametrize("kind", ["xlsx", "xls"])
def test_random_tables(samovar, ktr, kind):
    rng = random.Random(2)
    numbers = [None, 0, 12345.67, -(2**29), 2**40, 1 / 3]
    rows = [[i, random_text(rng), rng.choice(numbers), f"{i}_é" * rng.choice([1] * 999 + [3000])] for i in range(9000)]
    path = samovar.folder / f"in.{kind}"
    if kind == "xlsx":
        save_xlsx(path, rows)
    else:
        book = xlwt.Workbook()
        sheet = book.add_sheet("Sheet1")
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value)
        book.save(path)
    assert samovar.rows(read_workbook(ktr, path, "id:Integer, text, number:Number, long")) == rows


def test_unusual_spellings_of_xlsx(samovar, ktr):
    rows = """<x:row><x:c t='inlineStr'><x:is><x:r><x:t>東</x:t></x:r><x:r><x:t>京_x000D__x005F_x0041_</x:t></x:r>
        <x:rPh><x:t>とうきょう</x:t></x:rPh></x:is></x:c><x:c t="d"><x:v>2024-03-05T01:02:03.5</x:v></x:c></x:row>
        <!-- <x:row r="9"> --><x:row r="3"><x:c t="str" r="A3"><x:f>1</x:f><x:v><![CDATA[a<b]]>&#x41;</x:v></x:c>
        <x:c s="1" r="B3" ><x:v> 0.5 </x:v></x:c></x:row><x:row r="4"/>"""
    path = raw_sheet(samovar, rows.replace("<x:row", f'<x:row xmlns:x="{MAIN}"'), "<anchor><row>7</row></anchor>")
    assert samovar.rows(read_workbook(ktr, path, "text, time:Date", sheetrownumfield="row")) == [
        ["東京\r_x0041_", "2024-03-05T01:02:03.500Z", 1],
        ["a<bA", "1899-12-31T12:00:00Z", 3],
    ]


def test_the_date_system_of_1904(samovar, ktr):
    book = openpyxl.Workbook()
    book.epoch = datetime.datetime(1904, 1, 1)
    book.active.append([NOON, 1])
    book.save(samovar.folder / "in.xlsx")
    assert samovar.rows(read_workbook(ktr, "in.xlsx", "a:Date, b:Date")) == [
        ["2024-03-05T12:30:15Z", "1904-01-02T00:00:00Z"]
    ]


def test_a_bare_number_in_a_date_field(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", [[45356, 20240305, 1709596800000]])
    assert samovar.rows(read_workbook(ktr, path, "a:Date:yyyy-MM-dd, b:Date:yyyyMMdd, c:Date")) == [
        ["2024-03-05T00:00:00Z"] * 3
    ]


def test_excel_95(samovar, ktr):
    def record(number, data=b""):
        return struct.pack("<HH", number, len(data)) + data

    def text(value, size):
        return struct.pack(size, len(value.encode("cp1251"))) + value.encode("cp1251")

    head = record(0x809, struct.pack("<4H", 0x500, 5, 0, 1995)) + record(0x42, struct.pack("<H", 1251))
    head += (
        record(0x41E, b"\xa4\0" + text("yyyy-mm-dd", "B"))
        + record(0xE0, bytes(16))
        + record(0xE0, b"\0\0\xa4" + bytes(13))
    )
    head += record(0x85, struct.pack("<IH", len(head) + 19, 0) + text("Лист", "B")) + record(0x0A)
    cells = record(0x204, bytes(6) + text("чай", "<H")) + record(0x203, struct.pack("<3Hd", 0, 1, 1, 45356))
    stream = head + record(0x809, struct.pack("<4H", 0x500, 16, 0, 1995)) + cells + record(0x0A)
    path = samovar.folder / "in.xls"
    xlwt.CompoundDoc.XlsDoc().save(str(path), stream)
    assert xlrd.open_workbook(path).sheet_by_name("Лист").row_values(0) == ["чай", 45356]
    assert samovar.rows(read_workbook(ktr, path, "a, b:String:yyyy-MM-dd", sheetfield="sheet")) == [
        ["чай", "2024-03-05", "Лист"]
    ]


def test_a_title_above_the_header_is_skipped(samovar, ktr):
    path = save_xlsx(
        samovar.folder / "in.xlsx", [["Stock in March"], [], [None, "Item Name", "COUNT"], [None, "tea", 2]]
    )
    outcome = samovar.run(read_workbook(ktr, path, "item_name, count", header=True))
    assert outcome.streams["ExcelInput"].rows == [["tea", "2.0"]]
    assert "starts at B3" in outcome.log


def test_swapped_columns_and_a_missing_sheet_are_logged(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", [["b", "a"], ["1", "2"]])
    log = samovar.run(
        read_workbook(ktr, path, "a, b", header=True, sheets={"sheet": [{"name": "sheet1"}, {"name": "May"}]})
    ).log
    assert "in other columns than the fields" in log
    assert 'has no sheet "May". It has: Sheet1' in log


def test_repeat_fills_merged_cells_within_each_sheet(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", {"A": [["x", 1], [None, 2], [" ", 3]], "B": [[None, 4]]})
    spec = fields("group, n:Integer", repeat=True, trim_type="both")
    assert samovar.rows(read_workbook(ktr, path, "", fields=spec)) == [["x", 1], ["x", 2], ["x", 3], [None, 4]]


def test_a_bad_cell_names_its_place(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", {"Stock": [[1], ["twelve"]]})
    log = samovar.fails(read_workbook(ktr, path, "count:Integer"))
    assert all(part in log for part in ('in.xlsx", sheet "Stock", line 2', '"count"', '"twelve"'))


def test_a_typed_decimal_comma_needs_the_fields_symbols(samovar):
    path = save_xlsx(samovar.folder / "in.xlsx", [["1,000"], ["12,5"]])
    log = samovar.fails(read_workbook(Transformation(), path, "price:Number"))
    assert '"12,5" seems to have "," as its decimal symbol' in log
    german = fields("price:Number", decimal=",", group=".")
    assert samovar.rows(read_workbook(Transformation(), path, "", fields=german)) == [[1], [12.5]]


def test_a_formula_that_was_never_calculated_is_an_error(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", [[1, "=A1*2"]])
    assert "cell B1 has no stored result" in samovar.fails(read_workbook(ktr, path, "a:Integer, b:Integer"))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [[1, 1], [None, 2], [3, 3]]),
        ({"error_line_skipped": True}, [[1, 1], [3, 2], [4, 3]]),
        ({"error_line_skipped": True, "strict_types": True}, [[1, 1], [4, 2], [5, 3]]),
    ],
)
def test_ignored_errors(samovar, ktr, options, expected):
    path = save_xlsx(samovar.folder / "in.xlsx", [[1], ["x"], ["3"], [4], [5], [6]])
    assert (
        samovar.rows(read_workbook(ktr, path, "n:Integer", error_ignored=True, rownumfield="row", limit=3, **options))
        == expected
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [("a;b\n1;2\n", "read it with CSV input"), ("<html><table>", "web page or XML"), ("", "it is empty")],
)
def test_a_file_that_only_has_the_name_of_a_workbook(samovar, ktr, content, message):
    assert message in samovar.fails(read_workbook(ktr, samovar.write("in.xls", content), "a"))


def test_limits(samovar, ktr):
    read_workbook(ktr, "in.xlsx", "a")
    raw_sheet(samovar, " " * (70 << 20))
    assert "past the limit of 200 times its size" in samovar.fails(ktr)
    raw_sheet(samovar, f'<row><c t="str"><v>{"x" * (40 << 20)}</v></c></row>')
    assert "limit of 16 MiB" in samovar.fails(ktr)
    path = raw_sheet(samovar, '<row><c t="str"><v>x</v></c></row>', '<mergeCell ref="A1:A2"/>' * 1_600_000)
    assert samovar.run(ktr).streams["ExcelInput"].rows == [["x"]]
    replace_parts(path, {SHEET: lambda xml: '<!DOCTYPE a [<!ENTITY e "x">]>' + xml[:500]})
    assert "DOCTYPE" in samovar.fails(ktr)


def test_a_wrong_checksum_fails_the_run(samovar, ktr):
    path = save_xlsx(samovar.folder / "in.xlsx", [[1]])
    with zipfile.ZipFile(path) as archive:
        checksum = struct.pack("<I", archive.getinfo(SHEET).CRC)
    path.write_bytes(path.read_bytes().replace(checksum, bytes(4)))
    assert "damaged" in samovar.fails(read_workbook(ktr, path, "a"))
