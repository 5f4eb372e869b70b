import numpy as np
import pandas as pd
import pytest

from reportgen.errors import InputError
from tests.tables.samples import assert_same, load_column

RNG = np.random.default_rng(0)
MOMENTS = pd.Timestamp("2010-01-01") + pd.to_timedelta(RNG.integers(0, 3000 * 1440, 300), "min")
DAYS = MOMENTS.normalize()


def declared(**more):
    return {"columns": {"v": {"sdtype": "datetime", **more}}}


def assert_reads_as_dates(cells, dates, **options):
    expected, dataset = load_column(dates).real, load_column(cells, dates, **options)
    assert dataset.columns[0].kind == "date"
    for table in (
        dataset.real,
        dataset.candidates["s"],
        load_column(dates, cells, **options).candidates["s"],
    ):
        np.testing.assert_allclose(table.cells, expected.cells, rtol=0, atol=1e-9)


@pytest.mark.parametrize("as_type", [str, int, float])
@pytest.mark.parametrize(
    "layout", ["%d%m%Y", "%m%d%Y", "%Y%m%d", "%d%m%y", "%y%m%d", "%Y%m%d%H%M%S", "%d%m%Y%H%M"]
)
def test_dates_without_separators(layout, as_type):
    dates = MOMENTS if "H" in layout else DAYS
    order = {"date_order": "ymd"} if layout == "%y%m%d" else {}
    assert_reads_as_dates([as_type(text) for text in dates.strftime(layout)], dates, **order)


def test_zeros_and_nines_stand_for_no_date():
    cells = ["00000000", "99999999", *DAYS.strftime("%d%m%Y")]
    assert_reads_as_dates(cells, [pd.NaT, pd.NaT, *DAYS])


def test_an_open_order_needs_the_option_or_the_metadata():
    dates = DAYS[DAYS.day <= 12]
    cells = dates.strftime("%d%m%Y").astype(int)
    with pytest.raises(InputError, match="--date-order"):
        load_column(cells)
    assert_reads_as_dates(cells, dates, date_order="dmy")
    assert_reads_as_dates(cells, dates, metadata=declared(datetime_format="%d%m%Y"))


@pytest.mark.parametrize(
    "values",
    [
        RNG.integers(10**6, 10**8, 300),
        RNG.integers(100_000, 130_000, 300),
        np.arange(1011900, 1012000),
        DAYS.strftime("%Y%m").astype(int),
        [f"{region:02}{district:02}{unit:02}" for region, district, unit in RNG.integers(1, 13, (300, 3))],
    ],
    ids=["amounts", "salaries", "serial numbers", "months", "area codes"],
)
def test_other_numbers_are_not_dates(values):
    assert load_column(values).columns[0].kind != "date"


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_unix_times_that_are_declared_dates(unit):
    assert_reads_as_dates(MOMENTS.as_unit(unit).astype("int64"), MOMENTS, metadata=declared())


def test_serial_days_that_are_declared_dates():
    assert_reads_as_dates((DAYS - pd.Timestamp("1899-12-30")).days, DAYS, kind="v=date")


def test_declared_months():
    dataset = load_column(DAYS.strftime("%Y%m").astype(int), DAYS.strftime("%Y-%m"), kind="v=date")
    assert_same(dataset.candidates["s"], dataset.real)
