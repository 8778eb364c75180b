import json
import subprocess
import sys
from pathlib import Path

from harness.binary import BINARY
from harness.job import Job, declared
from harness.transformation import Transformation, xml

PACKAGES = ["apache-airflow==2.11.2", "airflow-pentaho-plugin==1.2.3"]
OPERATORS = ["CarteJobOperator", "CarteTransOperator", "KitchenOperator", "PanOperator"]


def airflow_python():
    """Airflow pins so much that it gets an environment of its own."""
    folder = Path(sys.prefix).with_name("airflow")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run(
        [folder / "bin" / "pip", "install", "-q", "--no-compile", "--disable-pip-version-check", *PACKAGES], check=True
    )
    return folder / "bin" / "python"


def test_the_unmodified_plugin(server, samovar, tmp_path_factory):
    out = str(samovar.folder / "${WHO}")
    good = Transformation("good", parameters=declared({"WHO": ""})).grid("a", [["x"]])
    samovar.write("etl/good.ktr", good.step("TextFileOutput", file={"name": out, "extention": "txt"}))
    samovar.write("etl/good.kjb", Job("good", {"WHO": ""}).trace("x", file=f"{out}.txt"))
    samovar.write(
        "etl/bad.ktr", Transformation("bad").grid("a", [["x"]]).step("Abort", abort_option="ABORT_WITH_ERROR")
    )
    samovar.write("etl/bad.kjb", Job("bad").entry("ABORT"))
    repository = {"id": "KettleFileRepository", "name": "files", "base_directory": samovar.folder}
    samovar.write(".kettle/repositories.xml", xml("repositories", {"repository": repository}))
    server.put("accounts/airflow", role="operator", password="a long password")
    extra = {
        "rep": "files",
        "pentaho_home": str(BINARY.parent),
        "carte_username": "airflow",
        "carte_password": "a long password",
    }
    connection = {
        "conn_type": "http",
        "host": "127.0.0.1",
        "port": server.port,
        "login": "u",
        "password": "p",
        "extra": extra,
    }
    samovar.env |= {
        "AIRFLOW_HOME": str(tmp_path_factory.mktemp("airflow")),
        "AIRFLOW_CONN_PDI_DEFAULT": json.dumps(connection),
    }
    outcome = samovar(Path(__file__).with_name("airflow_tasks.py"), program=airflow_python())
    assert outcome.status == 0, outcome.log
    assert json.loads(outcome.stdout.splitlines()[-1]) == [f"{operator} good" for operator in OPERATORS], outcome.log
    assert sorted(path.stem for path in samovar.folder.glob("*.txt")) == OPERATORS
