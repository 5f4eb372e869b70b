import uuid

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.evaluator.disclosure.checking import checked
from tests.simulated import table

ROWS = 400
REAL, FRESH = table(0, ROWS), table(1, ROWS)


def words(rng, count, letters="abcdefghijklmnopqrstuvwxyz", length=7):
    return ["".join(rng.choice(list(letters), length)) for _ in range(count)]


def numbers(rng, count=ROWS):
    return rng.integers(10**9, 10**10, count)


MAKERS = {
    "email": lambda rng: [f"{word[:3]}.{word[3:]}@example.org" for word in words(rng, ROWS)],
    "phone": lambda rng: [f"+1 {number // 10**7} {number % 10**7:07}" for number in numbers(rng)],
    "account": numbers,
    "uuid": lambda rng: [str(uuid.UUID(bytes=rng.bytes(16))) for _ in range(ROWS)],
    "name": lambda rng: [f"{word[:5].title()} {word[5:].title()}" for word in words(rng, ROWS, length=11)],
    "姓名": lambda rng: words(rng, ROWS, [chr(0x4E00 + at) for at in range(500)], 3),
    "note": lambda rng: [" ".join(words(rng, 12, length=4)) for _ in range(ROWS)],
}


def values(kind, seed):
    return pd.Series(MAKERS[kind](np.random.default_rng(seed)))


def leaking(kind, count, change=lambda text: text):
    """A real table, and a fresh one whose first rows have real values of this column."""
    real, own = values(kind, 0), values(kind, 1).astype(str)
    own[:count] = real[:count].astype(str).map(change)
    return REAL.assign(**{kind: real}), FRESH.assign(**{kind: own})


@pytest.mark.parametrize("kind", MAKERS)
@pytest.mark.parametrize(
    "change",
    [str, lambda text: f" {text.upper().replace(' ', '')} ", lambda text: f"Ask ({text}), or not."],
    ids=["as it is", "case and spacing", "inside text"],
)
def test_real_values_are_found_and_counted(kind, change):
    found = checked(*leaking(kind, 12, change))
    assert (found.result, found.people, found.rows) == ("found", 12, list(range(1, 13)))
    assert [(each.code, each.feature) for each in found.findings] == [("real-identifiers", kind)]


@pytest.mark.parametrize("kind", MAKERS)
def test_invented_values_are_no_leak(kind):
    found = checked(*leaking(kind, 0))
    assert (found.result, found.rows, found.identifiers[0].found.value) == ("none-found", [], 0)


def test_one_real_address_is_enough_and_a_longer_address_is_another():
    assert checked(*leaking("email", 1)).people == 1
    assert checked(*leaking("email", 50, lambda text: f"x.{text}.uk")).result == "none-found"


@pytest.mark.parametrize(
    "sequence",
    [
        np.arange(ROWS),
        17_000 + 10 * np.arange(ROWS),
        [f"P-{number:06}" for number in range(ROWS)],
        np.random.default_rng(0).permutation(3 * ROWS)[:ROWS],
        np.arange(ROWS) / 8,
        pd.date_range("1990-01-01", periods=ROWS, freq="MS").strftime("%d/%m/%Y"),
        pd.date_range("2020-01-01", periods=ROWS, freq="h"),
    ],
    ids=["rows", "tens", "prefixed", "a third of them", "eighths", "months", "hours"],
)
def test_a_dense_sequence_matches_by_chance(sequence):
    found = checked(REAL.assign(key=sequence), FRESH.assign(key=sequence), exclude="key")
    assert (found.result, found.identifiers[0].found) == ("none-found", None)


@pytest.mark.parametrize(("column", "form"), [("contact", "p{}@example.org"), ("phone", "+1 555 010 {:04}")])
def test_addresses_and_telephones_are_no_sequence(column, form):
    numbered = {column: [form.format(number) for number in range(ROWS)]}
    assert checked(REAL.assign(**numbered), FRESH.assign(**numbered)).people == ROWS


def test_row_numbers_that_hit_some_sparse_keys_are_no_leak():
    keys = np.random.default_rng(0).permutation(25 * ROWS)[:ROWS]
    found = checked(REAL.assign(id=keys), FRESH.assign(id=np.arange(ROWS)))
    assert (found.result, found.identifiers[0].found.value > 0.02) == ("none-found", True)
    assert checked(REAL.assign(id=keys), FRESH.assign(id=keys)).result == "found"


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([30, 100, 400]))
def test_common_names_match_by_chance(seed, pool):
    def named(frame, rng):
        parts = rng.integers(pool, size=(len(frame), 2))
        return frame.assign(who=[f"{first[a]} {last[b]}" for a, b in parts])

    rng = np.random.default_rng(seed)
    first, last = words(rng, pool), words(rng, pool)
    assert checked(named(REAL, rng), named(FRESH, rng), exclude="who").result == "none-found"


def test_an_excluded_measurement_is_a_leak_only_if_it_is_reused():
    assert checked(REAL, FRESH, exclude="other").result == "none-found"
    assert checked(REAL, FRESH.assign(other=REAL.other), exclude="other").codes == ["real-identifiers"]


def test_real_values_are_found_under_another_name():
    real, synthetic = leaking("email", 5)
    [finding] = checked(real, synthetic.rename(columns={"email": "reach"})).findings
    assert (finding.feature, finding.count) == ("email", 5)


def test_an_address_inside_real_text_is_found_inside_other_text():
    real = REAL.assign(note=values("note", 0) + " mail " + values("email", 0))
    synthetic = FRESH.assign(
        note=values("note", 1) + (" to " + values("email", 0)[:3]).reindex(FRESH.index, fill_value="")
    )
    assert checked(real, synthetic).people == 3


def test_an_address_with_many_rows_is_one_person():
    emails = values("email", 0)[np.arange(ROWS) // 4].to_numpy()
    found = checked(REAL.assign(email=emails), FRESH.assign(email=emails), independent_rows=True)
    assert found.people == ROWS // 4


def test_names_that_were_read_as_categories_are_sought():
    names = np.append(values("name", 0)[:300], np.repeat(values("name", 1)[:2], 50))
    real, synthetic = REAL.assign(surname=names), FRESH.assign(surname=names)
    assert "real-identifiers" in checked(real, synthetic, kind={"surname": "categorical"}).codes


@pytest.mark.parametrize("cells", [None, "", "-", 0])
def test_a_blanked_or_dropped_column_is_no_leak(cells):
    real, synthetic = leaking("name", 0)
    assert checked(real, synthetic.assign(name=cells)).result == "none-found"
    assert checked(real, FRESH).result == "none-found"


@pytest.mark.parametrize(("reused", "result"), [(1300, "none-found"), (1600, "found")])
def test_where_people_share_values_a_few_more_matches_do_not_matter(reused, result):
    names = np.array(words(np.random.default_rng(0), 5500))
    # 2,000 people have a name of their own, and 1,000 share one.
    real = table(0, 3000).assign(who=np.append(names[:2500], names[2000:2500]))
    synthetic = table(1, 3000).assign(who=np.append(names[:reused], names[2500 + reused :]))
    assert checked(real, synthetic, exclude="who").result == result
