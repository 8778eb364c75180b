"""Time loading and extracting through JDBC against PlainLoop.java on the same driver. Both include starting a JVM.

It starts its own servers. H2 runs inside each process. Needs the Python package duckdb, and the jars of ./dev test.
"""

from __future__ import annotations

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import data
import databases
import measuring
import peers

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness.servers import PASSWORD, USER, Server, serving

JARS = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "samovar" / "test-jars"
DRIVERS = {"postgresql": "postgresql.jar", "mariadb": "mariadb-java-client.jar", "h2": "h2.jar"}
WORKLOADS = ["db-load", "db-extract"]


class Bench(databases.Bench):
    def __init__(self, driver: str, server: Server | None, binary: str, folder: Path, scratch: Path) -> None:
        super().__init__(server, binary, folder, scratch)
        self.url = f"jdbc:{driver}://127.0.0.1:{server.port}/{self.name}" if server else f"jdbc:h2:{scratch}/bench"
        self.class_path = f"{scratch}:{JARS / DRIVERS[driver]}"
        os.environ.update(SAMOVAR_JDBC="Y", SAMOVAR_CLASSPATH=str(JARS / DRIVERS[driver]))
        url = (
            f"<attributes><attribute><code>CUSTOM_URL</code><attribute>{self.url}</attribute></attribute></attributes>"
        )
        login = f"<username>{USER}</username><password>{PASSWORD}</password>"
        (scratch / ".kettle/shared.xml").write_text(
            f"<sharedobjects><connection><name>db</name><type>GENERIC</type>{login}{url}</connection></sharedobjects>"
        )
        subprocess.run(["javac", "-d", scratch, Path(__file__).with_name("PlainLoop.java")], check=True)

    def loop(self, work: str) -> None:
        file = self.data / "customers.csv" if work == "db-load" else self.scratch / "theirs.csv"
        subprocess.run(
            ["java", "-XX:+UseSerialGC", "-cp", self.class_path, "PlainLoop", work, self.url, file], check=True
        )

    def empty(self) -> None:
        self.loop("drop table if exists customers")
        self.loop(peers.TABLE)

    def times(self) -> list[float]:
        """Ours and the loop's, for each workload."""
        self.empty()
        theirs = databases.timed(lambda: self.loop("db-load"))
        self.empty()
        load = [databases.timed(lambda: self.ours("db-load")), theirs]
        extract = [databases.timed(lambda: self.ours("db-extract")), databases.timed(lambda: self.loop("db-extract"))]
        rows = (self.data / "customers.csv").read_text().count("\n") - 1
        if not rows == len(self.our_rows()) == (self.scratch / "theirs.csv").read_text().count("\n"):
            raise RuntimeError("the results differ")
        return load + extract


def main() -> None:
    parser = measuring.parser_for(__doc__, scale=0.25)
    parser.add_argument("--driver", action="append", choices=DRIVERS, help="default: all")
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    for driver in args.driver or DRIVERS:
        with contextlib.ExitStack() as stack:
            server = None if driver == "h2" else stack.enter_context(serving(driver.replace("mariadb", "mysql")))
            bench = Bench(driver, server, args.binary, folder, Path(stack.enter_context(tempfile.TemporaryDirectory())))
            times = [statistics.median(runs) for runs in zip(*(bench.times() for _ in range(args.repeats)))]
            for workload, ours, theirs in zip(WORKLOADS, times[::2], times[1::2]):
                print(
                    f"{driver:11}{workload:11} ours {ours:.3f} s  loop {theirs:.3f} s  speed-up {theirs / ours:.2f}x",
                    flush=True,
                )


if __name__ == "__main__":
    main()
