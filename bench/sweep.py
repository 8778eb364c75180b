"""Time one job of 500 small rules on SQLite over 100 parameter sets, and check that its memory stays flat.

The overhead of a transformation is all the CPU time of the sweep, less what SQLite alone needs for the same queries.
"""

from __future__ import annotations

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from string import Template

RULE = Template((Path(__file__).resolve().parent / "documents" / "rule.ktr").read_text(encoding="utf-8"))
QUERY = "select visit, price, quantity from charges where hospital = ? and item = ?"
RULES_IN_A_JOB, CHARGES = 10, 20


def job(name: str, kind: str, children: list[str]) -> str:
    entries = "".join(
        f"<entry><name>{child}</name><type>{kind}</type>"
        f"<filename>${{Internal.Entry.Current.Directory}}/{child}</filename></entry>"
        for child in children
    )
    hops = "".join(
        f"<hop><from>{source}</from><to>{target}</to><unconditional>{'NY'[source == 'START']}</unconditional></hop>"
        for source, target in zip(["START", *children], children)
    )
    start = "<entry><name>START</name><type>SPECIAL</type><start>Y</start></entry>"
    return f"<job><name>{name}</name><entries>{start}{entries}</entries><hops>{hops}</hops></job>"


def write_project(folder: Path, rules: int) -> None:
    groups = []
    for first in range(0, rules, RULES_IN_A_JOB):
        numbers = range(first, min(first + RULES_IN_A_JOB, rules))
        for number in numbers:
            (folder / f"rule{number}.ktr").write_text(RULE.safe_substitute(RULE=number), encoding="utf-8")
        groups.append(f"group{first}.kjb")
        (folder / groups[-1]).write_text(job(f"group{first}", "TRANS", [f"rule{n}.ktr" for n in numbers]))
    (folder / "audit.kjb").write_text(job("audit", "JOB", groups))


def write_database(path: Path, hospitals: list[str], rules: int) -> None:
    """One charge in each twenty is over the cap."""
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("create table charges (hospital text, item integer, visit text, price real, quantity integer)")
        rows = ((h, r, f"V{n}", 90 + n, 2) for h in hospitals for r in range(rules) for n in range(CHARGES))
        database.executemany("insert into charges values (?, ?, ?, ?, ?)", rows)
        database.execute("create index by_item on charges (hospital, item)")


def seconds_of_queries(path: Path, hospitals: list[str], rules: int) -> float:
    """Counts the rows, so that Python's time for building them is left out."""
    with closing(sqlite3.connect(path)) as database:
        start = time.process_time()
        for hospital in hospitals:
            for rule in range(rules):
                database.execute(f"select count(visit) from ({QUERY})", (hospital, rule)).fetchall()
        return time.process_time() - start


def sweep(binary: str, folder: Path, hospitals: list[str], jobs: int) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak MiB."""
    out = folder / f"out{len(hospitals)}"
    rows = "".join(f"{hospital},{out / hospital}\n" for hospital in hospitals)
    (folder / "hospitals.csv").write_text(f"HOSPITAL_CODE,OUTPUT_DIR\n{rows}")
    command = [binary, "run", "audit.kjb", "--params-from", "hospitals.csv", "--jobs", str(jobs), "--level", "error"]
    subprocess.run(["/usr/bin/time", "-f%e %U %S %M", "-o", "time", *command], cwd=folder, check=True)
    seconds, user, system, peak = map(float, (folder / "time").read_text().split())
    files = list(out.glob("*/*.csv"))
    if len(files) != len(hospitals) * len(list(folder.glob("*.ktr"))) or any("V19" not in f.read_text() for f in files):
        raise RuntimeError("a rule missed its finding")
    return seconds, user + system, peak / 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", required=True, type=os.path.abspath)
    parser.add_argument("--hospitals", type=int, default=100)
    parser.add_argument("--rules", type=int, default=500)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    args = parser.parse_args()
    hospitals = [f"H{number:03}" for number in range(args.hospitals)]
    runs = args.hospitals * args.rules
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_project(folder, args.rules)
        write_database(folder / "audit.db", hospitals, args.rules)
        small_peak = sweep(args.binary, folder, hospitals[: max(args.jobs, len(hospitals) // 10)], args.jobs)[2]
        seconds, cpu, peak = sweep(args.binary, folder, hospitals, args.jobs)
        overhead = 1000 * (cpu - seconds_of_queries(folder / "audit.db", hospitals, args.rules)) / runs
    print(f"{runs} transformations in {seconds:.2f} s, {overhead:.2f} ms of overhead each")
    print(f"peak {peak:.0f} MiB, and {small_peak:.0f} MiB for a tenth of the rows")
    return 0 if overhead < 1 and peak < 1.25 * small_peak else 1


if __name__ == "__main__":
    sys.exit(main())
