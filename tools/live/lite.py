"""Build JupyterLite on the site's own runtime, with the chapters in it."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from . import pins
from .words import words

KERNEL = {"pyodideUrl": "./../live/python/pyodide.mjs"}
SETTINGS = {
    "appName": "mdslesson",
    "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": KERNEL},
}


def write_lite(folder: Path, editions: dict[str, Path]) -> None:
    """Write the application. `editions` gives the notebooks' folder by language."""
    shutil.rmtree(folder, ignore_errors=True)
    with TemporaryDirectory() as scratch:
        source = Path(scratch)
        for language, notebooks in editions.items():
            (source / "files" / language).mkdir(parents=True)
            for path in notebooks.glob("*.ipynb"):
                notebook = nbformat.read(path, as_version=4)
                split_setup(notebook, words(language)["downloads"])
                # Not nbformat.write: JupyterLite fails on Markdown cut into lines.
                (source / "files" / language / path.name).write_text(
                    json.dumps(notebook)
                )
        settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": SETTINGS}
        (source / "jupyter-lite.json").write_text(json.dumps(settings))
        _build(source, folder)


def split_setup(notebook: NotebookNode, comment: str) -> None:
    """Give SciPy and matplotlib a cell of their own, after the first one.

    The exercises then work even if that download fails. And JupyterLite loads only
    what a cell imports, so the cell names SciPy, which the package imports unseen.
    """
    setup = next((cell for cell in notebook.cells if cell.id == "setup"), None)
    if setup is None:
        return
    heavy = re.compile(r"(?m)^(?:from|import) (?:scipy|matplotlib)\b.*\n")
    imports = "".join(heavy.findall(setup.source))
    setup.source = heavy.sub("", setup.source)
    code = f"{textwrap.indent(comment, '# ')}\nimport scipy\n{imports}\nsetup()"
    cell = new_code_cell(code, id="setup-downloads")
    notebook.cells.insert(notebook.cells.index(setup) + 1, cell)


def _build(source: Path, folder: Path) -> None:
    program = _program()
    (kernel,) = program.glob("*.data/data/share/jupyter/labextensions/*/*")
    options = {
        "LiteBuildConfig": {
            "output_dir": str(folder),
            "apps": ["lab"],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
            "federated_extensions": [str(kernel)],
            "ignore_sys_prefix": ["federated_extensions"],
        }
    }
    (source / "jupyter_lite_config.json").write_text(json.dumps(options))
    done = subprocess.run(
        [sys.executable, "-m", "jupyterlite_core", "build"],
        cwd=source,
        env=os.environ | {"PYTHONPATH": str(program)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"JupyterLite was not built.\n{done.stdout[-2000:]}{done.stderr}")


def _program() -> Path:
    """A folder that holds JupyterLite's builder, for PYTHONPATH."""
    key = hashlib.sha256(repr(pins.PINS["lite"]).encode()).hexdigest()[:16]
    folder = pins.CACHE / f"lite-{key}"
    if not folder.exists():
        partial = folder.with_suffix(".part")
        for wheel in pins.fetch("lite").values():
            with ZipFile(wheel) as archive:
                archive.extractall(partial)
        shutil.move(partial, folder)
    return folder
