"""``make book`` and ``make test``, at the last commit and at the first release."""

import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .commands import ROOT
from .timing import Timing, row

RELEASE = "bb629d2"


def builds(shrink):
    with TemporaryDirectory() as scratch:
        now, then = (_installed(Path(scratch, x)) for x in ("HEAD", RELEASE))
        title = f"Once installed, no slower than at {RELEASE}"

        def both(target):
            return _make("mdslesson", now, target), [_make(RELEASE, then, target)]

        case = "the first `make book`, which also installs the browser's Python"
        yield row(title, case, *both("book"), right=None)
        for built in (*now.glob("_build/*"), *then.glob("_build/*")):
            if built.name != "downloads":
                shutil.rmtree(built)
        for target in ("book", "test"):
            yield row(title, f"`make {target}`", *both(target), goal=1)


def _installed(folder):
    """A fresh copy of the commit that the folder is named after, with no caches."""
    commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", folder.name])
    subprocess.run(["git", "clone", "-qn", ROOT, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-q", commit.strip()], check=True)
    subprocess.run(["make", "-sC", folder, ".venv/.ready"], check=True)
    return folder


def _make(name, folder, target):
    start = time.perf_counter()
    done = subprocess.run(
        ["make", "-C", folder, target], capture_output=True, text=True
    )
    if done.returncode:
        print(done.stdout[-2000:], done.stderr[-2000:])
        return Timing(name, fault="failed")
    return Timing(name, [time.perf_counter() - start], ["passed"])
