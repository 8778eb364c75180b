"""Loads a server on loopback with many small runs, and then times its history at a million runs."""

from __future__ import annotations

import argparse
import http.client
import json
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

DOCUMENT = """<transformation><info><name>small</name></info>
<order><hop><from>Rows</from><to>Count</to></hop></order>
<step><name>Rows</name><type>RowGenerator</type><limit>100</limit></step>
<step><name>Count</name><type>Sequence</type><valuename>n</valuename><use_counter>Y</use_counter>
<start_at>1</start_at><increment_by>1</increment_by><max_value>1000</max_value></step></transformation>"""
FILL = """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
INSERT INTO runs (uuid, document, kind, status, schedule, queued, started, ended, parameters, options)
SELECT i, 'job' || (i % 500) || '.kjb', 'job', iif(i % 997, 'succeeded', 'failed'), 's' || (i % 500), ?1, ?1, ?1, '{}', '{}'
FROM n"""


class Client:
    def __init__(self, port: int, token: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.headers = {"Authorization": f"Bearer {token}"}

    def call(self, path: str, body: object = None) -> Any:
        self.connection.request(
            "POST" if body else "GET", f"/api/v1/{path}", json.dumps(body) if body else None, self.headers
        )
        return json.load(self.connection.getresponse())


@contextmanager
def serving(binary: str, folder: Path) -> Iterator[tuple[int, int]]:
    """Gives the port and the process id."""
    with subprocess.Popen([binary, "serve", folder, "--listen", "0"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        try:
            yield int(server.stdout.readline().rstrip("/\n").rpartition(":")[2]), server.pid
        finally:
            server.terminate()


def new_token(binary: str, folder: Path, role: str) -> str:
    subprocess.run([binary, "account", "set", folder, "load", role], input=b"for the benchmark", check=True)
    return subprocess.check_output([binary, "account", "token", folder, "load"], text=True).strip()


def resident_mib(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) / 256


def submit(port: int, token: str, count: int) -> int:
    client, order = Client(port, token), {"document": "small.ktr", "wait": True}
    return sum(client.call("runs", order)["status"] == "succeeded" for _ in range(count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="build/samovar")
    parser.add_argument("--runs", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=50)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "small.ktr").write_text(DOCUMENT)
        token = new_token(args.binary, folder, "operator")
        with serving(args.binary, folder) as (port, process), ThreadPoolExecutor(args.clients) as pool:
            for quarter in range(1, 5):
                start, share = time.perf_counter(), args.runs // args.clients // 4
                done = sum(pool.map(submit, [port] * args.clients, [token] * args.clients, [share] * args.clients))
                rate = done / (time.perf_counter() - start)
                print(f"quarter {quarter}: {done} succeeded, {rate:.0f} runs/s, {resident_mib(process):.0f} MiB")
        with closing(sqlite3.connect(folder / ".samovar" / "server.db")) as database, database:
            database.execute(FILL, [int(time.time() * 1000)])
        with serving(args.binary, folder) as (port, _):
            client = Client(port, token)
            for query in ("", "status=failed", "document=job7.kjb", "schedule=s7&status=failed", "before=5000"):
                start = time.perf_counter()
                found = len(client.call(f"runs?{query}"))
                print(f"runs?{query:26} {found:3} of a million in {1000 * (time.perf_counter() - start):.1f} ms")


if __name__ == "__main__":
    main()
