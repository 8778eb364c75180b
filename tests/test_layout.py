import re

from harness.binary import ROOT


def test_a_folder_includes_only_those_above_it_on_the_architecture_page():
    rows = re.findall(r"^\| (`\w+/`.*?) \|", (ROOT / "docs" / "architecture.md").read_text(), re.MULTILINE)
    rank = {folder: place for place, row in enumerate(rows) for folder in re.findall(r"`(\w+)/`", row)}
    upward = [
        f"{path.relative_to(ROOT)} includes {other}/"
        for folder in (ROOT / "src").iterdir()
        for path in folder.rglob("*.[ch]pp")
        for other in re.findall(r'^#include "(\w+)/', path.read_text(), re.MULTILINE)
        if other != folder.name and rank[other] >= rank[folder.name]
    ]
    assert upward == []
