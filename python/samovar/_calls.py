from __future__ import annotations

import datetime
import decimal
import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from samovar._engine import Worker
from samovar._report import Problem, Report, records
from samovar._rows import Rows
from samovar._run import Run, Source

if TYPE_CHECKING:
    import pyarrow

FilePath: TypeAlias = str | os.PathLike[str]
Parameters: TypeAlias = Mapping[str, FilePath | int | float | decimal.Decimal | datetime.date]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options of `samovar run`. One that is not given has the same default as there."""

    memory: str = ""
    threads: int = 0
    path_maps: Mapping[str, FilePath] = field(default_factory=dict)
    charset: str = ""
    locale: str = ""
    zone: str = ""
    clover_version: str = ""


@dataclass(frozen=True, kw_only=True)
class Spark:
    """The options of `samovar run --engine spark`."""

    master: str = ""
    conf: Mapping[str, str] = field(default_factory=dict)
    work_dir: FilePath = ""
    part_bytes: int | None = None
    parts: bool = False
    repeatable: bool = False


def request_of(document: FilePath, parameters: Parameters | None, settings: Settings | None) -> dict[str, Any]:
    for name, value in (parameters or {}).items():
        is_text = isinstance(value, str | os.PathLike | int | float | decimal.Decimal | datetime.date)
        if not is_text or isinstance(value, bool):
            raise TypeError(
                f"the parameter {name} is a {type(value).__name__}; pass the text that the document expects"
            )
    settings = settings or Settings()
    if not 0 <= settings.threads <= 1024:
        raise ValueError("threads must be from 1 to 1024")
    maps = [f"{source}={target}" for source, target in settings.path_maps.items()]
    return {
        "document": os.fspath(document),
        "parameters": {name: str(value) for name, value in (parameters or {}).items()},
        "session": {**vars(settings), "path_maps": maps, "memory_shares": 1},
    }


def emit_of(step: str, form: str, types: Mapping[str, pyarrow.DataType] | None) -> dict[str, Any]:
    from samovar._arrow import format_of

    return {"step": step, "form": form, "formats": {name: format_of(type) for name, type in (types or {}).items()}}


def table_from(pipe: BinaryIO) -> pyarrow.Table:
    # The engine learns of a failure here when the pipe is closed.
    with pipe:
        import pyarrow.ipc

        return pyarrow.ipc.open_stream(pipe).read_all()


def check(
    document: FilePath, parameters: Parameters | None = None, *, settings: Settings | None = None
) -> list[Problem]:
    """All that would stop the document from running. It opens no connection and writes nothing."""
    result = Worker({"action": "check", **request_of(document, parameters, settings)}).result()
    return records(Problem, result["problems"])


def run(
    document: FilePath,
    parameters: Parameters | None = None,
    *,
    inputs: Mapping[str, Source] | None = None,
    outputs: Sequence[str] = (),
    arguments: Sequence[str] = (),
    settings: Settings | None = None,
    spark: Spark | None = None,
) -> Report:
    """Runs a transformation, a job or a graph, and raises RunFailed unless it succeeds.

    The rows of `inputs` take the place of those steps' own. The rows of `outputs` are in the report's `tables`.
    """
    if isinstance(outputs, str) or isinstance(arguments, str):
        raise TypeError("outputs and arguments are lists of strings")
    request = {**request_of(document, parameters, settings), "arguments": list(arguments)}
    if spark is not None:
        conf = [f"{name}={value}" for name, value in spark.conf.items()]
        request["spark"] = {**vars(spark), "conf": conf, "work_dir": os.fspath(spark.work_dir)}
    running = Run(request, inputs or {}, [{"step": step, "form": "fitted"} for step in outputs])
    if not outputs:
        return running.report()
    with ThreadPoolExecutor(len(outputs)) as pool:
        try:
            tables = [pool.submit(table_from, pipe) for pipe in running.outputs]
            report = running.report()
            report.tables.update(zip(outputs, (table.result() for table in tables)))
            return report
        finally:
            running.stop()


def read(
    document: FilePath,
    step: str = "",
    parameters: Parameters | None = None,
    *,
    inputs: Mapping[str, Source] | None = None,
    types: Mapping[str, pyarrow.DataType] | None = None,
    settings: Settings | None = None,
) -> pyarrow.Table:
    """Runs the whole document, and returns the rows of one step; by default, the last."""
    import pyarrow

    request = request_of(document, parameters, settings)
    with Rows(Run(request, inputs or {}, [emit_of(step, "fitted", types)])) as rows:
        return pyarrow.Table.from_batches(list(rows), rows.schema)


def stream(
    document: FilePath,
    step: str = "",
    parameters: Parameters | None = None,
    *,
    inputs: Mapping[str, Source] | None = None,
    types: Mapping[str, pyarrow.DataType] | None = None,
    settings: Settings | None = None,
) -> Rows:
    """As `read`, but gives the rows as they come, and the run waits while they are not taken."""
    return Rows(Run(request_of(document, parameters, settings), inputs or {}, [emit_of(step, "natural", types)]))
