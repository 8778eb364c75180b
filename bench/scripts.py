"""Time each script of bench/scripts/ on the orders, in rows a second for one core.

A script's time is the processor time of a run with it, less that of a run that only reads the same rows.
"""

from __future__ import annotations

import copy
import resource
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import data
import measuring

HERE = Path(__file__).resolve().parent


def child(element: ElementTree.Element, path: str) -> ElementTree.Element:
    found = element.find(path)
    assert found is not None, path
    return found


def document(source: str, out: Path) -> None:
    """The workload `script` with another script, whose first line names its fields, and with no output file."""
    tree = ElementTree.parse(HERE / "documents" / "script.ktr")
    child(tree.getroot(), "step[name='Write']/type").text = "Dummy"
    step = child(tree.getroot(), "step[name='Script']")
    heading, _, spec = source.partition("\n")[0].partition(": ")
    child(step, "compatible").text = "Y" if "compatibility mode" in heading else "N"
    child(step, "jsScripts/jsScript/jsScript_script").text = source
    if not source:
        child(step, "type").text = "Dummy"
    fields = child(step, "fields")
    model = child(fields, "field")
    fields.clear()
    for name, kind in (item.split() for item in spec.split(", ") if item):
        fields.append(field := copy.deepcopy(model))
        for tag, text in {"name": name, "rename": name, "type": kind}.items():
            child(field, tag).text = text
    tree.write(out, encoding="utf-8")


def least_seconds(binary: str, path: Path, folder: Path, repeats: int) -> float:
    times = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([binary, "run", path, "-p", f"DATA={folder}"], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def seconds(binary: str, source: str, folder: Path, repeats: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        document(source, path := Path(scratch) / "script.ktr")
        return least_seconds(binary, path, folder, repeats)


def main() -> None:
    parser = measuring.parser_for(__doc__)
    parser.add_argument("scripts", nargs="*", type=Path, default=sorted((HERE / "scripts").glob("*.js")))
    args = parser.parse_args()
    folder = data.folder_for(args.scale, args.data)
    reading = seconds(args.binary, "", folder, args.repeats)
    for script in args.scripts:
        own = seconds(args.binary, script.read_text(encoding="utf-8"), folder, args.repeats) - reading
        print(f"{script.stem:11} {6 * args.scale / own:.1f}M rows/s", flush=True)


if __name__ == "__main__":
    main()
