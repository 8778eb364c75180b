"""What is decided before Spark is needed."""

import pytest

from harness.binary import ROOT
from harness.job import Job
from harness.tables import read_table


def explained(samovar, document, *options):
    path = samovar.write(document.file_name, document)
    outcome = samovar("explain", path, "--engine", "spark", "--part-size", "1K", *options)
    assert outcome.status == 0, outcome.log
    return outcome.stdout


@pytest.fixture
def rows(samovar, ktr):
    return read_table(samovar, ktr, "In", "key:Integer, text", [[n, "some text"] for n in range(200)])


@pytest.mark.parametrize("workload", ["convert", "cleanse", "aggregate", "lookup", "sort", "diff", "script"])
def test_the_benchmarks_workloads_have_no_serial_step(samovar, workload):
    for name in ("orders", "customers", "customers-new"):
        samovar.write(f"{name}.csv", "")
    document = ROOT / "bench" / "documents" / f"{workload}.ktr"
    text = samovar("explain", document, "-p", "DATA=.", "-p", "OUT=out", "--engine", "spark").stdout
    assert "Last stage, on this machine" in text


def test_a_group_on_the_start_of_a_sorts_key_shares_its_stage(samovar, rows):
    rows.step("SortRows", fields={"field": [{"name": name, "ascending": True} for name in ("key", "text")]})
    text = explained(samovar, rows.step("GroupBy", group={"field": {"name": "key"}}))
    assert "Stage 1, 3 tasks" in text
    assert "by ranges of key\n" in text
    assert "Stage 3" not in text and "serial" not in text


@pytest.mark.parametrize(
    ("step", "options", "reason"),
    [
        ("GroupBy", {"group": {"field": {"name": "key"}}}, "its input is not proven to be sorted by its key"),
        ("RandomValue", {"fields": {"field": {"name": "r", "type": "random number"}}}, "on chance"),
        ("SystemInfo", {"fields": {"field": {"name": "t", "type": "system date (fixed)"}}}, "on the time"),
        ("SampleRows", {"linesrange": "3..5"}, "it may depend on the rows before"),
        ("TextFileOutput", {"file": {"name": "out", "splitevery": 5}}, "its files depend on all the rows"),
    ],
)
def test_why_a_step_is_serial(samovar, rows, step, options, reason):
    serial = explained(samovar, rows.step(step, **options)).partition("Last stage, 1 task")[2]
    assert reason in serial


@pytest.mark.parametrize(
    ("file", "verdict"),
    [
        ({"name": "out"}, "it is repeated"),
        ({"name": "out", "append": True}, "appends to a file"),
        ({"name": "In", "extention": "csv"}, "replaces a file that the run reads"),
    ],
)
def test_which_transformations_are_repeated(samovar, rows, file, verdict):
    assert verdict in explained(samovar, rows.step("TextFileOutput", file=file), "--part-size", "1M")


@pytest.mark.parametrize(
    ("sql", "verdict"),
    [
        ("select 'insert' from t", "it is repeated"),
        ("with d as (delete from t returning *) select 1", "SQL that may write"),
    ],
)
def test_which_queries_are_repeated(samovar, ktr, new_database, sql, verdict):
    ktr.elements["connection"] = [new_database("sqlite").connection()]
    assert verdict in explained(samovar, Job().call(samovar, ktr.source("TableInput", connection="db", sql=sql)))


def test_a_job_with_a_shell_is_repeated_only_on_the_users_word(samovar):
    job = Job().shell("true")
    assert '"Shell" in job.kjb may change something outside' in explained(samovar, job)
    assert "it is repeated" in explained(samovar, job, "--repeatable")


def test_faults_that_need_no_spark(samovar, rows):
    samovar.env["SPARK_HOME"] = str(samovar.folder / "no-spark")
    assert "pip install pyspark" in samovar.fails(rows, "--engine", "spark")
    assert "--master requires --engine" in samovar.fails(rows, "--master", "spark://127.0.0.1:7077")
    (samovar.folder / "In.csv").unlink()
    assert "does not exist" in samovar.fails(rows, "--engine", "spark")
    assert not list(samovar.folder.glob(".samovar-*"))


def test_a_server_without_a_master_refuses_spark(server, rows):
    reply = server.send("POST", "runs", {"document": server.add(rows), "engine": "spark"})
    assert (reply.status, "--master" in reply.text) == (400, True)
