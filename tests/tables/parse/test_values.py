from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from tests.tables.samples import beside_target, csv_text, load, load_column, write

AMOUNTS = [round(1000.25 + 37.5 * step, 2) for step in range(30)]


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "12", "-0.5"], [1234.5, 12, -0.5]),
        (["1.234,5", "1.234", "−0,5"], [1234.5, 1234, -0.5]),
        (["1\u00a0234,5", "2 000", "3"], [1234.5, 2000, 3]),
        (["1'234.5", "12,34,567", "1,000"], [1234.5, 1234567, 1000]),
        (["$1,200.50", "-$3", "($4.50)"], [1200.5, -3, -4.5]),
        (["12,5 €", "3 €", "4 €"], [12.5, 3, 4]),
        (["45%", "3.5%", "100%"], [45, 3.5, 100]),
        (["70 kg", "81.5 kg", "9 kg"], [70, 81.5, 9]),
        (["1 year", "2 years", "3 years"], [1, 2, 3]),
        (["1e3", "+2.5E-1", " １２ "], [1000, 0.25, 12]),
        (["1.234", "2.500", "3.125"], [1.234, 2.5, 3.125]),
        (["01:30", "0:00:05", "1 days 00:00:01"], [5400, 5, 86401]),
        (pd.to_timedelta([90, 5, 7], unit="s").to_list(), [90, 5, 7]),
        ([Decimal("0.1"), Decimal(2), 3], [0.1, 2, 3]),
    ],
)
def test_spellings_of_numbers(texts, numbers):
    dataset = load_column(texts * 10)
    assert dataset.columns[0].kind == "numeric"
    assert dataset.real.cells[:3, 0].tolist() == numbers


@pytest.mark.parametrize(
    "cell", ["?", "NA", "n/a", "#DIV/0!", "inf", "-Infinity", "1e300", "unknown", np.inf]
)
def test_non_values_are_missing_and_counted(cell):
    dataset = load_column([cell, None, *AMOUNTS])
    for table in (dataset.real, dataset.candidates["s"]):
        np.testing.assert_array_equal(table.cells[:, 0], [np.nan, np.nan, *AMOUNTS])
        assert (table.input.missing, table.input.non_values) == ({"v": 2}, {"v": 1})


def test_a_stray_cell_far_down_is_not_dropped_unasked(tmp_path):
    path = write(tmp_path / "t.csv", csv_text(beside_target([*AMOUNTS * 100, "about 12"])))
    with pytest.raises(InputError, match=r"column 'v', row 3002: 'about 12'.*--kind 'v=numeric'"):
        load(path)
    assert load(path, kind="v=numeric").real.input.non_values == {"v": 1}
    assert not load(path, exclude="v").columns[0].used


@pytest.mark.parametrize(
    ("early", "late", "numbers"),
    [("7", "2.5", [7, 2.5]), ("1,250", "2,5", [1.25, 2.5]), ("1.250", "1.000.000", [1250, 1e6])],
)
def test_a_late_cell_decides_as_an_early_one_would(early, late, numbers):
    dataset = load_column([early] * 3000 + [late], independent_rows=True, min_count=1)
    assert dataset.real.cells[[0, -1], 0].tolist() == numbers


def test_an_open_decimal_mark_needs_the_option():
    grouped = ["1,234", "2,500", "12"] * 10
    with pytest.raises(InputError, match=r"'1,234'.*--decimal"):
        load_column(grouped)
    assert load_column(grouped, decimal="point").real.cells[0, 0] == 1234
    dataset = load_column(grouped, ["1.234", "2.5", "12"] * 10, decimal="comma")
    np.testing.assert_array_equal(dataset.real.cells, dataset.candidates["s"].cells)


def test_other_columns_settle_the_decimal_mark(tmp_path):
    frame = beside_target(["1.234", "27.000", "12"] * 10)
    with pytest.raises(InputError, match="--decimal"):
        load(write(tmp_path / "t.csv", csv_text(frame, sep=";")))
    for decimal, first in ((",", 1234), (".", 1.234)):
        text = csv_text(frame.assign(amount=AMOUNTS), sep=";", decimal=decimal)
        assert load(write(tmp_path / "t.csv", text)).real.cells[0, 0] == first


def days(*moment):
    return (datetime(*moment, tzinfo=UTC) - datetime(1970, 1, 1, tzinfo=UTC)) / timedelta(days=1)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "1/31/24", "31 Jan 2024",
        "31-JAN-24", "31JAN2024", "January 31st, 2024", "Wed, 31 Jan 2024 00:00:00 GMT", "2024年1月31日",
        "20240131", 20240131, "2024-01-31T00:00:00.000Z", "2024-01-31 09:00:00+09:00", "1/31/2024 12:00 AM",
        "2024-01-30 7:00 PM EST", "2024-01-30T20:30:00-0330", "Wed Jan 31 00:00:00 UTC 2024",
        date(2024, 1, 31),
    ],
)  # fmt: skip
def test_spellings_of_dates(cell):
    dataset = load_column(["2024-01-31", "2023-05-06T12:00:00"] * 10, [cell] * 20)
    assert dataset.columns[0].kind == "date"
    assert dataset.real.cells[:2, 0].tolist() == [days(2024, 1, 31), days(2023, 5, 6, 12)]
    assert set(dataset.candidates["s"].cells[:, 0]) == {days(2024, 1, 31)}


@pytest.mark.parametrize("cells", [["Jan 2024", "May 2023"], ["2024-01", "2023-05"], [20240101, 20230501]])
def test_months_and_compact_dates(cells):
    assert load_column(cells * 10).real.cells[:2, 0].tolist() == [days(2024, 1, 1), days(2023, 5, 1)]


def test_dates_that_do_not_exist_are_counted():
    real = load_column(["2024-02-30", "0000-00-00", "NaT"] + ["2024-02-29", "1600-01-01"] * 15).real
    assert real.input.non_values == {"v": 3}
    assert real.cells[4, 0] == days(1600, 1, 1)


def test_an_open_date_order_needs_the_option():
    unclear = ["03/04/2020", "05/06/2020"] * 10
    with pytest.raises(InputError, match=r"'03/04/2020'.*--date-order dmy or --date-order mdy"):
        load_column(unclear)
    dataset = load_column(unclear, ["04/03/2020", "06/25/2020"] * 10, date_order="dmy")
    assert dataset.real.cells[0, 0] == dataset.candidates["s"].cells[0, 0] == days(2020, 4, 3)
    assert load_column([*unclear * 100, "01/31/2020"]).real.cells[0, 0] == days(2020, 3, 4)
    assert load(beside_target(unclear).assign(end="31/12/2020")).real.cells[0, 0] == days(2020, 4, 3)


def test_day_first_and_month_first_in_one_column_are_refused():
    with pytest.raises(InputError, match="not a date in the form"):
        load_column(["31/01/2020", "30/01/2020", "01/29/2020"] * 10)
