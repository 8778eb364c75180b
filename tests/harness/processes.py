"""Watches processes that a test started."""

import os
import time
from pathlib import Path


def wait_until(is_ready):
    deadline = time.monotonic() + 120
    while not is_ready():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def resident_kib(process_id):
    return int(Path(f"/proc/{process_id}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") // 1024
