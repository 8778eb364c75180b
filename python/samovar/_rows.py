from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, Any

from samovar._errors import Error
from samovar._report import Report
from samovar._run import Run

if TYPE_CHECKING:
    import pyarrow


class Rows:
    """The record batches of one step while its document runs. They can be read once.

    A failure of the run is raised in place of their end. Closing them before their end stops the run.
    """

    def __init__(self, run: Run) -> None:
        import pyarrow.ipc

        self._run, self._pipe = run, run.outputs[0]
        self._was_read = False
        self.report: Report | None = None
        """Set once the last batch was read."""
        weakref.finalize(self, run.ask_to_stop)
        try:
            self._reader = pyarrow.ipc.open_stream(self._pipe)
        except BaseException as error:
            self._end_with(error)
            raise
        self.schema: pyarrow.Schema = self._reader.schema

    def _end_with(self, error: BaseException) -> None:
        """Raises the run's own failure, if that is why the stream broke off."""
        import pyarrow

        try:
            if isinstance(error, StopIteration | OSError | pyarrow.ArrowInvalid):
                self.report = self._run.report()
        except BaseException as cause:
            cause.__suppress_context__ = True
            raise
        finally:
            self.close()

    def __iter__(self) -> Rows:
        return self

    def __next__(self) -> pyarrow.RecordBatch:
        if self.report is not None:
            raise StopIteration
        if self._pipe.closed:
            raise Error("the run was stopped before its last row")
        self._was_read = True
        try:
            return self._reader.read_next_batch()
        except BaseException as error:
            self._end_with(error)
            raise

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object:
        import pyarrow

        if self._was_read:
            raise Error("these rows were read before; samovar.read gives a table that can be read many times")
        return pyarrow.RecordBatchReader.from_batches(self.schema, self).__arrow_c_stream__(requested_schema)

    def close(self) -> None:
        self._run.stop()
        self._pipe.close()

    def __enter__(self) -> Rows:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
