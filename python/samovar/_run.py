"""One run, with the pipes and threads that carry its rows."""

from __future__ import annotations

import contextlib
import fcntl
import os
import threading
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, BinaryIO, Protocol, TypeAlias

from samovar._engine import Worker
from samovar._errors import RunFailed
from samovar._report import Report, parse_report

if TYPE_CHECKING:
    import pyarrow

PIPE_BYTES = 1 << 20


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


Source: TypeAlias = "ArrowStream | Iterable[pyarrow.RecordBatch]"


class Run:
    def __init__(self, request: dict[str, Any], inputs: Mapping[str, Source], emits: list[dict[str, Any]]) -> None:
        sources = []
        if inputs:
            from samovar._arrow import batches_of

            sources = [batches_of(source) for source in inputs.values()]
        self._input_errors: list[BaseException] = []
        theirs: list[int] = []

        def open_pipe(item: dict[str, Any], is_input: bool) -> BinaryIO:
            reading, writing = os.pipe()
            with contextlib.suppress(OSError):  # The system may allow less.
                fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
            theirs.append(reading if is_input else writing)
            item["path"] = f"/dev/fd/{theirs[-1]}"
            return open(writing, "wb") if is_input else open(reading, "rb")

        feeds = [{"step": step} for step in inputs]
        try:
            pipes = [open_pipe(feed, True) for feed in feeds]
            self.outputs = [open_pipe(emit, False) for emit in emits]
            self._worker = Worker({**request, "action": "run", "feeds": feeds, "emits": emits}, theirs)
        finally:
            for descriptor in theirs:
                os.close(descriptor)
        self._feeders = [threading.Thread(target=self._feed, args=pair, daemon=True) for pair in zip(sources, pipes)]
        for feeder in self._feeders:
            feeder.start()

    def _feed(self, batches: Iterable[pyarrow.RecordBatch], pipe: BinaryIO) -> None:
        from samovar._arrow import write_batches

        try:
            write_batches(batches, pipe)
        except BaseException as error:
            if not isinstance(error, BrokenPipeError):  # That only says that the run has ended.
                self._input_errors.append(error)
        finally:
            with contextlib.suppress(OSError):
                pipe.close()

    def ask_to_stop(self) -> None:
        self._worker.ask_to_stop()

    def stop(self) -> None:
        self._worker.stop()
        self._wait_for_feeders()

    def _wait_for_feeders(self) -> None:
        """So that the caller has its inputs back. One that is itself waiting for something may never end."""
        for feeder in self._feeders:
            feeder.join(timeout=1)
        self._feeders = []

    def report(self) -> Report:
        """Waits for the end, and raises unless the run succeeded."""
        report = parse_report(self._worker.result())
        self._wait_for_feeders()
        if report.status == "succeeded":
            return report
        raise self._input_errors[0] if self._input_errors else RunFailed(report)
