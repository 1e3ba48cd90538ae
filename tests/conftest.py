"""Property tests are seeded and quick, figures need no screen, and kernels fork."""

import matplotlib
import warm
from hypothesis import settings

matplotlib.use("agg")
warm.fork_kernels()
settings.register_profile(
    "quick", max_examples=30, derandomize=True, deadline=None, database=None
)
settings.load_profile("quick")


def pytest_collection_finish():
    warm.settle()
