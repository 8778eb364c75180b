import re

from harness.binary import ROOT


def test_the_step_reference_is_current(samovar):
    """To renew it: build/samovar steps --markdown > docs/steps.md"""
    assert samovar("steps", "--markdown").stdout == (ROOT / "docs" / "steps.md").read_text()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    pages = sorted((ROOT / "docs").glob("*.md"))
    for page in [ROOT / "README.md", *pages]:
        prose = re.sub(r"`[^`]*`", "", page.read_text())
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", prose):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
    assert [page.name for page in pages if f"docs/{page.name}" not in (ROOT / "README.md").read_text()] == []
