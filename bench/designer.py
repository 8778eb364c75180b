"""Times the designer in Chromium: opening and dragging in a document of 300 steps, and a preview of a 1 GB file."""

from __future__ import annotations

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from server import serving

STEPS = 300
READER = """<step><name>s0</name><type>CsvInput</type><filename>large.csv</filename><separator>,</separator>
<fields><field><name>id</name><type>Integer</type></field><field><name>name</name><type>String</type></field></fields>
<GUI><xloc>0</xloc><yloc>0</yloc></GUI></step>"""
STEP = """<step><name>s{0}</name><type>Constant</type><fields><field><name>c{0}</name><type>String</type></field></fields>
<GUI><xloc>{1}</xloc><yloc>{2}</yloc></GUI></step>"""
# Frames that the page draws, and the time from the last click until a selector matches.
WATCH = """window.frameTimes = [];
(function tick(time) { frameTimes.push(time); requestAnimationFrame(tick); })(0);
addEventListener("click", (event) => (window.clicked = event.timeStamp), true);"""
UNTIL = "([selector, count]) => document.querySelectorAll(selector).length >= count && performance.now() - clicked"


def write_files(folder: Path) -> None:
    steps = "".join(STEP.format(n, 110 * (n % 20), 90 * (n // 20)) for n in range(1, STEPS))
    hops = "".join(f"<hop><from>s{n - 1}</from><to>s{n}</to></hop>" for n in range(1, STEPS))
    (folder / "large.ktr").write_text(f"<transformation><order>{hops}</order>{READER}{steps}</transformation>")
    block = "".join(f"{n},customer {n * 7919 % 10007}\n" for n in range(50_000)).encode()
    with open(folder / "large.csv", "wb") as file:
        file.writelines([block] * (2**30 // len(block)))


def milliseconds_until(page: Page, selector: str, count: int = 1) -> float:
    return float(page.wait_for_function(UNTIL, arg=[selector, count]).json_value())


def measure(page: Page) -> None:
    page.get_by_role("button", name="large.ktr").click()
    print(f"opening {STEPS} steps: {milliseconds_until(page, '.hop', STEPS - 1):.0f} ms")
    time.sleep(2)
    page.get_by_label("s0", exact=True).click()
    print(f"preview of 1 GB: {milliseconds_until(page, '[role=cell]'):.0f} ms")
    box = page.get_by_label("s150", exact=True).bounding_box()
    assert box is not None
    page.mouse.move(box["x"] + 3, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + 10, box["y"] + 10, steps=3)
    time.sleep(2)
    page.evaluate("frameTimes.length = 0")
    page.mouse.move(box["x"] + 300, box["y"] + 100, steps=100)
    times = page.evaluate("frameTimes")
    gaps = [later - earlier for earlier, later in zip(times, times[1:])]
    print(f"frames while dragging: median {statistics.median(gaps):.0f} ms, longest {max(gaps):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="build/samovar")
    binary = parser.parse_args().binary
    with tempfile.TemporaryDirectory() as name, serving(binary, Path(name)), sync_playwright() as playwright:
        write_files(Path(name))
        browser = playwright.chromium.launch(executable_path="/usr/bin/chromium")
        page = browser.new_page(viewport={"width": 1600, "height": 1000}, bypass_csp=True)
        page.add_init_script(WATCH)
        page.goto(subprocess.check_output([binary, "account", "link", name], text=True).strip())
        measure(page)


if __name__ == "__main__":
    main()
