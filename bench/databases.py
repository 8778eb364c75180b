"""Time the database workloads on PostgreSQL, MariaDB and SQLite against each one's own client, and compare the results.

It starts its own servers. Loading, upserting and extracting run against the client's bulk commands. The two lookups run
against one prepared query for each row, which is timed on a sample. Needs the Python package duckdb.
"""

from __future__ import annotations

import contextlib
import csv
import datetime
import itertools
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import data
import measuring
import peers

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness.servers import PASSWORD, USER, Server, serving

DOCUMENTS = Path(__file__).resolve().parent / "documents"
SAMPLE = 20_000
# {0} is the customer, and {1} the date.
LOOKUPS = {
    "db-lookup": "select city from customers where id = {0}",
    "db-dimension": "select tk from versions where id = {0} and starts <= {1} and ends > {1}",
}
WORKLOADS = [*peers.PSQL, *LOOKUPS]
KINDS = ["postgresql", "mysql", "sqlite"]
# Every customer has one version, and a tenth have a second.
VERSIONS = """
create table versions (tk bigint primary key, version int, id bigint, starts date, ends date);
insert into versions select id, 1, id, {first}, case when id % 10 = 0 then {middle} else {last} end from customers;
insert into versions select -id, 2, id, {middle}, {last} from customers where id % 10 = 0;
create index by_id on versions (id);
"""

MYSQL_LOAD = "load data local infile '{data}/%s' into table %s fields terminated by ';' ignore 1 lines;\n"
SQLITE_LOAD = ".mode csv\n.separator ;\n.import --skip 1 {data}/%s %s\n"
SET_OWN, SET_BARE = (", ".join(f"{table}{c} = excluded.{c}" for c in peers.DETAILS) for table in ("customers.", ""))
OLD, NEW = ("(" + ", ".join(table + column for column in peers.DETAILS) + ")" for table in ("", "excluded."))
SCRIPTS = {
    "postgresql": peers.PSQL,
    "mysql": {
        "db-load": "truncate customers;\n" + MYSQL_LOAD % ("customers.csv", "customers"),
        "db-upsert": "create temporary table excluded like customers;\n"
        + MYSQL_LOAD % ("customers-new.csv", "excluded")
        + f"insert into customers select * from excluded on duplicate key update {SET_OWN};",
        "db-extract": "select * from customers;",
    },
    "sqlite": {
        "db-load": "begin; delete from customers;\n" + SQLITE_LOAD % ("customers.csv", "customers") + "commit;",
        "db-upsert": "create temp table incoming as select * from customers limit 0;\n"
        + SQLITE_LOAD % ("customers-new.csv", "incoming")
        + f"insert into customers select * from incoming where true on conflict (id) do update set {SET_BARE} where {OLD} is not {NEW};",
        "db-extract": ".mode csv\nselect * from customers;",
    },
}


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Bench:
    def __init__(self, server: Server | None, binary: str, folder: Path, scratch: Path) -> None:
        self.kind = server.kind if server else "sqlite"
        self.binary, self.data, self.scratch = binary, folder, scratch
        self.name = "bench" if server else str(scratch / "bench.sqlite")
        self.client = server.client(self.name) if server else ["sqlite3", "-bail", "-tabs", self.name]
        if self.kind == "mysql":
            self.client.append("--quick")
        if server:
            subprocess.run(server.client(""), input=b"create database bench;", check=True)
        # The documents name PostgreSQL, and a shared connection takes the place of theirs.
        tags = {"name": "db", "type": self.kind.upper(), "server": "127.0.0.1", "port": server.port if server else ""}
        tags |= {"database": self.name, "username": USER, "password": PASSWORD}
        connection = "".join(f"<{tag}>{value}</{tag}>" for tag, value in tags.items())
        (scratch / ".kettle").mkdir()
        (scratch / ".kettle/shared.xml").write_text(
            f"<sharedobjects><connection>{connection}</connection></sharedobjects>"
        )

    def sql(self, script: str) -> Path:
        """Returns the file that holds what the client printed."""
        printed = self.scratch / "printed"
        with printed.open("w") as out:
            text = script.format(data=self.data, out=self.scratch / "theirs.csv")
            quiet = {**os.environ, "PGOPTIONS": "-c client_min_messages=error"}
            subprocess.run(self.client, input=text, text=True, stdout=out, check=True, env=quiet)
        return printed

    def ours(self, workload: str) -> None:
        parameters = ["-p", f"DATA={self.data}", "-p", f"OUT={self.scratch / 'ours'}"]
        command = [self.binary, "run", str(DOCUMENTS / f"{workload}.ktr"), *parameters]
        done = subprocess.run(
            command,
            capture_output=True,
            text=True,
            check=False,
            env={**os.environ, "TZ": "UTC", "KETTLE_HOME": str(self.scratch)},
        )
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)

    def day(self, text: str) -> str:
        """SQLite's dates are milliseconds."""
        return (
            str(int(datetime.datetime.fromisoformat(text + "T00:00Z").timestamp()) * 1000)
            if self.kind == "sqlite"
            else f"date '{text}'"
        )

    def reset(self, workload: str) -> None:
        table = peers.TABLE.replace("id bigint", "id integer", 1) if self.kind == "sqlite" else peers.TABLE
        self.sql(f"drop table if exists customers; drop table if exists versions; {table}")
        if workload != "db-load":
            self.ours("db-load")
        if workload == "db-dimension":
            self.sql(
                VERSIONS.format(
                    first=self.day("1900-01-01"), middle=self.day("2023-01-01"), last=self.day("2199-12-31")
                )
            )
        tables = "customers, versions" if workload == "db-dimension" else "customers"
        self.sql(
            {"postgresql": "vacuum analyze; checkpoint;", "mysql": f"analyze table {tables};", "sqlite": "analyze;"}[
                self.kind
            ]
        )

    def contents(self) -> list[str]:
        """Without the dates, which SQLite's client stores as text."""
        return sorted(
            self.sql(f"select {', '.join(c for c in peers.CUSTOMER if c != 'birthdate')} from customers;")
            .read_text()
            .splitlines()
        )

    def in_bulk(self, workload: str) -> tuple[float, float]:
        self.reset(workload)
        ours, rows = timed(lambda: self.ours(workload)), self.contents()
        self.reset(workload)
        theirs = timed(lambda: self.sql(SCRIPTS[self.kind][workload]))
        if rows != self.contents() or (workload == "db-extract" and len(self.our_rows()) != len(rows)):
            raise RuntimeError("the results differ")
        return ours, theirs

    def our_rows(self) -> list[str]:
        return (self.scratch / "ours.csv").read_text().splitlines()[1:]

    def row_by_row(self, query: str, orders: list[list[str]]) -> tuple[float, list[str]]:
        if self.kind == "sqlite":
            keys = [{"a": int(order[1]), "b": int(self.day(order[2]))} for order in orders]
            answers: list[str] = []
            with contextlib.closing(sqlite3.connect(self.name)) as link:
                sql = query.format(":a", ":b")
                return timed(lambda: answers.extend(str(link.execute(sql, key).fetchone()[0]) for key in keys)), answers
        if self.kind == "postgresql":
            lines = [f"prepare q (bigint, date) as {query.format('$1', '$2')};"]
            lines += [f"execute q({order[1]}, '{order[2]}');" for order in orders]
        else:
            lines = [f"prepare q from '{query.format('?', '?')}';"]
            lines += [f"execute q using {order[1]}" + f", '{order[2]}'" * query.count("{1}") + ";" for order in orders]
        return timed(lambda: self.sql("\n".join(lines))), (self.scratch / "printed").read_text().splitlines()

    def lookup(self, workload: str) -> tuple[float, float]:
        self.reset(workload)
        ours = timed(lambda: self.ours(workload))
        with (self.data / "orders.csv").open(newline="") as file:
            orders = list(itertools.islice(csv.reader(file), 1, SAMPLE + 1))
        seconds, answers = self.row_by_row(LOOKUPS[workload], orders)
        rows = self.our_rows()
        if answers != [row.split(",")[1] for row in rows[:SAMPLE]]:
            raise RuntimeError("the results differ")
        return ours, seconds * len(rows) / len(orders)


def main() -> None:
    parser = measuring.parser_for(__doc__)
    parser.add_argument("workloads", nargs="*", help=f"default: all of {' '.join(WORKLOADS)}")
    parser.add_argument("--database", action="append", choices=KINDS, help="default: all")
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    for kind in args.database or KINDS:
        with contextlib.ExitStack() as stack:
            server = None if kind == "sqlite" else stack.enter_context(serving(kind))
            bench = Bench(server, args.binary, folder, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            for workload in args.workloads or WORKLOADS:
                measure = bench.lookup if workload in LOOKUPS else bench.in_bulk
                ours, theirs = map(
                    statistics.median, zip(*(measure(workload) for _ in range(args.repeats)), strict=True)
                )
                print(
                    f"{kind:11}{workload:13} ours {ours:.3f} s  client {theirs:.3f} s  speed-up {theirs / ours:.2f}x",
                    flush=True,
                )


if __name__ == "__main__":
    main()
