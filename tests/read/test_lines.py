"""The quick ways through a long file must see what splitting every line would."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mdslesson as mds
from mdslesson.read.lines import Lines


@settings(max_examples=300)
@given(st.text('a1é" ,;\t^\xa0', max_size=12), st.sampled_from(",;\t ^"))
def test_a_column_holds_each_rows_cell(line, separator):
    rows = Lines([1], [line], separator)
    cells = [x.split() for x in rows[0].cells] + [[]] * 5
    assert [rows.column(j)[0].split() for j in range(5)] == cells[:5]
    assert rows.width() >= len(rows[0].cells)


@pytest.mark.parametrize("line", [2, 64, 700, 1001])
def test_an_extra_value_on_any_line_of_a_long_file_is_seen(tmp_path, line):
    lines = ["name,x,y", *(f"s{i},{i / 8},{-i / 4}" for i in range(1000))]
    (path := tmp_path / "points.csv").write_text("\n".join(lines))
    expected = np.arange(1000)[:, None] / [8, -4]
    assert (mds.read_points(path).points == expected).all()
    lines[line - 1] += ",7,8,9"
    path.write_text("\n".join(lines))
    with pytest.raises(mds.DistanceError):
        mds.read_points(path)
