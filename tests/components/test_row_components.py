"""Clover's components that need no transform, against plain Python on random records."""

import hashlib
import statistics
from itertools import groupby
from random import Random

import pytest

from harness.graph import Graph
from harness.tables import java_order

RECORD = "id:integer, key, amount:integer"


@pytest.fixture
def records():
    random = Random(9)
    return [[i, random.choice(["a", "a", "a", "b", "c", None]), random.choice([None, *range(9)])] for i in range(200)]


@pytest.fixture
def graph(samovar, records):
    return Graph(samovar).read("In", RECORD, records)


def by_key(rows):
    return sorted(rows, key=lambda row: java_order(row[1]))


def runs(rows):
    return [list(run) for _, run in groupby(rows, key=lambda row: row[1])]


@pytest.mark.parametrize("is_sorted", [True, False])
@pytest.mark.parametrize("equal_nulls", [True, False])
@pytest.mark.parametrize("keep", ["first", "last", "unique"])
def test_dedup(samovar, graph, records, keep, equal_nulls, is_sorted):
    options = {"dedupKey": "key", "keep": keep, "noDupRecord": 2, "equalNULL": equal_nulls, "sorted": is_sorted}
    graph.node("DEDUP", inputs=["In:0"], outputs=[RECORD] * 2, **options)
    kept = [row for row in records if row[1] is None and not equal_nulls]
    for run in runs(records if is_sorted else by_key(records)):
        kept += {"first": run[:2], "last": run[-2:], "unique": run if len(run) == 1 else []}[keep]
    assert samovar.rows(graph) == [row for row in records if row in kept]
    assert samovar.rows(graph, step="DEDUP:1") == [row for row in records if row not in kept]


@pytest.mark.parametrize(
    ("type", "options"),
    [
        ("DEDUP", {"dedupKey": "key(a)"}),
        ("DEDUP", {"dedupKey": "key(r)"}),
        ("SEQUENCE_CHECKER", {"sortKey": "key"}),
        ("AGGREGATE", {"aggregateKey": "key", "mapping": "$key:=$key"}),
    ],
)
def test_a_record_out_of_order_is_named(samovar, type, options):
    graph = (
        Graph(samovar).read("In", "key", [["a"], ["c"], ["b"]]).node(type, inputs=["In:0"], outputs=["key"], **options)
    )
    for more in ((), ("--batch-rows", "2")):
        log = samovar.fails(graph, *more)
        assert "line 3" in log and 'key = "b"' in log and "out of order" in log


def test_merge_sorts_an_input_that_is_not_sorted(samovar, graph, records):
    graph.read("More", RECORD, [[-1, "b", 0]]).node(
        "MERGE", inputs=["In:0", "More:0"], outputs=[RECORD], mergeKey="key"
    )
    assert samovar.rows(graph) == by_key([*records, [-1, "b", 0]])


def test_fast_sort(samovar, graph, records):
    assert samovar.rows(graph.node("FAST_SORT", inputs=["In:0"], outputs=[RECORD], sortKey="id(d)")) == records[::-1]


def test_sort_within_groups(samovar, graph, records):
    graph.node("SORT_WITHIN_GROUPS", inputs=["In:0"], outputs=[RECORD], groupKey="key", sortKey="id(d)")
    assert samovar.rows(graph) == [row for run in runs(records) for row in (run if run[0][1] is None else run[::-1])]


def test_aggregate_functions_on_unsorted_records(samovar, graph, records):
    functions = ["countnonnull", "countunique", "sum", "avg", "min", "median", "modus", "first", "lastnonnull"]
    mapping = '$key:=$key;$label:="a;b";' + ";".join(f"${name}:={name}($amount)" for name in functions)
    output = "key, label, " + ", ".join(f"{name}:integer" for name in functions)
    options = {"aggregateKey": "key", "mapping": mapping, "sorted": False, "equalNULL": True}
    expected = []
    for run in runs(by_key(records)):
        amounts = [row[2] for row in run]
        known = [amount for amount in amounts if amount is not None]
        counts = [len(known), len(set(amounts)), sum(known), sum(known) // len(known)]
        picks = [min(known), int(statistics.median(known)), statistics.mode(known), amounts[0], known[-1]]
        expected.append([run[0][1], "a;b", *counts, *picks])
    assert samovar.rows(graph.node("AGGREGATE", inputs=["In:0"], outputs=[output], **options)) == expected


def test_each_null_key_is_a_group_by_default(samovar):
    graph = Graph(samovar).read("In", "key, n:integer", [[None, 1], ["a", 2], [None, 3], ["a", 4]])
    options = {"aggregateKey": "key", "mapping": "$n:=sum($n)", "sorted": False}
    assert samovar.rows(graph.node("AGGREGATE", inputs=["In:0"], outputs=["n:integer"], **options)) == [[1], [6], [3]]


def test_aggregate_digests_bytes(samovar):
    graph = Graph(samovar).read("In", "data:byte", [["ab"], ["cd"], ["e"]])
    graph.node("AGGREGATE", inputs=["In:0"], outputs=["sum"], mapping="$sum:=sha256sum($data)")
    assert samovar.rows(graph) == [[hashlib.sha256(b"abcde").hexdigest()]]


def test_a_sum_that_does_not_fit_fails(samovar):
    graph = Graph(samovar).read("In", "n:integer", [[2**31 - 1], [1]])
    assert "out of range" in samovar.fails(
        graph.node("AGGREGATE", inputs=["In:0"], outputs=["n:integer"], mapping="$n:=sum($n)")
    )


@pytest.mark.parametrize(
    ("mapping", "complaint"),
    [
        ("$id:=$id", "not in the key"),
        ("$id:=total($id)", "not an aggregate function"),
        ("$id:=sum($key)", "not numeric"),
    ],
)
def test_a_bad_mapping_is_named(samovar, graph, mapping, complaint):
    assert complaint in samovar.fails(graph.node("AGGREGATE", inputs=["In:0"], outputs=[RECORD], mapping=mapping))


def test_foreign_keys_that_are_missing_get_the_default(samovar, graph, records):
    graph.read("Known", "code", [["a"], ["b"]])
    options = {"foreignKey": "$key=$code", "defaultForeignKey": "?"}
    graph.node("CHECK_FOREIGN_KEY", "Check", ["In:0", "Known:0"], [RECORD] * 2, **options)
    assert samovar.rows(graph) == [[i, key if key in ("a", "b") else "?", amount] for i, key, amount in records]
    assert samovar.rows(graph, step="Check:1") == [row for row in records if row[1] in ("c", None)]


def test_key_parts_from_the_end_and_the_middle(samovar):
    graph = Graph(samovar).read("In", "name", [["Ré-né 12"], ["x"]])
    graph.node("KEY_GEN", inputs=["In:0"], outputs=["key, name"], keyExpression="name -3n;name 2-3adu")
    assert [row[0] for row in samovar.rows(graph)] == [" 12ENE", "   X  "]


@pytest.mark.parametrize(
    ("type", "options"), [("PACEMAKER", {"rate": 70, "period": 5}), ("SLEEP", {"delay": "0s 1ms"})]
)
def test_pacing_keeps_every_record(samovar, graph, records, type, options):
    assert samovar.rows(graph.node(type, inputs=["In:0"], outputs=[RECORD], **options)) == records


def test_a_command_gets_its_environment_and_folder(samovar):
    samovar.write("work/list.txt", "from the folder\n")
    options = {"interpreter": "sh ${}", "environment": "GREETING=hello", "workingDirectory": "work"}
    graph = Graph(samovar).node("SYS_EXECUTE", outputs=["line"], command='echo "$GREETING"\ncat list.txt', **options)
    assert samovar.rows(graph) == [["hello"], ["from the folder"]]


def test_a_failing_command_shows_its_complaint(samovar):
    log = samovar.fails(Graph(samovar).node("SYS_EXECUTE", command="echo no such table >&2; exit 3"))
    assert "status 3" in log and "no such table" in log


def test_a_command_sees_earlier_phases_files_and_later_ones_see_its_own(samovar, graph, records):
    graph.node("DATA_WRITER", inputs=["In:0"], fileURL="first.txt")
    graph.phase = 1
    graph.node("SYS_EXECUTE", command="tac first.txt > second.txt")
    graph.phase = 2
    graph.node("DATA_READER", outputs=[RECORD], fileURL="second.txt")
    assert samovar.run(graph).streams[graph.last].rows == records[::-1]


def test_preview_runs_no_command(samovar, graph):
    graph.node("SYS_EXECUTE", inputs=["In:0"], outputs=[RECORD], command="touch ran; cat")
    assert samovar("preview", samovar.write("test.grf", graph), "--step", "SYS_EXECUTE:0").status == 0
    assert not (samovar.folder / "ran").exists()


OUTCOME = "graph, result, description, message, duration:long"


@pytest.fixture
def child(samovar):
    graph = Graph(samovar, name="child").parameter("OUT", "default.txt").read("Words", "word", [["one"]])
    samovar.write("child.grf", graph.node("DATA_WRITER", inputs=["Words:0"], fileURL="${OUT}"))


@pytest.mark.parametrize(
    ("options", "file"),
    [
        ({}, "default.txt"),
        ({"paramsToPass": "OUT"}, "parent.txt"),
        ({"sameInstance": False, "cloverCmdLineArgs": '-noJMX "-P:OUT=a b.txt"'}, "a b.txt"),
    ],
)
def test_a_child_graph_gets_only_the_parameters_that_are_passed(samovar, child, options, file):
    samovar.run(Graph(samovar).parameter("OUT", "parent.txt").node("RUN_GRAPH", graphName="child.grf", **options))
    assert samovar.read(file) == "one\n"


def test_graphs_named_by_records_report_their_outcomes(samovar, child):
    graph = Graph(samovar).read("In", "name", [["absent.grf"], ["child.grf"]])
    graph.node("RUN_GRAPH", "Run", ["In:0"], [OUTCOME] * 2, ignoreGraphFail=True, logFile="child.log")
    streams = samovar.run(graph).streams
    assert [row[:2] for row in streams["Run:0"].rows] == [["child.grf", "Finished successfully"]]
    assert [row[:2] for row in streams["Run:1"].rows] == [["absent.grf", "Error"]]
    assert "absent.grf" in samovar.read("child.log")


def test_a_graph_that_runs_itself_is_stopped(samovar):
    assert "more than 50 deep" in samovar.fails(Graph(samovar).node("RUN_GRAPH", graphName="test.grf"))
