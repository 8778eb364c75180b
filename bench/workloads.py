"""Each workload's document, inputs and contestants, and the check that their results agree."""

from __future__ import annotations

import csv
import filecmp
import math
import os
import re
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

import data
import hop_peer
import measuring
import peers
import pipelines
import tables
from measuring import Cost

DOCUMENTS = Path(__file__).resolve().parent / "documents"
GROUPS = {
    "main": ["convert", "cleanse", "sort", "aggregate", "lookup", "diff", "script"],
    "added": list(pipelines.DRAWN),
    "formats": ["json-lines", "json-array", "xlsx-write", "xlsx-read", "xml-read"],
    "postgresql": list(peers.PSQL),
}
DOCUMENT_INPUTS = {"json-lines": "orders.jsonl", "json-array": "orders.json", "xml-read": "orders.xml"}
UNORDERED = {"aggregate", "skewed", "lookup", "small-files", *peers.PSQL}

Contestants = dict[str, Callable[[], Cost]]


def digest(path: Path, ordered: bool) -> object:
    """Independent of quoting style."""
    position = "row_number() over ()" if ordered else "0"
    options = """all_varchar=true, header=true, delim=',', quote='"', escape='"' """
    rows = f"select {position} as position, * from read_csv('{path}', {options})"
    return duckdb.execute(f"select count(*), sum(hash(t)) from ({rows}) t").fetchone()


def workbook_to_csv(book: Path, out: Path) -> None:
    import openpyxl

    with open(out, "w", encoding="utf-8", newline="") as text:
        sheet = openpyxl.load_workbook(book, read_only=True).worksheets[0]
        sheet.reset_dimensions()  # A streaming writer cannot know the size in advance.
        rows, writer = sheet.values, csv.writer(text)
        writer.writerow(next(rows))
        for row in rows:
            cells: list[Any] = [*row, None]
            order, customer, day, product, quantity, price, status, note = cells[:8]
            writer.writerow(
                [int(order), int(customer), day.date(), product, int(quantity), f"{price:.2f}", status, note]
            )


def are_close(one: Path, other: Path) -> bool:
    """For sums of doubles, whose last digits depend on the order of adding."""

    def is_close(a: str, b: str) -> bool:
        return a == b or ("." in a + b and math.isclose(float(a), float(b), rel_tol=1e-11, abs_tol=0.011))

    cells = [re.split("[,\n]", path.read_text()) for path in (one, other)]
    return len(cells[0]) == len(cells[1]) and all(map(is_close, *cells))


class Workload:
    """Each contestant writes the file of its name in `scratch`."""

    def __init__(self, name: str, binary: str, folder: Path, scale: float, scratch: Path) -> None:
        self.name, self.binary, self.data, self.scratch = name, binary, folder, scratch
        self.document = DOCUMENTS / f"{name}.ktr"
        if name in pipelines.DRAWN:
            self.document = scratch / f"{name}.ktr"
            self.document.write_text(pipelines.DRAWN[name])
        files = re.findall(r"\$\{DATA\}/([^<]+)", self.document.read_text())
        for table in tables.ALL.values():
            if table.file in files:
                table.write(folder, scale)
        if name in DOCUMENT_INPUTS and not (folder / DOCUMENT_INPUTS[name]).exists():
            data.write_document(folder, DOCUMENT_INPUTS[name])
        if name == "xlsx-read" and not (folder / "orders-small.xlsx").exists():
            data.write_workbook(folder)
        self.inputs = [path for file in files for path in [*(folder / file).glob("*")] or [folder / file]]
        self.params = {"DATA": str(folder)}
        if name in peers.PSQL:
            server = os.environ["CONFORMANCE_POSTGRESQL"].split(":", 3)
            self.params |= dict(zip(("DB_HOST", "DB_PORT", "DB_USER", "DB_PASSWORD"), server), DB_NAME="samovar_bench")
            self.psql("drop database if exists samovar_bench; create database samovar_bench;", "postgres")

    def psql(self, script: str, database: str = "samovar_bench", out: Path | None = None) -> None:
        p = self.params
        subprocess.run(
            ["psql", "-Xq", "-vON_ERROR_STOP=1", "-h", p["DB_HOST"], "-p", p["DB_PORT"], "-U", p["DB_USER"], database],
            input=script.format(data=self.data, out=out),
            text=True,
            check=True,
            env={**os.environ, "PGPASSWORD": p["DB_PASSWORD"], "PGOPTIONS": "-c client_min_messages=error"},
        )

    def command(self, who: str = "ours", document: Path | None = None) -> list[str]:
        params = {**self.params, "OUT": self.scratch / who}
        return [self.binary, "run", str(document or self.document), *(f"-p{k}={v}" for k, v in params.items())]

    def contestants(self, processes: ExitStack, with_hop: bool) -> Contestants:
        """`graph` is the same work as a Clover graph, also run by us."""
        runs: Contestants = {"ours": partial(measuring.run_command, self.command())}
        if (graph := DOCUMENTS / f"clover-{self.name}.grf").exists():
            runs["graph"] = partial(measuring.run_command, self.command("graph", graph))
        libraries: dict[str, Callable[[Path, Path], None]] = {}
        if self.name in peers.SQL:
            libraries["duckdb.csv"] = partial(peers.run_duckdb, self.name)
        if self.name in peers.SQL or self.name in pipelines.DRAWN:
            libraries["polars.csv"] = partial(peers.run_polars, self.name)
        if self.name == "xlsx-read":
            libraries["calamine.csv"] = peers.run_calamine
        if self.name == "xlsx-write":
            libraries["rust_xlsxwriter.xlsx"] = peers.run_rust_xlsxwriter
        for file, run in libraries.items():
            work = partial(run, self.data, self.scratch / file)
            runs[Path(file).stem] = processes.enter_context(measuring.in_own_process(work))
        if self.name in peers.PSQL:
            script = partial(self.psql, peers.PSQL[self.name], out=self.scratch / "psql.csv")
            runs["psql"] = partial(measuring.timed, script)
        if with_hop and hop_peer.can_run(self.document):
            runs["hop"] = partial(hop_peer.run, self.document, self.data, self.scratch / "hop")
        if self.name not in peers.PSQL:
            runs["floor"] = lambda: measuring.floor(self.inputs, next(self.scratch.glob("ours.*")))
        return runs

    def measure(self, contestants: Contestants, repeats: int) -> dict[str, Cost]:
        """The contestants take turns. Hop, which is slow, takes only one."""
        costs: dict[str, list[Cost]] = {who: [] for who in contestants}
        for turn in range(repeats):
            for who, run in contestants.items():
                if who == "hop" and turn > 0:
                    continue
                for old in self.scratch.glob(f"{who}.*"):
                    old.unlink()
                if self.name in peers.PSQL:
                    rows = "" if self.name == "db-load" else peers.LOAD
                    self.psql(f"drop table if exists customers; {peers.TABLE}\n{rows}vacuum analyze; checkpoint;")
                costs[who].append(run())
                if self.name in ("db-load", "db-upsert"):
                    self.psql(peers.PSQL["db-extract"], out=self.scratch / f"{who}.csv")
        return {who: measuring.median(values) for who, values in costs.items()}

    def check(self) -> None:
        """Raises if a result differs from ours."""
        ours = self.scratch / "ours.csv"
        if self.name == "xlsx-write":
            workbook_to_csv(self.scratch / "ours.xlsx", ours)
            size, theirs = ((self.scratch / f"{who}.xlsx").stat().st_size for who in ("ours", "rust_xlsxwriter"))
            if size > 1.25 * theirs:
                raise RuntimeError(f"our file has {size} bytes, over a quarter more than the peer's {theirs}")
        if self.name == "tiny" and len(ours.read_text(encoding="utf-8").splitlines()) != 101:
            raise RuntimeError("rows are missing")
        others = [*self.scratch.glob("*.csv")]
        others += [self.data / "orders-small.csv"] if self.name.startswith("xlsx") else []
        others += [self.data / "orders.csv"] if self.name in DOCUMENT_INPUTS else []
        others = [path for path in others if not filecmp.cmp(ours, path, shallow=False)]
        if self.name.startswith("tpch"):
            others = [path for path in others if not are_close(ours, path)]
        elif others:
            expected = digest(ours, self.name not in UNORDERED)
            others = [path for path in others if digest(path, self.name not in UNORDERED) != expected]
        if others:
            raise RuntimeError(f"our result differs from {', '.join(path.name for path in others)}")
