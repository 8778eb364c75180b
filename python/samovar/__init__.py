"""Runs Kettle transformations and jobs and CloverETL graphs, and exchanges rows with them as Arrow.

Each call starts the engine as a child process, so a crash or Ctrl-C ends only that run.
"""

from samovar._calls import Settings, Spark, check, read, run, stream
from samovar._engine import engine_folder
from samovar._errors import EngineError, Error, RunFailed
from samovar._report import Entry, Problem, Report, Step
from samovar._rows import Rows

__all__ = [
    "EngineError",
    "Entry",
    "Error",
    "Problem",
    "Report",
    "Rows",
    "RunFailed",
    "Settings",
    "Spark",
    "Step",
    "check",
    "engine_folder",
    "read",
    "run",
    "stream",
]
