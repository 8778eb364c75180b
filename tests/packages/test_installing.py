"""What `./dev package` made, installed outside the checkout. `./dev package --test` runs these, as root."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from harness.binary import BINARY, ROOT
from harness.databases import Database
from harness.transformation import Transformation

PACKAGES = BINARY.parent / "packages"
pytestmark = pytest.mark.skipif("SAMOVAR_BARE_ROOT" not in os.environ, reason="./dev package --test runs these")


def run(*command, **options):
    outcome = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def in_root(root, *command):
    environment = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "DEBIAN_FRONTEND": "noninteractive"}
    return run("unshare", "--pid", "--fork", f"--mount-proc={root}/proc", "chroot", root, *command, env=environment)


def needing_libraries():
    ktr = Transformation().grid("n:Integer", [[1]])
    ktr.elements["connection"] = [{**Database(Path(), None).connection(), "database": "out.db"}]
    made = {"name": "at", "rename": "at", "type": "Date"}
    script = {"jsScript": {"jsScript_type": 0, "jsScript_script": "var at = [0].map(n => new Date(n))[0];"}}
    ktr.step("ScriptValueMod", jsScripts=script, fields={"field": made})
    ktr.step("ParquetOutput", filename="out.parquet")
    written = {"name": "at", "type": "Date", "format": "yyyy-MM-dd HH:mm"}
    ktr.step("TextFileOutput", file={"name": "out", "extention": "txt"}, header=False, fields={"field": written})
    return ktr.source("ExecSQL", connection="db", sql="CREATE TABLE t (n INTEGER)")


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    run("cp", "-a", os.environ["SAMOVAR_BARE_ROOT"], root)
    (root / "checks").mkdir()
    shutil.copy(Path(__file__).with_name("in_bare_root.sh"), root / "checks")
    (root / "checks" / "libraries.ktr").write_text(str(needing_libraries()))
    yield root
    shutil.rmtree(root)


def use_as_nobody(root, prefix):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
    assert "all is well" in in_root(root, *nobody, "bash", "/checks/in_bare_root.sh", prefix, port)


def test_the_archive_needs_no_installation_and_no_root(root):
    shutil.rmtree(root / "usr/share/zoneinfo", ignore_errors=True)
    (root / "opt/any where").mkdir()
    run("tar", "-xf", *PACKAGES.glob("*.tar.gz"), "-C", root / "opt/any where", "--strip-components=1")
    use_as_nobody(root, "/opt/any where")


def test_the_deb_brings_what_it_needs_and_leaves_nothing(root):
    [deb] = PACKAGES.glob("*.deb")
    shutil.copy(deb, root / "checks")
    for name in ("hosts", "resolv.conf"):
        shutil.copy(f"/etc/{name}", root / "etc")
    in_root(root, "apt-get", "update", "-qq")
    in_root(root, "apt-get", "install", "-y", "-qq", "--no-install-recommends", f"/checks/{deb.name}")
    use_as_nobody(root, "/usr")
    assert (root / "usr/share/man/man1/samovar-run.1.gz").exists()
    in_root(root, "dpkg", "--purge", "samovar")
    assert list(root.glob("usr/*/samovar")) == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_python_package_runs_an_example_in_a_fresh_environment(tmp_path, source):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SAMOVAR", "PYTHON"))}
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    wanted = PACKAGES.glob("*.whl") if source == "wheel" else [f"git+file://{ROOT}"]
    run(programs / "pip", "install", "-q", "--no-compile", *wanted, env=environment)
    shutil.copytree(ROOT / "examples" / "sales", tmp_path / "sales")
    code = "import samovar; print(samovar.read('sales/sales-by-region.ktr')['region'][2], samovar.engine_folder())"
    region, engine = run(programs / "python", "-c", code, cwd=tmp_path, env=environment).split()
    assert region == "North" and Path(engine).is_relative_to(tmp_path / "venv")
    assert (Path(engine) / "designer" / "index.html").exists() and (Path(engine).parent / "py.typed").exists()
    run(programs / "pan", "-file=sales/sales-by-region.ktr", cwd=tmp_path, env=environment)
    shutil.rmtree(tmp_path / "venv")
