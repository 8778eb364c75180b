"""Time Parquet beside DuckDB and Polars, and check that the results agree.

write turns the orders into Parquet with Snappy, read turns DuckDB's file of them into CSV, and total sums one of its
columns by another. The figures go to parquet.json.
"""

from __future__ import annotations

import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import duckdb
import polars as pl

import data
import measuring
import peers
import pipelines
import tables
from run import figures_of, line_of

ORDERS = tables.ALL["orders"]
STORED = {"bigint": "Int64", "text": "UTF8", "date": "Date", tables.MONEY: "Double"}
COLUMNS = "order_id, customer_id, order_date, product, quantity, price::double as price, status, note"


def document(workload: str) -> str:
    source = {"type": "ParquetInput", "file": {"name": "${DATA}/orders.parquet"}}
    if workload == "read":
        return pipelines.transformation([source, pipelines.writer(ORDERS.columns)])
    if workload == "total":
        total = pipelines.group_by(["status"], units=("SUM", "quantity"))
        return pipelines.transformation([source, total, pipelines.writer({"status": "text", "units": "bigint"})])
    fields = {"field": [{"name": name, "type": STORED[kind]} for name, kind in ORDERS.columns.items()]}
    options = {"filename": "${OUT}.parquet", "overrideOutput": True, "compression": "SNAPPY", "enableDictionary": True}
    return pipelines.transformation(
        [pipelines.reader("orders"), {"type": "ParquetOutput", **options, "fields": fields}]
    )


def run_duckdb(workload: str, folder: Path, out: Path) -> None:
    queries = {
        "write": f"select {COLUMNS} from {peers.duckdb_scan(ORDERS, folder)}",
        "read": f"from '{folder}/orders.parquet'",
        "total": f"select status, sum(quantity)::bigint as units from '{folder}/orders.parquet' group by all",
    }
    with duckdb.connect() as db:
        db.execute("set enable_progress_bar = false")
        db.execute(f"copy ({queries[workload]}) to '{out}'")


def run_polars(workload: str, folder: Path, out: Path) -> None:
    if workload == "write":
        peers.polars_scan(ORDERS, folder).sink_parquet(out, compression="snappy")
        return
    rows = pl.scan_parquet(folder / "orders.parquet")
    (rows if workload == "read" else rows.group_by("status").agg(units=pl.col("quantity").sum())).sink_csv(out)


def main() -> None:
    parser = measuring.parser_for(__doc__)
    parser.add_argument("workloads", nargs="*", default=["write", "read", "total"])
    parser.add_argument("--cpu", action="store_true", help="print processor time in place of elapsed time")
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    if not (folder / "orders.parquet").exists():
        run_duckdb("write", folder, folder / "orders.parquet")
    figures = {}
    for name in args.workloads:
        with tempfile.TemporaryDirectory(dir=folder.parent) as made, ExitStack() as processes:
            scratch, suffix = Path(made), ".parquet" if name == "write" else ".csv"
            (scratch / "test.ktr").write_text(document(name))
            command = [args.binary, "run", scratch / "test.ktr", f"-pDATA={folder}", f"-pOUT={scratch}/ours"]
            runs = {
                who: processes.enter_context(
                    measuring.in_own_process(partial(run, name, folder, scratch / (who + suffix)))
                )
                for who, run in {"duckdb": run_duckdb, "polars": run_polars}.items()
            }
            runs["ours"] = partial(measuring.run_command, command)
            turns = [{who: run() for who, run in runs.items()} for _ in range(args.repeats)]
            files = {who: scratch / (who + suffix) for who in runs}
            digests = {
                duckdb.execute(f"select count(*), sum(hash(t)) from '{file}' t").fetchone() for file in files.values()
            }
            if len(digests) > 1:
                raise SystemExit(f"{name}: the results differ")
            figures[name] = figures_of({who: measuring.median([turn[who] for turn in turns]) for who in runs})
            sizes = ", ".join(f"{who} {file.stat().st_size >> 20} MiB" for who, file in files.items())
            line = line_of(figures[name], "cpu_seconds" if args.cpu else "seconds")
            print(f"{name:6} {line}" + (f"; files: {sizes}" if name == "write" else ""), flush=True)
    measuring.save(args.out / "parquet.json", args.scale, figures)


if __name__ == "__main__":
    main()
