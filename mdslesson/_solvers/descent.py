"""Going downhill: the one optimizer, and the race that picks among many starts."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from .._core.arrays import Array, Mask, Seed
from .._core.checks import check_count, check_seed
from .._core.progress import progress
from ..language import tr
from .starts import (
    HOT,
    finalists,
    shake,
    shortlist,
    starting_maps,
    tumble,
    usual_starts,
)
from .weights import Springs

# The squared stress of each map of a stack, on a scale of 0 to 1, and its gradient.
Objective: TypeAlias = Callable[[Array], tuple[Array, Array]]
# Given a stack of maps, yields (maps, squared stresses, what a step may yet gain).
Steps: TypeAlias = Callable[[Array], Iterator[tuple[Array, Array, Array]]]

SMALL = 300  # up to here a fit is cheap, so it is taken to the last digits
MEMORY = 8  # the steps that L-BFGS remembers


class Run(NamedTuple):
    """Where one start has got to."""

    Y: Array
    history: list[float]
    converged: bool


def lbfgs(
    objective: Objective, guess: Callable[[Array], Array], Y: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """Limited-memory BFGS on a stack of maps, each going its own way.

    SciPy's takes one start at a time, and on a small table it spends longer on
    bookkeeping than on stress. ``guess`` is a first guess at the inverse Hessian.
    """
    f, G = objective(Y)
    memory = _Memory(len(Y), Y[0].size)
    size = np.ones((len(Y), 1, 1))
    reach = np.ones((len(Y), 1, 1))
    while True:
        step = -reach * memory.newton_step(G, guess, size)
        gain = -_dot(G, step).ravel()
        yield Y, f, gain
        trial = (Y + step).astype(Y.dtype)
        f_new, G_new = objective(trial)
        # Even a step that fails shows how the surface curves.
        change = G_new - G
        curve, guessed = _dot(step, change), _dot(change, guess(change))
        convex = (curve > 1e-40) & (guessed > 1e-40)
        memory.add(step, change, curve, convex)
        np.divide(curve, guessed, out=size, where=convex)
        lower = f_new <= f - 1e-4 * gain + 1e-15 * np.sqrt(f)  # but for rounding
        f, lower = np.where(lower, f_new, f), lower[:, None, None]
        Y, G = np.where(lower, trial, Y), np.where(lower, G_new, G)
        reach = np.where(
            lower, np.where(convex, 1, np.minimum(2 * reach, 64)), reach / 3
        )


def settled(
    steps: Iterator[tuple[Array, Array, Array]], close: float, most: int
) -> tuple[Array, Array]:
    """The maps and their stresses, once no step would gain the share ``close``."""
    for _ in range(most):
        Y, f, gain = next(steps)
        if (gain <= close * f + 1e-28).all():
            break
    return Y, f


class _Memory:
    """The last few steps s and the changes y in the gradient, for a stack of maps.

    Nocedal's two loops solve two triangular systems, with Rᵢⱼ = sᵢ·yⱼ for i no newer
    than j. Keeping R⁻¹ turns them into a few products (Byrd et al., 1994).
    """

    def __init__(self, maps: int, size: int) -> None:
        self.S, self.Y = np.zeros((2, maps, MEMORY, size))
        self.R_inverse = np.zeros((maps, MEMORY, MEMORY))
        self.curves = np.zeros((maps, MEMORY, 1))
        self.oldest = 0

    def add(self, step: Array, change: Array, curve: Array, convex: Mask) -> None:
        """Overwrite the oldest step. One that is not ``convex`` is not used."""
        i, self.oldest = self.oldest, (self.oldest + 1) % MEMORY
        self.S[:, i], self.Y[:, i] = (x.reshape(len(x), -1) for x in (step, change))
        self.curves[:, i] = curve[:, 0]
        self.R_inverse[:, i] = self.R_inverse[:, :, i] = 0
        column = -self.R_inverse @ (self.S @ self.Y[:, i, :, None])
        column[:, i] = 1
        self.R_inverse[:, :, i, None] = column / np.where(convex, curve, np.inf)

    def newton_step(self, G: Array, guess: Callable, size: Array) -> Array:
        """The inverse Hessian that these steps suggest, times G."""
        flat = len(G), -1, 1
        shares = self.R_inverse @ (self.S @ G.reshape(flat))
        step = size * guess(G - (shares.mT @ self.Y).reshape(G.shape))
        rest = self.curves * shares - self.Y @ step.reshape(flat)
        return step + (rest.mT @ self.R_inverse @ self.S).reshape(G.shape)


def _dot(A: Array, B: Array) -> Array:
    return A.reshape(len(A), 1, -1) @ B.reshape(len(B), -1, 1)


def best_run(
    springs: Springs,
    steps: Steps,
    starts: int | None,
    seed: Seed,
    max_iter: int,
    close: float = 1e-4,
    plain: bool = False,
    metric: bool = False,
) -> Run:
    """`race` the usual starts for one table. A ``plain`` race takes no shortcuts.

    If the stress is the ``metric`` one, a small table has a quicker first heat.
    """
    max_iter = check_count(max_iter, "max_iter", least=0)
    entrants = _entrants(springs, steps, starts, seed, plain, metric)
    return race(steps, entrants, max_iter, close)


def race(steps: Steps, maps: Array, max_iter: int, close: float) -> Run:
    """Race some starts: all go a little way, the best go on, and one finishes.

    The first start stays in the race, and wins it unless another is truly better.
    On a large map a run ends when a step would gain less than the share ``close``
    of the squared stress.
    """
    n, runs = maps.shape[1], [Run(Y, [], False) for Y in maps]
    close = close if n > SMALL else 1e-9
    with progress(tr("Lowering the stress")) as tick:
        if len(runs) > 4:
            runs = _advance(steps, runs, 1e-5, min(30, max_iter), tick)
            order = np.argsort([run.history[-1] for run in runs], kind="stable")
            leaders = order[: np.clip(len(runs) // 5, 2, 7)]
            runs = [runs[r] for r in sorted({0, *leaders})]
        runs = _advance(steps, runs, close, max_iter, tick)
        enough = min(run.history[-1] for run in runs) * (1 + 1e-5) + 1e-12
        best = next(run for run in runs if run.history[-1] <= enough)
        best = best._replace(Y=best.Y.astype(float))
        if n > SMALL:  # single precision may have stopped it short
            return _advance(steps, [best], close, max_iter, tick)[0]
        # The stress has settled, but the points may still move in their last digits.
        last = min(max_iter, 2 * len(best.history) + 300)
        Y, history, _ = _advance(steps, [best], 1e-21, last, tick)[0]
    return Run(Y, history, best.converged)


def _entrants(
    springs: Springs,
    steps: Steps,
    starts: int | None,
    seed: Seed,
    plain: bool,
    metric: bool,
) -> Array:
    n = len(springs.D)
    starts = usual_starts(springs) if starts is None else starts
    starts = check_count(starts, "starts")
    rng = check_seed(seed)
    rough = n > SMALL and not plain and not springs.given
    first = springs.start[None]
    _, f, _ = next(steps(first.astype(np.float32) if rough else first))
    if rough and f < 1e-3:  # a rough look cannot tell a close fit from an exact one
        _, f, _ = next(steps(first))
    if f <= (1e-13 if rough else 1e-26):  # nothing is left but rounding
        return first
    maps = starting_maps(springs, starts, rng)
    if rough:
        best = shortlist(springs, maps, rng)  # in single precision, twice as quick
        # Shaking can fold a map that only a few pairs hold in shape.
        safe = springs.even and not springs.sparse
        return best if safe else np.concatenate([maps[:1], best])
    if starts == 1:
        return maps
    if metric and n <= SMALL:
        return np.concatenate([maps[:1], finalists(springs, maps, rng)])
    half = maps[1::2]  # the others stay as drawn, for variety
    if n <= SMALL:
        half[:] = tumble(springs, half, rng)[0]
    else:
        half[:] = shake(springs, half, 1.3 * HOT, rng)
    return maps


def _advance(
    steps: Steps, runs: list[Run], tolerance: float, max_iter: int, tick: Callable
) -> list[Run]:
    """Continue each run until little is left to gain, or max_iter in all."""
    pairs, runs, waiting = len(runs[0].Y) ** 2, [*runs], [*range(len(runs))]
    together = max(1, 200_000 // pairs)
    floor = min(1e-5 * tolerance, 1e-14)  # for a stress that falls to 0
    while waiting:
        group, waiting = waiting[:together], waiting[together:]
        going = {at: runs[r].history[:-1] for at, r in enumerate(group)}
        for Y, f, gain in steps(np.array([runs[r].Y for r in group])):
            tick(1)
            settled = (np.minimum(gain, f) <= tolerance * f + floor).tolist()
            for at, history in [*going.items()]:
                history.append(f[at])
                if settled[at] or len(history) > max_iter:
                    runs[group[at]] = Run(Y[at], history, settled[at] or f[at] < 1e-12)
                    del going[at]
            # Once those at rest take most of the time, the others go on without them.
            if not going or (len(group) - 2 * len(going)) * pairs > 10_000:
                break
        for at, history in going.items():
            runs[group[at]] = Run(Y[at], history, False)
            waiting.append(group[at])
    return runs
