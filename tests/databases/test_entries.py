"""The job entries that use a database."""

import pytest

from harness.databases import only, texts
from harness.job import Job
from harness.transformation import Transformation


@pytest.fixture
def job(db):
    return Job(connection=db.connection())


def test_wait_for_sql_sees_a_table_that_comes_later(samovar, job, db):
    wait = {"tablename": "t", "success_condition": "rows_count_greater", "check_cycle_time": 1}
    job.entry("WAIT_FOR_SQL", connection="db", **wait).trace("done")
    with samovar.start("run", samovar.write("job.kjb", job)) as process:
        assert any("WAIT_FOR_SQL" in line and "connection" in line for line in process.stderr)
        db.run("create table t (n int); insert into t values (1)")
        process.communicate()
    assert samovar.read("trace.txt") == "done\n"


@only("sqlite")
def test_wait_for_sql_gives_up(samovar, job, db):
    job.entry("WAIT_FOR_SQL", connection="db", tablename="t", maximum_timeout=1, check_cycle_time=1)
    assert "within 1 seconds" in samovar.fails(job)


def test_rows_of_a_query_name_the_tables_to_truncate(samovar, job, db):
    db.run(
        "create table a (name varchar(9)); create table b (n int); insert into a values ('b'); insert into b values (1)"
    )
    query = {"is_custom_sql": True, "custom_sql": "select name from a", "add_rows_result": True, "limit": 1}
    samovar.run(
        job.entry("EVAL_TABLE_CONTENT", connection="db", **query).entry(
            "TRUNCATE_TABLES", connection="db", arg_from_previous=True
        )
    )
    assert db.run("select count(*) from a union all select count(*) from b") == [["1"], ["0"]]


@only("mysql")
def test_mysql_loads_and_writes_files(samovar, job, db):
    db.run("create table t (n int primary key, s varchar(9) default '-', m int)")
    samovar.write("in.txt", 'm;n\n5;1\n"6";2\n7;1\n')
    layout = {"connection": "db", "tablename": "t", "separator": ";", "enclosed": '"', "lineterminated": "\\n"}
    job.entry("MYSQL_BULK_LOAD", filename="in.txt", localinfile=True, ignorelines=1, listattribut="m, n", **layout)
    written = db.run("select @@datadir")[0][0] + f"{db.name}.txt"
    job.entry("MYSQL_BULK_FILE", filename=written, outdumpvalue=0, optionenclosed=True, **layout)
    assert "Duplicate entry" in samovar.run(job).log
    assert samovar.read(written) == '1;"-";5\n2;"-";6\n'


def test_log_tables_of_a_job(samovar, db):
    tables = {"job-log-table": "runs", "jobentry-log-table": "entries", "channel-log-table": "channels"}
    job = Job(
        connection=db.connection(),
        pass_batchid=True,
        **{tag: {"connection": "db", "table": name} for tag, name in tables.items()},
    )
    child = Transformation("child").source("SystemInfo", fields={"field": {"name": "n", "type": "job batch ID"}})
    child.step("TableOutput", connection="db", table="t").elements["connection"] = db.connection()
    db.run("create table t (n int)")
    job.call(samovar, child).entry("SQL", connection="db", sql="insert into t values (0)")
    assert samovar("sql", samovar.write("job.kjb", job), "--execute").status == 0
    samovar.run(job)
    samovar.fails(job.entry("SQL", "Bad", connection="db", sql="nonsense"))
    assert db.run("select n from t where n > 0") == [["1"], ["2"]]
    assert db.run("select id_job, jobname, status, errors from runs order by 1") == texts(
        [[1, "job", "end", 0], [2, "job", "end", 1]]
    )
    assert db.run("select id_job from runs where log_field like '%nonsense%'") == [["2"]]
    assert db.run("select id_batch, stepname from entries where errors > 0") == [["2", "Bad"]]
    assert db.run("select count(distinct channel_id) from channels where id_batch = 1") == [["4"]]
