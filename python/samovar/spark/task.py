"""Runs the engine inside a Spark worker. It travels with each job, so it imports nothing of this package."""

from __future__ import annotations

import contextlib
import os
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pyspark import SparkFiles, TaskContext

if TYPE_CHECKING:
    import pyarrow

OUTCOME = -1  # In place of an exchange.
_HEAD = "=IIIIQ"  # BlockHead of src/runner/distributed/blocks.hpp.
_BATCH_BYTES = 4 << 20


@dataclass
class Work:
    engine: str
    shipment: bytes
    assignment: bytes

    def run_alone(self, number: int) -> tuple[int, bytes]:
        with _scratch() as scratch:
            return number, self._run(_folder_of(scratch, number), number)

    def run_on_blocks(self, batches: Iterable[pyarrow.RecordBatch]) -> Iterator[pyarrow.RecordBatch]:
        """For mapInArrow. Blocks wait in a file, as the engine reads them in an order of its own."""
        import pyarrow

        types = {"exchange": pyarrow.int32(), "task": pyarrow.int32(), "block": pyarrow.binary()}
        with _scratch() as scratch:
            numbers = set()
            for batch in batches:
                for number, block in zip(batch["task"].to_pylist(), batch["block"], strict=True):
                    numbers.add(number)
                    with open(_folder_of(scratch, number) / "input", "ab") as file:
                        file.write(block.as_buffer())
            for number in sorted(numbers):
                folder = _folder_of(scratch, number)
                for rows in [[(OUTCOME, number, self._run(folder, number))]], _blocks(folder / "output"):
                    for some in rows:
                        yield pyarrow.record_batch(list(zip(*some, strict=True)), schema=pyarrow.schema(types))

    def _run(self, folder: Path, number: int) -> bytes:
        context = TaskContext.get()
        assert context is not None
        (folder / "shipment").write_bytes(zlib.decompress(self.shipment))
        (folder / "assignment").write_bytes(zlib.decompress(self.assignment))
        engine = Path(SparkFiles.get(self.engine), "samovar").absolute()
        engine.chmod(0o755)  # Spark unpacks it without its mode.
        command = [str(engine), "task", str(folder), str(number), str(context.attemptNumber()), str(context.cpus())]
        with open(folder / "printed", "ab") as out, open(folder / "printed-errors", "ab") as errors:
            status = subprocess.run(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=errors, check=False
            ).returncode
        if status != 0:
            last_words = (folder / "printed-errors").read_bytes()[-500:].decode(errors="replace")
            raise RuntimeError(f"the engine ended with status {status}: {' '.join(last_words.split())}")
        return (folder / "outcome").read_bytes()


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    """On the executor's own disks, which Spark clears after the application."""
    with tempfile.TemporaryDirectory(prefix="samovar-", dir=os.environ["SPARK_LOCAL_DIRS"].split(",")[0]) as folder:
        yield Path(folder).absolute()


def _folder_of(scratch: Path, number: int) -> Path:
    folder = scratch / str(number)
    folder.mkdir(exist_ok=True)
    return folder


def _blocks(path: Path) -> Iterator[list[tuple[int, int, bytes]]]:
    """The exchange, the task that it is for, and the block with its head; some megabytes of them at a time."""
    if not path.exists():
        return
    rows, held = [], 0
    with open(path, "rb") as file:
        while head := file.read(struct.calcsize(_HEAD)):
            exchange, target, _, _, size = struct.unpack(_HEAD, head)
            rows.append((exchange, target, head + file.read(size)))
            held += size
            if held >= _BATCH_BYTES:
                yield rows
                rows, held = [], 0
    if rows:
        yield rows
