"""Measure how the main workloads scale. The figures go to scaling.json.

cores   the speed-up of two cores and threads over one
serial  the share of the processor time that the busiest thread takes when the pool has 32; its inverse caps the speed-up
size    how many times longer all the data takes than a tenth of it
memory  the time with --memory 256M and temporary files on a disk, beside that without a limit and DuckDB's with it
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import duckdb

import data
import measuring
import peers
from measuring import run_command
from workloads import GROUPS, Contestants, Workload

SPILLING = ["sort", "aggregate", "lookup", "diff"]


def cores(workload: Workload, args: argparse.Namespace) -> dict[str, float]:
    runs: Contestants = {}
    for who, count in (("one", 1), ("two", 2)):
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))
        runs[who] = partial(run_command, ["taskset", "-c", allowed, *workload.command(who), "--threads", str(count)])
    one, two = (cost.seconds for cost in workload.measure(runs, args.repeats).values())
    return {"one_seconds": one, "two_seconds": two, "speed_up": one / two}


def serial(workload: Workload, _: argparse.Namespace) -> dict[str, float]:
    """Looks at the threads every 2 ms, so it misses at most that much of each."""
    nanoseconds: dict[Path, int] = {}
    command = [*workload.command(), "--threads", "32"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(OSError, IndexError):
                for thread in Path(f"/proc/{process.pid}/task").iterdir():
                    nanoseconds[thread] = int((thread / "schedstat").read_text().split()[0])
            time.sleep(0.002)
    if process.returncode:
        raise RuntimeError(f"{workload.name} failed")
    return {"share": max(nanoseconds.values()) / sum(nanoseconds.values())}


def size(workload: Workload, args: argparse.Namespace) -> dict[str, float]:
    folder = data.folder_for(args.scale / 10, args.data and args.data / "tenth")
    tenth = Workload(workload.name, args.binary, folder, args.scale / 10, workload.scratch)
    runs: Contestants = {who: partial(run_command, w.command(who)) for who, w in (("tenth", tenth), ("all", workload))}
    small, large = (cost.seconds for cost in workload.measure(runs, args.repeats).values())
    return {"tenth_seconds": small, "seconds": large, "growth": large / small}


def memory(workload: Workload, args: argparse.Namespace) -> dict[str, float]:
    """DuckDB has no figures where it fails under the limit."""
    with tempfile.TemporaryDirectory(dir=args.disk) as disk:
        runs: Contestants = {
            "ours": partial(run_command, workload.command()),
            "limited": partial(run_command, [*workload.command("limited"), "--memory", "256M"], TMPDIR=disk),
        }
        costs = workload.measure(runs, args.repeats)
        limit, out = {"memory_limit": "256MiB", "temp_directory": disk}, workload.scratch / "duckdb.csv"
        with measuring.in_own_process(partial(peers.run_duckdb, workload.name, workload.data, out, limit)) as run:
            try:
                costs["duckdb"] = run()
            except duckdb.OutOfMemoryException:
                out.unlink(missing_ok=True)
    workload.check()
    figures = {f"{who}_{unit}": getattr(cost, unit) for who, cost in costs.items() for unit in ("seconds", "peak_mib")}
    return {**figures, "slow_down": costs["limited"].seconds / costs["ours"].seconds}


def main() -> None:
    measures = {measure.__name__: measure for measure in (cores, serial, size, memory)}
    parser = measuring.parser_for(__doc__, scale=2)
    parser.add_argument("workloads", nargs="*", default=GROUPS["main"])
    parser.add_argument("--only", action="append", choices=measures)
    parser.add_argument("--disk", default="/var/tmp", help="folder on a real disk for temporary files")
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    figures = {}
    for measure in args.only or measures:
        for name in args.workloads:
            if measure == "memory" and name not in SPILLING:
                continue
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                found = measures[measure](Workload(name, args.binary, folder, args.scale, Path(scratch)), args)
            figures[f"{measure} {name}"] = found
            print(
                f"{measure:7}{name:10}",
                ", ".join(f"{k.replace('_', ' ')} {v:.3g}" for k, v in found.items()),
                flush=True,
            )
    measuring.save(args.out / "scaling.json", args.scale, figures)


if __name__ == "__main__":
    main()
