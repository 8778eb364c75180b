"""Hive's own driver, against Spark's Thrift server."""

import json
import re
import shutil

import pytest

from harness.binary import ROOT
from harness.databases import keyed
from harness.jdbc import java_settings, spark_jars, thrift_server
from harness.transformation import Transformation, xml

SEEDS = ROOT / "tests" / "conformance" / "seeds"


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with thrift_server(tmp_path_factory.mktemp("spark")) as started:
        yield started


@pytest.fixture
def hive(samovar, port):
    """Starts a transformation. The connection is a shared one, and so takes the place of a document's own."""
    samovar.env |= java_settings(spark_jars())
    flags = [{"code": f"SUPPORTS_{type}_DATA_TYPE", "attribute": "Y"} for type in ("BOOLEAN", "TIMESTAMP")]
    address = {"type": "HIVE2", "server": "127.0.0.1", "port": port, "database": "default", "username": "etl"}
    connection = {"name": "insurance", **address, "attributes": {"attribute": flags}}
    samovar.write(".kettle/shared.xml", xml("sharedobjects", {"connection": connection}))
    return lambda sql: Transformation().source("ExecSQL", connection="insurance", sql=sql)


def test_the_hospital_sweep(samovar, hive):
    cases = [json.loads((SEEDS / "cases" / f"hospital-rules{end}.json").read_text()) for end in ("", "-second")]
    setup = cases[0]["database"]["setup"].replace(" primary key", "").replace(" real", " double")
    setup = re.sub(r"(create table (\w+) .*);", r"\1 using parquet;", setup.replace("table charges", "table flat"))
    setup = setup.replace("into charges", "into flat")
    samovar.run(hive(setup + "create table charges using parquet partitioned by (hospital_code) as select * from flat"))
    shutil.copytree(SEEDS / "tree" / "hospital-rules", samovar.folder, dirs_exist_ok=True)
    lines = [",".join(case["params"].values()).replace("${CASE_DIR}", str(samovar.folder)) for case in cases]
    codes = samovar.write("codes.csv", "\n".join(["HOSPITAL_CODE,OUTPUT_DIR", *lines]))
    outcome = samovar("run", "screen_hospital.kjb", "--params-from", codes, "--jobs", 2)
    assert outcome.status == 0, outcome.log + "".join(path.read_text() for path in samovar.folder.glob("codes-logs/*"))
    expected = {
        name: file["text"] for case in cases for name, file in case["expected"]["files"].items() if "text" in file
    }
    assert len(expected) >= 6
    assert {name: samovar.read(name) for name in expected} == expected


def test_values_stay_values_and_a_bad_row_goes_alone(samovar, hive):
    texts = ["it's", "back\\", "\\'); drop table t; --", "${env:HOME}", "?", "漢 😀\n\t", "\\u0041 \\%", None]
    rows = [
        [n, text, "-0.1", "12345678901234567890.12", "2024-02-29 23:59:59.123", "Y"] for n, text in enumerate(texts)
    ]
    ktr = hive(
        "create table t (n int, s string, x double, d decimal(30, 2), t timestamp, b boolean) using parquet partitioned by (b)"
    )
    spec = "n:Integer, s, x:Number, d:BigNumber, t:Date:yyyy-MM-dd HH:mm:ss.SSS, b:Boolean"
    ktr.grid(spec, [*rows, [2**40]]).step("TableOutput", connection="insurance", table="t", commit=1000, truncate=True)
    streams = samovar.run(ktr.error_hop()).streams
    assert [row[0] for row in streams["Rejects"].rows] == [2**40]

    back = Transformation().source("TableInput", connection="insurance", sql="select * from t order by n")
    back.step("DBLookup", connection="insurance", lookup=keyed("t", ["s"], value={"name": "n", "rename": "again"}))
    found = samovar.run(back).streams["DBLookup"].rows
    assert found == [[*row, row[0] if row[1] else None] for row in streams["TableOutput"].rows]
