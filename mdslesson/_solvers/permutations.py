"""The one engine behind every permutation test."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import exp, isqrt, lgamma
from typing import NamedTuple

import numpy as np

from .._core.arrays import Array, Rows, Seed
from .._core.checks import check_count, check_seed
from .._core.errors import DistanceError, Remedy
from .._core.progress import progress
from ..language import tr

MAX_PERMUTATIONS = 1_000_000
CACHE = 2_000_000  # numbers that stay in the processor's cache
TIE = 1e-9  # statistics lie near 1, and rounding must not part two that are equal


class Outcome(NamedTuple):
    """A statistic, or a row of them, for the data and for each arrangement tried."""

    observed: Array
    null: Array
    p_value: Array
    exact: bool  # whether every arrangement was tried


def permute(
    statistic: Callable[[Rows], Array],
    codes: Rows,
    permutations: int,
    seed: Seed,
    strata: Rows | None = None,
    batch: int = 256,
) -> Outcome:
    """How often a shuffle of ``codes``, within each stratum, scores as high as they do.

    ``statistic`` scores each row of a stack of arrangements. If there are no more of
    those than ``permutations``, all are tried. Either way the observed one counts, so
    a true null hypothesis gives p ≤ α with probability at most α.
    """
    count, every, blocks = _plan(codes, permutations, strata)
    rng, scores = check_seed(seed), []
    with progress(tr("Shuffling"), count) as tick:
        for done in range(0, count, batch):
            stack = np.tile(codes, (min(batch, count - done), 1))
            if every:
                stack[:, np.concatenate(blocks)] = [sum(next(every), []) for _ in stack]
            else:
                _shuffle(stack, blocks, rng)
            scores.append(statistic(stack if done else np.vstack([codes, stack])))
            tick(len(stack))
    return _outcome(np.concatenate(scores), 0, bool(every))


def permute_pairs(
    A: Array, G: Array, codes: Rows, permutations: int, seed: Seed, strata: Rows | None
) -> Outcome:
    """`permute`, for the sum of A[i, j]·G[codes[i], codes[j]] over the pairs i < j.

    Reordering a table costs far more than multiplying by it. So 63 shuffles of the
    codes meet 16 of A, in one matrix product. Any two of the 1,008 arrangements are
    independent, so p is as precise as ever. The data take a random place among them,
    and the places are all alike, so the test keeps its level.
    """
    count, every, blocks = _plan(codes, permutations, strata)
    objects, width = np.arange(len(A)), isqrt(count) // 2 + 1
    if every:
        score = partial(_products, A, objects[None], G)
        return permute(lambda x: score(x)[:, 0], codes, permutations, seed, strata)
    rng = check_seed(seed)
    stack = _shuffle(np.tile(codes, (count // width + 1, 1)), blocks, rng)
    orders = _shuffle(np.tile(objects, (width, 1)), blocks, rng)
    at = int(rng.integers(count + 1))
    stack[at // width], orders[at % width] = codes, objects
    return _outcome(_products(A, orders, G, stack).ravel()[: count + 1], at, False)


def _products(A: Array, orders: Rows, G: Array, stack: Rows) -> Array:
    """That sum, for each arrangement of codes (a row) and order of A (a column)."""
    n, m = len(A), len(stack)
    tables = [*product([G], stack), *product([A], orders)]
    h = min(CACHE // (len(tables) * n) + 1, 32)
    sums, space = np.zeros((m, len(orders))), np.empty((len(tables), h * n))
    with progress(tr("Shuffling"), n) as tick:
        for i in range(0, n, h):  # a band of the upper triangle at a time
            h = min(h, n - i)
            flat = space[:, : h * (n - i)]
            bands = flat.reshape(len(flat), h, n - i)
            for band, (M, p) in zip(bands, tables, strict=True):
                # No index is out of range, and "wrap" is the quickest way to assume so.
                if len(M) > h:
                    M.take(p[i : i + h], 0).take(p[i:], 1, band, "wrap")
                else:  # a few groups: whole rows are quicker to copy than entries
                    M.take(p[i:], 1).take(p[i : i + h], 0, band, "wrap")
            bands[m:, :, :h] /= 2  # these pairs appear twice, and A[i, i] is 0
            sums += flat[:m] @ flat[m:].T
            tick(h)
    return sums


def _plan(
    codes: Rows, permutations: int, strata: Rows | None
) -> tuple[int, Iterator[tuple[list[int], ...]] | None, list[Rows]]:
    """How many arrangements to try, all of them if they are few, and the strata."""
    count = check_count(permutations, "permutations")
    if count > MAX_PERMUTATIONS:
        raise DistanceError(
            "The limit is {limit:,} permutations.", limit=MAX_PERMUTATIONS
        )
    strata = np.zeros_like(codes) if strata is None else strata
    blocks = [np.flatnonzero(strata == s) for s in np.unique(strata)]
    ways = round(exp(min(sum(_log_ways(codes[block]) for block in blocks), 30)))
    if ways == 1:
        raise DistanceError(
            "No shuffle within the strata changes anything.",
            Remedy("If each stratum lies in one group, pool it into one object."),
        )
    if ways > count + 1:
        return count, None, blocks
    return ways, product(*(_arrangements(sorted(codes[x])) for x in blocks)), blocks


def _shuffle(stack: Rows, blocks: list[Rows], rng: np.random.Generator) -> Rows:
    for block in blocks:
        stack[:, block] = rng.permuted(stack[:, block], axis=1)
    return stack


def _outcome(scores: Array, at: int, exact: bool) -> Outcome:
    """The test, given the scores, among which the data's own is ``at`` some place."""
    observed, null = scores[at], np.delete(scores, at, axis=0)
    as_high = np.count_nonzero(null >= observed - TIE, axis=0)
    p_value = as_high / len(null) if exact else (1 + as_high) / len(scores)
    return Outcome(observed, null, np.asarray(p_value), exact)


def _log_ways(codes: Rows) -> float:
    """The logarithm of the number of different arrangements."""
    repeats = np.unique(codes, return_counts=True)[1]
    return lgamma(len(codes) + 1) - sum(lgamma(r + 1) for r in repeats[repeats > 1])


def _arrangements(codes: list[int]) -> Iterator[list[int]]:
    """Every different order of a sorted list, in dictionary order."""
    while True:
        yield codes.copy()
        i = max(
            (i for i in range(len(codes) - 1) if codes[i] < codes[i + 1]), default=-1
        )
        if i < 0:
            return
        j = max(j for j in range(len(codes)) if codes[j] > codes[i])
        codes[i], codes[j] = codes[j], codes[i]
        codes[i + 1 :] = codes[:i:-1]
