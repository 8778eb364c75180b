import datetime

import openpyxl
import pytest


def readings(guess):
    return {
        column[0]["name"]: [(one["type"], one["mask"].split("#")[0]) for one in column] for column in guess["columns"]
    }


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1", "-20", ""], [("integer", "0")]),
        (["007", "120"], [("string", "")]),
        (["13800138000", "13900139000"], [("string", "")]),
        (["1", "1234567890123456789"], [("string", "")]),
        (["1.50", "20.25"], [("decimal", "0.00")]),
        (["1,5", "20,25"], [("decimal", "0.0")]),
        (["1,234", "5,678"], [("integer", ""), ("decimal", "0.000")]),
        (["TRUE", "false"], [("boolean", "")]),
        (["2024-03-05", "2024-12-31"], [("date", "yyyy-MM-dd")]),
        (["20240305", "19991231"], [("date", "yyyyMMdd")]),
        (["2024年3月5日"], [("date", "yyyy年M月d日")]),
        (["13/03/2024", "01/02/2024"], [("date", "dd/MM/yyyy")]),
        (["01/03/2024", "01/02/2024"], [("date", "dd/MM/yyyy"), ("date", "MM/dd/yyyy")]),
        (["2024-03-05T08:00:01"], [("date", "yyyy-MM-dd'T'HH:mm:ss")]),
        (["2024-03-05 08:00:01+09:00"], [("string", "")]),
        (["2024-02-30"], [("string", "")]),
        (["10.1.20", "10.2.21"], [("date", "yy.M.dd"), ("date", "dd.M.yy"), ("date", "MM.d.yy")]),
    ],
)
def test_types(server, samovar, values, expected):
    samovar.write("in.csv", "id;value\n" + "".join(f"1;{value}\n" for value in values))
    assert readings(server.post("fields", file="in.csv"))["value"] == expected


def test_a_file_as_people_save_it(server, samovar):
    samovar.write(
        "in.txt", "Sales, March\r\n\r\n名称\t数量\t名称\r\n茶\t 1\tx\r\n\t\t\r\n壶\t22\ty\r\n", encoding="gbk"
    )
    assert "encoding" in server.send("POST", "fields", {"file": "in.txt"}).json["error"]
    guess = server.post("fields", file="in.txt", encoding="GBK")
    assert (guess["separator"], guess["first_line"], guess["has_header"]) == ("\t", 2, True)
    assert readings(guess) == {"名称": [("string", "")], "数量": [("integer", "0")], "名称_3": [("string", "")]}


def test_a_sheet(server, samovar):
    book = openpyxl.Workbook()
    for row in (["Report"], ["zip", "n", "day"], ["01234", 1.5, datetime.date(2024, 3, 5)], ["55555", 2, None]):
        book.active.append(row)
    book.save(samovar.folder / "in.xlsx")
    guess = server.post("fields", file="in.xlsx")
    assert (guess["sheet"], guess["first_line"]) == ("Sheet", 1)
    assert [column[0]["type"] for column in guess["columns"]] == ["string", "number", "date"]


def test_the_command_line(samovar):
    samovar.write("in.csv", "1,01/02/2024\n2,03/04/2024\n")
    printed = samovar("fields", "in.csv").stdout
    assert all(text in printed for text in ("no header", "dd/MM/yyyy", "MM/dd/yyyy", '"field_2": choose one'))
