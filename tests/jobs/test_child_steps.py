import pytest

from harness.job import Job, declared
from harness.transformation import Transformation, fields

ROWS = [["a", 3], ["a", 1], ["b", 2], ["b", 0], ["c", 5]]


def child_of(samovar, child):
    return {"filename": samovar.write(child.file_name, child)}


def counts_rows():
    child = Transformation("count", parameters=declared({"KEY": "none"})).source("RowsFromResult")
    child.step("GroupBy", fields={"field": {"aggregate": "rows", "subject": "n", "type": "COUNT_ALL"}})
    return child.step("GetVariable", fields={"field": {"name": "key", "variable": "${KEY}"}}).step("RowsToResult")


def executes(samovar, ktr, child, **options):
    by_key = {"variablemapping": {"variable": "KEY", "field": "key"}}
    options |= {"parameters": by_key, "result_rows_target_step": "Out", **child_of(samovar, child)}
    return ktr.step("TransExecutor", **options).step("Dummy", "Out")


@pytest.mark.parametrize(
    ("group", "rows"),
    [
        ({"group_size": 2}, [[2, "a"], [2, "b"], [1, "c"]]),
        ({"group_size": 0}, [[5, "c"]]),
        ({"group_field": "key"}, [[2, "a"], [2, "b"], [1, "c"]]),
        ({"group_size": 3, "group_field": "key"}, [[3, "b"], [2, "c"]]),
    ],
)
def test_an_executor_runs_its_child_for_each_group(samovar, ktr, group, rows):
    assert samovar.rows(executes(samovar, ktr.grid("key, n:Integer", ROWS), counts_rows(), **group)) == rows


def test_result_rows_keep_their_own_fields_and_can_be_joined(samovar, ktr):
    child = Transformation("child").grid("key, day:Date:dd.MM.yyyy", [["c", "05.03.2024"]]).step("RowsToResult")
    executes(samovar, ktr.grid("key, n:Integer", ROWS), child, group_size=0, result_rows_field={"name": "stale"})
    lookup = {"key": {"name": "key", "field": "key"}, "value": {"name": "n", "rename": "n", "type": "Integer"}}
    ktr.step("StreamLookup", after=["Out", "Grid"], **{"from": "Grid"}, lookup=lookup)
    ktr.step("TextFileOutput", file={"name": "out"}, separator=";", header=True, format="UNIX")
    samovar.run(ktr, capture=False)
    assert samovar.read("out").replace(" ", "") == "key;day;n\nc;05.03.2024;5\n"
    assert samovar("check", "test.ktr").status == 0


def test_a_failure_after_an_executor_keeps_the_old_files(samovar, ktr):
    samovar.write("out", "old")
    ktr.grid("key, n:Integer", ROWS).step("TextFileOutput", file={"name": "out"})
    executes(samovar, ktr, counts_rows()).step("SortRows", fields={"field": {"name": "gone"}})
    assert '"gone"' in samovar.fails(ktr)
    assert samovar.read("out") == "old"


def test_executors_follow_each_other(samovar, ktr):
    executes(samovar, ktr.grid("key, n:Integer", ROWS), counts_rows(), group_field="key")
    echo = Transformation("echo").source("RowsFromResult").step("RowsToResult")
    ktr.step("TransExecutor", "Again", group_size=1, result_rows_target_step="End", **child_of(samovar, echo))
    assert samovar.rows(ktr.step("Dummy", "End")) == [[2, "a"], [2, "b"], [1, "c"]]


def test_a_job_gets_the_first_row_and_gives_its_log_and_files(samovar, ktr):
    job = Job(parameters={"KEY": ""}).entry("WRITE_TO_LOG", logmessage="key ${KEY}", loglevel="Basic")
    job.entry("ADD_RESULT_FILENAMES", fields={"field": {"name": "job.kjb"}})
    targets = {"execution_result_target_step": "Log", "result_files_target_step": "Files"}
    names = {"execution_log_text_field": "log", "result_files_file_name_field": "file"}
    by_key = {"variablemapping": {"variable": "KEY", "field": "key"}}
    ktr.grid("key, n:Integer", ROWS).step(
        "JobExecutor", parameters=by_key, **targets, **names, **child_of(samovar, job)
    )
    streams = samovar.run(ktr.step("Dummy", "Log").step("Dummy", "Files", after="JobExecutor")).streams
    assert " - key a\n" in streams["Log"].rows[0][0]
    assert streams["Files"].rows == [[(samovar.folder / "job.kjb").as_uri()]]


def test_preview_runs_no_child(samovar, ktr):
    ktr.grid("key", [["a"]]).step("JobExecutor", **child_of(samovar, Job().trace("ran")))
    assert samovar("preview", samovar.write("test.ktr", ktr.step("Dummy"))).status == 0
    assert not (samovar.folder / "trace.txt").exists()


def test_a_mapping_with_two_inputs(samovar, ktr):
    child = Transformation("child").source(
        "MappingInput", "Names", fields={**fields("key"), "select_unspecified": True}
    )
    lookup = {"key": {"name": "key", "field": "key"}, "value": {"name": "b", "rename": "b", "type": "String"}}
    child.source("MappingInput", "Main").step(
        "StreamLookup", after=["Main", "Names"], **{"from": "Names"}, lookup=lookup
    )
    paths = [
        {"output_step": "Main", "main_path": True},
        {"input_step": "Other", "output_step": "Names", "connector": {"parent": "code", "child": "key"}},
    ]
    ktr.grid("key", [["a"], ["z"]]).grid("b, code", [["found", "a"]], "Other")
    mappings = {"input": {"mapping": paths}, "output": {"mapping": {"main_path": True}}}
    ktr.step("Mapping", after=["Grid", "Other"], mappings=mappings, **child_of(samovar, child.step("MappingOutput")))
    assert samovar.rows(ktr) == [["a", "found"], ["z", None]]


def test_children_may_take_their_fields_from_a_database(samovar, ktr):
    def query(name):
        child = Transformation(name).source("TableInput", connection="db", sql="select 7 as seven")
        child.elements["connection"] = {"name": "db", "type": "SQLITE", "database": samovar.write("empty.db", "")}
        return child

    ktr.source("Mapping", **child_of(samovar, query("mapping").step("MappingOutput")))
    executes(samovar, ktr, query("child").step("RowsToResult")).step("SortRows", fields={"field": {"name": "seven"}})
    assert samovar.rows(ktr) == [[7]]
    assert samovar("check", "test.ktr").status == 0


def test_a_mapping_that_holds_itself_meets_a_limit(samovar, ktr):
    ktr.grid("a", [["1"]]).step("MappingInput").step("Mapping", filename="test.ktr").step("MappingOutput")
    assert "limit of 200" in samovar.fails(ktr)


def threads(samovar, ktr, child, size):
    options = {"inject_step": "Injector", "retrieve_step": child.last, "batch_size": size, **child_of(samovar, child)}
    return ktr.grid("key, n:Integer", ROWS).step("SingleThreader", **options)


def test_single_threader_sorts_each_batch(samovar, ktr):
    child = (
        Transformation("child").source("Injector").step("SortRows", fields={"field": {"name": "n", "ascending": True}})
    )
    assert [row[1] for row in samovar.rows(threads(samovar, ktr, child, 2))] == [1, 3, 0, 2, 5]


def test_single_threader_counts_on_across_batches(samovar, ktr):
    child = (
        Transformation("child")
        .source("Injector")
        .step("Sequence", valuename="id", use_counter=True, start_at=1, increment_by=1)
    )
    assert [row[2] for row in samovar.rows(threads(samovar, ktr, child, 2))] == [1, 2, 3, 4, 5]


def test_single_threader_rejects_the_batch_that_fails(samovar, ktr):
    child = Transformation("child").source("Injector").step("Abort", row_threshold=1)
    streams = samovar.run(threads(samovar, ktr, child, 2).error_hop()).streams
    assert (streams["SingleThreader"].rows, streams["Rejects"].rows) == (ROWS[4:], ROWS[:4])


def injects(samovar, ktr, key="FIELD_NAME", **options):
    template = Transformation("template").source("Injector").step("SelectValues", "Select")
    mappings = [
        {"target_step_name": "Select", "target_attribute_key": key, "source_step": "Names", "source_field": "name"},
        {"target_step_name": "Select", "target_attribute_key": "FIELD_RENAME", "source_field": "<x>"},
    ]
    options |= {"stream_source_step": "Grid", "stream_target_step": "Injector", **child_of(samovar, template)}
    ktr.grid("key, n:Integer", ROWS).grid("name", [["n"]], "Names")
    return ktr.step("MetaInject", after=["Grid", "Names"], mappings={"mapping": mappings}, **options)


def test_injection_streams_rows_through_the_template(samovar, ktr):
    stream = samovar.stream(injects(samovar, ktr, source_step="Select").step("Dummy"))
    assert (stream.fields, stream.rows) == (["<x>:integer"], [row[1:] for row in ROWS])


def test_injection_writes_a_transformation(samovar, ktr):
    samovar.run(injects(samovar, ktr, target_file="made.ktr", no_execution=True))
    assert "<rename>&lt;x&gt;</rename>" in samovar.read("made.ktr")
    samovar.run("made.ktr")


def test_an_unknown_injection_key_is_not_passed_over(samovar, ktr):
    assert '"COLOUR" into a SelectValues' in samovar.fails(injects(samovar, ktr, "COLOUR"))
