"""Makes and reads workbooks with other programs than ours."""

import io
import subprocess
import zipfile

import openpyxl
import xlrd

from harness.transformation import fields

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"


def save_xlsx(path, sheets):
    """`sheets` is a list of rows, or a dict of such lists by name."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def replace_parts(path, changes):
    """Each change is a part's new content, or a function of its old text."""
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    for name, change in changes.items():
        parts[name] = change(parts[name].decode()) if callable(change) else change
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in parts.items():
            new.writestr(name, content)
    return path


def libreoffice(paths, extension, folder):
    """Opens the files and saves them in `folder`."""
    profile = f"-env:UserInstallation={(folder.parent / 'libreoffice').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return [folder / f"{path.stem}.{extension}" for path in paths]


def sheets_of(path):
    """The rows of each sheet by its name, where an empty cell is None."""
    if path.suffix == ".xlsx":
        return {sheet.title: [list(row) for row in sheet.values] for sheet in openpyxl.load_workbook(path)}
    book = xlrd.open_workbook(path)

    def value(cell):
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else None if cell.value == "" else cell.value

    return {sheet.name: [[value(cell) for cell in row] for row in sheet.get_rows()] for sheet in book.sheets()}


def read_workbook(ktr, path, spec, **options):
    options = {"header": False, "noempty": True, "spreadsheet_type": "POI", "fields": fields(spec), **options}
    return ktr.source("ExcelInput", file={"name": path, "file_required": True}, **options)
