"""How sure is the map? Permutation tests on tables of distances."""

import warnings
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import stress
from ._core.arrays import Array, Rows, Seed, unit_of
from ._core.checks import check_choice, check_count, check_k, check_seed
from ._core.display import Said
from ._core.distances import Distances, as_distances
from ._core.errors import DistanceError, MDSWarning, Remedy
from ._core.labels import match
from ._core.variables import check_groups
from ._solvers.descent import SMALL
from ._solvers.eigen import squares
from ._solvers.minima import Regression, least_stresses
from ._solvers.monotone import linear_regression, monotone_regression
from ._solvers.permutations import Outcome, permute, permute_pairs
from ._solvers.weights import Springs
from .language import later, tr

MAX_TESTED = 10_000  # objects
MAX_SHUFFLED = 1_000  # objects, when each shuffle needs a fit of its own
MANY_GROUPS = 40  # past this, looking at every pair beats a product for each group
_SAMPLE = Remedy("Test a sample of them instead.")
_REGRESSIONS: dict[str, Callable[[Springs], Regression] | None] = {
    "metric": None,
    "interval": linear_regression,
    "nonmetric": partial(monotone_regression, ties="primary"),
}


@dataclass(frozen=True, eq=False, repr=False)
class PermutationTest(Said):
    """A statistic, and how often shuffled data give one as extreme.

    Attributes:
        statistic: Its value for the data.
        p_value: The share of arrangements that are as extreme, the observed included.
        null: Its value for each arrangement tried.
        exact: Whether every arrangement was tried, so that no seed matters.
    """

    statistic: float
    p_value: float
    null: Array
    exact: bool
    _name: str

    def summary(self) -> list[str]:
        """The statistic and the p-value."""
        line = later("{name} = {statistic:.6g}, p = {p:.3g}, {tested}")
        name, value = tr(self._name), round(self.statistic, 10) + 0.0
        tested = how_tested(self)
        return [tr(line, name=name, statistic=value, p=self.p_value, tested=tested)]


@dataclass(frozen=True, eq=False, repr=False)
class GroupTest(PermutationTest):
    """A `PermutationTest` of groups, by an analysis of variance.

    Attributes:
        r_squared: The share of the sum of squares that lies between the groups.
        spreads: Each group's mean distance from its centroid, by its name.
    """

    r_squared: float
    spreads: dict[str, float]

    def summary(self) -> list[str]:
        """The statistic, the p-value and R²."""
        return [*super().summary(), f"R² = {self.r_squared:.4f}"]


def how_tested(test: PermutationTest | Outcome) -> str:
    """Where a p-value comes from."""
    if test.exact:
        return tr("from all {count:,} arrangements", count=len(test.null))
    return tr("from {count:,} shuffles", count=len(test.null))


def permanova(
    D: ArrayLike,
    groups: Iterable[object],
    permutations: int = 999,
    strata: Iterable[object] | None = None,
    *,
    seed: Seed = 0,
) -> GroupTest:
    """Do the groups differ? Compare the scatter between them with that within.

    A difference in spread also raises F if the smaller group is the more scattered:
    see `dispersion`.

    Args:
        D: A complete table of up to 10,000 objects.
        groups: Each object's group. A dict or a Series is matched by label.
            Numbers that look like a measurement are refused.
        permutations: How many shuffles to try, up to a million. If there are no more
            arrangements than that, every one is tried.
        strata: Each object's block, such as its site. Shuffles stay within a block.
        seed: The seed of the shuffles.

    Example:
        >>> D = mds.Distances.from_points(mds.datasets.dune(), distance="bray")
        >>> test = mds.permanova(D, mds.datasets.dune_env()["Management"])
        >>> round(test.statistic, 5), round(test.r_squared, 5), test.p_value < 0.01
        (2.76724, 0.34161, True)
    """
    table = _Groups(D, groups, strata)
    # By Huygens' identity, the pairs within a group count 1/size, and all of them 1/n.
    G = np.diag(-2 * len(table.S) / table.sizes / table.S.sum())
    test = permute_pairs(table.S, G, table.codes, permutations, seed, table.strata)
    test = test._replace(observed=1 + test.observed, null=1 + test.null)  # R²
    return table.result(test, later("PERMANOVA: F"))


def dispersion(
    D: ArrayLike,
    groups: Iterable[object],
    permutations: int = 999,
    strata: Iterable[object] | None = None,
    *,
    seed: Seed = 0,
) -> GroupTest:
    """Are some groups more scattered? Compare the distances to their centroids.

    F is that of vegan's ``betadisper`` with centroids, but the p-value is not: here the
    groups are first laid over one another, and each shuffle gets its own centroids.
    That keeps the test near its level when groups are small, unequal or far apart;
    chapter 14 measures how near. A negative squared distance to a centroid counts as
    0. The arguments are those of `permanova`.

    Example:
        >>> D = mds.Distances.from_points(mds.datasets.dune(), distance="bray")
        >>> round(mds.dispersion(D, mds.datasets.dune_env()["Management"]).statistic, 4)
        3.8687
    """
    table = _Groups(D, groups, strata)
    if table.sizes.max() < 3 or np.count_nonzero(table.sizes > 1) < 2:
        raise DistanceError(
            "To compare spreads, one group needs at least three objects, and another "
            "at least two."
        )
    observed, overlaid = table.to_centroid(table.codes[None]), table.overlaid()

    def r_squared(codes: Rows) -> Array:
        # The data themselves are one of the arrangements, and are scored as they are.
        same = (codes == table.codes).all(axis=1, keepdims=True)
        z = np.where(same, observed, overlaid.to_centroid(codes))
        z -= z.mean(axis=1, keepdims=True)
        between, total = np.square(table.means(z, codes)).sum(axis=1), np.vecdot(z, z)
        return between / np.where(total > 1e-24, total, np.inf)  # or all z are equal

    # An object that is alone in its group says nothing about spread, and stays put.
    blocks = np.where(table.sizes[table.codes] > 1, table.strata, -1 - table.codes)
    batch = min(max(1, 500_000 // (len(blocks) * len(table.sizes))), 128)
    test = permute(r_squared, table.codes, permutations, seed, blocks, batch)
    return table.result(test, later("Dispersion: F"))


class _Groups:
    """A table and its groups. Each method takes a stack of arrangements, ``codes``."""

    def __init__(
        self, D: ArrayLike, groups: Iterable[object], strata: Iterable[object] | None
    ) -> None:
        D = _varied(D, least=0)
        self.codes, self.names = check_groups(groups, D.labels, len(D), "groups")
        if not 1 < len(self.names) < len(D):
            raise DistanceError(
                "The test needs at least two groups, and two objects in one of them."
            )
        self.strata = np.zeros_like(self.codes)
        if strata is not None:
            self.strata = check_groups(strata, D.labels, len(D), "strata")[0]
        self.sizes, self.unit = np.bincount(self.codes), float(D.matrix.max())
        self.S = squares(D.matrix, self.unit)

    def to_own_group(self, codes: Rows) -> Array:
        """Each object's mean squared distance to the members of its group."""
        S, g = self.S, len(self.sizes)
        if g > MANY_GROUPS:
            sums = np.array([S.sum(axis=1, where=x[:, None] == x) for x in codes])
        else:  # one product serves a whole stack, and the last group takes what is left
            members = (codes[:, None] == np.arange(g - 1)[:, None]).astype(float)
            to = (members.reshape(-1, len(S)) @ S).reshape(members.shape)
            last = (codes == g - 1) * (S.sum(axis=1) - to.sum(axis=1))
            sums = np.einsum("mgi,mgi->mi", members, to) + last
        return sums / self.sizes[codes]

    def means(self, x: Array, codes: Rows) -> Array:
        """Each object's group's mean of x."""
        cells = codes + len(self.sizes) * np.arange(len(codes))[:, None]
        return np.bincount(cells.ravel(), x.ravel())[cells] / self.sizes[codes]

    def to_centroid(self, codes: Rows) -> Array:
        """Each object's distance to the centroid of its group."""
        r = self.to_own_group(codes)
        z2 = r - self.means(r, codes) / 2
        return np.sqrt(np.where(z2 > 1e-14, z2, 0))  # or rounding would show

    def overlaid(self) -> "_Groups":
        """The same groups, each slid so that its center lies at one common point."""
        codes, m = self.codes, self.sizes[self.codes]
        # Weights of 1/z² give a center that one stray object cannot drag away.
        z = self.to_centroid(codes[None])[0]
        floor = 1e-3 * self.means(z[None], codes[None])[0] + 1e-100
        W = (np.arange(len(self.sizes))[:, None] == codes) / np.maximum(z, floor) ** 2
        W /= W.sum(axis=1, keepdims=True)
        C = W @ self.S
        C -= (C @ W.T)[:, codes] / 2
        K = C[codes] - self.S / 2
        K += K.T
        # Objects lie closer to their own sample's center than to the true one.
        stretch = np.sqrt(m / np.maximum(m - 1, 1))
        K *= stretch
        K *= stretch[:, None]  # twice the inner products about the centers
        half, other = K.diagonal() / 2, copy(self)
        other.S = np.subtract(half[:, None] + half, K, out=K)
        return other

    def result(self, test: Outcome, name: str) -> GroupTest:
        """Turn R² into F, which rises with it."""
        n, g = len(self.codes), len(self.sizes)
        R2 = np.r_[test.observed, test.null]
        with np.errstate(divide="ignore"):
            F = R2 / np.where(R2 < 1 - 1e-14, 1 - R2, 0) * (n - g) / (g - 1)
        z = self.to_centroid(self.codes[None])[0] * self.unit
        spreads = dict(
            zip(
                self.names,
                (np.bincount(self.codes, z) / self.sizes).tolist(),
                strict=True,
            )
        )
        p = float(test.p_value)
        return GroupTest(float(F[0]), p, F[1:], test.exact, name, float(R2[0]), spreads)


def mantel(
    D1: ArrayLike,
    D2: ArrayLike,
    method: Literal["pearson", "spearman"] = "pearson",
    *,
    permutations: int = 999,
    strata: Iterable[object] | None = None,
    seed: Seed = 0,
) -> PermutationTest:
    """Do two tables agree? Correlate their pairs, and shuffle the objects of one.

    The test is one-sided. It rejects too often if the objects are not exchangeable,
    as when both tables follow the same geography.

    Args:
        D1: A complete table of up to 10,000 objects.
        D2: Another, of the same objects. They are matched by label.
        method: "spearman" correlates the ranks, and gives tied pairs their mean rank.
        permutations: As in `permanova`.
        strata: As in `permanova`.
        seed: As in `permanova`.

    Example:
        >>> D1, D2 = map(mds.Distances.from_points, ([0, 1, 3, 6], [0, 2, 3, 7]))
        >>> mds.mantel(D1, D2)
        Mantel: r = 0.928191, p = 0.0417, from all 24 arrangements
    """
    check_choice(method, "method", ("pearson", "spearman"))
    D1, D2 = _varied(D1), _varied(D2)
    if (n := len(D1)) != len(D2):
        cause = later("One table has {n} objects and the other has {m}.")
        raise DistanceError(cause, n=n, m=len(D2))
    order = match(D2.labels, D1.labels, later("The second table"))
    labels = D1.labels or D2.labels
    within = None if strata is None else check_groups(strata, labels, n, "strata")[0]
    A, Z = (_standardized(M, method) for M in (D1.matrix, D2.matrix[order][:, order]))
    test = permute_pairs(A, Z, np.arange(n), permutations, seed, within)
    return _result(test, later("Mantel: r"))


def _standardized(A: Array, method: str) -> Array:
    """The table, or its ranks, with mean 0 and length 1 over the pairs i < j."""
    Z, n = A / A.max(), len(A)
    if method == "spearman":
        above = ~np.tri(n, dtype=bool)
        x = Z[above].round(13)
        _, at, counts = np.unique(x, return_inverse=True, return_counts=True)
        Z[above] = Z.T[above] = (counts.cumsum() - counts / 2)[at]
    Z -= Z.sum() / (n * (n - 1))
    np.fill_diagonal(Z, 0)
    Z /= np.sqrt(np.vecdot(Z, Z).sum() / 2)
    return Z


def stress_test(
    D: ArrayLike,
    k: int = 2,
    *,
    method: Literal["metric", "interval", "nonmetric"] = "metric",
    permutations: int = 99,
    starts: int = 8,
    seed: Seed = 0,
) -> PermutationTest:
    """Is a stress low? Compare it with those of the same distances, shuffled.

    Args:
        D: A table of up to 1,000 objects. Missing pairs stay where they are.
        k: The number of axes.
        method: The fit whose stress is tested.
        permutations: How many shuffled tables to fit.
        starts: For each fit. The table gets no more than its shuffles, or the test
            would favor it; so its stress may be a little above the method's default.
        seed: The seed of the shuffles and of the starts.

    Example:
        >>> test = mds.stress_test(mds.datasets.us_cities(), permutations=19)
        >>> round(test.statistic, 4), test.p_value
        (0.0017, 0.05)
    """
    check_choice(method, "method", _REGRESSIONS)
    D = as_distances(D, MAX_SHUFFLED, _SAMPLE)
    k, rng = check_k(k, len(D)), check_seed(seed)
    n, starts = len(D), check_count(starts, "starts")
    known = np.triu(~np.isnan(D.matrix), 1)
    values, codes = np.unique(D.matrix[known], return_inverse=True)
    _varied_values(values)
    start_seed = int(rng.integers(2**32))
    together = (
        starts * n * n <= 1_000_000 and n <= SMALL and len(codes) == n * (n - 1) // 2
    )

    def minus_stress(stack: Rows) -> Array:
        tables = np.tile(D.matrix, (len(stack), 1, 1))
        tables[:, known] = tables.mT[:, known] = values[stack]
        if together:
            unit = unit_of(values[-1])
            springs = Springs(D, unit, tables / unit, None, np.zeros((n, k)), False)
            found = least_stresses(springs, _REGRESSIONS[method], starts, start_seed)
        else:
            fit = partial(getattr(stress, method), k=k, starts=starts, seed=start_seed)
            with warnings.catch_warnings(action="ignore", category=MDSWarning):
                found = np.array([fit(Distances(A, D.labels)).stress for A in tables])
        return -found.round(7)  # they are no more precise

    batch = max(1, 200_000 // (starts * n * n)) if together else 1
    test = permute(minus_stress, codes, permutations, rng, batch=batch)
    test = test._replace(observed=-test.observed, null=-test.null)
    return _result(test, later("Stress"))


def _varied(D: ArrayLike, least: float | None = None) -> Distances:
    """A complete table whose distances are not all equal, or not all ``least``."""
    D = as_distances(D, MAX_TESTED, _SAMPLE, complete=True)
    if least is None:
        least = D.matrix.min(where=~np.eye(len(D), dtype=bool), initial=np.inf)
    _varied_values(np.array([least, D.matrix.max()]))
    return D


def _varied_values(values: Array) -> None:
    if len(values) == 0 or np.ptp(values) <= 1e-12 * values.max():
        raise DistanceError("All the distances are equal, so there is nothing to test.")


def _result(test: Outcome, name: str) -> PermutationTest:
    observed, p = float(test.observed), float(test.p_value)
    return PermutationTest(observed, p, test.null, test.exact, name)
