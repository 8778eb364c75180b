import re
import shutil
import subprocess

import pytest

from harness.binary import BINARY


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed in one place, and used in another."""
    folder = tmp_path_factory.mktemp("bundle")
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", folder / "first"], check=True)
    yield (folder / "first").rename(folder / "moved")
    shutil.rmtree(folder)


def test_it_runs_an_example_with_its_own_libraries(samovar, prefix):
    samovar.env["LD_DEBUG"] = "files"
    document = prefix / "share/samovar/examples/sales/sales-by-region.ktr"
    outcome = samovar("run", document, "--emit", "=out.arrows", program=prefix / "bin/samovar")
    assert outcome.status == 0 and "North" in (document.parent / "out/sales-by-region.csv").read_text()
    loaded = re.findall(r"calling init: (\S+)", outcome.stderr)
    others = {path.split("/")[-1].split(".")[0] for path in loaded if not path.startswith(str(prefix))}
    assert {name for name in others if name.startswith("lib")} <= {
        f"lib{name}" for name in ("c", "m", "dl", "rt", "pthread", "gcc_s", "stdc++")
    }
    assert any("libarrow" in path for path in loaded)


def test_what_is_bundled_has_its_licence(prefix):
    names = {path.parent.name for path in prefix.glob("lib/samovar/licenses/**/*")}
    assert {"apache-arrow", "janino", "libicu72", "libgmp10", "libjavascriptcoregtk-4.1-0", "react", "tzdata"} <= names


def test_each_option_is_in_its_man_page(samovar, prefix):
    for words in (["run"], ["serve"], ["account", "token"]):
        page = (prefix / f"share/man/man1/samovar-{'-'.join(words)}.1").read_text().replace("\\-", "-")
        options = re.findall(r"^  (?:-\w,)?(--[\w-]+)", samovar(*words, "--help").stdout, re.MULTILINE)
        assert len(options) > 2 and [option for option in options if option not in page] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("samovar pre", "preview"),
        ("samovar run a.ktr --mem", "--memory"),
        ("samovar account token --l", "--label"),
        ("samovar run a.k", ""),
        ("kitchen.sh -jo", "-job="),
    ],
)
def test_bash_completes_commands_and_options(prefix, line, expected):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _samovar; echo "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, prefix / "share/bash-completion/completions/samovar", *line.split()]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == expected
