"""Incremental reading, and URLs that are no plain files."""

from random import Random

import pytest

from harness.graph import Graph, tag
from harness.layouts import FIXED, reading

INCREMENTAL = {"incrementalFile": "state", "incrementalKey": "log"}
LAYOUTS = {
    "DATA_READER": ("n:integer, s",),
    "DELIMITED_DATA_READER": ("n:integer, s",),
    "FIXLEN_DATA_READER": ("n:integer:size=4, s:size=1", FIXED),
}


def new_rows(samovar, graph):
    stream = samovar.run(graph).streams.get("Read:0")
    return stream.rows if stream else []


def append(samovar, text):
    samovar.write("in.txt", samovar.read("in.txt") + text)


@pytest.mark.parametrize("type", LAYOUTS)
def test_each_record_is_read_by_one_run(samovar, type):
    line = "{:<4}é\n" if type.startswith("FIXLEN") else "{}|é\n"
    options = {"type": type, "skipFirstLine": True, "charset": "ISO-8859-1", **INCREMENTAL}
    graph = reading(samovar, "\ufeff" + line.format("n"), *LAYOUTS[type], **options)
    random, last = Random(9), 0
    for _ in range(6):
        numbers = range(last, last := last + random.choice([0, 1, 40]))
        append(samovar, "".join(map(line.format, numbers)))
        assert new_rows(samovar, graph) == [[number, "é"] for number in numbers]


def test_positions_are_in_clovers_form_and_move_only_with_success(samovar):
    graph = reading(samovar, "1\n2\n", "n:integer", **INCREMENTAL)
    for state in (r"log=\![InFile[./in.txt]]\:2", "log=2"):
        samovar.write("state", f"other=5\n{state}\n")
        assert new_rows(samovar, graph) == [[2]]
    kept = samovar.read("state")
    assert kept == "log=\\![InFile[in.txt]]\\:4\nother=5\n"
    append(samovar, "3\n")
    assert "3" in samovar("preview", "test.grf", "--step", "Read").stdout
    append(samovar, "x\n")
    samovar.fails(graph)
    assert samovar.read("state") == kept
    samovar.write("in.txt", "7\n")
    assert new_rows(samovar, graph) == [[7]]


def test_two_readers_share_a_file_of_positions(samovar):
    graph = reading(samovar, "1\n", "n", **INCREMENTAL)
    graph.node("DATA_READER", "Other", outputs=["n"], fileURL="in.txt", incrementalFile="state", incrementalKey="b")
    samovar.run(graph)
    assert [line.split("=")[0] + line[-1] for line in samovar.read("state").splitlines()] == ["b2", "log2"]


def test_wildcards_in_folders(samovar):
    for name in ("b/day1/x.txt", "a/day2/x.txt", "a/night/x.txt", "a/day3"):
        samovar.write(name, name + "\n")
    assert samovar.rows(reading(samovar, "", "s", fileURL="*/day?/x.txt")) == [["a/day2/x.txt"], ["b/day1/x.txt"]]


def writing(samovar, url, type="DATA_WRITER", outputs=(), **options):
    graph = Graph(samovar).read("In", "n:integer, s", [[1, "é"], [2, "漢"], [3, "c"]])
    return graph.node(type, "Write", ["In:0"], outputs, fileURL=url, **options)


def test_each_file_becomes_a_record_of_the_port(samovar):
    graph = writing(samovar, "port:$0.text:discrete", outputs=["other:date, text"], recordsPerFile=2)
    assert samovar.rows(graph) == [[None, "1|é\n2|漢\n"], [None, "3|c\n"]]
    graph = writing(samovar, "port:$0.b:stream", "STRUCTURE_WRITER", ["b:byte"], mask="$n", header="<", footer=">")
    assert samovar.rows(graph) == [[b"<123>".hex()], [None]]
    assert "port:$0.field" in samovar.fails(writing(samovar, "out.txt", outputs=["text"]))


@pytest.mark.parametrize("entry", ["", "string", "writable.channel"])
def test_a_later_phase_reads_what_went_to_the_dictionary(samovar, entry):
    graph = writing(samovar, "dict:kept", charset="UTF-8")
    graph.globals.append(tag("Dictionary", tag("Entry", name="kept", type=entry) if entry else ""))
    graph.phase = 1
    graph.node("DATA_READER", "Back", outputs=["n:integer, s"], fileURL="dict:kept", charset="UTF-8")
    assert samovar.rows(graph) == [[1, "é"], [2, "漢"], [3, "c"]]


def test_the_dictionary_names_the_file(samovar):
    graph = writing(samovar, "dict:where:source", charset="UTF-8")
    graph.globals.append(tag("Dictionary", tag("Entry", name="where", type="string")))
    samovar.run(graph, "-p", "dictionary.where=out.txt")
    assert samovar.read("out.txt") == "1|é\n2|漢\n3|c\n"
