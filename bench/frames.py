"""Time calls of the Python package: a small run, and the orders into and out of a transformation."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import data
import measuring
import peers
import pipelines
import tables


def main() -> None:
    args = measuring.parser_for(__doc__).parse_args()
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
    import samovar

    os.environ |= {"SAMOVAR_ENGINE": os.path.dirname(args.binary), "TZ": "UTC"}
    folder = data.folder_for(args.scale, args.data)
    frame = peers.polars_scan(tables.ALL["orders"], folder).collect()
    with tempfile.TemporaryDirectory() as scratch:
        injector = {"type": "Injector", "name": "In"}
        total = pipelines.group_by(["status"], units=("SUM", "quantity"))
        lines = {"pass": [injector], "total": [injector, total], "csv": [pipelines.reader("orders")]}
        paths = {name: Path(scratch, f"{name}.ktr") for name in lines}
        for name, line in lines.items():
            paths[name].write_text(pipelines.transformation(line))
        calls: dict[str, Callable[[], object]] = {
            "run with no rows": lambda: samovar.run(paths["pass"]),
            "100 rows in and out": lambda: samovar.read(paths["pass"], inputs={"In": frame.head(100)}),
            f"{len(frame):,} rows in": lambda: samovar.read(paths["total"], inputs={"In": frame}),
            f"{len(frame):,} rows in and out": lambda: samovar.read(paths["pass"], inputs={"In": frame}),
            f"{len(frame):,} rows out of a CSV file": lambda: samovar.read(paths["csv"], parameters={"DATA": folder}),
        }
        for name, call in calls.items():
            print(f"{name:36} {measuring.median([measuring.timed(call) for _ in range(args.repeats)]).seconds:.3f} s")


if __name__ == "__main__":
    main()
