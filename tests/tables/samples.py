"""A small table with every kind of column, and short ways to load and compare tables."""

import numpy as np
import pandas as pd

from reportgen.settings.tables import LabelOptions, TableOptions
from reportgen.tables.load import load_dataset


def people(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "net_income": rng.uniform(900, 9000, rows).round(2),
            "home_town": rng.choice(["Köln", "Oslo", "Paris, TX", "None"], rows),
            "member": rng.random(rows) < 0.7,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), unit="D"),
            "y": rng.choice(["stay", "leave"], rows),
        }
    )
    frame.loc[3, "net_income"] = np.nan
    frame.loc[5, "home_town"] = None
    return frame


def load(real, synthetic=None, holdout=None, metadata=None, **options):
    synthetic = real if synthetic is None else synthetic
    candidates = synthetic if isinstance(synthetic, dict) else {"s": synthetic}
    values = {"target": "y"} | options
    return load_dataset(
        real, candidates, holdout, metadata, TableOptions.pick(values), LabelOptions.pick(values)
    )


def beside_target(values, name="v"):
    """A frame whose first feature holds `values`."""
    rows = np.arange(len(values))
    return pd.DataFrame({name: values, "other": rows % 7, "y": np.where(rows % 2, "a", "b")})


def load_column(real, synthetic=None, name="v", **options):
    return load(
        beside_target(real, name), None if synthetic is None else beside_target(synthetic, name), **options
    )


def assert_same(table, expected):
    np.testing.assert_array_equal(table.cells, expected.cells)
    assert (table.gaps, table.mismatches) == (expected.gaps, expected.mismatches)


def assert_reads_as(source, clean, **options):
    """Both as the real table and as a synthetic one."""
    expected, as_real = load(clean), load(source, clean, **options)
    assert as_real.columns == expected.columns
    assert (as_real.real.input.rows, as_real.real.input.columns) == (
        len(expected.real),
        len(expected.columns),
    )
    assert_same(as_real.real, expected.real)
    assert_same(as_real.candidates["s"], expected.real)
    assert_same(load(clean, source, **options).candidates["s"], expected.real)


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def csv_text(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)
