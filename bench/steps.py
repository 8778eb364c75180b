"""Time each in-memory Kettle step on a million rows, and list them slowest first.

A case of steps.toml reads the orders, runs one step, and keeps the last row, so that every field is computed and
nothing is written. Its time is the process's CPU time on one thread, less that of the same run without the step.
"""

from __future__ import annotations

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import duckdb

import data
from pipelines import Options, element

ORDER_FIELDS = [
    {"name": "order_id", "type": "Integer"},
    {"name": "customer_id", "type": "Integer"},
    {"name": "order_date", "type": "Date", "format": "yyyy-MM-dd"},
    {"name": "product", "type": "String"},
    {"name": "quantity", "type": "Integer"},
    {"name": "price", "type": "Number", "format": "0.00"},
    {"name": "status", "type": "String"},
    {"name": "note", "type": "String"},
]


def document(case: Options, folder: Path) -> str:
    """`other` names a second file for the step to read, as the step "Other"."""

    def reader(name: str, file: str) -> Options:
        options = {"filename": folder / f"{file}.csv", "separator": ",", "enclosure": '"', "header": True}
        return {"name": name, "type": "CsvInput", **options, "fields": {"field": ORDER_FIELDS}}

    steps = [
        reader("File", "orders"),
        {**case.get("before", {"type": "Dummy"}), "name": "Orders"},
        {**case, "name": "Timed"},
        {"name": "Last", "type": "BlockingStep"},
        {"name": "Out", "type": "TextFileOutput", "separator": ",", "file": {"name": folder / "out"}},
    ]
    hops = [(source["name"], target["name"]) for source, target in zip(steps, steps[1:])]
    if "other" in case:
        steps.append(reader("Other", case["other"]))
        hops.append(("Other", "Timed"))
    order = {"hop": [{"from": source, "to": target, "enabled": True} for source, target in hops]}
    return element("transformation", {"info": {"name": "step"}, "order": order, "step": steps})


def cpu_seconds(binary: str, path: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([binary, "run", path, "--threads", "1"], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError((done.stdout + done.stderr).strip()[-300:])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def write_inputs(folder: Path, rows: int) -> None:
    db = duckdb.connect()
    db.execute(data.MACROS)
    for name, count in (("orders", rows), ("some", 1000), ("few", 3)):
        db.execute(f"copy ({data.ORDERS.format(count=count, customers=max(rows // 3, 1))}) to '{folder}/{name}.csv'")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", help="default: all")
    parser.add_argument("--binary", required=True, type=os.path.abspath)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the inputs and documents, for a profiler")
    args = parser.parse_args()
    cases: dict[str, Options] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        write_inputs(folder, args.rows)

        def measure(name: str, case: Options) -> float:
            path = folder / f"{name}.ktr"
            path.write_text(document({"type": name, **case}, folder), encoding="utf-8")
            return min(cpu_seconds(args.binary, path) for _ in range(args.repeats))

        reading = measure("Dummy", {})
        times, failures = {}, 0
        for name in args.cases or cases:
            try:
                reads = 2 if cases[name].get("other") == "orders" else 1
                times[name] = max(measure(name, cases[name]) - reads * reading, 0)
            except RuntimeError as error:
                print(f"{name} FAILED: {error}", flush=True)
                failures += 1
    print(f"Reading {args.rows:,} rows takes {reading * 1000:.0f} ms, which is left out.")
    for name, seconds in sorted(times.items(), key=lambda item: -item[1]):
        rate = f"{args.rows / seconds / 1e6:7.1f}M rows/s" if seconds > reading / 10 else "  too quick to tell"
        print(f"{name:28}{seconds * 1000:7.0f} ms {rate}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
