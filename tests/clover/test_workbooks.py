import datetime
from xml.sax.saxutils import quoteattr

import openpyxl
import pytest

from harness.graph import Graph
from harness.workbooks import save_xlsx, sheets_of

DAY = datetime.datetime(2024, 3, 5)


def graph(samovar, fields, *nodes):
    """A chain of nodes, each a type and its attributes. A field is `name:type`, perhaps with more attributes."""

    def element(tag, **attributes):
        return f"<{tag} " + " ".join(f"{name}={quoteattr(str(value))}" for name, value in attributes.items()) + "/>"

    record = ""
    for field in fields:
        spec, more = field if isinstance(field, tuple) else (field, {})
        record += element("Field", **dict(zip(("name", "type"), spec.split(":"))), **more)
    phase = "".join(element("Node", id=f"N{i}", type=kind, **options) for i, (kind, options) in enumerate(nodes))
    phase += element("Edge", id="E", fromNode="N0:0", toNode="N1:0", metadata="M")
    metadata = f'<Record name="r" type="delimited" fieldDelimiter=";" recordDelimiter="\\n">{record}</Record>'
    text = f'<Graph name="g" guiVersion="4.0"><Global><Metadata id="M">{metadata}</Metadata></Global><Phase number="0">{phase}</Phase></Graph>'
    return samovar.write("test.grf", text)


def read(samovar, component, fields, **options):
    return samovar.rows(
        graph(samovar, fields, (component, {"fileURL": "in.xlsx", **options}), ("TRASH", {})), step="N0:0"
    )


def write(samovar, component, text, name="out.xlsx", **options):
    samovar.write("in.txt", text)
    nodes = ("DATA_READER", {"fileURL": "in.txt", "charset": "UTF-8"}), (component, {"fileURL": name, **options})
    samovar.run(graph(samovar, ["shop:string", "count:integer"], *nodes), capture=False)
    return samovar.folder / name


def mapping(*groups):
    text = "".join(
        f'<headerGroup skip="{skip}">{way}<headerRanges><headerRange begin="{cell}"/></headerRanges></headerGroup>'
        for way, cell, skip in groups
    )
    return f"<mapping><headerGroups>{text}</headerGroups></mapping>"


def test_a_string_field_gets_what_the_cell_shows(samovar):
    shown = [
        (12345, "General", "12345"),
        (0.1 + 0.2, "General", "0.3"),
        (42, "00000", "00042"),
        (0.125, "0.00", "0.13"),
        (0.256, "0.0%", "25.6%"),
        (-1234.5, '#,##0.00\\ "kg";[Red](#,##0.00\\ "kg")', "(1,234.50 kg)"),
        (7, "[$€-407]0.00_)", "€7.00"),
        (DAY.replace(hour=13, minute=7), "dd.mm.yyyy h:mm AM/PM", "05.03.2024 1:07 PM"),
        (DAY, 'yyyy"年"m"月"d"日"', "2024年3月5日"),
        (True, "General", "true"),
    ]
    book = openpyxl.Workbook()
    for row, (value, code, _) in enumerate(shown, 1):
        book.active.cell(row, 1, value).number_format = code
    book.save(samovar.folder / "in.xlsx")
    assert read(samovar, "XLS_READER", ["a:string"]) == [[text] for *_, text in shown]
    assert read(samovar, "XLS_READER", [("a:string", {"format": "excel:raw"})], startRow=3, finalRow=4) == [["0.125"]]


def test_types_defaults_and_bad_cells(samovar):
    save_xlsx(
        samovar.folder / "in.xlsx", [[2.9, 1.25, DAY, True], [" 7 ", "0.5", "05.03.2024", "false"], ["x"], [None, 1]]
    )
    fields = [
        ("a:integer", {"nullable": "false", "default": "-1"}),
        ("b:decimal", {"length": 5, "scale": 2}),
        ("c:date", {"format": "dd.MM.yyyy"}),
        "d:boolean",
    ]
    assert read(samovar, "XLS_READER", fields, dataPolicy="Lenient") == [
        [2, "1.25", "2024-03-05T00:00:00Z", True],
        [7, "0.50", "2024-03-05T00:00:00Z", False],
        [-1, "1.00", None, None],
    ]
    assert 'sheet "Sheet1", line 3' in samovar.fails(
        graph(samovar, fields, ("XLS_READER", {"fileURL": "in.xlsx"}), ("TRASH", {}))
    )


@pytest.mark.parametrize(
    ("component", "options"),
    [("XLS_READER", {"metadataRow": 1, "sheetNumber": "1-*"}), ("SPREADSHEET_READER", {"sheet": "Q?"})],
)
def test_each_sheet_has_its_own_titles(samovar, component, options):
    save_xlsx(
        samovar.folder / "in.xlsx",
        {"Notes": [["x"]], "Q1": [["shop", "count"], ["a", 1]], "Q2": [["Count", "SHOP"], [2, "b"], [3, "c"]]},
    )
    fields = ["shop:string", "count:integer", ("sheet:string", {"auto_filling": "sheet_name"})]
    assert read(samovar, component, fields, numSheetRecords=1, **options) == [["a", 1, "Q1"], ["b", 2, "Q2"]]


def test_a_readers_mapping(samovar):
    save_xlsx(samovar.folder / "in.xlsx", [["Report"], ["x", "b", "y", "z"], [], [1, 2, 3, 4]])
    groups = (
        ("<autoMappingType>ORDER</autoMappingType>", "A2", 2),
        ("<autoMappingType>NAME</autoMappingType>", "B2", 2),
        ("<cloverField>a</cloverField>", "D2", 2),
    )
    assert read(samovar, "SPREADSHEET_READER", ["a:long", "b:long", "c:long", "d:long"], mapping=mapping(*groups)) == [
        [4, 2, 1, None]
    ]


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_a_sheet_and_a_file_for_each_key(samovar, extension):
    rows = "north;1\n南;2\nnorth;3\n"
    north, south = [["shop", "count"], ["north", 1], ["north", 3]], [["shop", "count"], ["南", 2]]
    for _ in range(2):
        path = write(samovar, "XLS_WRITER", rows, f"out.{extension}", sheetName="$shop", namesRow=1)
        assert list(sheets_of(path).items()) == [("north", north), ("南", south)]
    write(samovar, "SPREADSHEET_WRITER", rows, f"#.{extension}", partitionKey="shop", partitionFileTag="keyNameFileTag")
    assert [sheets_of(samovar.folder / f"{shop}.{extension}") for shop in ("north", "南")] == [
        {"Sheet0": north},
        {"Sheet0": south},
    ]


def test_appending_and_new_sheets(samovar):
    for options in ({"sheetName": "A", "append": "true"}, {"sheetNumber": 0, "append": "true"}, {}):
        path = write(samovar, "XLS_WRITER", "a;1\n", "out.xls", namesRow=1, **options)
    assert sheets_of(path) == {"A": [["shop", "count"], ["a", 1], ["a", 1]], "Sheet1": [["shop", "count"], ["a", 1]]}


def test_a_full_sheet_goes_on_in_a_new_one(samovar):
    path = write(samovar, "XLS_WRITER", "".join(f"a;{i}\n" for i in range(70_000)), "out.xls")
    assert [row[1] for rows in sheets_of(path).values() for row in rows] == list(range(70_000))


def test_inserting_into_a_template(samovar):
    save_xlsx(samovar.folder / "model.xlsx", {"Data": [["Report"], [None, "kept"], ["Total", None, "=SUM(C2:C2)"]]})
    groups = ("<cloverField>count</cloverField>", "C2", 1), ("<cloverField>shop</cloverField>", "A2", 1)
    options = {"templateFileURL": "model.xlsx", "sheet": "Data", "writeMode": "INSERT_INTO_SHEET_IN_MEMORY"}
    path = write(samovar, "SPREADSHEET_WRITER", "a;1\nb;2\n", mapping=mapping(*groups), **options)
    assert [row[:2] for row in sheets_of(path)["Data"]] == [
        ["Report", None],
        ["shop", "kept"],
        ["a", None],
        ["b", None],
        ["Total", None],
    ]
    assert [row[2] for row in sheets_of(path)["Data"][1:4]] == ["count", 1, 2]


def strided(orientation, step, *groups):
    layout = f"<globalAttributes><orientation>{orientation}</orientation><step>{step}</step></globalAttributes>"
    return mapping(*groups).replace("<mapping>", "<mapping>" + layout)


@pytest.mark.parametrize("is_horizontal", [False, True])
def test_records_of_two_lines(samovar, is_horizontal):
    cells = [
        ["count", "shop"],
        [None, "note"],
        [1, "a"],
        [None, "first"],
        [2, "b"],
        [None, None],
        [3, "c"],
        [None, "last"],
    ]
    save_xlsx(samovar.folder / "in.xlsx", list(zip(*cells)) if is_horizontal else cells)
    by_name = "<autoMappingType>NAME</autoMappingType>"
    groups = (
        (by_name, "A1", 2),
        (by_name, "A2" if is_horizontal else "B1", 2),
        ("<cloverField>text</cloverField>", "B2", 2),
    )
    layout = strided("HORIZONTAL" if is_horizontal else "VERTICAL", 2, *groups)
    rows = read(samovar, "SPREADSHEET_READER", ["shop:string", "count:integer", "text:string"], mapping=layout)
    assert rows == [["a", 1, "first"], ["b", 2, None], ["c", 3, "last"]]


def test_the_error_port_of_a_spreadsheet(samovar):
    save_xlsx(samovar.folder / "in.xlsx", {"May": [["shop", "count"], ["a", 1], ["b", "many"]]})
    errors = "record:integer, file, sheet, field:integer, name, cell, value, type, format, message"
    reader = Graph(samovar).node(
        "SPREADSHEET_READER", "In", outputs=["shop, count:integer", errors], fileURL="in.xlsx", dataPolicy="Controlled"
    )
    streams = samovar.run(reader).streams
    assert streams["In:0"].rows == [["a", 1]]
    assert [row[:7] for row in streams["In:1"].rows] == [[2, "in.xlsx", "May", 1, "count", None, "many"]]


@pytest.mark.parametrize("component, options", [("SPREADSHEET_READER", {}), ("XLS_READER", {"metadataRow": 1})])
def test_a_table_below_a_heading_is_found(samovar, component, options):
    save_xlsx(samovar.folder / "in.xlsx", [["Report"], [], [None, "Count", "Shop"], [None, 1, "a"]])
    assert read(samovar, component, ["shop:string", "count:integer"], **options) == [["a", 1]]


def test_empty_rows_are_no_records_and_a_sheet_without_titles_is_no_table(samovar):
    save_xlsx(samovar.folder / "in.xlsx", [["shop"], ["a"], [], ["b"]])
    assert read(samovar, "SPREADSHEET_READER", ["shop:string"]) == [["a"], ["b"]]
    reader = "XLS_READER", {"fileURL": "in.xlsx", "metadataRow": 1}
    assert 'no title "town" in row 1, nor' in samovar.fails(graph(samovar, ["town:string"], reader, ("TRASH", {})))
