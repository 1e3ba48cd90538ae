"""The formats of other programs: PHYLIP's is tidied up, and the rest are named."""

import re
from dataclasses import replace

from .._core.errors import DistanceError, Remedy
from ..language import later, tr
from .grid import Grid
from .lines import Lines, Row

FOREIGN = {"NEXUS": r"#nexus", "MEGA": r"#mega\b", "TSPLIB": r"edge_weight_section"}
EXPORT = Remedy("Export the matrix as CSV, xlsx or PHYLIP, with one row per object.")


def split_comments(grid: Grid) -> tuple[Lines, list[Row]]:
    """Set aside comments, and the fence around a table copied from a web page."""
    rows = grid.rows
    at = [i for i, x in enumerate(rows.contents) if x[:2] in ("# ", "``")]
    comments = [*rows[at]]
    rows = rows[sorted({*range(len(rows))}.difference(at))] if at else rows
    if not rows:
        raise DistanceError(
            tr("The sheet is empty.") if grid.sheet else tr("The file is empty.")
        )
    return rows, comments


def refuse_foreign(rows: Lines) -> None:
    """Say so, if a file that could not be read is in a format that we know of."""
    for name, sign in FOREIGN.items():
        if any(re.match(sign, row.cell(0), re.I) for row in rows[:20]):
            cause = later("This is a {name} file, a format that is not read here.")
            raise DistanceError(cause, EXPORT, name=name) from None


def announced(row: Row) -> int | None:
    """The number of objects, if a row gives it as PHYLIP and mothur do."""
    match = re.fullmatch(r"(\d{1,9})( \1| [a-z]{3,})?", str(row))
    return int(match[1]) if match else None


def tidy_phylip(rows: Lines) -> Lines:
    """Put each object of a PHYLIP file on one line, with its name as one cell."""
    if not (rows.separator == " " and (n := announced(rows[0]))):
        return rows
    lines = [x for x in rows.contents if isinstance(x, str)]
    # A long row goes on in lines that are indented, or that have no name.
    for goes_on in r"\s", r"\s*[-+]?\.?\d\S*(\s|$)":
        starts = [i for i, x in enumerate(lines) if i and not re.match(goes_on, x)]
        if len(starts) == n and starts[0] == 1 and len(lines) == len(rows):
            ends = zip(starts, [*starts[1:], None], strict=True)
            joined = _quote_names([" ".join(lines[i:j]) for i, j in ends])
            return replace(rows[[0, *starts]], contents=[lines[0], *joined])
    return rows


def _quote_names(lines: list[str]) -> list[str]:
    """A name fills ten columns, if what follows is then a square or a triangle."""
    # The tenth column may touch a value, but must not be in the middle of a word.
    cut = [x for x in lines if re.fullmatch(r"\S\S", x[9:11])]
    if any('"' in x for x in lines) or not all(re.match(r"\S{10}\d\.", x) for x in cut):
        return lines
    n, counts = len(lines), [len(x[10:].split()) for x in lines]
    # If each line ends alike, that is a diagonal, and the first column is no name.
    lower = counts == [*range(n)] and len({x.split()[-1] for x in lines}) > 1
    if lower or counts in ([n] * n, [*range(1, n + 1)]):
        return [f'"{x[:10].strip()}" {x[10:]}' for x in lines]
    return lines
