from pathlib import Path

import pytest

from harness.job import Job
from harness.transformation import Transformation


@pytest.fixture
def failed(samovar):
    """A job that has failed once, after it made a variable, result rows and a result file."""
    make = Transformation("make").grid("day:Date:dd.MM.yyyy, text", [["05.03.2024", "長" * 99], [None, "b"]])
    use = Transformation("use").source("RowsFromResult")
    use.step("TextFileOutput", file={"name": "rows"}, separator=";", header=False, format="UNIX")
    use.source("FilesFromResult").step("TextFileOutput", "Files", file={"name": "files"}, separator=";")
    job = Job(parameters={"DAY": ""}).trace("first").call(samovar, make.step("RowsToResult"))
    job.entry("SET_VARIABLES", fields={"field": {"variable_name": "V", "variable_value": "kept"}})
    job.entry("ADD_RESULT_FILENAMES", fields={"field": {"name": "trace.txt"}})
    job.shell("[ -e go ]").entry("ABORT", when="false").call(samovar, use, after="Shell").trace("${V}")
    assert "--resume" in samovar.fails(job, "-p", "DAY=1")
    samovar.write("go", "")
    return job


def state_files(samovar, name):
    return list(Path(samovar.env["XDG_STATE_HOME"]).glob(f"samovar/*/{name}"))


def test_a_job_goes_on_at_the_entry_that_failed(samovar, failed):
    assert "Resuming at entry [Shell]" in samovar.run(failed, "-p", "DAY=1", "--resume").log
    assert samovar.read("trace.txt") == "first\nkept\n"
    assert samovar.read("rows") == f"05.03.2024;{'長' * 99}\n;b\n"
    assert "trace.txt" in samovar.read("files")
    assert "no unfinished run" in samovar.fails(failed, "-p", "DAY=1", "--resume")


def test_it_can_fail_and_be_resumed_again(samovar, failed):
    (samovar.folder / "go").unlink()
    samovar.fails(failed, "-p", "DAY=1", "--resume")
    samovar.write("go", "")
    samovar.run(failed, "-p", "DAY=1", "--resume")
    assert samovar.read("trace.txt") == "first\nkept\n"


def test_without_the_option_it_starts_afresh(samovar, failed):
    samovar.run(failed, "-p", "DAY=1")
    assert samovar.read("trace.txt") == "first\nfirst\nkept\n"


def test_it_refuses_other_parameters(samovar, failed):
    assert "parameters have changed" in samovar.fails(failed, "-p", "DAY=2", "--resume")


@pytest.mark.parametrize("name", ["make.ktr", "use.ktr", "job.kjb"])
def test_it_refuses_a_changed_document(samovar, failed, name):
    samovar.write(name, samovar.read(name) + "\n")
    assert f'{name}" has changed' in samovar.fails("job.kjb", "-p", "DAY=1", "--resume")
    assert samovar.read("trace.txt") == "first\n"


def test_the_state_is_private_and_has_a_version(samovar, failed):
    (state,) = state_files(samovar, "state")
    assert state.parents[1].stat().st_mode & 0o077 == 0
    state.write_bytes(state.read_bytes().replace(b"version 1", b"version 2", 1))
    assert "format version" in samovar.fails(failed, "-p", "DAY=1", "--resume")


@pytest.mark.parametrize("tail", [b"\x50", b"\xff" * 40, b"\0" * 40])
def test_a_record_that_was_cut_short_does_not_count(samovar, failed, tail):
    for file in state_files(samovar, "*"):
        file.write_bytes(file.read_bytes() + tail)
    samovar.run(failed, "-p", "DAY=1", "--resume")
    assert samovar.read("trace.txt") == "first\nkept\n"


def test_a_killed_job_goes_on_at_the_entry_that_was_running(samovar, job):
    job.trace("first").shell("[ -e go ] || { touch go; kill -9 $PPID; }").trace("last")
    with samovar.start("run", samovar.write("job.kjb", job)) as process:
        assert process.wait() == -9
    samovar.run(job, "--resume")
    assert samovar.read("trace.txt") == "first\nlast\n"


def test_only_the_parallel_branch_that_failed_runs_again(samovar):
    job = Job(start={"parallel": True}).trace("good").shell("[ -e go ]", after="START").trace("late")
    samovar.fails(job)
    samovar.write("go", "")
    samovar.run(job, "--resume")
    assert samovar.read("trace.txt") == "good\nlate\n"


def test_a_job_runs_where_no_state_can_be_kept(samovar, job):
    samovar.env["XDG_STATE_HOME"] = str(samovar.write("file", ""))
    samovar.run(job.trace("ran"))
    assert "--resume" not in samovar.fails(job.shell("false"))
