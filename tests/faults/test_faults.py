"""A seeded sample of faults. `./dev faults` sets SAMOVAR_FAULTS=all, for every call and 1,000 kills."""

import gzip
import itertools
import os
import subprocess
import zipfile
from contextlib import ExitStack
from random import Random

import pyarrow.parquet
import pytest

from harness import file_servers
from harness.faults import Trial
from harness.graph import Graph
from harness.job import Job
from harness.transformation import Transformation, fields
from harness.workbooks import save_xlsx

IS_THOROUGH = os.environ.get("SAMOVAR_FAULTS") == "all"
LINES = [f"{number * 7919 % 3001},name {number}\n" for number in range(3000)]
TEXT = {"separator": ",", "enclosure": '"', "encoding": "UTF-8", "header": False}
SPEC = "id:Integer:#, name"


def read(ktr, path="in/a.csv"):
    return ktr.source("CsvInput", **TEXT, filename=path, lazy_conversion=False, fields=fields(SPEC))


def write(ktr, name, compression="None", **file):
    return ktr.step(
        "TextFileOutput",
        f"Write {len(ktr.elements['step'])}",
        **TEXT,
        compression=compression,
        file={"name": name, **file},
    )


def sorting(samovar, _servers):
    samovar.write("out/plain", "old\n")
    samovar.write("out/packed.gz", gzip.compress(b"old\n"))
    file = {"name": "in", "filemask": r".*\.csv", "file_required": True, "type": "CSV"}
    ktr = Transformation().source("TextFileInput", **TEXT, file=file, fields=fields(SPEC))
    ktr.step("SortRows", fields={"field": {"name": "id", "ascending": True}})
    write(write(write(ktr, "out/plain"), "out/packed", "GZip"), "out/new", splitevery=2000)
    return Trial(samovar, ktr, "--memory", "256K")


def appending(samovar, _servers):
    samovar.write("out/plain", "old\n")
    samovar.write("out/packed.gz", gzip.compress(b"old\n"))
    ktr = write(write(read(Transformation()), "out/plain", append=True), "out/packed", "GZip", append=True)
    return Trial(samovar, ktr, appended=["out/plain"])


def documents(samovar, _servers):
    samovar.write("out/rows.xml", "<old/>")
    save_xlsx(samovar.folder / "out/rows.xlsx", [["old", "row"]])
    save_xlsx(samovar.folder / "in/rows.xlsx", [line.strip().split(",") for line in LINES[:200]])
    options = {"file": {"name": "in/rows.xlsx", "file_required": True}, "spreadsheet_type": "POI", "header": False}
    ktr = Transformation().source("ExcelInput", **options, fields=fields("id, name"))
    ktr.step("TypeExitExcelWriterStep", file={"name": "out/rows", "extention": "xlsx"}, appendLines=True)
    ktr.step("XMLOutput", xml_main_element="a", xml_repeat_element="b", file={"name": "out/rows", "extention": "xml"})
    return Trial(samovar, ktr)


def tables(samovar, _servers):
    samovar.write("out/rows.parquet", "old\n")
    rows = pyarrow.table({"id": range(3000), "part": [number % 2 for number in range(3000)]})
    pyarrow.parquet.write_table(rows, samovar.folder / "in/rows.parquet", row_group_size=1000)
    ktr = Transformation().source("ParquetInput", file={"name": "in/rows.parquet"})
    ktr.step("ParquetOutput", filename="out/rows.parquet", overrideOutput=True)
    return Trial(samovar, ktr.step("ArrowOutput", filename="out/table", partition_by={"field": "part"}))


def file_entries(samovar, _servers):
    samovar.write("out/a.csv", "old\n")
    with zipfile.ZipFile(samovar.folder / "in/day.zip", "w") as archive:
        archive.writestr("unpacked.csv", "".join(LINES))

    def moving(source, target):
        field = {"source_filefolder": source, "destination_filefolder": target}
        return {"destination_is_a_file": True, "overwrite_files": True, "fields": {"field": field}}

    job = Job().entry("COPY_FILES", **moving("in/a.csv", "out/a.csv"))
    job.entry("UNZIP", zipfilename="in/day.zip", targetdirectory="out")
    job.shell("test -f in/a.csv").call(samovar, write(read(Transformation()), "out/child"))
    job.entry("MOVE_FILES", **moving("in/b.csv", "out/b.csv"))
    job.entry("ZIP_FILE", zipfilename="out/all.zip", sourcedirectory="in", wildcard="a.csv", afterzip=1)
    return Trial(samovar, job, moved=[("in/b.csv", "out/b.csv"), ("in/a.csv", "out/all.zip")])


def graph(samovar, _servers):
    samovar.write("out/sorted", "old\n")
    grf = Graph(samovar).read("In", "id:integer, name", [line.strip().split(",") for line in LINES])
    grf.node("EXT_SORT", inputs=[grf.last], outputs=["id:integer, name"], sortKey="id")
    return Trial(samovar, grf.node("DATA_WRITER", inputs=[grf.last], fileURL="out/sorted"))


def refilling(kind):
    def trial(samovar, servers):
        database = servers(kind)
        database.run("create table t (id int, name varchar(20)); create table u (id int)")
        database.run("insert into u values " + ", ".join(f"({number})" for number in range(3000)))
        samovar.write("out/copy", "old\n")
        ktr = Transformation().source("TableInput", connection="db", sql="select id, 'new' as name from u order by 1")
        ktr.elements["connection"] = [database.connection()]
        write(ktr.step("TableOutput", connection="db", table="t", truncate=True, commit=100), "out/copy")
        old_rows = "delete from t; insert into t values (1, 'old')"
        return Trial(samovar, ktr, table=(database, old_rows, "select count(*), sum(id), min(name) from t"))

    return trial


def transferring(kind):
    def trial(samovar, servers):
        samovar.write("server/a.csv", "".join(LINES))
        samovar.write("server/copy", "old\n")
        url = servers(kind).url
        ktr = write(read(Transformation(), f"{url}/a.csv"), "out/copy")
        return Trial(samovar, ktr if kind == "web" else write(ktr, f"{url}/copy"))

    return trial


ON_DISK = ("full", "error", "short", "kill")
# A trial, the faults that suit it, and how many times `./dev faults` kills it at a random moment.
TRIALS = {
    "sorting": (sorting, ON_DISK, 300),
    "appending": (appending, ON_DISK, 0),  # A kill may cut the write of a row short.
    "documents": (documents, ON_DISK, 200),
    "tables": (tables, ON_DISK, 40),
    "file_entries": (file_entries, ON_DISK, 250),
    "graph": (graph, ON_DISK, 150),
    "sqlite": (refilling("sqlite"), ("full", "error", "kill"), 40),
    "postgresql": (refilling("postgresql"), ("drop", "kill"), 30),
    "mysql": (refilling("mysql"), ("drop", "kill"), 30),
    "web": (transferring("web"), ("drop", "full", "kill"), 20),
    "ftp": (transferring("ftp"), ("drop", "error"), 0),
    "sftp": (transferring("sftp"), ("drop",), 0),
}
FILE_SERVERS = {"web": file_servers.web, "ftp": file_servers.ftp, "sftp": file_servers.sftp_with_password}


@pytest.fixture
def trial(name, samovar, new_database, tmp_path_factory):
    samovar.write("in/a.csv", "".join(LINES))
    samovar.write("in/b.csv", "".join(LINES[:10]))
    keys = tmp_path_factory.mktemp("server")
    samovar.env |= {"SAMOVAR_KNOWN_HOSTS": str(keys / "known_hosts"), "no_proxy": file_servers.HOST}
    with ExitStack() as stack:

        def servers(kind):
            if kind in FILE_SERVERS:
                return stack.enter_context(FILE_SERVERS[kind](samovar.folder / "server", keys))
            return new_database(kind)

        yield TRIALS[name][0](samovar, servers)


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name, (_, kinds, _) in TRIALS.items() for kind in kinds])
def test_a_spoilt_call_gives_the_right_output_or_a_clear_error(trial, name, kind):
    random = Random(name + kind)
    steps = (1 if IS_THOROUGH else random.randint(1, 3 + 3 * turn) for turn in itertools.count())
    spoilt = list(itertools.takewhile(lambda number: trial.spoil(kind, number), itertools.accumulate(steps)))
    print(f"{name}, {kind}: {len(spoilt)} calls")
    assert spoilt


@pytest.mark.parametrize("name", [name for name, (_, _, kills) in TRIALS.items() if kills])
def test_a_kill_at_any_moment_leaves_whole_outputs(trial, name):
    random, wanted, kills = Random(name), TRIALS[name][2] if IS_THOROUGH else 4, 0
    while kills < wanted:
        kills += trial.kill(random.random())
    print(f"{name}: {kills} kills")


@pytest.mark.parametrize(("compression", "append"), [("None", False), ("None", True), ("GZip", True)])
def test_runs_that_write_one_file_at_once_do_not_mix_their_rows(samovar, compression, append):
    texts = {run: "".join(f"{number},{run * 40}\n" for number in range(20_000)) for run in "abcd"}
    for run, text in texts.items():
        ktr = read(Transformation(), samovar.write(run, text))
        samovar.write(f"{run}.ktr", write(ktr, "out", compression, append=append))
    processes = {run: samovar.start("run", f"{run}.ktr") for run in texts}
    ends = {run: Trial.finish(process) for run, process in processes.items()}
    if compression == "GZip":
        assert all(status == 0 or "changed by another program" in log for status, log in ends.values())
        found = gzip.decompress((samovar.folder / "out.gz").read_bytes()).decode()
        orders = itertools.permutations(texts[run] for run, (status, _) in ends.items() if status == 0)
        assert found in map("".join, orders)
    elif append:
        lines = samovar.read("out").splitlines(keepends=True)
        assert {run: "".join(line for line in lines if line[-2] == run) for run in texts} == texts
    else:
        assert samovar.read("out") in texts.values()


def test_only_the_files_of_dead_processes_are_swept(samovar):
    os.mkfifo(samovar.folder / "pipe")
    running = samovar.start("run", samovar.write("slow.ktr", write(read(Transformation(), "pipe"), "slow")))
    with open(samovar.folder / "pipe", "w") as pipe:
        while not (found := list(samovar.folder.glob(".samovar-*"))):
            assert running.poll() is None
        _, machine, _, suffix = found[0].name.split("-")
        with subprocess.Popen(["true"]) as dead:
            names = [f".samovar-{machine}-{dead.pid}-{suffix}", f".samovar-elsewhere-{dead.pid}-{suffix}"]
        abandoned, foreign, users = (samovar.write(name, "") for name in [*names, ".samovar-notes"])
        samovar.run(write(Transformation().grid("a", [["x"]]), "quick"))
        assert [path.exists() for path in (abandoned, foreign, users, found[0])] == [False, True, True, True]
        pipe.write(LINES[0])
    assert Trial.finish(running)[0] == 0
