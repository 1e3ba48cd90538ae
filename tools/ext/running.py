"""Run the notebooks into Jupyter Book's cache, several at a time."""

import hashlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nbclient
import nbformat
import warm
from jupyter_cache import get_cache
from jupyter_cache.base import CacheBundleIn
from jupyter_cache.executors import utils as executors
from pages import ROOT
from refresh import KERNEL
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    # Jupyter Book has no setting that reaches the kernels.
    executors.executenb = partial(nbclient.execute, config=KERNEL)
    warm.fork_kernels()
    warm.settle()
    app.connect("config-inited", key_cache_on_package)
    app.connect("env-before-read-docs", run_ahead)
    return {"parallel_read_safe": True}


def key_cache_on_package(app: Sphinx, config: Config) -> None:
    """Rerun every notebook when the package or a pinned version changes.

    The cache itself looks only at a notebook's own cells.
    """
    digest = hashlib.sha256()
    for path in [ROOT / "requirements.txt", *sorted((ROOT / "mdslesson").rglob("*"))]:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    cache = Path(app.outdir).parent / ".jupyter_cache" / digest.hexdigest()[:16]
    for stale in set(cache.parent.glob("*/")) - {cache}:
        shutil.rmtree(stale)
    config.nb_execution_cache_path = str(cache)


def run_ahead(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """A notebook that fails is left out, so that Sphinx runs it and reports why."""
    if app.config.nb_execution_mode != "cache":
        return
    cache, waiting = get_cache(app.config.nb_execution_cache_path), {}
    for path in (Path(env.doc2path(page)) for page in pages):
        if path.suffix == ".ipynb":
            notebook = nbformat.read(path, as_version=4)
            try:
                cache.match_cache_notebook(notebook)
            except KeyError:
                waiting[path] = notebook

    def run(path: Path) -> executors.ExecutionResult:
        given = waiting[path], str(path.parent), app.config.nb_execution_timeout
        return executors.single_nb_execution(*given, allow_errors=False)

    with ThreadPoolExecutor(os.cpu_count()) as pool:  # after Ctrl-C, map starts no more
        for path, result in zip(waiting, pool.map(run, waiting), strict=True):
            if not result.err:
                done = CacheBundleIn(result.nb, str(path))
                cache.cache_notebook_bundle(done, check_validity=False, overwrite=True)
