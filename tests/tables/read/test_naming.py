import pytest
from hypothesis import given
from hypothesis import strategies as st

from reportgen.tables.read.naming import named


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("cart.seed0.csv cart.seed1.CSV.gz", "cart.seed0 cart.seed1"),
        ("eps0.5 eps1.0.snappy.parquet", "eps0.5 eps1.0"),
        ("runs/a/syn.csv runs/b/syn.csv runs/b/other.csv", "a/syn b/syn other"),
        ("a/out/syn.csv b/out/syn.csv", "a/out/syn b/out/syn"),
        ("syn.csv syn.parquet", "syn.csv syn.parquet"),
        ("syn.csv x/../syn.csv", "syn syn-2"),
    ],
)
def test_names(files, names):
    assert list(named(files.split())) == names.split()


@given(st.lists(st.from_regex(r"/([ab]/){0,2}s(\.1)?(\.csv|\.pq)?", fullmatch=True), unique=True, max_size=5))
def test_a_name_is_part_of_its_own_path_whatever_the_order(files):
    tables = named(files)
    assert len(tables) == len(files)
    assert tables == named(files[::-1])
    assert all(name in path.as_posix() for name, path in tables.items())
