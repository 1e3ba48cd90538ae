"""A start for a table with many gaps, built from the pairs that are known.

Paths make poor guesses at so many gaps, and a descent from them ends folded. The work
here is on a list of pairs, so a step costs O(n) where one on the table costs O(n²).
"""

from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .._core.arrays import Array, Mask, Rows
from .descent import lbfgs, settled
from .eigen import classical_points
from .objectives import map_distances
from .placing import mirror_images
from .rigidity import joining_order
from .weights import Springs

EXACT = 1e-20  # a squared stress that leaves nothing to look for
TURNS, PATIENCE = 60, 12  # attempts at a better map: in all, and in vain in a row


@dataclass(order=True)
class Relaxed:
    """A map at rest. Of two, the lesser has the lower squared stress."""

    stress: float
    Y: Array = field(compare=False)


class Frame(NamedTuple):
    """Springs from object i to object j, of length d and stiffness w."""

    i: Rows
    j: Rows
    d: Array
    w: Array


def assembled(springs: Springs) -> Springs:
    """The same springs, with a better start if they have gaps and none was given.

    Finding the least stress is NP-hard even for exact distances, so this is a search.
    """
    if springs.W is None or springs.given:
        return springs
    D, known, k = springs.D, springs.W > 0, springs.start.shape[1]
    first, rng = int(known.sum(axis=1).argmax()), np.random.default_rng(0)
    if not (springs.sparse or _looks_exact(D, known, first, k)):
        return springs
    i, j = _some_pairs(known, first, k)
    frame = Frame(i, j, D[i, j], springs.W[i, j] / springs.total(D))
    built = _built_up(D, known, 0 * springs.start, [first], np.ones((len(D), 2)))
    best = run = min(_relaxed(frame, Y, k) for Y in (built, springs.start))
    in_vain = 0
    for turn in range(TURNS):
        if best.stress < EXACT or in_vain == PATIENCE:
            break
        Y = run.Y if run.stress < 10 * best.stress else best.Y  # a way out may lead up
        run = _mended(frame, D, known, Y, rng) if turn % 3 else _unfolded(frame, Y, rng)
        in_vain = 0 if run.stress < 0.99 * best.stress else in_vain + 1
        best = min(best, run)
    return replace(springs, start=best.Y)


def _looks_exact(D: Array, known: Mask, first: int, k: int) -> bool:
    """Whether the table has gaps, but a few objects have an exact map.

    Then building up is exact too, where a descent would crawl if the map is thin.
    """
    if np.count_nonzero(known) == len(D) * (len(D) - 1):
        return False
    few = [first, *(i for i, _ in islice(joining_order(known, [first]), k + 3))]
    A = D[np.ix_(few, few)]
    return np.allclose(map_distances(classical_points(A, k)), A, 1e-9, 0)


def _some_pairs(known: Mask, first: int, k: int) -> tuple[Rows, Rows]:
    """Each object's pairs to earlier ones: the first k + 1, and a few of the rest."""
    order = np.array([first, *(i for i, _ in joining_order(known, [first]))])
    ends = []
    for t, i in enumerate(order):
        earlier = order[:t][known[i, order[:t]]]
        stride = 1 + len(earlier) // (8 * k)
        ends.append(np.r_[earlier[: k + 1], earlier[k + 1 + t % stride :: stride]])
    return order.repeat([len(js) for js in ends]), np.concatenate(ends)


def _built_up(D: Array, known: Mask, Y: Array, placed: list[int], luck: Array) -> Array:
    """Add the other objects to Y one by one, by their distances to those placed."""
    Y, there = Y.copy(), np.isin(np.arange(len(Y)), placed)
    for i, _ in joining_order(known, placed):
        partners = known[i] & there
        both = mirror_images(Y[partners], D[i, partners])
        error = np.linalg.norm(both[:, None] - Y[there], axis=-1) - D[i, there]
        # If the known pairs cannot choose a side, the guesses in the gaps do.
        trust = known[i, there] + 1e-22 * luck[i, :, None]
        Y[i], there[i] = both[np.vecdot(trust, error**2).argmin()], True
    return Y


def _mended(frame: Frame, D: Array, known: Mask, Y: Array, rng: Generator) -> Relaxed:
    """Take out the most strained objects, let the rest relax, and put them back."""
    (n, k), (i, j, d, w) = Y.shape, frame
    energy = w * (np.linalg.norm(Y[i] - Y[j], axis=1) - d) ** 2
    strain = np.bincount(i, energy, n) + np.bincount(j, energy, n)
    if rng.random() < 0.3:  # a whole wing may be mirrored, so begin again at its hinge
        kept = rng.choice(np.argsort(strain)[-5:], size=1)
    else:
        kept = np.argsort(strain)[: -int((n / 2) ** rng.uniform(0.3, 1))]
        Y = _relaxed(frame._replace(w=w * np.isin(i, kept) * np.isin(j, kept)), Y, k).Y
    luck = rng.lognormal(size=(n, 2))  # so that both sides get their turn
    return _relaxed(frame, _built_up(D, known, Y, kept.tolist(), luck), k)


def _unfolded(frame: Frame, Y: Array, rng: Generator) -> Relaxed:
    """Let a map out into more axes, where folds can open, and press it flat again."""
    n, k = Y.shape
    size = np.sqrt(np.mean(frame.d**2)) * 10 ** rng.uniform(-0.5, 1)
    Y = _relaxed(frame, np.c_[Y, rng.normal(0, size, (n, 2))], k).Y
    Y = Y - Y.mean(axis=0)
    Y = Y @ np.linalg.eigh(Y.T @ Y)[1][:, ::-1]
    for pressure in (0.003, 0.03, 0.3):
        Y = _relaxed(frame, Y, k, pressure).Y
    return _relaxed(frame, Y[:, :k], k)


def _relaxed(frame: Frame, Y: Array, k: int, pressure: float = 0) -> Relaxed:
    """Go downhill from Y. The ``pressure`` is a cost on the axes after the kth."""
    i, j, d, w = frame
    n = len(Y)
    stiffness = 2 * (np.bincount(i, w, n) + np.bincount(j, w, n)) + 1e-100

    def objective(axes: Array) -> tuple[Array, Array]:
        diff = axes[0].take(i, axis=1) - axes[0].take(j, axis=1)
        ell = np.sqrt(np.einsum("km,km->m", diff, diff))
        pull = diff * (w * (1 - d / (ell + 1e-100)))
        pull[k:] += pressure * w * diff[k:]
        stress = w @ (ell - d) ** 2 + pressure * (diff[k:] ** 2 @ w).sum()
        gradient = [np.bincount(i, x, n) - np.bincount(j, x, n) for x in pull]
        return np.array([stress]), 2 * np.array([gradient])

    steps = lbfgs(objective, lambda G: G / stiffness, Y.T[None].copy())
    close, most = (1e-6, 1000) if Y.shape[1] == k else (1e-4, 200)
    axes, f = settled(steps, close, most)
    return Relaxed(float(f[0]), axes[0].T)
