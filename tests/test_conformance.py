"""Replays the cases of conformance.txt, whose results the original engines gave."""

import os
import subprocess
import sys

import pytest

from harness.binary import BINARY, ROOT, TINY_BATCHES

LIST = ROOT / "tests" / "conformance.txt"
CORPUS = ROOT / "tests" / "conformance"
# The originals' own samples are other people's files, so they are kept beside the checkout.
SAMPLES = ROOT.parent / "shared" / "conformance"
SUITES = sorted({name.split("/")[0] for name in LIST.read_text().split()})


@pytest.mark.parametrize("options", [(), TINY_BATCHES], ids=["usual", "tiny-batches"])
@pytest.mark.parametrize("suite", SUITES)
def test_suite(suite, options, tmp_path, database_server):
    folder = CORPUS if (CORPUS / suite).exists() else SAMPLES
    if not (folder / suite).exists():
        pytest.skip(f"{suite} is not beside the checkout")
    if options and suite == "kettle-samples":  # Some of them make millions of rows.
        options = (*options, "--batch-rows", "61")
    binary = tmp_path / "samovar"
    binary.write_text(f'#!/bin/sh\nexec "{BINARY}" "$@" {" ".join(options)}\n')
    binary.chmod(0o755)
    command = [sys.executable, CORPUS / "run", "--binary", binary, "--dir", folder, "--expect", LIST, f"{suite}/"]
    servers = {f"CONFORMANCE_{kind.upper()}": database_server(kind).address for kind in ("postgresql", "mysql")}
    result = subprocess.run(command, env=os.environ | servers, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
