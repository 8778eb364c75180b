import datetime
import random

import openpyxl
import pytest
import xlrd
import xlwt

from harness.binary import TINY_BATCHES
from harness.tables import random_text, read_table
from harness.transformation import Transformation, fields
from harness.workbooks import libreoffice, save_xlsx, sheets_of

WRITER = "TypeExitExcelWriterStep"
KINDS = [("ExcelOutput", "xls"), (WRITER, "xls"), (WRITER, "xlsx")]
SPEC = "text, count:Integer, price:Number, day:Date:yyyy-MM-dd HH:mm:ss"
ROWS = [["=1+1", 1, 0.5, "2024-03-05 12:30:15"], [" 急須 <&>\n𠮷 ", -(2**40), 0.001, "1950-01-02 00:00:00"]]
CELLS = [
    ["text", "count", "price", "day"],
    [*ROWS[0][:3], datetime.datetime(2024, 3, 5, 12, 30, 15)],
    [*ROWS[1][:3], datetime.datetime(1950, 1, 2)],
]


def write(ktr, step, extension, name="out", file=(), **options):
    file = {"name": name, "extention": extension, "sheetname": "Data", **dict(file)}
    return ktr.step(step, f"Write {file['sheetname']}", **{"header": True, "file": file, **options})


def numbers(*values):
    return Transformation().grid("n:Integer", [[value] for value in values])


def test_libreoffice_and_python_read_the_same_cells(samovar):
    (samovar.folder / "saved").mkdir()
    paths = []
    for step, extension in KINDS:
        listed = fields("text, count:Integer:0, price:Number:0.00, day:Date:yyyy-MM-dd HH:mm")
        samovar.run(write(Transformation().grid(SPEC, ROWS), step, extension, step + extension, fields=listed))
        paths.append(samovar.folder / f"{step}{extension}.{extension}")
    for path in [*paths, *libreoffice(paths, "xlsx", samovar.folder / "saved")]:
        assert sheets_of(path) == {"Data": CELLS}, path
        if path.suffix == ".xlsx":
            assert openpyxl.load_workbook(path).active["A2"].data_type == "s"


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_random_tables_give_the_same_bytes_in_any_batches(samovar, ktr, extension):
    rng = random.Random(3)
    rows = [[i, random_text(rng), f"{i}𠮷é" * rng.choice([1] * 499 + [4000])] for i in range(5000)]
    write(
        read_table(samovar, ktr, "rows", "id:Integer, text, long", rows),
        WRITER,
        extension,
        file={"if_file_exists": "new"},
    )
    path = samovar.folder / f"out.{extension}"
    samovar.run(ktr, capture=False)
    usual = path.read_bytes()
    samovar.run(ktr, *TINY_BATCHES, capture=False)
    assert path.read_bytes() == usual
    assert sheets_of(path)["Data"][1:] == rows


def test_a_full_xls_sheet_fails_and_split_files_hold_every_row(samovar):
    def many(**file):
        ktr = Transformation().source("RowGenerator", limit=65_536, fields=fields("n:Integer", nullif=1))
        return write(ktr, "ExcelOutput", "xls", file=file)

    old = samovar.write("out.xls", "yesterday")
    assert "holds only 65536 rows" in samovar.fails(many())
    assert old.read_text() == "yesterday"
    samovar.run(many(splitevery=65_535), capture=False)
    assert [len(sheets_of(samovar.folder / f"out_{part}.xls")["Data"]) for part in (0, 1)] == [65_536, 2]


@pytest.mark.parametrize(("step", "extension"), KINDS)
def test_values_that_a_cell_would_change_become_text(samovar, ktr, step, extension):
    ktr.grid("id:Integer, big:BigNumber, day:Date:yyyy-MM-dd", [[2**53 + 1, "12345678901234567890", "1850-01-02"]])
    samovar.run(write(ktr, step, extension))
    assert sheets_of(samovar.folder / f"out.{extension}")["Data"][1] == [
        "9007199254740993",
        "12345678901234567890",
        "1850-01-02T00:00:00",
    ]


def test_too_long_a_text_and_a_bad_sheet_name(samovar, ktr):
    assert "cell A2" in samovar.fails(write(ktr.grid("text", [["x" * 32_768]]), WRITER, "xlsx"))
    assert "cannot name a sheet" in samovar.fails(write(numbers(1), WRITER, "xlsx", file={"sheetname": "a/b"}))


def test_fonts_masks_widths_and_protection_of_excel_output(samovar, ktr):
    custom = {
        "header_font_name": "tahoma",
        "header_font_bold": True,
        "header_background_color": "yellow",
        "row_font_size": 8,
    }
    file = {"autosizecolums": True, "protect_sheet": True, "password": "secret"}
    ktr.grid("text, price:Number", [["x" * 30, 1.5]])
    samovar.run(write(ktr, "ExcelOutput", "xls", file=file, custom=custom, fields=fields("text, price:Number:0.000")))
    book = xlrd.open_workbook(samovar.folder / "out.xls", formatting_info=True)
    sheet = book.sheet_by_index(0)
    title, price = (book.xf_list[sheet.cell_xf_index(row, 1)] for row in (0, 1))
    assert (book.font_list[title.font_index].name, book.font_list[title.font_index].weight) == ("Tahoma", 700)
    assert book.colour_map[title.background.pattern_colour_index] == (255, 255, 0)
    assert (book.font_list[price.font_index].height, book.format_map[price.format_key].format_str) == (160, "0.000")
    assert sheet.colinfo_map[0].width >= 30 * 256
    assert b"secret" not in (samovar.folder / "out.xls").read_bytes()


@pytest.mark.parametrize(("step", "extension"), KINDS)
def test_appending_keeps_the_earlier_rows_and_sheets(samovar, step, extension):
    for value, sheet in [(1, "Data"), (2, "Other"), (3, "Data")]:
        options = {"append": True, "appendLines": True, "appendOmitHeader": True}
        samovar.run(write(numbers(value), step, extension, file={"sheetname": sheet}, **options))
    assert sheets_of(samovar.folder / f"out.{extension}") == {"Data": [["n"], [1], [3]], "Other": [["n"], [2]]}


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_two_steps_write_two_sheets_of_one_file_in_turn(samovar, extension):
    ktr = write(numbers(2, 1), WRITER, extension)
    ktr.step("SortRows", fields={"field": {"name": "n", "ascending": True}})
    samovar.run(write(ktr, WRITER, extension, file={"sheetname": "Sorted"}))
    assert sheets_of(samovar.folder / f"out.{extension}") == {"Data": [["n"], [2], [1]], "Sorted": [["n"], [1], [2]]}


def test_templates_keep_their_formulas_and_styles(samovar):
    book = openpyxl.load_workbook(
        save_xlsx(
            samovar.folder / "model.xlsx", {"Data": [["Report"], [], [0], ["=SUM(A1:A3)"]], "Sum": [["=Data!A4*2"]]}
        )
    )
    book["Data"]["A1"].font = openpyxl.styles.Font(bold=True)
    book.save(samovar.folder / "model.xlsx")
    old = xlwt.Workbook()
    sheet = old.add_sheet("Data")
    sheet.write(0, 0, "Report", xlwt.easyxf("font: bold on"))
    sheet.write(3, 0, xlwt.Formula("SUM(A2:A3)"))
    old.add_sheet("Sum").write(0, 0, xlwt.Formula("Data!A4*2"))
    old.save(samovar.folder / "model.xls")
    for extension, method in [("xlsx", "push"), ("xls", "overwrite")]:
        options = {"template": {"enabled": True, "filename": f"model.{extension}"}, "rowWritingMethod": method}
        samovar.run(write(numbers(5, 6), WRITER, extension, extension, header=False, startingCell="A2", **options))
    for path in libreoffice(
        [samovar.folder / "xlsx.xlsx", samovar.folder / "xls.xls"], "xlsx", samovar.folder / "saved"
    ):
        saved = openpyxl.load_workbook(path, data_only=True)
        assert (saved["Sum"]["A1"].value, saved["Data"]["A1"].font.bold) == (22, True), path


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_links_and_comments(samovar, extension):
    links = ["https://example.com/?a=1&b=2", "'Data'!A1", None, "mailto:tea@example.com"]
    listed = fields("text", hyperlinkField="link", commentField="text")
    for rows in (links[:2], links[2:]):
        ktr = Transformation().grid("text, link", [[f"<{link}>", link] for link in rows])
        samovar.run(write(ktr, WRITER, extension, fields=listed, header=False, appendLines=True))
    path = samovar.folder / f"out.{extension}"
    for book in libreoffice([path], "xlsx", samovar.folder / "saved") + [path] * (extension == "xlsx"):
        cells = openpyxl.load_workbook(book).active["A"]
        assert [
            cell.hyperlink and (cell.hyperlink.target or cell.hyperlink.location.replace("'", "")) for cell in cells
        ] == [links[0], "Data!A1", *links[2:]]
        if extension == "xlsx":
            assert [cell.comment.text for cell in cells] == [f"<{link}>" for link in links]


def test_a_copy_of_a_template_sheet_has_its_own_chart_and_comment(samovar):
    book = openpyxl.load_workbook(save_xlsx(samovar.folder / "model.xlsx", {"Model": [["Report"], [1]]}))
    chart = openpyxl.chart.BarChart()
    chart.add_data(openpyxl.chart.Reference(book.active, 1, 2, 1, 2))
    book.active.add_chart(chart)
    book.active["A1"].comment = openpyxl.comments.Comment("old", "")
    book.save(samovar.folder / "model.xlsx")
    template = {"enabled": True, "filename": "model.xlsx", "sheet_enabled": True, "sheetname": "Model", "hidden": True}
    samovar.run(
        write(numbers(5), WRITER, "xlsx", template=template, startingCell="C1", fields=fields("n", commentField="n"))
    )
    for path in (
        samovar.folder / "out.xlsx",
        *libreoffice([samovar.folder / "out.xlsx"], "xlsx", samovar.folder / "saved"),
    ):
        model, data = openpyxl.load_workbook(path)
        assert (model.sheet_state, len(model._charts), model["C2"].comment) == ("hidden", 1, None)
        assert (len(data._charts), data["A1"].comment.text, data["C2"].comment.text.strip()) == (1, "old", "5")


@pytest.mark.parametrize("extension", ["xls", "xlsx"])
def test_recalculating_leaves_no_old_result(samovar, extension):
    [path] = libreoffice(
        [save_xlsx(samovar.folder / "out.xlsx", {"Data": [[1, "=A1*2"]]})], extension, samovar.folder / "old"
    )
    samovar.run(write(numbers(5), WRITER, extension, "old/out", header=False, forceFormulaRecalculation=True))
    [saved] = libreoffice([path], "xlsx", samovar.folder / "saved")
    assert openpyxl.load_workbook(saved, data_only=True).active["B1"].value == 10


def test_a_file_of_the_other_format_is_left_alone(samovar):
    old = save_xlsx(samovar.folder / "out.xls", [[1]]).read_bytes()
    assert "not an .xls file" in samovar.fails(write(numbers(1), WRITER, "xls"))
    assert (samovar.folder / "out.xls").read_bytes() == old
