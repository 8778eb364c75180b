"""Steps that act on the files that rows name, and the writers of properties and of serialized rows."""

import gzip
import random
import struct
import zipfile

import pytest

from harness.tables import random_integer, random_text, read_table
from harness.transformation import Transformation

NAMES = {"sourcefilenamefield": "source", "targetfilenamefield": "target"}


def files(*rows):
    return Transformation().grid("source, target", rows)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_process_files_does_nothing_after_a_failed_row(samovar):
    for name in "ac":
        samovar.write(name, name)
    ktr = files(["a", None], ["b", None], ["c", None]).step("ProcessFiles", **NAMES, operation_type="delete")
    assert '/b" does not exist' in samovar.fails(ktr)
    assert [(samovar.folder / name).exists() for name in "ac"] == [False, True]
    samovar.write("a", "a")
    streams = samovar.run(ktr.error_hop()).streams
    assert (streams["ProcessFiles"].rows, streams["Rejects"].rows) == ([["a", None], ["c", None]], [["b", None]])


def test_process_files_moves_an_output_of_the_same_run(samovar):
    ktr = files(["out.txt", "done/out.txt"]).step("TextFileOutput", separator=",", file={"name": "out.txt"})
    ktr.step("SortRows", fields={"field": {"name": "source"}})
    samovar.run(ktr.step("ProcessFiles", **NAMES, operation_type="move", createparentfolder=True))
    assert samovar.read("done/out.txt") == "out.txt,done/out.txt\n"
    assert not (samovar.folder / "out.txt").exists()


@pytest.mark.parametrize("batch_rows", [1, 100])
@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"b": "B"}),
        ({"operation_type": "delete"}, {"a": "A", "b": "B"}),
        ({"overwritezipentry": True}, {"old": "old", "a": "A", "b": "B"}),
    ],
)
def test_zip_file(samovar, options, expected, batch_rows):
    with zipfile.ZipFile(samovar.folder / "out.zip", "w") as archive:
        archive.writestr("old", "old")
        archive.writestr("a", "stale")
    for name in "abc":
        samovar.write(f"in/{name}", name.upper())
    ktr = files(["in/a", "out.zip"], ["in/c", "other.zip"], ["in/b", "out.zip"]).step("ZipFile", **NAMES, **options)
    samovar.run(ktr, "--batch-rows", batch_rows)
    assert (members(samovar.folder / "out.zip"), members(samovar.folder / "other.zip")) == (expected, {"c": "C"})
    assert (samovar.folder / "in/a").exists() == ("operation_type" not in options)


def test_zip_file_keeps_folders_and_moves(samovar, ktr):
    samovar.write("in/茶/a", "A")
    ktr.grid("source, target, base, done", [["in/茶/a", "out.zip", "in", "done"]])
    options = {
        "keepsourcefolder": True,
        "baseFolderField": "base",
        "operation_type": "move",
        "movetofolderfield": "done",
    }
    samovar.run(ktr.step("ZipFile", **NAMES, **options))
    assert (members(samovar.folder / "out.zip"), samovar.read("done/a")) == ({"茶/a": "A"}, "A")


def test_change_file_encoding(samovar):
    def change(source, target):
        options = {"filenamefield": "source", "targetfilenamefield": "target"}
        return files(["a", "a"]).step("ChangeFileEncoding", **options, sourceencoding=source, targetencoding=target)

    text = "緑茶\r\n" * 100_000
    samovar.write("a", text, "shift_jis")
    assert "line 1" in samovar.fails(change("UTF-8", "UTF-16"))
    samovar.run(change("Shift_JIS", "UTF-8"))
    assert "緑" in samovar.fails(change("UTF-8", "ISO-8859-1"))
    samovar.run(change("UTF-8", "UTF-16"))
    assert samovar.read("a", "utf-16") == text


def test_property_output(samovar, ktr):
    samovar.write("out.properties", "kept=1\nb=old\n")
    ktr.grid("key, value", [["b", " x=\\\n"], ["a key", "茶𠮷"], ["b", "second"]])
    file = {"name": "out", "extention": "properties", "append": True}
    outcome = samovar.run(ktr.step("PropertyOutput", keyfield="key", valuefield="value", comment="one\ntwo", file=file))
    lines = samovar.read("out.properties", "ascii").splitlines()
    assert lines[:2] + lines[3:] == ["#one", "#two", r"a\ key=\u8336\uD842\uDFB7", r"b=\ x\=\\\n", "kept=1"]
    assert len(outcome.streams["PropertyOutput"].rows) == 2


def read_cube():
    return Transformation().source("CubeInput", file={"name": "rows.cube"})


def test_serialized_rows_come_back(samovar, ktr):
    rng = random.Random(6)
    spec = "text, n:Integer, x:Number, big:BigNumber, flag:Boolean, day:Date:yyyy-MM-dd, time:Timestamp:yyyy-MM-dd HH:mm:ss.SSSSSSSSS"
    others = [
        ["1.5", "12345678901234567890123456789012345678901.50", "Y", "1969-07-20", "1969-07-20 20:17:40.123456789"],
        [None] * 5,
    ]
    rows = [[random_text(rng), random_integer(rng), *rng.choice(others)] for _ in range(5000)]
    written = samovar.stream(
        read_table(samovar, ktr, "rows", spec, rows).step("CubeOutput", file={"name": "rows.cube"})
    )
    assert samovar.stream(read_cube()) == written
    samovar.write("rows.cube", gzip.compress(gzip.decompress((samovar.folder / "rows.cube").read_bytes())[:-3]))
    assert "cut short" in samovar.fails(read_cube())


def test_a_serialized_lazy_field(samovar):
    def text(value):
        return struct.pack(">i", len(value)) + value.encode()

    def rest(mask):
        flags = struct.pack(">i?", 0, False) + text("en-US") + struct.pack(">?i???", True, 0, False, False, False)
        return (
            text("day")
            + struct.pack(">4i", *[-1] * 4)
            + text(mask)
            + text(".")
            + text(",")
            + text("$")
            + flags
            + text("en_US")
            + text("UTC")
            + b"\0"
        )

    header = struct.pack(">iii?ii", 1, 3, 1, True, 2, 0) + rest("dd.MM.yyyy") * 2
    samovar.write("rows.cube", gzip.compress(header + b"\0" + text("05.03.2024") + b"\1"))
    assert samovar.rows(read_cube()) == [["2024-03-05T00:00:00Z"], [None]]
