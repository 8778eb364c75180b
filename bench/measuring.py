"""Takes a contestant's time, processor time and peak memory, and keeps the figures."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

BLOCK = 256 << 10


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float = 0
    peak_mib: float = 0


def median(costs: list[Cost]) -> Cost:
    """The peak is the first run's, as a peer's process keeps memory from one run to the next."""
    seconds, cpu_seconds, peaks = zip(*costs)
    return Cost(statistics.median(seconds), statistics.median(cpu_seconds), peaks[0])


def timed(work: Callable[[], object], whose: int = resource.RUSAGE_SELF) -> Cost:
    before, start = resource.getrusage(whose), time.perf_counter()
    work()
    seconds, after = time.perf_counter() - start, resource.getrusage(whose)
    return Cost(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def run_command(command: Sequence[str | Path], **environment: str) -> Cost:
    """Of the whole process."""

    def run() -> None:
        measured = ["/usr/bin/time", "-f%M", "-o", peak.name, *command]
        done = subprocess.run(measured, capture_output=True, text=True, env={**os.environ, "TZ": "UTC", **environment})
        if done.returncode:
            raise RuntimeError((done.stdout + done.stderr).strip()[:2000])

    with tempfile.NamedTemporaryFile("r") as peak:
        return timed(run, resource.RUSAGE_CHILDREN)._replace(peak_mib=int(peak.read()) / 1024)


def memory_mib(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def timed_with_peak(work: Callable[[], object]) -> Cost:
    before = memory_mib("VmRSS")
    return timed(work)._replace(peak_mib=memory_mib("VmHWM") - before)


@contextmanager
def in_own_process(work: Callable[[], object]) -> Iterator[Callable[[], Cost]]:
    """Gives a way to run `work`, which leaves out the time and the memory of starting Python and its libraries."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        yield lambda: process.submit(timed_with_peak, work).result()


def floor(inputs: list[Path], output: Path) -> Cost:
    """Of reading the inputs' bytes on one thread while another writes as many bytes as `output` has."""

    def read() -> None:
        block = bytearray(BLOCK)
        for path in inputs:
            with open(path, "rb", buffering=0) as file:
                while file.readinto(block):
                    pass

    def copy() -> None:
        reading, block, size = pool.submit(read), memoryview(b"x" * BLOCK), output.stat().st_size
        for done in range(0, size, BLOCK):
            written.write(block[: size - done])
        reading.result()

    with ThreadPoolExecutor(1) as pool, tempfile.TemporaryFile(buffering=0, dir=output.parent) as written:
        return timed(copy)


def parser_for(description: str, scale: float = 1) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", required=True, type=os.path.abspath)
    parser.add_argument("--scale", type=float, default=scale, help="1 is 2M customers and 6M orders")
    parser.add_argument("--data", type=Path, help="where the inputs are kept; made when missing")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--out", type=Path, default=Path("build/bench"), help="folder for the figures")
    return parser


def save(path: Path, scale: float, figures: dict[str, Any]) -> dict[str, Any]:
    """Keeps the file's other figures if they are of the same scale, and returns all."""
    old = json.loads(path.read_text()) if path.exists() else {}
    figures = {**(old["figures"] if old.get("scale") == scale else {}), **figures}
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    machine = {"processor": "".join(processor), "cores": len(os.sched_getaffinity(0))}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format_version": 1, **machine, "scale": scale, "figures": figures}, indent=1) + "\n")
    return figures
