import numpy as np
import pytest

from reportgen.errors import InputError
from tests.simulated import table
from tests.tables.grouping.panels import load, same_groups, shuffled, visits


def names(dataset):
    return [variable.name for variable in dataset.real.variables]


def test_a_key_groups_every_table_and_is_no_feature():
    real, synthetic, holdout = (shuffled(visits(seed)) for seed in (1, 2, 3))
    dataset = load(real, synthetic, holdout)
    for loaded, frame in (
        (dataset.real, real),
        (dataset.usable["synthetic"], synthetic),
        (dataset.holdout, holdout),
    ):
        assert same_groups(loaded.sampling.clusters, frame.id)
        assert list(loaded.left_out) == ["id"]
        assert not loaded.mismatches
    assert "id" not in names(dataset)
    grouping = dataset.grouping
    assert (grouping.kind, grouping.basis, grouping.column, grouping.units) == ("subject", "key", "id", 150)
    assert grouping.fixed == ["age", "height", "sex"]


@pytest.mark.parametrize("other_seed", [1, 2])
@pytest.mark.parametrize("label", ["{}", "x{}q"])
def test_a_key_is_found_under_any_name(label, other_seed):
    real, synthetic = (
        shuffled(frame.assign(zork=frame.pop("id").map(label.format)))
        for frame in (visits(1), visits(other_seed, draw=1))
    )
    assert load(real, synthetic).grouping.column == "zork"


def test_a_key_with_no_attributes_is_known_by_a_counter_or_by_new_values():
    def bare(seed, *dropped):
        frame = visits(seed)
        return frame.assign(zork=frame.pop("id").map("x{}q".format)).drop(
            columns=["age", "height", "sex", *dropped]
        )

    assert load(bare(1), bare(1)).grouping.column == "zork"
    assert load(bare(1, "visit"), bare(2, "visit")).grouping.column == "zork"
    assert load(bare(1, "visit"), bare(1, "visit")).grouping.column is None


def test_a_name_alone_makes_no_key():
    rng = np.random.default_rng(0)
    real = table(0).assign(
        id=np.minimum(np.arange(1000), 990),
        household=rng.geometric(0.3, 1000) + (np.arange(1000) % 99 == 0) * rng.integers(10, 40, 1000),
    )
    assert real.household.nunique() >= 20
    assert load(real, real).grouping.kind == "independent"


def test_options_and_metadata_override_what_is_detected():
    real, synthetic = (frame.assign(ward=frame.id % 7) for frame in (visits(1), visits(2)))
    assert same_groups(load(real, synthetic, subject="Ward").real.sampling.clusters, real.ward)
    metadata = {"columns": {"ward": {"sdtype": "id"}}, "sequence_key": "ward", "sequence_index": "visit"}
    grouping = load(real, synthetic, metadata=metadata).grouping
    assert (grouping.basis, grouping.column, grouping.order) == ("metadata", "ward", "visit")
    assert load(real, synthetic, metadata=metadata, independent_rows=True).real.sampling.clusters is None


@pytest.mark.parametrize(("name", "label"), [("shop", "shop {}"), ("store_id", "{}"), ("zork", "z{}")])
def test_a_shop_that_both_tables_share_stays_a_feature(name, label):
    def sales(seed):
        shop = np.random.default_rng(seed).integers(0, 700, 3000)
        frame = table(seed, 3000).assign(**{name: [label.format(n) for n in shop]}, area=shop % 5)
        return frame.sort_values(name)

    dataset = load(sales(0), sales(1))
    assert dataset.grouping.kind == "independent"
    assert [column.kind for column in dataset.columns if column.name == name and column.used] == [
        "categorical"
    ]


def test_weights_have_a_mean_of_one_and_are_no_feature():
    real = table(0).assign(w=np.tile([10, 30], 500))
    dataset = load(real, table(1), real[::-1].assign(a=table(2).a), weight="w")
    assert list(dataset.real.sampling.weights[:2]) == [0.5, 1.5]
    assert list(dataset.holdout.sampling.weights[:2]) == [1.5, 0.5]
    assert dataset.usable["synthetic"].sampling.weights is None
    assert "w" not in names(dataset)


def test_no_row_outweighs_all_the_others():
    real = table(0).assign(w=[1e12, *np.linspace(1, 2, 999)])
    assert load(real, table(1), weight="w").real.sampling.weights.max() < 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weight": "a"}, "row .*--weight needs a number of 0 or more"),
        ({"weight": "colour"}, "--weight needs a number"),
        ({"weight": "y"}, "cannot also be the weight"),
        ({"subject": "y"}, "cannot also be the subject"),
        ({"subject": "nobody"}, "no column 'nobody' for --subject"),
        ({"subject": "a", "independent_rows": True}, "contradicts --subject"),
        ({"subject": "a", "time": "a"}, "different column"),
    ],
)
def test_options_that_cannot_hold_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        load(table(0, 100), table(1, 100), **options)


def test_a_measurement_is_no_key_to_the_columns_derived_from_it():
    ounces = np.random.default_rng(0).normal(120, 25, 1000).round().clip(30)
    real = table(0).assign(zork=ounces, grams=28.35 * ounces, square=(ounces - 120) ** 2, low=ounces < 88)
    assert load(real, real).grouping.kind == "independent"


@pytest.mark.parametrize("dropped", [[], ["zork"]])
@pytest.mark.parametrize(("each", "kind"), [(4, "subject"), (20, "independent")])
def test_large_groups_of_both_sexes_are_places_and_small_ones_households(each, kind, dropped):
    rng, real = np.random.default_rng(0), visits(1, each=each)
    real = real.assign(zork=real.pop("id").map("x{}q".format), sex=rng.choice(["f", "m"], len(real)))
    real = real.drop(columns=["visit", *dropped])
    assert load(real, real).grouping.kind == kind


def test_a_few_keys_with_letters_are_keys_like_the_rest():
    real = visits(1).astype({"id": str}).replace({"id": {"100007": "100007b"}})
    real["family"] = real.pop("id")
    assert load(real, real).grouping.units == 150


def test_a_column_of_a_few_values_is_refused_as_the_subject():
    with pytest.raises(InputError, match="too few to be the subjects"):
        load(visits(1), visits(2), subject="sex")
