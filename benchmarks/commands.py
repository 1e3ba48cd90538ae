"""Whole commands, as a reader meets them: small fits, files and the book."""

import csv
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform

import mdslesson as mds

from . import checks, data
from .timing import row, timed

ROOT = Path(__file__).resolve().parent.parent
LOAD = "import sys, numpy as np; D = np.load(sys.argv[1])"
PEER_MODELS = {
    "classical": "ClassicalMDS(metric='precomputed')",
    "metric": "MDS(metric='precomputed', init='classical_mds')",
    "nonmetric": "MDS(metric='precomputed', init='classical_mds', metric_mds=False)",
}
STYLES = {  # for pandas: how to write a file, and what it must be told to read it
    "labels in quotes, as from R": ({"quoting": csv.QUOTE_NONNUMERIC}, {}),
    "semicolons and decimal commas": ({}, {"sep": ";", "decimal": ","}),
}


def python(name, *arguments, runs=3):
    """Time a new interpreter. Its answer is what it prints."""
    command = [sys.executable, "-W", "ignore", *arguments]
    run = partial(subprocess.run, command, capture_output=True, text=True, check=True)
    return timed(name, lambda _: run().stdout, runs)


def small(shrink):
    for method in PEER_MODELS:
        for n in (10, 50):
            with TemporaryDirectory() as scratch:
                yield _small(method, data.make(data.ecology, n), Path(scratch, "D.npy"))


def _small(method, pairs, path):
    D = squareform(pairs)
    np.save(path, D)
    our = f"import mdslesson as mds; print(mds.{method}(D).points.tolist())"
    their = f"print(manifold.{PEER_MODELS[method]}.fit_transform(D).tolist())"
    their = f"from sklearn import manifold; {their}"
    us = python("mdslesson", "-c", f"{LOAD}; {our}", path)
    peer = python("scikit-learn", "-c", f"{LOAD}; {their}", path)
    target = "Small tables, whole process: 2× scikit-learn"
    case = f"`{method}`, n = {len(D)}"
    if not (us.answers and peer.answers):
        return row(target, case, us, [peer], goal=2)
    Y, Z = (np.array(json.loads(t.answers[0])) for t in (us, peer))
    if method == "classical":
        error = checks.map_error(Y, Z)
        accuracy, right = f"{error:.0e} from its map", error <= 1e-9
    else:
        our, their = (checks.stress(X, pairs, method) for X in (Y, Z))
        accuracy, right = f"stress {our:.4f}, its {their:.4f}", our <= 1.005 * their
    return row(target, case, us, [peer], goal=2, accuracy=accuracy, right=right)


def files(shrink):
    with TemporaryDirectory() as scratch:
        yield _cities(Path(scratch, "cities.csv"))
        D = squareform(data.make(data.ecology, 3000 // shrink))
        yield _read(D, Path(scratch, "table.csv"), "%.6f", "6 decimals")
        yield _read(1000 * D, Path(scratch, "table.csv"), "%.0f", "whole numbers")
        for n, p in ((100_000, 10), (1000, 1000), (200, 5000)):
            yield _read_points(n // shrink, p, Path(scratch, "points.csv"))
        for style in STYLES:
            yield _read_points(100_000 // shrink, 10, Path(scratch, "long.csv"), style)


def _cities(path):
    table = mds.datasets.eurodist()
    lines = [["", *table.labels]]
    for name, distances in zip(table.labels, table.matrix, strict=True):
        lines.append([name, *(f"{d:.0f}" for d in distances)])
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    us = python("mdslesson", "-m", "mdslesson", "map", path)
    peer = python("the imports", "-c", "import numpy, scipy, sympy")
    printed = python("", "-m", "mdslesson", "map", path, "--json").answers[0]
    values = checks.eigenvalues(checks.gram(table.matrix))
    error = checks.eigenvalue_error(np.array(json.loads(printed)["points"]), values)
    return row(
        "`mdslesson map`: under 1.5× the time to import NumPy, SciPy and sympy (0.67×)",
        "21 cities",
        us,
        [peer],
        goal=1 / 1.5,
        accuracy=f"eigenvalues {error:.0e}",
        right=error <= 1e-9,
    )


def _read(D, path, form, case):
    np.savetxt(path, D, form, ",")
    read = mds.read_distances
    us = timed("mdslesson", lambda _: read(path).matrix, 3)
    peer = timed("loadtxt", lambda _: np.loadtxt(path, delimiter=","), 3)
    same = np.array_equal(us.answers[0], peer.answers[0])
    return row(
        "`read_distances`: under 2× the time of `numpy.loadtxt` (0.5×)",
        f"{len(D):,} × {len(D):,}, {case}",
        us,
        [peer],
        goal=0.5,
        accuracy="the same numbers" if same else "other numbers",
        right=same,
    )


def _read_points(n, p, path, style=None):
    X = np.random.default_rng(n).normal(0, 10, (n, p))
    table = pd.DataFrame(X, [f"s{i}" for i in range(n)], [f"v{j}" for j in range(p)])
    writing, reading = STYLES.get(style, ({}, {}))
    table.round(4).to_csv(path, index_label="name", **writing | reading)
    read = mds.read_points
    us = timed("mdslesson", lambda _: read(path).points, 5)
    theirs = partial(pd.read_csv, path, index_col=0, **reading)
    peer = timed("pandas", lambda _: theirs().to_numpy(), 5)
    same = np.allclose(us.answers[0], peer.answers[0], rtol=1e-14, atol=0)
    return row(
        "`read_points`: under 3× the time of `pandas.read_csv` (0.33×)",
        f"{n:,} × {p:,}, with {style or 'labels'}",
        us,
        [peer],
        goal=1 / 3,
        accuracy="the same numbers" if same else "other numbers",
        right=same,
    )


def book(shrink):
    """Build a copy with two chapters, each of which signs a log when it runs."""
    chapters = ["01-double-centering", "04-rigid-motions"]
    with TemporaryDirectory() as scratch:
        copy, log = Path(scratch), Path(scratch, "log")
        _copy_book(copy, chapters)

        def sign(chapter):
            path = copy / "book" / f"{chapter}.ipynb"
            notebook = nbformat.read(path, 4)
            code = f"with open({str(log)!r}, 'a') as log: print({chapter!r}, file=log)"
            notebook.cells.append(nbformat.v4.new_code_cell(code))
            nbformat.write(notebook, path)

        def build(case, expected):
            log.write_text("")
            us = timed("mdslesson", lambda _: _build(copy), cap=300)
            ran = sorted(set(log.read_text().split()))
            target = (
                "The book: an edit reruns one chapter, or all if it is to the package"
            )
            accuracy = f"{len(ran)} of {len(chapters)} chapters ran"
            return row(target, case, us, accuracy=accuracy, right=ran == expected)

        for chapter in chapters:
            sign(chapter)
        yield build("first build", chapters)
        sign(chapters[0])
        yield build("a cell added to one chapter", chapters[:1])
        with open(copy / "mdslesson" / "spectral.py", "a") as file:
            file.write("# An edit.\n")
        yield build("a line added to the package", chapters)


def _copy_book(copy, chapters):
    for name in ("book", "mdslesson", "tools"):
        shutil.copytree(ROOT / name, copy / name)
    for name in ("requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    # The sliders insist on figures from the chapters left out.
    config = (ROOT / "_config.yml").read_text("utf-8")
    (copy / "_config.yml").write_text(config.replace("ext.sliders: tools", ""), "utf-8")
    listed = [{"file": f"book/{chapter}"} for chapter in chapters]
    contents = {"format": "jb-book", "root": "book/index", "chapters": listed}
    (copy / "_toc.yml").write_text(json.dumps(contents))


def _build(copy):
    # Links to the chapters left out are broken, so warnings cannot be errors here.
    tools = ROOT / ".venv" / "bin"
    path = f"{tools}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PYTHONPATH": str(copy), "PATH": path}
    command = [tools / "jupyter-book", "build", "-q", copy]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
