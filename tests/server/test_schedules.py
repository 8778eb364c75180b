import datetime
import json
import random
import sqlite3
import time
import zoneinfo

import pytest

from harness.inbox import SmtpServer
from harness.job import Job
from harness.processes import wait_until
from harness.web import WebServer


def firings(server, cron, after, zone="UTC"):
    place = zoneinfo.ZoneInfo(zone)
    start = datetime.datetime.fromisoformat(after).replace(tzinfo=place)
    times = server.get("cron", cron=cron, zone=zone, after=int(start.timestamp() * 1000))
    return [datetime.datetime.fromtimestamp(time / 1000, place) for time in times]


def test_days_and_daylight_saving(server):
    new_york = "America/New_York"
    for cron, after, zone, expected in [
        ("30 2 * * *", "2024-03-09 12:00", new_york, ["03-10 03:00 EDT", "03-11 02:30 EDT"]),
        ("30 1 * * *", "2024-11-02 12:00", new_york, ["11-03 01:30 EDT", "11-04 01:30 EST"]),
        ("30 * * * *", "2024-11-03 01:00", new_york, ["11-03 01:30 EDT", "11-03 01:30 EST", "11-03 02:30 EST"]),
        ("30 * * * *", "2024-03-10 01:00", new_york, ["03-10 01:30 EST", "03-10 03:30 EDT"]),
        ("0 0 L * *", "2024-02-01", "UTC", ["02-29 00:00 UTC", "03-31 00:00 UTC"]),
        ("0 0 LW * *", "2024-03-01", "UTC", ["03-29 00:00 UTC"]),
        ("0 0 1W * *", "2024-05-15", "UTC", ["06-03 00:00 UTC"]),
        ("0 0 8 ? * FRI#2", "2024-03-01", "Asia/Tokyo", ["03-08 08:00 JST", "04-12 08:00 JST"]),
        ("0 0 * * 5L", "2024-03-01", "UTC", ["03-29 00:00 UTC"]),
        ("0 0 13 * fri", "2024-03-07", "UTC", ["03-08 00:00 UTC", "03-13 00:00 UTC"]),
        ("0 22-2/2 * * SAT-7", "2024-03-03 01:00", "UTC", ["03-03 02:00 UTC", "03-03 22:00 UTC", "03-09 00:00 UTC"]),
    ]:
        assert [f"{time:%m-%d %H:%M %Z}" for time in firings(server, cron, after, zone)][: len(expected)] == expected, (
            cron
        )


def test_random_expressions_against_a_walk_through_time(server):
    draw = random.Random(2)
    for _ in range(40):
        minutes, hours, weekdays = (draw.sample(range(size), draw.randint(1, 4)) for size in (60, 24, 7))
        cron = "{} {} * * {}".format(*(",".join(map(str, values)) for values in (minutes, hours, weekdays)))
        time = start = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(
            minutes=draw.randrange(10**6)
        )
        expected = []
        while len(expected) < 5:
            time += datetime.timedelta(minutes=1)
            if time.minute in minutes and time.hour in hours and time.isoweekday() % 7 in weekdays:
                expected.append(time)
        assert firings(server, cron, start.isoformat()) == expected, cron


def test_wrong_schedules(server):
    server.add(Job())
    for schedule, message in [
        ({"cron": "61 * * * *"}, "minute"),
        ({"cron": "0 0 30 2 *"}, "never fires"),
        ({"cron": "0 0 8 ? * 2"}, "with names"),
        ({"cron": "@daily", "zone": "Tokyo"}, "no time zone"),
        ({"cron": "@daily", "every": 5}, "exactly one"),
        ({"after": "job.kjb"}, "without end"),
        ({"every": 5, "overlaps": "wait"}, 'Did you mean "overlap"'),
    ]:
        assert message in server.send("PUT", "schedules/s", {"document": "job.kjb", **schedule}).json["error"]


def statuses(server):
    return [run["status"] for run in reversed(server.get("runs", schedule="s"))]


def test_runs_do_not_overlap_by_default(server):
    server.put("schedules/s", document=server.add(Job().shell("sleep 600")), every=1)
    wait_until(lambda: len(statuses(server)) > 1)
    assert statuses(server)[:2] == ["running", "skipped"]


@pytest.mark.parametrize(
    ("rule", "expected"), [("once", ["succeeded"]), ("skip", ["skipped"]), ("all", ["succeeded"] * 3)]
)
def test_times_missed_while_down(server, samovar, rule, expected):
    server.put("schedules/s", document=server.add(Job()), every=3600, missed=rule)
    server.stop()
    with sqlite3.connect(samovar.folder / ".samovar" / "server.db") as database:
        database.execute("UPDATE schedules SET due = due - 3.5 * 3600000")
    database.close()
    server.start()
    wait_until(lambda: statuses(server) == expected)
    time.sleep(0.3)
    assert statuses(server) == expected


def test_a_file_arrives_and_another_run_follows(server, samovar):
    server.put("schedules/s", document=server.add(Job(parameters={"FILE": ""}).trace("${FILE}")), file="in/*.csv")
    server.put("schedules/next", document=server.add(Job("next").trace("next")), after="job.kjb")
    for name in ("订单 (1).csv", "other.txt", "a;id.csv"):
        samovar.write(f"in/{name}", "x")
    wait_until(lambda: [run["status"] for run in server.get("runs", schedule="next")] == ["succeeded"])
    assert samovar.read("trace.txt") == f"{samovar.folder}/in/订单 (1).csv\nnext\n"
    assert statuses(server) == ["failed", "succeeded"]


def test_adopting_the_start_entry(server, samovar):
    path = server.add(
        Job(start={"schedulerType": 3, "weekDay": 1, "hour": 7, "minutes": 30, "repeat": True}).trace("ran")
    )
    trigger = server.get("document/summary", path=path)["start_schedule"]
    assert trigger == {"cron": "30 7 * * 1"}
    server.put("schedules/s", document=path, replaces_start=True, **trigger)
    assert server.get(f"runs/{server.post('schedules/s/run')['id']}", wait="true")["status"] == "succeeded"
    assert samovar.read("trace.txt") == "ran\n"


def test_export_and_load(server):
    server.put("schedules/s", document=server.add(Job()), cron="@daily", parameters={"PASSWORD": "hunter2"})
    text = server.send("GET", "schedule-file").text
    assert "hunter2" not in text
    server.call("DELETE", "schedules/s")
    broken = json.loads(text)
    broken["schedules"].append({"name": "bad", "document": "gone.kjb", "every": 1})
    assert "gone.kjb" in server.send("PUT", "schedule-file", broken).text
    assert server.get("schedules") == []
    server.call("PUT", "schedule-file", text)
    assert server.send("GET", "schedule-file").text == text


def test_only_the_last_failure_is_told(server, samovar):
    inbox = SmtpServer()
    inbox.server.start()
    settings = {"HOST": "127.0.0.1", "PORT": inbox.port, "ENCRYPTION": "none", "FROM": "samovar@example.com"}
    samovar.write("kettle.properties", "".join(f"SAMOVAR_SMTP_{name}={value}\n" for name, value in settings.items()))
    path = server.add(Job("夜间").entry("ABORT", message="no data"))
    try:
        with WebServer() as hook:
            notices = {"mail": "etl@example.com", "webhook": f"{hook.url}/private"}
            server.put("schedules/s", document=path, cron="@yearly", retries=1, retry_delay=0, **notices)
            server.post("schedules/s/run")
            wait_until(lambda: hook.requests and inbox.mails)
    finally:
        inbox.server.stop()
    assert [(request.target, json.loads(request.body)["attempt"]) for request in hook.requests] == [("/private", 2)]
    assert [mail["Subject"] for mail in inbox.mails] == ["Samovar: 夜间.kjb failed"]
    assert "no data" in inbox.mails[0].get_content()
    assert "private" not in json.dumps(server.get("schedules"))
