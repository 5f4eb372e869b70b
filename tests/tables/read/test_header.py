"""Column names are published, so a real row must never become them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.errors import InputError
from tests.tables.samples import csv_text, load, write

RNG = np.random.default_rng(0)
ROWS = 300
COLUMNS = {
    "name": [f"Given{row} Family" for row in range(ROWS)],
    "town": RNG.choice([first + second for first in "ABCDEFGHIJ" for second in ("ley", "ton", "by")], ROWS),
    "disease": RNG.choice(["flu", "cold"], ROWS),
    "job": RNG.choice(["cook", "clerk"], ROWS),
    "age": RNG.integers(18, 90, ROWS).astype(str),
    "insured": RNG.choice(["yes", "no"], ROWS),
}
RARE = {"disease": "raredisease", "job": "astronaut", "age": "refused"}


def headerless(path, columns, **first_row):
    frame = pd.DataFrame(COLUMNS)
    frame.loc[0, list(first_row)] = list(first_row.values())
    return write(path / "t.csv", csv_text(frame[columns], header=False))


def names(path, **options):
    return [column.name for column in load(path, **{"target": []} | options).columns]


@settings(max_examples=30)
@given(st.permutations(list(COLUMNS)), st.integers(3, 6), st.sets(st.sampled_from(list(RARE)), max_size=2))
def test_a_first_row_with_rare_values_is_refused_or_kept_as_data(tmp_path_factory, order, width, rare):
    columns = order[:width]
    path = headerless(tmp_path_factory.mktemp("t"), columns, **{name: RARE[name] for name in sorted(rare)})
    with pytest.raises(InputError, match="no header"):
        names(path)
    assert names(path, header_row=0) == [f"column_{place + 1}" for place in range(width)]


@pytest.mark.parametrize("third", ["name", "insured"])
def test_one_cell_like_its_column_outweighs_two_rare_values(tmp_path, third):
    with pytest.raises(InputError, match="no header"):
        names(headerless(tmp_path, ["disease", "job", third], **RARE))


def test_a_common_value_beside_a_word_among_numbers_is_no_header(tmp_path):
    with pytest.raises(InputError, match="no header"):
        names(headerless(tmp_path, ["age", "job", "insured"], **RARE))


def test_the_option_is_obeyed_where_nothing_shows_the_row_to_be_data(tmp_path):
    dataset = load(path := headerless(tmp_path, list(RARE), **RARE), path, target=[], header_row=0)
    assert ([column.name for column in dataset.columns], len(dataset.real)) == (
        ["column_1", "column_2", "column_3"],
        ROWS,
    )


def test_a_value_that_recurs_only_far_down_shows_the_row_to_be_data(tmp_path):
    path = headerless(tmp_path, ["disease", "job"], **RARE)
    write(path, path.read_text() + "flu,astronaut\n")
    with pytest.raises(InputError, match="no header"):
        names(path)
    assert names(path, header_row=1) == ["raredisease", "astronaut"]


def test_a_name_that_is_also_a_value_is_settled_by_the_target_or_by_the_other_names(tmp_path):
    frame = pd.DataFrame(COLUMNS).assign(smoker=RNG.choice(["smoker", "never"], ROWS))
    assert names(write(tmp_path / "t.csv", csv_text(frame))) == list(frame)
    few = ["job", "smoker", "insured"]
    assert names(write(tmp_path / "t.csv", csv_text(frame[few])), target="insured") == few
