import re
import shutil
import subprocess

import pytest

from harness.binary import BINARY, ROOT

CONSOLE = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = sorted((ROOT / "docs").glob("*.md"))


def test_the_step_reference_is_current(samovar):
    """To renew it: build/samovar steps --markdown > docs/steps.md"""
    assert samovar("steps", "--markdown").stdout == (ROOT / "docs" / "steps.md").read_text()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [ROOT / "README.md", *PAGES]:
        prose = re.sub(r"`[^`]*`", "", page.read_text())
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert [page.name for page in PAGES if f"docs/{page.name}" not in (ROOT / "README.md").read_text()] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if CONSOLE.search(page.read_text())], ids=lambda page: page.name
)
def test_commands_print_what_a_page_shows(samovar, page):
    """They run in one shell, in a copy of the examples. A page may leave out lines, and "..." stands for any text."""
    shutil.copytree(ROOT / "examples", samovar.folder, dirs_exist_ok=True)
    steps = [step.splitlines() for step in re.split(r"(?m)^\$ ", "".join(CONSOLE.findall(page.read_text())))[1:]]
    script = "".join(f"{command} 2>&1; printf '\\0'\n" for command, *_ in steps)
    env = {**samovar.env, "PATH": f"{BINARY.parent}:{samovar.env['PATH']}"}
    printed = subprocess.check_output(["bash", "-c", script], cwd=samovar.folder, env=env, text=True).split("\0")
    for (command, *shown), output in zip(steps, printed):
        lines = (" +".join(map(re.escape, re.split(" +", line))).replace(r"\.\.\.", ".*") for line in shown)
        pattern = r" *\n(?:.*\n)*?".join(lines) + " *$" if shown else r"\A\Z"
        assert re.search("^" + pattern, output, re.MULTILINE), f"{command}\n{output}"
