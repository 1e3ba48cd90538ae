"""From points to the distances between them."""

from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np

from ..language import later, plural
from .arrays import Array, Mask, as_array, unit_of
from .checks import check_points, check_size
from .errors import DistanceError, Remedy
from .labels import Labels, columns_of, label, listed, match

# SciPy's names. Given counts, its indexes of presence return nonsense.
OF_PRESENCE = {"dice", "jaccard", "kulczynski1", "matching", "rogerstanimoto"}
OF_PRESENCE |= {"russellrao", "sokalmichener", "sokalsneath", "yule"}
OF_AMOUNTS = {"braycurtis", "chisquare", "hellinger", "jensenshannon"}
ALIASES = {"bray": "braycurtis", "manhattan": "cityblock", "sorensen": "dice"}
# These scale each variable by all the rows, so they cannot take a few at a time.
OF_ALL_ROWS = {"chisquare", "gower", "mahalanobis", "seuclidean"}
NEED_SOMETHING = OF_AMOUNTS | {"chord", "cosine", "dice", "jaccard", "sokalsneath"}
MAX_GOWER = 10_000  # objects
QUICK = 1_000_000  # differences that NumPy takes long before SciPy would have loaded


def known_as(distance: str) -> str:
    """SciPy's name for a distance, however it is spelled, as in "Bray–Curtis" or R."""
    name = "".join(filter(str.isalnum, str(distance).lower().replace("ø", "o")))
    return ALIASES.get(name, name)


def check_rows(X: Array, labels: Labels, distance: str) -> None:
    """Refuse the rows for which a distance means nothing."""
    name = known_as(distance)
    bad: Mask | np.bool_ = np.False_
    if name in OF_AMOUNTS:
        bad = (X < 0).any(axis=1)
        cause = later(
            "The distance {name} is for amounts, but some are negative: {rows}."
        )
    if name in NEED_SOMETHING and not bad.any():
        bad = ~X.any(axis=1)
        cause = later("The distance {name} is undefined for a row of zeros: {rows}.")
    if name == "correlation":
        bad = np.ptp(X, axis=1) == 0
        cause = later("The distance {name} is undefined for a constant row: {rows}.")
    if bad.any():
        rows = listed([label(labels, i) for i in np.flatnonzero(bad)])
        remedy = Remedy("Leave those rows out, or choose another distance.")
        raise DistanceError(cause, remedy, name=distance, rows=rows)


def measure(X: Array, Z: Array | None = None, distance: str = "euclidean") -> Array:
    """Distances from the rows of X to those of Z, or among them as a flat list."""
    unit, name, sets = 1.0, known_as(distance), [X] if Z is None else [X, Z]
    if name in ("chisquare", "chord", "hellinger"):
        sets, name = [_profiles(M, name) for M in sets], "euclidean"
    if name in OF_PRESENCE:
        sets = [M != 0 for M in sets]
    if name == "euclidean":
        largest = max(max(M.max(), -M.min()) for M in sets)
        if not 1e-100 < largest < 1e100:  # it takes squares
            unit = unit_of(largest)
            sets = [M / unit for M in sets]
        # In a browser there is no SciPy.
        if X.size * len(sets[-1]) <= QUICK or not find_spec("scipy"):
            S = np.zeros((len(X), len(sets[-1])))
            for j in range(0, X.shape[1], step := 1 + 15_000 // S.size):
                x, z = (M[:, j : j + step].T for M in (sets[0], sets[-1]))
                diff = np.subtract(x[..., None], z[:, None], order="C")
                S += np.einsum("k...,k...->...", diff, diff)
            return np.sqrt(S[~np.tri(len(X), dtype=bool)] if Z is None else S) * unit

    from scipy.spatial.distance import cdist, pdist

    try:
        with np.errstate(invalid="ignore", divide="ignore"):
            d = (pdist if Z is None else cdist)(
                *sets, distance if callable(distance) else name
            )
    except ValueError as error:
        raise DistanceError(
            "Cannot measure {distance!r} distance: {error}",
            distance=distance,
            error=error,
        ) from error
    d *= unit
    return d


def _profiles(X: Array, name: str) -> Array:
    """The points whose Euclidean distances are those of this name."""
    if name == "chord":
        X = X / abs(X).max(axis=1, keepdims=True)
        return X / np.linalg.norm(X, axis=1, keepdims=True)
    P, c = X / X.sum(axis=1, keepdims=True), X.sum(axis=0) / X.sum()
    return np.sqrt(P) if name == "hellinger" else P / np.sqrt(np.where(c > 0, c, 1))


def gower(columns: dict[str, np.ndarray]) -> Array:
    """Gower's coefficient. A pair with no variable known for both is missing."""
    n = len(next(iter(columns.values())))
    check_size(n, MAX_GOWER, Remedy("Map a sample of them instead."))
    total, count = np.zeros((2, n, n))
    for name, x in columns.items():
        if x.dtype.kind != "f":
            known, x = x != "", np.unique(x, return_inverse=True)[1]
            gap = x[:, None] != x
        elif np.isinf(x).any():
            raise DistanceError("The variable {name} has an infinite value.", name=name)
        else:
            known = ~np.isnan(x)
            span = np.ptp(x[known]) if known.any() else 0
            gap = abs(x[:, None] - x) / (span or 1)
        both = known[:, None] & known
        np.add(total, gap, out=total, where=both)
        count += both
    return total / np.where(count > 0, count, np.nan)


@dataclass(frozen=True)
class Space:
    """The points that a map was made from, for measuring new ones against."""

    X: Array
    columns: Labels
    distance: str = "euclidean"

    def check(self, points: object) -> Array:
        """Return one new point, or a row for each, with its variables in our order."""
        A, labels = check_points(points, "points")
        columns, p = columns_of(points), self.X.shape[1]
        if as_array(points)[0].ndim == 1 and (p > 1 or len(A) == 1):
            A, columns, labels = A[:, 0], labels, None
        A = A[..., match(columns, self.columns, later("The list of variables"))]
        if A.shape[-1] != p:
            cause = plural(
                "The map was made from {p} variable, but a new point has {count}.",
                "The map was made from {p} variables, but a new point has {count}.",
                p,
            )
            raise DistanceError(cause, p=p, count=A.shape[-1])
        check_rows(np.atleast_2d(A), labels, self.distance)
        return A
