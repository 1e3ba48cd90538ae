"""Download the files of ``pins.toml``, once, and refuse any whose checksum is wrong."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from pages import ROOT

PINS = tomllib.loads(Path(__file__).with_name("pins.toml").read_text("utf-8"))
CACHE = ROOT / "_build" / "downloads"
CDN = "https://cdn.jsdelivr.net"
PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
NPM_FILE = re.compile(r"(?P<name>.+)@(?P<version>[^/]+)/(?P<path>.+)")


def fetch(group: str) -> dict[str, Path]:
    """Where each file of a group is, by the name that it is pinned under."""
    sums = PINS[group]
    paths = {name: CACHE / sums[name][:16] / Path(name).name for name in sums}
    if missing := [name for name, path in paths.items() if not path.exists()]:
        print(f"Downloading for the browser: {group} …\n", end="", flush=True)
        npm = _from_npm if shutil.which("npm") else _from_cdn
        source = _from_pypi if missing[0].endswith(".whl") else npm
        with TemporaryDirectory() as scratch:
            for name, data in zip(missing, source(missing, Path(scratch)), strict=True):
                if (found := hashlib.sha256(data).hexdigest()) != sums[name]:
                    sys.exit(f"{name} is not the pinned file: its SHA-256 is {found}.")
                partial = paths[name].with_suffix(".part")
                partial.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(data)
                partial.replace(paths[name])
    return paths


def parts(pin: str) -> tuple[str, str, str]:
    """The package, version and path of a file from npm."""
    match = NPM_FILE.fullmatch(pin)
    assert match, f"{pin} is not NAME@VERSION/PATH."
    return match["name"], match["version"], match["path"]


def distribution() -> str:
    """The address of Pyodide's own packages, for the pinned interpreter."""
    _, version, _ = parts(next(iter(PINS["interpreter"])))
    return f"{CDN}/pyodide/v{version}/full/"


def _from_pypi(wheels: list[str], folder: Path) -> Iterator[bytes]:
    wanted = ["==".join(wheel.split("-")[:2]) for wheel in wheels]
    pip = [sys.executable, "-m", "pip", "download", "-qq", "--only-binary=:all:"]
    subprocess.run([*pip, "--no-deps", *PLATFORM, *wanted], cwd=folder, check=True)
    return ((folder / wheel).read_bytes() for wheel in wheels)


def _from_npm(pins: list[str], folder: Path) -> Iterator[bytes]:
    files = [parts(pin) for pin in pins]
    wanted = {f"{name}@{version}" for name, version, _ in files}
    command = [shutil.which("npm") or "npm", "pack", "--json", *wanted]
    packed = json.loads(subprocess.check_output(command, cwd=folder))
    archives = {package["name"]: package["filename"] for package in packed}
    for name, _, path in files:
        with tarfile.open(folder / archives[name]) as archive:
            file = archive.extractfile(f"package/{path}")
            assert file
            yield file.read()


def _from_cdn(pins: list[str], _: Path) -> Iterator[bytes]:
    for pin in pins:
        name, _version, path = parts(pin)
        address = distribution() + path if name == "pyodide" else f"{CDN}/npm/{pin}"
        with urlopen(address, timeout=60) as response:
            yield response.read()
