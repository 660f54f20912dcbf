"""`PrivateTable`: what it charges, what it refuses, and its groups."""

import copy
import datetime
import json
from collections import OrderedDict
from fractions import Fraction

import pandas as pd
import polars as pl
import pytest

import expmech
from expmech import BudgetError, ParameterError, PrivateTable

from .streams import Stream, at, never

ROWS = [
    {
        "id": i,
        "state": state,
        "sex": "fm"[i % 2],
        "age": age,
        "illness": illness,
        "tea": 1,
        "coffee": 4,
    }
    for i, (state, age, illness) in enumerate(
        [("CA", 30, "flu"), ("ny", 60, "cold")] * 150 + [("CA", 30, "flu")] * 200
    )
]
ILLNESSES = {"candidates": ["cold", "flu"]}
STATES = {"by": "state", "groups": ["CA", "NY"]}


class Watched(list):
    reads = 0

    def __iter__(self):
        self.reads += 1
        return super().__iter__()


def table(data=ROWS, **terms):
    return PrivateTable(data, **{"one_row_each": "person" not in terms} | terms)


@pytest.mark.parametrize("terms", [{}, {"person": "id", "one_row_each": True}])
def test_the_unit_must_be_stated_once(terms):
    with pytest.raises(ParameterError, match="one_row_each"):
        PrivateTable(ROWS, epsilon=1, **terms)


@pytest.mark.parametrize(
    "terms", [{}, {"epsilon": 1, "rho": 1}, {"rho": 1, "delta": 1}, {"epsilon": 0}]
)
def test_the_total_must_be_stated_once(terms):
    with pytest.raises(ParameterError):
        table(**terms)


def test_an_iterator_is_refused():
    with pytest.raises(expmech.DataTypeError, match="only once"):
        table(iter(ROWS), epsilon=1)


def test_ten_tenths_fit_in_one():
    survey = table(epsilon=1)
    for _ in range(10):
        release = survey.mode("illness", **ILLNESSES, epsilon=0.1)
    assert (release.guarantee.epsilon, survey.spent, survey.remaining) == (Fraction(1, 10), 1, 0)
    with pytest.raises(BudgetError):
        survey.mode("illness", **ILLNESSES, epsilon=1e-30)


@pytest.mark.parametrize("parts", [3, 7, 11, 13, 49])
@pytest.mark.parametrize("measure", ["epsilon", "rho"])
def test_floats_that_add_up_to_the_total_fit_in_it(parts, measure):
    survey = table(["flu"], **{measure: 1})
    releases = [survey.mode(**ILLNESSES, **{measure: 1 / parts}) for _ in range(parts)]
    assert sum(getattr(release.guarantee, measure) for release in releases) == survey.spent <= 1


def test_more_than_a_rounding_is_never_cut():
    with pytest.raises(BudgetError):
        table(["flu"], epsilon=1).mode(**ILLNESSES, epsilon=1 + 1e-12)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"epsilon": 1.5}, BudgetError),
        ({"epsilon": -1}, ParameterError),
        ({"rho": 0.01}, ParameterError),
        ({"epsilon": 1, "mechanism": "best"}, ParameterError),
        ({"epsilon": 1, "name": ""}, ParameterError),
        ({"epsilon": 1, "by": "state"}, ParameterError),
        ({"epsilon": 1, "groups": ["CA"]}, ParameterError),
        ({"epsilon": 1, **STATES}, ParameterError),
        (
            {"epsilon": 1, "by": "state", "groups": [1, True], "match": "exact", "max_groups": 1},
            ParameterError,
        ),
        ({"epsilon": 1, "by": "state", "groups": ["CA", " ca"], "max_groups": 1}, ParameterError),
        (
            {"epsilon": 1, "by": "state", "groups": {"CA"}, "max_groups": 1},
            expmech.ParameterTypeError,
        ),
        (
            {"epsilon": 1, "by": ["state", "sex"], "groups": ["CA"], "max_groups": 1},
            expmech.ParameterTypeError,
        ),
    ],
)
def test_a_refused_release_reads_and_spends_nothing(arguments, error):
    rows = Watched(ROWS)
    survey = table(rows, person="id", epsilon=1, random_bytes=never)
    with pytest.raises(error):
        survey.mode("illness", **ILLNESSES, **arguments)
    assert (rows.reads, survey.spent) == (0, 0)


def test_a_missing_column_spends_nothing():
    survey = table(pd.DataFrame(ROWS), epsilon=1)
    with pytest.raises(expmech.DataError):
        survey.median("height", epsilon=1)
    assert survey.spent == 0


@pytest.mark.parametrize("form", [list, pd.DataFrame, pl.DataFrame, pl.LazyFrame])
@pytest.mark.parametrize("unit", [{}, {"person": "id"}])
def test_every_job_by_group(form, unit):
    survey = table(form(ROWS), epsilon=100, **unit)
    common = {**STATES, "max_groups": 1, "epsilon": 10}
    assert survey.mode("illness", **ILLNESSES, **common).value == {"CA": "flu", "NY": "cold"}
    top = survey.most_common("illness", 2, **ILLNESSES, **common, withhold=False).value
    assert top == {"CA": ["flu", "cold"], "NY": ["cold", "flu"]}
    assert survey.median("age", **common).value == {"CA": 30, "NY": 60}
    assert survey.quantile("age", 0.25, **common).value == {"CA": 30, "NY": 60}
    assert survey.auction_price("age", prices=[30, 60], **common).value == {"CA": 30, "NY": 60}
    best = survey.best_option(["tea", "coffee"], bounds=(1, 5), **common).value
    assert best == {"CA": "coffee", "NY": "coffee"}
    assert survey.spent == 60


def test_several_columns_and_a_group_without_rows():
    groups = {"state": ["CA", "TX"], "sex": ["f", "m"]}
    ages = (
        table(epsilon=5)
        .median("age", by=["state", "sex"], groups=groups, bounds=(0, 120), epsilon=5)
        .value
    )
    assert list(ages) == [("CA", "f"), ("CA", "m"), ("TX", "f"), ("TX", "m")]
    assert (ages["CA", "f"], ages["CA", "m"]) == (30, 30)
    assert ages["TX", "f"] is None


@pytest.mark.parametrize(
    ("neighbors", "max_groups", "each"),
    [
        ("add-remove", 1, 1),
        ("add-remove", 2, Fraction(1, 2)),
        ("replace", 1, Fraction(1, 2)),
        ("replace", 2, Fraction(1, 4)),
    ],
)
def test_each_group_draws_at_its_share(neighbors, max_groups, each):
    rows = [{"id": 1, "state": "CA", "illness": "flu"}]
    cold = expmech.ExponentialMechanism(
        [0, 1], epsilon=each, sensitivity=1, monotone=True
    ).probabilities()[0]
    for u, winner in ((cold - 1e-9, "cold"), (cold + 1e-9, "flu")):
        survey = table(rows, person="id", rho=1, neighbors=neighbors, random_bytes=at(u))
        release = survey.mode(
            "illness", **ILLNESSES, **STATES, max_groups=max_groups, withhold=False, epsilon=1
        )
        assert release.value["CA"] == winner
    steps = 2 if neighbors == "replace" else 1
    assert survey.spent == steps**2 * max_groups * Fraction(each) ** 2 / 8


def test_auto_is_resolved_and_then_charged_its_own_cost():
    assert table(epsilon=1).mode("illness", **ILLNESSES, epsilon=1).mechanism == "permute-and-flip"
    assert table(epsilon=1).median("age", epsilon=1).mechanism == "exponential"
    survey = table(rho=1)
    assert survey.mode("illness", **ILLNESSES, epsilon=1).mechanism == "exponential"
    assert survey.spent == Fraction(1, 8)
    survey.mode("illness", **ILLNESSES, epsilon=1, mechanism="permute-and-flip")
    assert survey.spent == Fraction(5, 8)
    release = survey.mode("illness", **ILLNESSES, rho=0.375)
    assert survey.remaining == 0
    assert 3 - Fraction(1, 10**12) < release.guarantee.epsilon**2 <= 3


def test_only_the_total_is_converted():
    survey = table(rho=0.125)
    assert survey.guarantee.epsilon_at(1e-6) == pytest.approx(2.42, abs=0.005)
    assert (survey.guarantee.epsilon, survey.guarantee.unit) == (None, "row")
    with pytest.raises(ParameterError):
        survey.guarantee.epsilon_at(0)
    assert table(epsilon=2, delta=1e-6).guarantee.epsilon_at(1e-6) == 2


def test_a_name_is_drawn_once_across_processes(tmp_path):
    days = [datetime.date(2020, 1, day) for day in range(1, 29)]
    terms = {"epsilon": 1, "ledger": tmp_path / "spent.db"}
    asked = {"candidates": days, **STATES, "withhold": False, "epsilon": 1, "name": "days"}
    first = table(**terms, random_bytes=Stream().reader()).mode("illness", **asked)
    rows = Watched(ROWS)
    survey = table(rows, **terms, random_bytes=never)
    again = survey.mode("illness", **asked)
    assert (again.value, again.replayed, first.replayed) == (first.value, True, False)
    assert again.value["CA"] in days
    assert (rows.reads, survey.spent) == (0, 1)
    for change in ({"epsilon": 0.5}, {"groups": ["NY", "CA"]}, {"candidates": days[::-1]}):
        with pytest.raises(ParameterError, match="other parameters"):
            survey.mode("illness", **asked | change)


def test_a_copy_cannot_spend_the_total_again():
    survey = table(epsilon=1)
    with pytest.raises(BudgetError):
        copy.deepcopy(survey)
    copy.copy(survey).mode("illness", **ILLNESSES, epsilon=1)
    assert survey.remaining == 0


@pytest.mark.parametrize("mapping", [OrderedDict, frozendict])
def test_any_mapping_of_groups_is_every_combination(mapping):
    groups = mapping(state=["CA", "NY"])
    found = table(epsilon=9).mode("illness", **ILLNESSES, by="state", groups=groups, epsilon=9)
    assert found.value == {"CA": "flu", "NY": "cold"}


@pytest.mark.parametrize(("groups", "width"), [(10_000, 1), (100, 2_000)])
def test_answers_too_large_to_hold_are_refused_before_the_charge(groups, width):
    rows, labels = Watched(ROWS), [f"{i:{width}}" for i in range(1000)]
    survey = table(rows, epsilon=1)
    with pytest.raises(ParameterError, match="the limit is 100 MB"):
        survey.counts("illness", candidates=labels, by="id", groups=range(groups), epsilon=1)
    assert (rows.reads, survey.spent) == (0, 0)


def test_a_wrong_keyword_names_the_method():
    with pytest.raises(TypeError, match=r"PrivateTable\.counts\(\).*'candidate'"):
        table(epsilon=1).counts("illness", candidate=["flu"], epsilon=1)


def test_inspect_shows_a_misspelt_group():
    seen = expmech.inspect(
        "mode", ROWS, column="illness", **ILLNESSES, by="state", groups=["California", "NY"]
    )
    assert (seen.unmatched_groups, seen.empty_groups) == ({"state": {"CA": 350}}, ["California"])
    assert seen.scores == {"NY": [("cold", 150), ("flu", 0)]}
    assert "matching no group, in state: 350" in str(seen)


def test_inspect_lists_only_the_points_of_a_large_grid_that_hold_a_value():
    seen = expmech.inspect("median", list(range(1, 1001)))
    assert dict(seen.scores)[500] == 0
    assert len(json.dumps(seen.to_dict())) < 20_000
