"""The engine as a child process. src/runner/worker/worker.hpp describes what the two say to each other."""

from __future__ import annotations

import contextlib
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from samovar._errors import EngineError

logger = logging.getLogger("samovar")
logger.addHandler(logging.NullHandler())
LEVELS = {"error": logging.ERROR, "minimal": logging.INFO, "basic": logging.INFO}


def engine_folder() -> Path:
    """The folder with the program `samovar` and all that it needs. The variable SAMOVAR_ENGINE may name another."""
    package = Path(os.path.abspath(__file__)).parent
    named = os.environ.get("SAMOVAR_ENGINE")
    # A wheel has the engine inside the package, and the other installations have the package inside the engine.
    for folder in [Path(named)] if named else [package / "engine", package.parent.parent]:
        if (folder / "samovar").is_file():
            return folder
    raise EngineError(f"there is no program called samovar in {named or package / 'engine'}")


class Worker:
    """Does one request. It stops by itself when this process dies."""

    def __init__(self, request: dict[str, Any], descriptors: Sequence[int] = ()) -> None:
        level = logger.getEffectiveLevel()
        wanted = "detailed" if level <= logging.DEBUG else "basic" if level <= logging.INFO else "error"
        line = json.dumps({"level": wanted, **request}).encode() + b"\n"
        program = engine_folder() / "samovar"
        self._channel, theirs = socket.socketpair()
        with theirs:
            # In a session of its own, Ctrl-C reaches only Python, which decides what stops.
            self._process = subprocess.Popen(
                [program, "worker", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno(), *descriptors],
                start_new_session=True,
                env={"SAMOVAR_PYTHON": sys.executable, **os.environ},
            )
        self._channel.settimeout(None)
        self._answer: dict[str, Any] = {}
        self._has_ended = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()
        with contextlib.suppress(OSError):
            self._channel.sendall(line)

    def _listen(self) -> None:
        try:
            with self._channel.makefile("rb") as lines, contextlib.suppress(OSError, json.JSONDecodeError):
                for message in map(json.loads, lines):
                    if "log" in message:
                        _, level, subject, text = message["log"]
                        logger.log(LEVELS.get(level, logging.DEBUG), "%s - %s", subject, text)
                    elif "result" in message or "error" in message:
                        self._answer = message
        finally:
            self._channel.close()
            self._process.wait()
            self._has_ended.set()

    def ask_to_stop(self) -> None:
        with contextlib.suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)

    def stop(self) -> None:
        """Waits while the run cleans up. A second Ctrl-C kills it."""
        self.ask_to_stop()
        try:
            self._has_ended.wait()
        except BaseException:
            if self._process.returncode is None:
                os.killpg(self._process.pid, signal.SIGKILL)
            raise

    def result(self) -> dict[str, Any]:
        try:
            self._has_ended.wait()
        except BaseException:
            self.stop()
            raise
        if "result" not in self._answer:
            status = self._process.returncode
            ending = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise EngineError(self._answer.get("error") or f"the engine ended with {ending}")
        result: dict[str, Any] = self._answer["result"]
        return result
