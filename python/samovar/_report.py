from __future__ import annotations

from dataclasses import dataclass, field, fields
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

if TYPE_CHECKING:
    import pyarrow


@dataclass(frozen=True)
class Problem:
    kind: Literal["invalid", "unsupported", "environment"]
    message: str
    where: str = ""
    """The step, entry or node."""
    document: str = ""
    line: int = 0
    option: str = ""

    def __str__(self) -> str:
        parts = (
            f"{self.document}:{self.line}" if self.line else self.document,
            self.where and f'step "{self.where}"',
            self.option and f'option "{self.option}"',
            self.message,
        )
        return ": ".join(filter(None, parts))


@dataclass(frozen=True)
class Step:
    """One copy of a step, or a node, with Kettle's counters."""

    name: str
    type: str
    copy: int
    read: int
    written: int
    input: int
    output: int
    updated: int
    rejected: int
    seconds: float


@dataclass(frozen=True)
class Entry:
    name: str
    type: str
    runs: int
    failures: int
    result: bool
    seconds: float


@dataclass(frozen=True)
class Report:
    document: Path
    kind: Literal["transformation", "job", "graph"]
    status: str
    start: datetime
    seconds: float
    errors: list[Problem]
    steps: list[Step]
    entries: list[Entry]
    files_written: list[Path]
    tables: dict[str, pyarrow.Table] = field(default_factory=dict, repr=False)
    """The rows of the steps that were named in `outputs`."""

    def step(self, name: str, copy: int = 0) -> Step:
        return {(step.name, step.copy): step for step in self.steps}[name, copy]


Record = TypeVar("Record", Problem, Step, Entry)


def records(kind: type[Record], items: list[dict[str, Any]]) -> list[Record]:
    names = [member.name for member in fields(kind)]
    return [kind(**{name: item[name] for name in names if name in item}) for item in items]


def parse_report(result: dict[str, Any]) -> Report:
    return Report(
        document=Path(result["document"]),
        kind=result["kind"],
        status=result["status"],
        start=datetime.fromisoformat(result["start"].replace("Z", "+00:00")),
        seconds=result["seconds"],
        errors=records(Problem, result["errors"]),
        steps=records(Step, result.get("steps", [])),
        entries=records(Entry, result.get("entries", [])),
        files_written=[Path(path) for path in result["files_written"] if not path.startswith("/dev/fd/")],
    )
