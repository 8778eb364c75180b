import json

import pytest

from harness.job import Job, declared
from harness.processes import wait_until
from harness.transformation import Transformation

TABLE = "CODE,NOTE\nH1,甲\nH2,\nH3,c d\n"


@pytest.fixture
def audit(samovar):
    job = Job("audit", {"CODE": "", "NOTE": "none"})
    job.entry("SET_VARIABLES", replacevars=True, fields={"field": {"variable_name": "V", "variable_value": "${CODE}"}})
    job.trace("${V} ${NOTE}", "${CODE}.txt").shell("[ ! -e ${CODE}.bad ]").trace("end", "${CODE}.txt")
    return samovar.write(job.file_name, job)


def sweep(samovar, document, *more, table=TABLE):
    return samovar("run", document, "--params-from", samovar.write("codes.csv", table), *more)


def outputs(samovar):
    return [path.read_text().splitlines() for path in sorted(samovar.folder.glob("H*.txt"))]


def test_each_row_has_its_own_variables_and_log(samovar, audit):
    codes = [f"H{number:02}" for number in range(40)]
    assert sweep(samovar, audit, "--jobs", 8, table="\n".join(["CODE", *codes])).status == 0
    assert outputs(samovar) == [[f"{code} none", "end"] for code in codes]
    assert samovar.read("codes-logs/08-H07.log").count("Starting entry [Shell]") == 1


def test_rows_run_at_once(samovar):
    job = Job().shell("touch ${CODE}.here; until [ $(ls *.here | wc -l) = 3 ]; do sleep 0.01; done")
    assert sweep(samovar, samovar.write("job.kjb", job), "--jobs", 3).status == 0


def test_one_failure_does_not_stop_the_others_and_only_it_is_resumed(samovar, audit):
    bad = samovar.write("H2.bad", "")
    outcome = sweep(samovar, audit, "--jobs", 1, "--report", "report.json")
    assert outcome.status == 1
    assert "2 of 3 rows succeeded" in outcome.log
    assert 'entry "Shell": the script ended with the status 1' in outcome.log
    assert [row["status"] for row in json.loads(samovar.read("report.json"))["rows"]] == [
        "succeeded",
        "failed",
        "succeeded",
    ]
    assert "parameters have changed" in sweep(samovar, audit, "--resume", table=TABLE + "H4,\n").log
    bad.unlink()
    assert sweep(samovar, audit, "--resume").status == 0
    assert outputs(samovar) == [["H1 甲", "end"], ["H2 none", "end"], ["H3 c d", "end"]]


def test_a_killed_sweep_repeats_only_the_unfinished_rows(samovar):
    job = (
        Job()
        .shell("[ ${CODE} != H2 ] || [ -e go ] || { touch waits; until [ -e go ]; do sleep 0.01; done; }")
        .trace("${CODE}")
    )
    path = samovar.write("job.kjb", job)
    with samovar.start("run", path, "--params-from", samovar.write("codes.csv", TABLE), "--jobs", 1) as process:
        wait_until((samovar.folder / "waits").exists)
        running = sweep(samovar, path, "--resume").log
        process.kill()
        samovar.write("go", "")
    assert "still running" in running
    assert sweep(samovar, path, "--resume", "--jobs", 1).status == 0
    assert samovar.read("trace.txt") == "H1\nH2\nH3\n"


@pytest.mark.parametrize(
    "table",
    [
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Hospitals, March\n\n" + TABLE.replace("\nH2", "\n,\n\nH2"),
        TABLE.replace("CODE,NOTE", "code,Note"),
        TABLE.replace(",", " , "),
        TABLE.replace("\n", ",\n").replace("c d", '"c d"'),
    ],
)
def test_a_table_as_people_save_it(samovar, audit, table):
    assert sweep(samovar, audit, table=table).status == 0
    assert [lines[0] for lines in outputs(samovar)] == ["H1 甲", "H2 none", "H3 c d"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("CODE,NOTE\nH1,a\nH2,a,b\n", "codes.csv:3: cell 3"),
        ("CODE,NOTE\nH1\n", 'codes.csv:2: the row has no cell for "NOTE"'),
        ('CODE,NOTE\nH1,"a\n', "codes.csv:2: a quote"),
        ("CODE,code\nH1,H2\n", "two columns"),
        ("CODE,NOTE\n", "a row for each run"),
        ("COD,NOTE\nH1,a\n", 'Did you mean "CODE"'),
        (TABLE.encode("gbk"), "line 2"),
    ],
)
def test_a_bad_table_runs_nothing(samovar, audit, table, message):
    outcome = sweep(samovar, audit, table=table)
    assert (outcome.status, outputs(samovar)) == (1, [])
    assert message in outcome.log


def test_common_parameters_fill_empty_cells(samovar, audit):
    sweep(samovar, audit, "-p", "NOTE=all")
    assert [lines[0] for lines in outputs(samovar)] == ["H1 甲", "H2 all", "H3 c d"]


def test_passwords_are_not_shown_and_names_stay_in_the_log_folder(samovar):
    ktr = Transformation(parameters=declared({"DB_PASSWORD": "", "CODE": ""})).grid("a", [["1"]])
    outcome = sweep(
        samovar, samovar.write("test.ktr", ktr), "--report", "r.json", table="DB_PASSWORD,CODE\nhush,../a\n"
    )
    assert "hush" not in outcome.log + samovar.read("r.json") + samovar.read("codes-logs/1-___a.log")
