import re
import signal

import pytest

from harness.job import Job
from harness.processes import is_running, resident_kib, wait_until
from harness.transformation import Transformation


def test_a_failed_branch_fails_the_job_although_a_later_one_succeeds(samovar, job):
    job.shell("exit 3").trace("later", after="START")
    assert 'entry "Shell": the script ended with the status 3' in samovar.fails(job)
    assert samovar.read("trace.txt") == "later\n"


def test_a_failure_hop_does_not_hide_what_is_unsupported(samovar, job):
    job.call(samovar, Transformation().source("NoSuchStep")).entry("SUCCESS", when="false")
    assert "NoSuchStep" in samovar.fails(job)


def test_parallel_branches_run_at_once(samovar):
    job = Job(start={"parallel": True})
    for own, other in ("ab", "ba"):
        job.shell(f"touch {own}; until [ -e {other} ]; do sleep 0.01; done", own, after="START")
    assert samovar.run(job).log.count("in parallel") == 2


@pytest.mark.parametrize("by_hop", [False, True])
def test_a_job_that_goes_round_100000_times_does_not_grow(samovar, by_hop):
    job = Job(start={"repeat": not by_hop}).trace(".")
    if by_hop:
        job.hop(".", ".")
    trace = samovar.write("trace.txt", "")
    with samovar.start("run", samovar.write(job.file_name, job), "--level", "minimal") as process:
        try:
            sizes = []
            for rounds in (5_000, 100_000):
                wait_until(lambda rounds=rounds: trace.stat().st_size > 2 * rounds)
                sizes.append(resident_kib(process.pid))
        finally:
            process.terminate()
    assert sizes[1] - sizes[0] < 1024
    assert sum(file.stat().st_size for file in samovar.folder.parent.glob(f"{samovar.folder.name}-state/**/*")) < 2**20


def test_stopping_a_job_stops_its_children_and_their_commands(samovar, job):
    endless = Transformation().source("RowGenerator", never_ending=True, interval_in_ms=10).step("Dummy")
    child = Job("child", start={"parallel": True}).shell("sleep 600 & echo $! > id.new; mv id.new id; wait")
    child.call(samovar, endless, after="START")
    job.call(samovar, child).trace("after", when="any")
    with samovar.start("run", samovar.write(job.file_name, job)) as process:
        wait_until((samovar.folder / "id").exists)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 143
    wait_until(lambda: not is_running(int(samovar.read("id"))))
    assert not (samovar.folder / "trace.txt").exists()


@pytest.mark.parametrize(
    ("start", "most_minutes"),
    [
        ({"schedulerType": 1, "intervalMinutes": 90}, 90),
        ({"schedulerType": 2, "hour": 3}, 24 * 60),
        ({"schedulerType": 3, "weekDay": 0}, 7 * 24 * 60),
        ({"schedulerType": 4, "DayOfMonth": 1}, 31 * 24 * 60),
    ],
)
def test_start_waits_for_its_schedule(samovar, start, most_minutes):
    with samovar.start("run", samovar.write("job.kjb", Job(start=start).trace("ran"))) as process:
        line = next(line for line in process.stderr if "Sleeping" in line)
        process.terminate()
    assert 0 < int(re.search(r"sleep time=(\d+)", line)[1]) <= most_minutes * 60_000
    assert not (samovar.folder / "trace.txt").exists()


def test_jobs_that_call_each_other_meet_a_limit(samovar, job):
    job.call(samovar, Job("other").entry("JOB", filename="job.kjb"))
    assert "deeper than the limit of 200" in samovar.fails(job, "--level", "error")


@pytest.mark.parametrize(
    ("type", "options"),
    [
        ("CREATE_FOLDER", {"foldername": "out/${DAY}"}),
        ("WRITE_TO_FILE", {"filename": "${DAY}.txt", "content": "x"}),
        ("SHELL", {"insertScript": True, "script": "true", "set_logfile": True, "logfile": "${DAY}"}),
    ],
)
def test_an_unset_variable_never_becomes_part_of_a_path(samovar, job, type, options):
    assert "${DAY} is not set" in samovar.fails(job.entry(type, **options))
    assert [path.name for path in samovar.folder.iterdir()] == ["job.kjb"]


def test_nor_does_one_in_a_field(samovar, ktr):
    ktr.source("GetVariable", fields={"field": {"name": "file", "variable": "${DAY}.txt"}})
    ktr.step("TextFileOutput", fileNameInField=True, fileNameField="file")
    assert "${DAY} is not set" in samovar.fails(ktr)
    assert [path.name for path in samovar.folder.iterdir()] == ["test.ktr"]


@pytest.mark.parametrize(("caller", "child"), [("etl/jobs", "etl/load"), ("export", "export")])
def test_a_child_named_as_in_a_repository_is_found_in_an_export(samovar, caller, child):
    samovar.write(f"{child}/daily.kjb", Job("daily", directory="/load").trace("found"))
    job = Job(directory="/jobs").entry("JOB", specification_method="rep_name", jobname="daily", directory="/load")
    samovar.run(samovar.write(f"{caller}/main.kjb", job))
    assert samovar.read("trace.txt") == "found\n"


def test_a_namesake_from_another_folder_is_not_run(samovar):
    samovar.write("daily.kjb", Job("daily", directory="/old").trace("wrong"))
    job = Job(directory="/jobs").entry("JOB", specification_method="rep_name", jobname="daily", directory="/load")
    assert '"/load/daily"' in samovar.fails(job)
