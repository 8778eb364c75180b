"""Makes the .deb, the .tar.gz and the wheel from a finished build."""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bundle import ROOT, copy, loaded_on_first_use, output_of

CONTROL = """\
Package: samovar
Version: {version}
Architecture: {architecture}
Maintainer: The Samovar project
Installed-Size: {size}
Depends: {depends}
Recommends: ca-certificates
Suggests: default-jre-headless
Section: database
Priority: optional
Description: runs Kettle and CloverETL documents
 Samovar runs Pentaho Kettle transformations and jobs and CloverETL graphs unchanged.
 It comes with a web designer and a scheduler.
"""


def install(build: Path, prefix: Path, *components: str) -> None:
    for component in components:
        output_of("cmake", "--install", build, "--prefix", prefix, "--strip", "--component", component)


def make_archive(build: Path, scratch: Path, version: str, out: Path) -> None:
    name = f"samovar-{version}"
    install(build, scratch / name, "engine", "libraries", "commands")
    target = out / f"{name}-linux-{platform.machine()}.tar.gz"
    output_of("tar", "--create", "--gzip", "--owner=0", "--group=0", "--sort=name", "-f", target, "-C", scratch, name)


def dependencies(home: Path, scratch: Path) -> str:
    # dpkg-shlibdeps works only in a source package.
    (scratch / "debian").mkdir()
    (scratch / "debian" / "control").touch()
    binaries = [home / name for name in ("samovar", "samovar-server", "libsamovar-arrow.so")]
    command: list[str | Path] = ["dpkg-shlibdeps", "-O", "--warnings=0", "--ignore-missing-info", *binaries]
    linked = subprocess.check_output(command, cwd=scratch, text=True).strip().partition("=")[2].split(", ")
    others = {*loaded_on_first_use().values(), "tzdata"} - {package.split()[0] for package in linked}
    return ", ".join(sorted([*linked, *others]))


def make_deb(build: Path, scratch: Path, version: str, out: Path) -> None:
    root = scratch / "root"
    install(build, root / "usr", "engine", "commands")
    # Debian's newsreader and Test Kitchen have these two names. pan.sh and kitchen.sh stay.
    for name in ("pan", "kitchen"):
        (root / "usr" / "bin" / name).unlink()
    output_of("gzip", "-9n", *(root / "usr").glob("share/man/man1/*"))
    copy(ROOT / "packaging" / "samovar.service", root / "lib/systemd/system/samovar.service")
    copy(ROOT / "LICENSE", root / "usr/share/doc/samovar/copyright")
    (root / "DEBIAN").mkdir()
    control = CONTROL.format(
        version=version,
        architecture=output_of("dpkg", "--print-architecture").strip(),
        size=output_of("du", "-sk", root).split()[0],
        depends=dependencies(root / "usr/lib/samovar", scratch),
    )
    (root / "DEBIAN" / "control").write_text(control)
    output_of("dpkg-deb", "--root-owner-group", "-Zzstd", "--build", root, out)


def make_wheel(_build: Path, _scratch: Path, _version: str, out: Path) -> None:
    output_of(sys.executable, "-m", "pip", "wheel", "-q", "--disable-pip-version-check", "--no-deps", "-w", out, ROOT)


def main() -> None:
    makers = {"tar": make_archive, "deb": make_deb, "wheel": make_wheel}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help="tar, deb or wheel (default: all)")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    args = parser.parse_args()
    if unknown := set(args.kinds) - set(makers):
        parser.error(f"{unknown.pop()} is none of {', '.join(makers)}")
    os.umask(0o022)
    out = args.build.resolve() / "packages"
    if not args.kinds:
        shutil.rmtree(out, ignore_errors=True)
    out.mkdir(exist_ok=True)
    version = output_of(args.build / "samovar", "--version").split()[-1]
    for kind in args.kinds or makers:
        with tempfile.TemporaryDirectory() as scratch:
            makers[kind](args.build, Path(scratch), version, out)
    print(*sorted(out.iterdir()), sep="\n")


if __name__ == "__main__":
    main()
