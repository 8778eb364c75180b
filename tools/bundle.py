"""A step of `cmake --install`: adds what comes from other projects to the engine's folder, with their licences."""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Every system has these, and other libraries that a run loads, such as ODBC drivers, need the system's own.
SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+))\.so")
# Their code is compiled into the programs.
COMPILED_IN = [
    "libboost1.81-dev",
    "libcli11-dev",
    "libfast-float-dev",
    "libxxhash-dev",
    "nlohmann-json3-dev",
    "node-acorn",
]


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def loaded_on_first_use() -> dict[str, str]:
    """The file of each such library, and its package."""
    declaration = re.compile(r'SharedLibrary \w+[{(]"(lib[^"/]+\.so\.[^"]+)", "([^"]+)"')
    return dict(found for path in ROOT.glob("src/**/*.?pp") for found in declaration.findall(path.read_text()))


def needed_by(binaries: Iterable[Path]) -> dict[str, Path]:
    found = re.findall(r"^\t(\S+) => (/.+) \(0x", output_of("ldd", *binaries), re.MULTILINE)
    return {name: Path(path) for name, path in found if not SYSTEM.match(name)}


def packages_of(paths: Iterable[Path]) -> set[str]:
    # A package may list a file under /lib or under /usr/lib.
    patterns = ["*" + str(path.resolve()).removeprefix("/usr") for path in paths]
    return {line.split(":")[0] for line in output_of("dpkg-query", "--search", *patterns).splitlines()}


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def add_debian_licences(home: Path, packages: Iterable[str]) -> None:
    lines = "${Package} ${Version}, built from Debian's source package ${source:Package} ${source:Version}\n"
    for package in packages:
        folder = home / "licenses" / package
        copy(Path("/usr/share/doc", package, "copyright"), folder / "copyright")
        (folder / "source").write_text(output_of("dpkg-query", "--show", "--showformat", lines, package))
    shutil.copytree("/usr/share/common-licenses", home / "licenses" / "common-licenses", dirs_exist_ok=True)


def add_engine_licences(home: Path, arrow: Path) -> None:
    add_debian_licences(home, COMPILED_IN)
    # The other jars have their licences inside.
    copy(Path("/usr/share/doc/libjanino-java/copyright"), home / "licenses" / "janino" / "copyright")
    for path in arrow.parent.glob("pyarrow-*.dist-info/licenses/*"):
        copy(path, home / "licenses" / "apache-arrow" / path.name)
    # The other jars hold their own licences.
    copy(ROOT / "packaging" / "janino-notice.txt", home / "licenses" / "janino" / "copyright")
    for place, package in json.loads((ROOT / "designer" / "package-lock.json").read_text())["packages"].items():
        if place and not package.get("dev"):
            for path in (ROOT / "designer" / place).glob("[Ll][Ii][Cc][Ee][Nn]*"):
                copy(path, home / "licenses" / "designer" / place.replace("node_modules/", "") / path.name)


def add_libraries(home: Path) -> None:
    installed = dict(re.findall(r"^\t(\S+) .* => (.+)$", output_of("/sbin/ldconfig", "-p"), re.MULTILINE)[::-1])
    libraries = {name: Path(installed[name]) for name in loaded_on_first_use()}
    plugins = list(libraries["libmariadb.so.3"].parent.glob("libmariadb3/plugin/*.so"))
    needed = needed_by([home / "samovar", home / "samovar-server", *libraries.values(), *plugins])
    libraries |= {name: Path(installed[name]) for name in needed}
    for name, path in libraries.items():
        copy(path, home / "lib" / name)
    for path in plugins:
        copy(path, home / "lib" / "mariadb" / path.name)
    unused = shutil.ignore_patterns("posix", "right", "localtime", "posixrules")
    shutil.copytree("/usr/share/zoneinfo", home / "zoneinfo", ignore=unused, dirs_exist_ok=True)
    add_debian_licences(home, packages_of(libraries.values()) | {"tzdata"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("component", choices=["engine", "libraries"])
    parser.add_argument("home", type=Path, help="the engine's folder")
    parser.add_argument("arrow", type=Path, help="the unpacked pyarrow package")
    args = parser.parse_args()
    if args.component == "engine":
        add_engine_licences(args.home, args.arrow)
    else:
        add_libraries(args.home)


if __name__ == "__main__":
    main()
