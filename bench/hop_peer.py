"""Runs a transformation's equivalent in Apache Hop, which needs Maven and Java 21 or later (JAVA_HOME)."""

from __future__ import annotations

import hashlib
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pipelines
from measuring import Cost, run_command

POM = Path(__file__).resolve().parent / "hop" / "pom.xml"
# Hop's names for the step types whose plugins pom.xml has.
TYPES = {
    **{name: name for name in ("Calculator", "FilterRows", "MergeRows", "SelectValues", "SortRows", "StreamLookup")},
    **{name: name for name in ("TextFileOutput", "ValueMapper")},
    "CsvInput": "CSVInput",
    "TextFileInput": "TextFileInput2",
    "MemoryGroupBy": "GroupBy",
}
ENGINE = """{"name": "local", "engineRunConfiguration": {"Local": {"rowset_size": "10000", "feedback_size": "50000",
"sample_type_in_gui": "None", "sample_size": "0", "wait_time": "50"}}, "configurationVariables": []}"""


def libraries() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "samovar"
    folder = cache / f"hop-{hashlib.sha256(POM.read_bytes()).hexdigest()[:16]}"
    if not folder.exists():
        options = ["-DincludeScope=runtime", f"-DoutputDirectory={folder}.partial"]
        subprocess.run(["mvn", "-q", "-B", "-f", str(POM), "dependency:copy-dependencies", *options], check=True)
        folder.with_suffix(".partial").rename(folder)
    return folder


def can_run(document: Path) -> bool:
    """Hop rounds a product of decimals to the digits of its factors, so that would be other work."""
    root = ElementTree.parse(document)
    has_plugins = all(kind.text in TYPES for kind in root.iterfind("step/type"))
    return has_plugins and root.find("step/calculation[value_type='BigNumber']") is None


def sort_before(group: ElementTree.Element, root: ElementTree.Element) -> None:
    """Group by stands in for Memory group by, whose plugin pom.xml lacks, and needs its rows in order."""
    name = group.findtext("name")
    keys = {key.text or "": True for key in group.iterfind("group/field/name")}
    sort = {"name": f"Sort for {name}", "copies": 1, **pipelines.sort(**keys)}
    root.append(ElementTree.fromstring(pipelines.element("step", sort)))
    for target in root.iterfind(f"order/hop[to='{name}']/to"):
        target.text = sort["name"]
    hop = pipelines.element("hop", {"from": sort["name"], "to": name, "enabled": True})
    root.findall("order")[0].append(ElementTree.fromstring(hop))


def write_pipeline(document: Path, out: Path) -> None:
    root = ElementTree.parse(document).getroot()
    for group in root.findall("step[type='MemoryGroupBy']"):
        sort_before(group, root)
    for folder in root.iterfind("step/directory"):
        folder.text = str(out.parent)
    for kind in root.iterfind("step/type"):
        kind.text = TYPES[kind.text or ""]
    for step in root.findall("step"):
        step.tag = "transform"
    root.tag = "pipeline"
    ElementTree.ElementTree(root).write(out, encoding="utf-8")


def run(document: Path, data: Path, out: Path) -> Cost:
    """Writes `out` with the extension csv."""
    home = out.parent / "hop-home"
    engine = home / "metadata" / "pipeline-run-configuration" / "local.json"
    engine.parent.mkdir(parents=True, exist_ok=True)
    engine.write_text(ENGINE)
    write_pipeline(document, pipeline := home / "bench.hpl")
    java = Path(os.environ["JAVA_HOME"]) / "bin" / "java" if "JAVA_HOME" in os.environ else "java"
    settings = {"DATA": data, "OUT": out, "HOP_CONFIG_FOLDER": home, "HOP_AUDIT_FOLDER": home}
    settings |= {"HOP_METADATA_FOLDER": home / "metadata", "HOP_PLUGIN_BASE_FOLDERS": home}
    options = ["-XX:MaxRAMPercentage=50", "-XX:+UseParallelGC", *(f"-D{k}={v}" for k, v in settings.items())]
    arguments = ["org.apache.hop.run.HopRun", "--file", str(pipeline), "--runconfig", "local", "--level", "Error"]
    return run_command([java, *options, "-cp", f"{libraries()}/*", *arguments])
