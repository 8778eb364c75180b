"""Real PostgreSQL and MariaDB servers on loopback, for as long as a test or a benchmark needs them."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

# The conformance cases hold these in Kettle's encrypted form.
USER = PASSWORD = "etl"
SERVER_USER = "nobody" if os.geteuid() == 0 else None  # Neither server runs as root.


@dataclass(frozen=True)
class Server:
    kind: str
    port: int

    @property
    def address(self) -> str:
        """As the conformance runner wants it."""
        return f"127.0.0.1:{self.port}:{USER}:{PASSWORD}"

    def client(self, database: str) -> list[str]:
        """A command that reads SQL, stops at the first error, and prints rows with tabs and NULL."""
        if self.kind == "postgresql":
            url = f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database or 'postgres'}"
            return ["psql", "-XqAt", "-F", "\t", "-P", "null=NULL", "-v", "ON_ERROR_STOP=1", url]
        options = ["--no-defaults", "-NBrn", "--default-character-set=utf8mb4", "--local-infile", "-h127.0.0.1"]
        return ["mariadb", *options, f"-P{self.port}", f"-u{USER}", f"-p{PASSWORD}", database]


def commands(kind: str, folder: Path, port: int) -> tuple[list[str], list[str]]:
    """One that makes the data folder, and one that serves it."""
    data, secret = f"{folder}/data", folder / "secret"
    if kind == "postgresql":
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        secret.write_text(PASSWORD)
        make = [f"{programs}/initdb", "-N", "-E", "UTF8", "--locale=C.UTF-8", "-A", "md5", "-U", USER]
        serve = [f"{programs}/postgres", "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", ""]
        return [*make, f"--pwfile={secret}", data], serve
    secret.write_text(f"GRANT ALL ON *.* TO {USER}@'%' IDENTIFIED BY '{PASSWORD}' WITH GRANT OPTION;\n")
    common = ["--no-defaults", f"--datadir={data}", "--skip-name-resolve"]
    network = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
    serve = ["/usr/sbin/mariadbd", *common, *network, f"--init-file={secret}", "--character-set-server=utf8mb4"]
    return ["mariadb-install-db", *common, "--skip-test-db"], serve


@contextmanager
def serving(kind: str, options: Sequence[str] = ()) -> Iterator[Server]:
    """`kind` is postgresql or mysql, and `options` go to the server's command."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        server = Server(kind, probe.getsockname()[1])
    with tempfile.TemporaryDirectory(prefix="samovar-server-") as name, open(f"{name}/log", "w+") as log:
        if SERVER_USER:
            shutil.chown(name, SERVER_USER)
        make, serve = commands(kind, Path(name), server.port)
        subprocess.run(make, cwd=name, user=SERVER_USER, stdout=log, stderr=log, check=True)
        with subprocess.Popen([*serve, *options], cwd=name, user=SERVER_USER, stdout=log, stderr=log) as process:
            try:
                while subprocess.run(server.client(""), input=b"", capture_output=True, check=False).returncode:
                    if process.poll() is not None:
                        raise RuntimeError(Path(log.name).read_text())
                    time.sleep(0.1)
                yield server
            finally:
                process.send_signal(signal.SIGINT if kind == "postgresql" else signal.SIGTERM)


# Tests need no data to survive a crash of the machine.
WITHOUT_SYNC = {"postgresql": ["-F"], "mysql": ["--innodb-flush-log-at-trx-commit=0", "--debug-no-sync"]}
