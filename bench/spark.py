"""Run the file workloads on a standalone Spark cluster of this machine, beside the same jobs in Spark SQL.

Both use one application with the same executors, so neither is timed with Spark's start, which is shown apart. Our
output is one file, and must have the bytes of a local run. Spark SQL writes parts in any order, and must have the same
rows. Needs Java and the Python packages of tools/requirements.txt.
"""

from __future__ import annotations

import filecmp
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from pyspark.sql import SparkSession

import data
import measuring
import tables
import workloads

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
from harness.spark import spark_cluster
from samovar.spark import Application

SQL = {
    "convert": "select * from customers",
    "cleanse": """select order_id, year(order_date) as year, upper(product) as label, price * quantity as amount,
        case status when 'shipped' then 'closed' when 'returned' then 'refund' else 'open' end as stage,
        regexp_replace(note, '[0-9]+', '#') as note from orders where status <> 'cancelled' and quantity > 2""",
    "aggregate": """select customer_id, count(*) as orders, sum(quantity) as units, max(price) as top_price,
        max(order_date) as latest from orders group by customer_id""",
    "lookup": "select order_id, order_date, product, price, name, state from orders left join customers on customer_id = id",
}
GOALS = {"convert": 2, "cleanse": 2, "aggregate": 1, "lookup": 1}


def declare_tables(spark: SparkSession, folder: Path) -> None:
    for name in ("customers", "orders"):
        table = tables.ALL[name]
        schema = ", ".join(f"{column} {kind.replace('text', 'string')}" for column, kind in table.columns.items())
        dates = table.date_format.replace("%Y", "yyyy").replace("%m", "MM").replace("%d", "dd")
        rows = spark.read.csv(
            str(folder / table.file), schema, table.separator, header=True, escape='"', dateFormat=dates
        )
        rows.createTempView(name)


def run_sql(spark: SparkSession, name: str, out: Path) -> None:
    spark.sql(SQL[name]).write.csv(str(out), header=True, escape='"')


def measure(workload: workloads.Workload, spark: SparkSession, options: list[str], repeats: int) -> dict[str, float]:
    """The contestants take turns. The first turn of several only warms the JVMs."""
    scratch, name = workload.scratch, workload.name
    runs: dict[str, Callable[[], object]] = {"ours": partial(measuring.run_command, [*workload.command(), *options])}
    if name in SQL:
        runs["spark-sql"] = partial(run_sql, spark, name, scratch / "parts")
    times: dict[str, list[float]] = {who: [] for who in runs}
    for _ in range(repeats if name in SQL else 1):
        shutil.rmtree(scratch / "parts", ignore_errors=True)
        for old in scratch.glob("ours.*"):
            old.unlink()
        for who, run in runs.items():
            times[who].append(measuring.timed(run).seconds)
    measuring.run_command(workload.command("local"))
    ours = next(scratch.glob("ours.*"))
    if not filecmp.cmp(ours, ours.with_stem("local"), shallow=False):
        raise RuntimeError("the result differs from that of a local run")
    if name in SQL and workloads.digest(ours, False) != workloads.digest(scratch / "parts" / "*.csv", False):
        raise RuntimeError("the result differs from that of Spark SQL")
    return {who: statistics.median(seconds[1:] or seconds) for who, seconds in times.items()}


def main() -> int:
    parser = measuring.parser_for(__doc__)
    parser.add_argument("workloads", nargs="*", default=["main"], help="names or groups, as for the local benchmark")
    parser.add_argument("--part-size", default="128M")
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    cores = max(len(os.sched_getaffinity(0)) // 2, 1)
    short = []
    with spark_cluster(cores, f"{cores}g", "") as cluster:
        os.environ.update(cluster.env, TZ="UTC")
        start = time.perf_counter()
        settings = {**cluster.settings, "spark.sql.shuffle.partitions": str(4 * cores)}
        spark = SparkSession.builder.master(cluster.url).config(map={**settings}).getOrCreate()
        spark.sparkContext.setLogLevel("ERROR")
        spark.sparkContext.parallelize(range(2 * cores), 2 * cores).count()
        print(f"Spark took {time.perf_counter() - start:.1f} s to start, on 2 workers of {cores} core(s)", flush=True)
        declare_tables(spark, folder)
        with spark, Application(spark, engine=Path(args.binary).parent) as application:
            options = ["--engine", "spark", "--master", application.master, "--part-size", args.part_size]
            for name in [each for given in args.workloads for each in workloads.GROUPS.get(given, [given])]:
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    workload = workloads.Workload(name, args.binary, folder, args.scale, Path(scratch))
                    try:
                        times = measure(workload, spark, options, args.repeats)
                    except RuntimeError as error:
                        print(f"{name:12} FAILED: {error}", flush=True)
                        short.append(f"{name} failed")
                        continue
                line = f"{name:12} " + "  ".join(f"{who} {seconds:.2f} s" for who, seconds in times.items())
                if name in GOALS:
                    ratio = times["spark-sql"] / times["ours"]
                    line += f"  speed-up {ratio:.2f}x"
                    short += [f"{name} {ratio:.2f}x"] if ratio < GOALS[name] else []
                print(line, flush=True)
    print("short: " + ", ".join(short) if short else "all results agree")
    return 1 if short else 0


if __name__ == "__main__":
    sys.exit(main())
