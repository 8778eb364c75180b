import itertools
import logging
import os
import pickle
import signal
import subprocess
import sys
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import samovar as package
from harness.binary import BINARY, ROOT
from harness.job import Job
from harness.transformation import fields


@pytest.fixture(autouse=True)
def save(samovar, monkeypatch):
    """Writes a document to the current folder."""
    for name in ("TZ", "KETTLE_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, samovar.env[name])
    monkeypatch.setenv("SAMOVAR_ENGINE", str(BINARY.parent))
    monkeypatch.chdir(samovar.folder)
    return lambda document: samovar.write(document.file_name, document).name


def write_out(ktr):
    return ktr.step("TextFileOutput", "Out", file={"name": "out", "extention": "txt"})


def test_a_run_takes_parameters_and_gives_a_report(samovar, ktr, save, caplog):
    ktr.grid("n:Integer", [[1], [2]]).step("TextFileOutput", "Out", file={"name": "${DAY}", "extention": "txt"})
    with caplog.at_level(logging.INFO, "samovar"):
        report = package.run(save(ktr), {"DAY": date(2024, 3, 5)}, outputs=["Grid", "Out"])
    assert (report.status, report.kind, report.errors) == ("succeeded", "transformation", [])
    assert [step.name for step in report.steps] == ["Grid", "Out"] and report.step("Out").read == 2
    assert report.files_written == [samovar.folder / "2024-03-05.txt"]
    assert [table.to_pydict() for table in report.tables.values()] == [{"n": [1, 2]}] * 2
    assert "Out.0 - Finished processing" in caplog.text


def test_a_job_has_entries_but_no_rows(save):
    job = save(Job().entry("SUCCESS"))
    assert package.run(job).entries[-1].result
    with pytest.raises(package.RunFailed, match="take one of its transformations"):
        package.read(job)


def test_problems_are_listed_by_check_and_raised_by_run(ktr, save):
    assert package.check(save(ktr.grid("a", []))) == []
    document = save(ktr.step("SortRows", fields={"field": {"name": "b"}}))
    [problem] = package.check(document)
    assert (problem.kind, problem.where) == ("invalid", "SortRows")
    for call in (package.run, package.read, package.stream, lambda path: package.run(path, outputs=["Grid"])):
        with pytest.raises(package.RunFailed, match=r'test.ktr:\d+: step "SortRows".* no field "b"') as caught:
            call(document)
        assert pickle.loads(pickle.dumps(caught.value)).report.errors == [problem]


def test_wrong_arguments(ktr, save):
    document = save(ktr.source("Injector", "In"))
    with pytest.raises(package.EngineError, match="not a size"):
        package.run(document, settings=package.Settings(memory="lots"))
    with pytest.raises(package.RunFailed, match="missing.ktr"):
        package.run("missing.ktr")
    for wrong in ({"parameters": {"A": None}}, {"inputs": {"In": "a.csv"}}, {"inputs": {"In": [1]}}, {"outputs": "In"}):
        with pytest.raises(TypeError):
            package.run(document, **wrong)


ROWS = {"id": [3, 1], "name": ["a name that is long", None]}


@pytest.mark.parametrize(
    "make",
    [
        lambda: pd.DataFrame(ROWS, index=[7, 2]),
        lambda: pl.DataFrame(ROWS),
        lambda: pl.DataFrame(ROWS).cast({"name": pl.Categorical}),
        lambda: duckdb.from_arrow(pa.table(ROWS)),
        lambda: iter(pa.table(ROWS).to_batches(1)),
    ],
)
def test_frames_go_in(ktr, save, make):
    ktr.source("Injector", "In").step("SortRows", fields={"field": {"name": "id", "ascending": False}})
    assert package.read(save(ktr), inputs={"In": make()}).to_pydict() == ROWS


def test_a_frame_of_many_slices_comes_back_whole(ktr, save):
    frame = pl.DataFrame({"n": range(150_000)}).with_columns(text=pl.format("the row numbered {}", "n"))
    assert pl.DataFrame(package.read(save(ktr.source("Injector", "In")), inputs={"In": frame})).equals(frame)


def test_an_empty_frame_keeps_its_columns(ktr, save):
    empty = pa.table(ROWS).schema.empty_table()
    assert package.read(save(ktr.source("Injector", "In")), inputs={"In": empty}).equals(empty)


def test_rows_come_out_to_each_library(ktr, save):
    document = save(ktr.grid("id:Integer, price:BigNumber", [[1, "1.25"], [2, "2.5"]]))
    prices = [Decimal("1.25"), Decimal("2.5")]
    assert package.read(document).schema.field("price").type == pa.decimal128(38, 2)
    assert list(package.read(document).to_pandas()["price"]) == prices
    assert list(pd.DataFrame.from_arrow(package.stream(document))["price"]) == prices
    assert pl.DataFrame(package.stream(document))["price"].to_list() == prices
    with package.stream(document, types={"price": pa.float64()}) as rows:
        assert duckdb.sql("SELECT sum(price) FROM rows").fetchall() == [(3.75,)]
        assert rows.report.status == "succeeded"
        with pytest.raises(package.Error, match="read before"):
            pa.table(rows)


def test_rows_stream_both_ways_and_closing_stops_the_run(samovar, ktr, save):
    endless = (pa.record_batch({"n": [n]}) for n in itertools.count())
    with package.stream(save(write_out(ktr.source("Injector", "In"))), "In", inputs={"In": endless}) as rows:
        assert [next(rows)["n"][0].as_py() for _ in range(3)] == [0, 1, 2]
    assert not (samovar.folder / "out.txt").exists()
    with pytest.raises(package.Error, match="stopped"):
        next(rows)


def test_an_exception_in_an_input_fails_the_run_and_is_raised(samovar, ktr, save):
    def batches():
        yield pa.record_batch({"n": [1]})
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        package.run(save(write_out(ktr.source("Injector", "In"))), inputs={"In": batches()})
    assert not (samovar.folder / "out.txt").exists()


def test_a_failure_after_the_last_row_is_raised_in_place_of_the_end(ktr, save):
    ktr.grid("n", [["1"]]).step("BlockingStep").step("Abort", abort_option="ABORT_WITH_ERROR", message="too late")
    with pytest.raises(package.RunFailed, match="too late"):
        list(package.stream(save(ktr), "Grid"))


def test_a_crash_is_an_exception(ktr, save):
    ktr.grid("command", [["sh crash.sh"]]).step("ExecProcess", processfield="command", resultfieldname="out")
    with open("crash.sh", "w") as script:
        script.write("kill -KILL $PPID")
    with pytest.raises(package.EngineError, match="signal 9"):
        package.run(save(ktr))


@pytest.mark.parametrize("call", ["run(path)", "run(path, outputs=['Out'])", "read(path)"])
def test_ctrl_c_stops_the_run_and_keeps_the_old_output(samovar, ktr, save, call):
    samovar.write("out.txt", "old")
    ktr.source("RowGenerator", limit=10**6, fields=fields("a")).step("Delay", timeout=50, scaletime="milliseconds")
    code = (
        f"import logging, samovar; logging.basicConfig(level='INFO'); path = {save(write_out(ktr))!r}; samovar.{call}"
    )
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    with subprocess.Popen(
        [sys.executable, "-c", code],
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "Dispatching started" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        log = process.stderr.read()
    assert log.endswith("KeyboardInterrupt\n") and "stopped" in log
    assert samovar.read("out.txt") == "old" and not list(samovar.folder.glob(".samovar-*"))
