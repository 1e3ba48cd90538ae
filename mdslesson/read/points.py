"""Tables of points: which rows are objects, and which columns are measurements."""

import re

import numpy as np

from .._core.arrays import Array, Rows
from .._core.errors import DistanceError, Option, Remedy
from ..language import later, plural, tr
from .cells import (
    NUMBER,
    TEXT,
    Cells,
    are_ids,
    blank,
    is_numbering,
    join_words,
    matching,
    skipped,
    some,
)
from .options import Column, Options, doubt, either
from .region import SUMS, TOTALS, ends_with_total, find_rows

IDS = re.compile(
    r"(?i)(.*[ _.-])?(id|name|nom|label|code)|id[ _.-].*|no\.?|n°|#|index|unnamed: 0|"
    r"(sample|site|object|subject|item|student|pupil|patient|participant|person|user|"
    r"customer|passenger)(id|[ _.-]?(no|number))?|"
    r"numéro|identifiant|individu|sujet|échantillon|étudiant|élève|"
)
CONTEXT = re.compile(  # when and where a sample was taken
    r"(?i)(.*[ _.-])?(year|month|week|day|date|time|année|mois|jour|jahr|monat|tag|año|"
    r"lat(itude)?|long?(itude)?|depth|elevation|altitude|ph|temp(erature)?|plot|rep)s?"
)
FEATURES = re.compile(
    r"(?i)#?(z?otu|asv|feature|gene|taxon|clade)\W?_?(id|name|\d+)?|[dk]__.*"
)
SPREADS = re.compile(r"(?i)sd|std|st\.? ?dev|écart.type|m[eé]diane?|(min|max)(imum)?")
Found = tuple[Array, list[str], list[str], list[str]]  # values, rows, columns, notes


def find_points(words: Cells, options: Options) -> Found:
    """The values, the names of their rows and columns, and notes on the reading."""
    body, around = find_rows(join_words(words), words)
    bare = not any(body.header) and len(body) > 1
    for row in (x for x in around if bare and x.line + 1 == body.rows[0].line):
        short = all(row.cells) and 1 < len(row.cells) < len(body.header)
        if short and row.separator == ",":
            remedy = Remedy("With decimal commas, separate the cells by semicolons.")
            raise DistanceError("Line {line} has too few names.", remedy, line=row.line)
    if bare and (_is_header(body) if options.header is None else options.header):
        body = body[1:].headed(body.row(0))
    # Rows are dropped by label, and columns by heading or position.
    names = [body.column(j) for j in _word_columns(body)[:3] if options.drop]
    gone = {i for column in names for i in matching(options.drop, column)}
    rows = [x for x in options.drop if any(matching([x], column) for column in names)]
    dropped = [body.find(x) for x in options.drop if x not in rows]
    body = body.without(dropped + matching(rows, body.header))
    if ends_with_total(body) and not matching(options.keep, body.row(-1)):
        gone.add(len(body) - 1)
    around += [body.rows[i] for i in sorted(gone)]
    body = body[sorted({*range(len(body))} - gone)] if gone else body
    if len(body) < 2 or not body.header:
        raise DistanceError("The file does not have two rows of plain numbers.")
    X, down, across, notes = (_wide if options.value is None else _long)(body, options)
    if options.transpose:
        X, down, across = X.T, across, down
    first = [tr("The variables are {names}.", names=some(across))] * bool(across)
    return X, down, across, first + notes + skipped(around)


def _is_header(body: Cells) -> bool:
    """Whether a first row of numbers is a header. Ask if the file does not show it."""
    row, kinds, labeled = body.row(0), body.kinds[0], body.is_words(0)
    x, words = body.values[0, kinds == NUMBER], np.flatnonzero(kinds == TEXT).tolist()
    hollow = (
        len(x) == len(body) and not body.values[:, kinds == NUMBER].diagonal().any()
    )
    if hollow or any(row[j] in body[1:200].column(j) for j in words[:9]):
        return False  # a heading is neither on a diagonal nor among its own values
    if IDS.fullmatch(row[0]):
        return bool(row[0]) or labeled or is_numbering(x) or are_ids(body.values[1:, 0])
    # Columns are named by distinct whole numbers, or by numbers in order.
    ordered = abs(np.sign(np.diff(x)).sum()) == len(x) - 1
    bare = len(x) > 4 or (are_ids(x) and (len(x) > 2 or x[1] == x[0] + 1))
    names = are_ids(x) or (ordered and len(x) > 2) if words else ordered and bare
    if names or NUMBER in body.kinds[1:9, words]:
        cause = later("Line {line} may name the columns, or be a point.")
        raise doubt(cause, *either("header"), line=body.rows[0].line)
    return False


def _wide(body: Cells, options: Options) -> Found:
    """One row for each object, and one column for each variable."""
    words, headed = _word_columns(body), any(body.header) and len(body.header) > 1
    ids = [j for j, x in enumerate(body.header) if headed and IDS.fullmatch(x)]
    ids = [j for j in ids if j not in _kept(body, options)]
    side, rows, distinct = _labels(body, words + ids, options)
    data = body.without([side, *words, *ids * bool(rows)])
    if not data.header:
        raise DistanceError("The file has no column of numbers besides its labels.")
    counts = (data.values[:, 0] == len(data.header) - 1).all()  # as mothur's does
    data = data.without([0] * bool(counts and re.match("num[A-Z]", data.header[0])))
    _require_complete(data)
    if ends_with_total(data, across=True) and len(data.header) - 1 not in _kept(
        data, options
    ):
        data = data.without([len(data.header) - 1])
    if options.transpose is None:
        _require_rows_of_points(data, rows, "" if side is None else body.header[side])
    first = side is not None and body.columns[side] < data.columns[0]
    if options.labels is None and not (first and distinct):
        if (len(body.header), len(data.header)) == (3, 1) and rows and not distinct:
            ways = Option("value", data.name(0)), Option("labels", body.name(side or 0))
            raise doubt("The lines may list amounts one by one, or be points.", *ways)
        _require_no_ids(data, bool(rows), options)
    if not options.transpose:
        _require_no_context(
            data, np.searchsorted(body.columns[words], data.columns), options
        )
    _require_no_summary(data, rows, options)
    unused = np.flatnonzero(~np.isin(body.columns, data.columns)).tolist()
    others = [body.name(j) for j in unused if j != side]
    note = plural("Skipped the column {0}.", "Skipped the columns {0}.", len(others))
    notes = [tr(note, some(others))] * bool(others)
    if side is not None:
        notes.insert(0, tr("The labels are in column {0}.", body.columns[side] + 1))
    return np.array(data.values), rows, data.header * any(body.header), notes


def _long(body: Cells, options: Options) -> Found:
    """One line for each amount: an object, a variable and a value."""
    if len(body.header) != 3:
        raise DistanceError("A list of amounts has two columns besides its values.")
    _require_complete(amounts := body.only([j := body.find(options.value or "")]))
    keys = [body.labels(side) for side in range(3) if side != j]
    rows, columns = ({x: i for i, x in enumerate(dict.fromkeys(k))} for k in keys)
    X = blank(len(rows), len(columns))
    for a, b, x, row in zip(*keys, amounts.values.flat, body.rows, strict=True):
        if not np.isnan(X[rows[a], columns[b]]):
            raise DistanceError("Line {line} gives an amount again.", line=row.line)
        X[rows[a], columns[b]] = x
    note = tr("Each line is an amount, and those that are not listed are 0.")
    return np.nan_to_num(X), [*rows], [*columns], [note]


def _word_columns(body: Cells) -> list[int]:
    """The columns of names. One that is like "12 km" or "$5" is meant as numbers."""
    text = (body.kinds == TEXT).any(axis=0) & (body.kinds != NUMBER).all(axis=0)
    sample = [body.row(i) for i in range(0, len(body), 1 + len(body) // 3)]
    amount, found = re.compile(r"\W*\d|=").match, np.flatnonzero(text).tolist()
    words = {j for j in found if not all(amount(row[j]) for row in sample)}
    return sorted(words | {0} if body.is_words(0) else words)


def _labels(
    body: Cells, js: list[int], options: Options
) -> tuple[int | None, list[str], bool]:
    """The column of labels, its text, and whether they are distinct.

    It is the first whose names are. Those that repeat are more likely groups.
    """
    if options.labels is not None:
        js = [] if options.labels is False else [body.find(options.labels)]
    for j in js[:20]:
        if "" not in (names := body.column(j)) and len({*names}) == len(names):
            return j, names, True
    js = [j for j in js if body.filled[:, j].all()] + js
    return (js[0], body.column(js[0]), False) if js else (None, [], False)


def _kept(data: Cells, options: Options) -> list[int]:
    places = [*map(str, data.columns + 1)] if options.keep else []
    return matching(options.keep, data.header) + matching(options.keep, places)


def _require_complete(data: Cells) -> None:
    data.require_numbers()
    cause = later("{place} has no value, and a point needs all its coordinates.")
    remedy = Remedy("Fill it in, or delete its row or its column.")
    data.refuse(data.kinds != NUMBER, cause, remedy)


def _drop_or_keep(cause: str, names: list[Column], options: Options) -> None:
    if names := [x for x in names if not matching(options.keep, [str(x)])]:
        ways = options.also("drop", names), options.also("keep", names)
        raise doubt(cause, *ways, names=some(names))


def _require_no_summary(data: Cells, rows: list[str], options: Options) -> None:
    """Ask about what is called a summary, or is the sum of all the rest."""
    ends = sorted({*range(len(rows))[:1], *range(len(rows))[-8:]})
    down = [i for i in ends if TOTALS.fullmatch(rows[i])]
    spreads = [*{rows[i]: i for i in ends if SPREADS.fullmatch(rows[i])}.values()]
    down += spreads * (len(down + spreads) > 1)  # one object may be called Max
    across = [j for j, x in enumerate(data.header) if SUMS.fullmatch(x)]
    names = [rows[i] for i in down or _sums(data.values, ends)]
    columns = across or _sums(data.values.T, [0, len(data.header) - 1])
    cause = later("These may be summaries of the rest, or data: {names}.")
    _drop_or_keep(cause, [*dict.fromkeys([*names, *map(data.name, columns)])], options)


def _sums(X: Array, rows: list[int]) -> list[int]:
    """Those rows that are the sum of the others, in a table too large for chance."""
    large = X.shape[1] > 2 and np.count_nonzero(X[:99, :99].any(axis=1)) > 3
    half = X[:, :99].sum(axis=0) / 2
    return [i for i in rows if large and np.allclose(X[i, :99], half, 1e-3, 0)]


def _are_amounts(X: Array) -> bool:
    """Whether values are like those of species at sites: many are 0, none below."""
    return bool(X.min() == 0 and (X == 0).mean() > 0.15)


def _require_rows_of_points(data: Cells, rows: list[str], corner: str) -> None:
    """Ask if the table looks like one of distances, or has its samples in columns."""
    X, (columns, as_written) = data.values, either("transpose")
    if len(X) == len(data.header) > 2:
        same = len(matching(rows, data.header)) == len(X)
        if same + np.allclose(X, X.T, 1e-3, 0) + (not X.diagonal().any()) > 1:
            cause = later("This square may be a table of distances, or rows of points.")
            raise doubt(cause, Option("points", False), as_written)
    species = re.fullmatch(r"(?i)species|taxa|espèces?|art", corner) and _are_amounts(X)
    for text in (x for x in [corner, *rows[:1]] if species or FEATURES.fullmatch(x)):
        cause = later("With {text!r}, the samples may be the columns, or the rows.")
        raise doubt(cause, columns, as_written, text=text)


def _require_no_ids(data: Cells, labeled: bool, options: Options) -> None:
    """Ask about distinct whole numbers that come first, or are the only whole ones."""
    X, names = data.values, [x.lower() for x in data.header]
    plane = names[:2] == ["x", "y"] or (names == ["", ""] and not is_numbering(X[:, 0]))
    whole = np.flatnonzero(~(X[:99] % 1).any(axis=0)).tolist()
    suspects = {0, *whole * (len(whole) == 1 and not labeled)} - {*_kept(data, options)}
    for j in [] if plane or len(X) < 3 or len(names) < 2 else sorted(suspects):
        if are_ids(X[:, j]):
            name = data.name(j)
            keep = options.also("keep", [name]) if labeled else Option("labels", False)
            cause = later("The numbers in column {name} may be labels, or a variable.")
            raise doubt(cause, Option("labels", name), keep, name=name)


def _require_no_context(data: Cells, blocks: Rows, options: Options) -> None:
    """Beside counts of species, a year or a depth is no species.

    It shows by its name, by standing in another of the ``blocks`` that columns of words
    set apart, or by being nearly constant and larger than all the counts together.
    """
    X, low = data.values[:999], data.values[:999].min(axis=0)
    named = np.array([bool(CONTEXT.fullmatch(x)) for x in data.header])
    steady = (low > 0.9 * X.max(axis=0)) & (2 * low > X.sum(axis=1).max())
    odd = named | steady | (blocks != np.bincount(blocks).argmax())
    counts = (named & steady).any() and not (X[:, ~odd] % 1).any()
    if (~odd).sum() > 2 and (counts or _are_amounts(X[:, ~odd])):
        cause = later("These may describe the samples, or be amounts: {names}.")
        _drop_or_keep(cause, [*map(data.name, np.flatnonzero(odd)[:99])], options)
