"""What the engine gives to spark-submit: serves jobs on a socket for as long as the engine's process lives."""

import os
import select
import sys
from pathlib import Path

from pyspark.sql import SparkSession

from samovar.spark import Application


def main(socket: str, engine: str, parent: str) -> None:
    parent_end = os.pidfd_open(int(parent))
    spark = SparkSession.builder.getOrCreate()
    spark.sparkContext.setLogLevel("WARN")
    with Application(spark, Path(socket), Path(engine)):
        print("samovar: listening", flush=True)
        select.select([parent_end], [], [])


if __name__ == "__main__":
    main(*sys.argv[1:])
