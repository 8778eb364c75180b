"""Runs a document with one I/O call spoilt, or kills it, and judges what it leaves behind."""

import gzip
import io
import re
import shutil
import signal
import time
import zipfile

from harness.binary import BINARY

INJECTOR = BINARY.with_name("libfault_injection.so")
SQLITE_WORDS = "disk is full|disk image|disk I/O error|unable to open database|readonly database"


def content_of(path):
    """Without the times that archives hold."""
    data = path.read_bytes()
    if path.suffix == ".gz":
        return gzip.decompress(data)
    if path.suffix in (".zip", ".xlsx"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist() if not name.startswith("docProps")}
    return data


def is_temporary(name):
    return ".samovar-" in name


class Trial:
    """A document in a prepared folder. Of each pair in `moved`, one file must always be there. `table` is a database,
    the SQL that puts the old rows into its table `t`, and a query of that."""

    def __init__(self, samovar, document, *arguments, moved=(), appended=(), table=None):
        self.samovar, self.folder = samovar, samovar.folder
        self.moved, self.appended, self.table = moved, appended, table
        self.command = ["run", samovar.write(document.file_name, document), "--threads", "2", *arguments]
        self.note = self.folder.with_name(self.folder.name + "-fault")
        self.state = self.folder.with_name(self.folder.name + "-state")
        (self.folder / "tmp").mkdir()
        samovar.env["TMPDIR"] = str(self.folder / "tmp")
        self.saved = {path: path.read_bytes() for path in self.files()}
        self.reset()
        self.old = self.look()
        start = time.monotonic()
        outcome = samovar(*self.command)
        self.seconds = time.monotonic() - start
        assert outcome.status == 0, outcome.log
        self.new = self.look()
        assert self.new != self.old

    def files(self):
        return [path for path in self.folder.rglob("*") if path.is_file() and ".sqlite" not in path.name]

    def reset(self, with_temporary_files=True):
        for path in self.files():
            if path not in self.saved and (with_temporary_files or not is_temporary(str(path))):
                path.unlink()
        for path, data in self.saved.items():
            path.write_bytes(data)
        if self.table:
            self.table[0].run(self.table[1])

    def look(self):
        found = {str(path.relative_to(self.folder)): content_of(path) for path in self.files()}
        if self.table:
            found["table"] = self.table[0].run(self.table[2])
        return {name: content for name, content in found.items() if not name.endswith(".partial")}

    def leftovers(self):
        # A server's own folder keeps the upload that a lost connection cut short.
        return [path for path in self.folder.rglob(".samovar-*") if "server" not in path.parts]

    def judge(self, status, log, cause):
        found = {name: content for name, content in self.look().items() if not is_temporary(name)}
        # A server that does not rename over a file has none between two renames.
        for name, aside in re.findall('If "(.*)" is missing, its old content is in "(.*)"', log):
            found.setdefault(f"server/{name}", self.look().get(f"server/{aside}"))
        told = f"after {cause}, exit status {status}: {log}"
        for name in found.keys() | self.old.keys() | self.new.keys():
            now, old, new = (state.get(name) for state in (found, self.old, self.new))
            has_whole_rows = name in self.appended and now.startswith(old) and new.startswith(now) and now[-1:] == b"\n"
            is_right = now == new or (status != 0 and (now == old or has_whole_rows))
            assert is_right, f"{name} is wrong {told}"
        assert all(source in found or target in found for source, target in self.moved), f"a file is lost {told}"
        could_not_tidy = status == -signal.SIGKILL or re.match("error.*(openat|readdir)", cause or "")
        if could_not_tidy and self.leftovers():
            self.reset(with_temporary_files=False)
            assert self.samovar(*self.command).status == 0, f"the next run fails {told}"
        assert not self.leftovers(), told

    def spoil(self, kind, number):
        """Returns whether the run made that many calls."""
        self.reset()
        shutil.rmtree(self.state, ignore_errors=True)
        self.note.unlink(missing_ok=True)
        fault = {"KIND": kind, "AT": number, "FOLDER": self.folder, "NOTE": self.note}
        usual = self.samovar.env
        self.samovar.env = usual | {f"FAULT_{name}": str(value) for name, value in fault.items()}
        self.samovar.env["LD_PRELOAD"] = str(INJECTOR)
        process = self.samovar.start(*self.command)
        self.samovar.env = usual
        status, log = self.finish(process)
        cause = f"{kind} at call {number}, {self.note.read_text()}" if self.note.exists() else None
        expected = (0,) if kind == "short" or not cause else (-signal.SIGKILL,) if kind == "kill" else (0, 1)
        assert status in expected, f"after {cause}, exit status {status}: {log}"
        if status == 1:
            words = {"full": f"No space left on device|{SQLITE_WORDS}", "error": f"Input/output error|{SQLITE_WORDS}"}
            assert re.search(words.get(kind, '(step|entry) "|127.0.0.1'), log), f"unclear after {cause}: {log}"
            assert "internal error" not in log, f"after {cause}: {log}"
        self.judge(status, log, cause)
        return cause is not None

    def kill(self, share):
        """After this share of its usual time. Returns whether it was still running."""
        self.reset()
        process = self.samovar.start(*self.command)
        time.sleep(share * self.seconds)
        process.kill()
        status, log = self.finish(process)
        assert status in (0, -signal.SIGKILL), log
        self.judge(status, log, f"a kill at {share:.0%} of the run")
        # A machine that was busy at first makes the runs seem longer than they are.
        self.seconds *= 1.02 if status else 0.9
        return status != 0

    @staticmethod
    def finish(process):
        with process:
            try:
                log = "".join(process.communicate(timeout=60))
            finally:
                process.kill()
        return process.returncode, log
