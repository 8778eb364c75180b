import signal
import subprocess

import pytest

from harness.binary import BINARY
from harness.graph import Graph, tag
from harness.layouts import declare, reading

CLOVER = BINARY.parent / "clover"


def copying(samovar, **options):
    graph = reading(samovar, "b\na\n", "name", **options)
    return graph.node("DATA_WRITER", "Write", ["Read:0"], fileURL="${OUT}")


def test_a_run_ends_with_tables_of_ports_and_phases(samovar):
    graph = reading(samovar, "x" * 1023 + "\n" * 1 + "y" * 1100 + "\n", "name")
    graph.phase = 3
    graph.node("DATA_WRITER", "Write", ["Read:0"], fileURL="out.txt")
    lines = [line.split() for line in samovar.run(graph, capture=False).log.splitlines()]
    assert ["Node", "Phase", "Status", "Port", "#Records", "#KB", "Rec/s", "KB/s"] in lines
    assert ["Read", "0", "FINISHED_OK", "Out:0", "2", "2"] in [line[:6] for line in lines]
    assert ["3", "FINISHED_OK"] in [line[:2] for line in lines]


def test_a_later_phase_reads_what_an_earlier_one_wrote(samovar):
    graph = copying(samovar).parameter("OUT", "between.txt")
    graph.phase = 1
    graph.node("DATA_READER", "Again", outputs=["name"], fileURL="between.txt")
    assert samovar.rows(graph) == [["b"], ["a"]]


@pytest.mark.parametrize(
    "content",
    ["OUT=${NAME}.txt\nNAME=file", '<GraphParameters><GraphParameter name="OUT" value="file.txt"/></GraphParameters>'],
)
def test_parameter_files(samovar, content):
    samovar.write("workspace.prm", content)
    graph = copying(samovar)
    graph.globals.append(tag("Property", fileURL="workspace.prm"))
    samovar.run(graph.parameter("OUT", "later.txt"))
    samovar.run(graph, "-p", "OUT=given.txt")
    assert sorted(path.name for path in samovar.folder.glob("*.txt")) == ["file.txt", "given.txt", "in.txt"]


def test_a_parameter_that_refers_to_itself_fails(samovar):
    assert "refers to itself" in samovar.fails(copying(samovar).parameter("OUT", "a${OUT}"))


@pytest.mark.parametrize(("enabled", "text"), [("enabled", "a\nb\n"), ("passThrough", "b\na\n")])
def test_pass_through_and_edges_without_metadata(samovar, enabled, text):
    graph = reading(samovar, "b\na\n", "name").node("EXT_SORT", "Sort", ["Read:0"], sortKey="name(a)", enabled=enabled)
    graph.records["Sort:0"] = ""
    samovar.run(graph.node("DATA_WRITER", "Write", ["Sort:0"], fileURL="out.txt"))
    assert samovar.read("out.txt") == text


def test_a_file_in_the_dictionary(samovar):
    graph = reading(samovar, "", "name", fileURL="dict:text")
    graph.globals.append(tag("Dictionary", tag("Entry", name="text", type="string", input=True, required=True)))
    assert samovar.rows(graph, "-p", "dictionary.text=é\n") == [["é"]]
    assert "dictionary.text=VALUE" in samovar.fails(graph)


def test_a_lookup_table_is_filled_in_one_phase_and_listed_in_the_next(samovar):
    graph = Graph(samovar).read("In", "id:integer, name", [[2, "new"], [1, "one"]])
    graph.globals.append(
        tag(
            "LookupTable",
            id="Table",
            type="simpleLookup",
            key="id",
            metadata=declare(graph, "id:integer, name"),
            data="2|old\n3|three",
        )
    )
    graph.node("LOOKUP_TABLE_READER_WRITER", "Fill", ["In:0"], lookupTable="Table")
    graph.phase = 1
    graph.node("LOOKUP_TABLE_READER_WRITER", "List", outputs=["id:integer, name"], lookupTable="Table")
    assert samovar.run(graph).streams["List:0"].rows == [[1, "one"], [2, "new"], [3, "three"]]


def clover(samovar, graph, *flags):
    return samovar(*flags, samovar.write("graph.grf", graph), program=CLOVER)


def test_the_clover_command_logs_as_clover_does(samovar):
    outcome = clover(samovar, copying(samovar), "-noJMX", "-plugins", "lib", "-P:OUT=out.txt")
    lines = outcome.stdout.splitlines()
    assert (outcome.status, lines[-1], samovar.read("out.txt")) == (0, "Execution of graph successful !", "b\na\n")
    assert "INFO  [WatchDog] - Read                   FINISHED_OK    " in lines
    assert any(
        line.startswith("INFO  [WatchDog] -  %cpu:..                          Out:0            2           0")
        for line in lines
    )


def test_the_clover_command_takes_a_folder_a_file_of_parameters_and_standard_input(samovar):
    graph = samovar.write("graph.grf", copying(samovar))
    samovar.write("project/in.txt", "c\n")
    with graph.open() as text:
        samovar(
            "-cfg",
            samovar.write("p.cfg", "OUT=out.txt"),
            "-contexturl",
            "project",
            "-stdin",
            program=CLOVER,
            stdin=text,
        )
    assert samovar.read("project/out.txt") == "c\n"


def test_the_clover_command_fails_with_255(samovar):
    graph = copying(samovar, fileURL="missing.txt").parameter("OUT", "out.txt")
    outcome = clover(samovar, graph)
    assert (outcome.status, outcome.stderr) == (255, "Execution of graph failed !\n")
    assert "ERROR [main] - " in outcome.stdout
    assert [clover(samovar, graph, flag).status for flag in ("-checkconfig", "-unknown")] == [255, 255]


def test_checking_runs_nothing(samovar):
    assert clover(samovar, copying(samovar), "-checkconfig", "-P:OUT=out.txt").status == 0
    assert not (samovar.folder / "out.txt").exists()


def test_a_signal_aborts_with_254(samovar):
    graph = samovar.write("graph.grf", copying(samovar, fileURL="-"))
    with samovar.start("-P:OUT=out.txt", graph, program=CLOVER, stdin=subprocess.PIPE) as process:
        process.stdin.write("more than a pipe holds\n" * 100_000)
        process.stdin.flush()
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 254
