"""The two kinds of criterion, each made ready for the optimizer and minimized."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from .._core.arrays import Array, Seed
from .descent import SMALL, Objective, Run, Steps, best_run, lbfgs
from .eigen import classical_maps
from .objectives import Length, euclidean, map_distances, squared, stress_and_gradient
from .starts import random_maps, tumble, usual_starts
from .weights import Springs

# From a stack of distances ℓ to the upper triangles of their disparities d̂.
Regression = Callable[[Array], Array]


def least_squares(
    springs: Springs, length: Length, starts: int | None, seed: Seed, max_iter: int
) -> Run:
    """Minimize Σw(d − ℓ)² / Σwd², with d squared if ℓ is."""
    steps, metric = _lower_squares(springs, length), length is euclidean
    close = 1e-4 if metric else 1e-6  # the others linger on plateaus
    return best_run(springs, steps, starts, seed, max_iter, close, metric=metric)


def least_stress_1(
    springs: Springs, regress: Regression, starts: int | None, seed: Seed, max_iter: int
) -> Run:
    """Minimize Σw(ℓ − d̂)² / Σwℓ², and scale the map to Σwℓ² = Σwd²."""

    def resized(Y: Array) -> Array:
        Y = Y / abs(Y).max()
        return Y * np.sqrt(springs.scale / springs.spread(Y)[0])

    springs = replace(springs, start=resized(springs.start))
    if starts is None:  # each costs more than in metric scaling, and fewer will do
        starts = usual_starts(springs, 48)
    run = best_run(springs, _lower_stress_1(springs, regress), starts, seed, max_iter)
    return run._replace(Y=resized(run.Y))


def least_stresses(
    springs: Springs,
    regression: Callable[[Springs], Regression] | None,
    starts: int,
    seed: int,
) -> Array:
    """The least stress found for each of a stack of shuffles, to about four digits.

    It is stress-1 if there is a ``regression``. Every table is treated alike: it starts
    from its classical map, and from the same random ones.
    """
    tables, (n, k), rng = springs.D, springs.start.shape, np.random.default_rng(seed)
    maps = random_maps(springs, starts, rng)
    maps[0] = maps[0] / 1000 + classical_maps(tables, k)
    if regression:  # half stay as drawn, for variety
        maps[::2] = tumble(springs, maps[::2], rng)[0]
    else:
        maps, rough = tumble(springs, maps, rng)
        maps = maps[rough.argmin(axis=0), np.arange(len(tables))]
    Y = maps.reshape(-1, n, k).astype(float)
    f, going = np.empty(len(Y)), np.arange(len(Y))
    # Many shuffles of a tiny table only rename its objects, and these must tie.
    close, count = (1e-4, 7) if n > 7 else (1e-12, 40)
    for _ in range(400 // count):  # those at rest, or far behind, then drop out
        some = replace(springs, D=tables[going % len(tables)])
        if regression:
            steps = _lower_stress_1(some, regression(some))
        else:
            steps = _lower_squares(some)
        Y[going], f[going], gain = next(islice(steps(Y[going]), count, None))
        least = f.reshape(-1, len(tables)).min(axis=0)
        near = f[going] - 10 * gain < 1.02 * least[going % len(tables)]
        if not len(going := going[near & (gain > close * f[going] + 1e-18)]):
            break
    return np.sqrt(least)


def _lower_squares(springs: Springs, length: Length = euclidean) -> Steps:
    scale = float(springs.total(springs.D**2)) if length is squared else springs.scale

    def objective(Y: Array) -> tuple[Array, Array]:
        like = springs.like(Y)
        target = like.D**2 if length is squared else like.D
        stress, gradient = stress_and_gradient(Y, target, like.W, length)
        return stress / scale, gradient / scale

    return _steps(springs, objective, scale)


def _lower_stress_1(springs: Springs, regress: Regression) -> Steps:
    def objective(Y: Array) -> tuple[Array, Array]:
        # The disparities are the best ones for Y, so to first order they stay put.
        raw, gradient = stress_and_gradient(
            Y, regress(map_distances(Y)), springs.like(Y).W
        )
        size, VY = springs.spread(Y)  # the denominator, whose gradient is 2VY
        f = raw / size
        return f, (gradient - 2 * f[:, None, None] * VY) / size[:, None, None]

    return _steps(springs, objective, springs.scale)


def _steps(springs: Springs, objective: Objective, scale: float) -> Steps:
    # With this guess at the curvature, the first step is a step of SMACOF.
    V_plus = springs.inverse(exact=springs.n <= SMALL)
    return partial(lbfgs, objective, lambda G: V_plus(G) * (scale / 2))
