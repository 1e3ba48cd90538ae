"""Forked processes must be as separate, and as mortal, as ordinary ones."""

import os
import subprocess
import sys

import pytest
import warm
from pages import ROOT

ABANDON = """
import os, warm
from jupyter_client.manager import start_new_kernel
warm.fork_kernels()
manager, _ = start_new_kernel()
print(manager.is_alive(), flush=True)
os._exit(0)
"""


def test_each_call_has_a_process_of_its_own():
    assert len({os.getpid(), warm.call(os.getpid), warm.call(os.getpid)}) == 3
    with pytest.raises(ZeroDivisionError):
        warm.call(divmod, 1, 0)


def test_a_kernel_does_not_outlive_a_build_that_is_killed():
    command = [sys.executable, "-c", ABANDON]
    # The output ends only when every process that inherited it has ended.
    said = subprocess.check_output(command, cwd=ROOT / "tools", timeout=60)
    assert said.split() == [b"True"]
