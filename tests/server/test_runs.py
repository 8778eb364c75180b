import collections
import concurrent.futures
import http.client
import itertools
import json
import random
import sqlite3
import time

from harness.job import Job
from harness.processes import is_running, wait_until


def test_a_run_with_its_counts_log_and_file(server, ktr):
    ktr.grid("tea", [["緑茶"], ["红茶"]]).step("TextFileOutput", file={"name": "${NAME}", "extention": "txt"})
    run = server.run(ktr, parameters={"NAME": "out"})
    assert (run["status"], run["row_count"], run["parameters"]) == ("succeeded", 2, {"NAME": "out"})
    assert "Finished processing" in server.log(run)
    assert server.send("GET", f"runs/{run['id']}/files/0").text == "緑茶\n红茶\n"
    assert [one["id"] for one in server.get("runs", document="test.ktr", status="succeeded")] == [run["id"]]
    assert 'samovar_runs{status="queued"} 0' in server.send("GET", "/metrics").text


def test_a_key_starts_one_run(server, samovar):
    path = server.add(Job().trace("ran"))
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        runs = list(pool.map(lambda _: server.post("runs", document=path, idempotency_key="k", wait=True), range(8)))
    assert len({run["id"] for run in runs}) == 1
    assert samovar.read("trace.txt") == "ran\n"


def test_events_tell_of_child_jobs(server, samovar):
    run = server.run(Job().call(samovar, Job("inner").shell("echo hello; exit 3")), wait=False)
    events = [event.split("\n") for event in server.send("GET", f"runs/{run['id']}/events").text.strip().split("\n\n")]
    data = collections.defaultdict(list)
    for name, payload in events:
        data[name.split()[1]].append(json.loads(payload.removeprefix("data: ")))
    entries = list(itertools.chain(*data["entries"]))
    assert [(entry["name"], entry["depth"]) for entry in entries if "name" in entry][-2:] == [
        ("START", 1),
        ("Shell", 1),
    ]
    assert entries[-1]["result"] is False
    assert any("hello" in line[3] for line in itertools.chain(*data["log"]))
    assert data["run"][-1]["status"] == "failed"


def sleeper():
    return Job().shell("echo $$ > pid.new; mv pid.new pid; sleep 600")


def sleeping_process(samovar):
    wait_until((samovar.folder / "pid").exists)
    return int(samovar.read("pid"))


def test_stopping_and_the_limit_of_runs_at_once(unstarted_server, samovar):
    server = unstarted_server.start("--concurrency", 1)
    first, second = (server.run(sleeper(), wait=False)["id"] for _ in range(2))
    process = sleeping_process(samovar)
    assert server.get(f"runs/{second}")["status"] == "queued"
    assert [server.post(f"runs/{id}/stop", wait=True)["status"] for id in (second, first)] == ["stopped"] * 2
    assert not is_running(process)


def test_a_time_limit(server):
    assert "time limit" in server.run(sleeper(), time_limit=1)["error"]


def test_retries(server):
    run = server.run(Job().shell("echo >> count; test $(wc -l < count) = 3"), retries=5, retry_delay=0)
    assert (run["status"], run["attempt"]) == ("succeeded", 3)


def test_a_job_resumes_at_the_entry_that_failed(server, samovar):
    run = server.run(Job().trace("first").shell("test -e fixed").trace("last"))
    samovar.write("fixed", "")
    assert server.post(f"runs/{run['id']}/resume", wait=True)["status"] == "succeeded"
    assert samovar.read("trace.txt") == "first\nlast\n"


def test_a_sweep_reruns_only_its_failures(server, samovar):
    samovar.write("rows.csv", "code;note\nA;1\nB;2\nC;3\n")
    job = Job(parameters={"CODE": ""}).shell("echo ${CODE} >> ran; test ${CODE} != B -o -e fixed")
    sweep = server.run(job, table_file="rows.csv")
    assert (sweep["status"], sweep["counts"]) == ("failed", {"succeeded": 2, "failed": 1})
    samovar.write("fixed", "")
    assert server.post(f"runs/{sweep['id']}/rerun", wait=True)["counts"] == {"succeeded": 3}
    assert sorted(samovar.read("ran").split()) == ["A", "B", "B", "C"]


def test_a_secret_parameter_is_nowhere_but_in_the_run(server, samovar):
    job = Job(parameters={"DB_PASSWORD": ""}).shell(
        "echo ${DB_PASSWORD} | tee got; cat /proc/$PPID/cmdline >> got; exit 1"
    )
    run = server.run(job, parameters={"DB_PASSWORD": "hunter2"}, level="rowlevel")
    assert samovar.read("got").count("hunter2") == 1
    assert "hunter2" not in json.dumps([run, server.log(run), server.get("runs"), server.get("audit")])
    assert not any(
        b"hunter2" in path.read_bytes() for path in (samovar.folder / ".samovar").rglob("*") if path.is_file()
    )


def test_no_child_outlives_a_killed_server(server, samovar):
    run = server.run(sleeper(), wait=False)
    process = sleeping_process(samovar)
    server.stop(kill=True)
    server.start()
    assert not is_running(process)
    assert server.get(f"runs/{run['id']}")["status"] == "interrupted"


def test_kills_at_random_moments_lose_and_double_nothing(server, samovar):
    server.add(Job(parameters={"N": ""}).trace("${N}"))
    draw, numbers, accepted = random.Random(5), itertools.count(), {}

    def submit():
        try:
            for number in numbers:
                accepted[str(number)] = server.post("runs", document="job.kjb", parameters={"N": number})["id"]
        except (OSError, http.client.HTTPException):
            return

    for _ in range(8):
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            client = pool.submit(submit)
            time.sleep(draw.uniform(0.02, 0.2))
            server.stop(kill=True)
            client.result()
        server.start()
    runs = {number: server.get(f"runs/{id}", wait="true") for number, id in accepted.items()}
    ran = collections.Counter(samovar.read("trace.txt").split())
    assert max(ran.values()) == 1
    assert {run["status"] for run in runs.values()} <= {"succeeded", "interrupted"}
    assert all(number in ran for number, run in runs.items() if run["status"] == "succeeded")


def test_old_history_is_forgotten_and_a_later_format_is_refused(server, samovar):
    _, new = (server.run(Job())["id"] for _ in range(2))
    server.stop()
    with sqlite3.connect(samovar.folder / ".samovar" / "server.db") as database:
        database.execute("UPDATE runs SET ended = 0 WHERE id < ?", (new,))
    server.start()
    wait_until(lambda: [run["id"] for run in server.get("runs")] == [new])
    server.stop()
    database.execute("PRAGMA user_version = 999")
    database.close()
    assert "a later Samovar" in samovar("serve", ".", "--listen", "0").stderr


def test_a_job_has_the_rows_and_files_of_its_children(server, samovar, ktr):
    ktr.grid("a", [["x"], ["y"]]).step("TextFileOutput", file={"name": "out", "extention": "txt"})
    run = server.run(Job().call(samovar, ktr))
    assert (run["row_count"], run["report"]["files_written"]) == (2, [str(samovar.folder / "out.txt")])
