"""What a person's many values come to, against plain Python and on neighbouring tables."""

import math
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from fractions import Fraction
from statistics import median_low
from typing import get_args

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import expmech
from expmech._data.source import Source
from expmech._data.summaries.queries import BinCounts, Grouping, PerPerson
from expmech._data.summaries.shares import Sums

from .logical import mixed, tie_break, word

pytestmark = pytest.mark.filterwarnings("error")
RULES, LARGEST = get_args(PerPerson), sys.float_info.max
EDGES = [-1e300, -1, 0, 0.1, 0.30000000000000004, 1, 2, 3.5, 1e300]
GROUPS = ["a", "b", "c"]
IDS = [1, 2, -3, 2**62, "ann", "bob"]
numbers = st.sampled_from([*EDGES, 0.2, 3, math.inf, -math.inf, LARGEST, 5e-324]) | st.floats()
own_rows = st.lists(st.tuples(st.sampled_from(GROUPS), numbers), max_size=6)
tables = st.dictionaries(st.sampled_from(IDS), own_rows)


def finite(values):
    return [min(max(x, -LARGEST), LARGEST) for x in values]


def fixed_sum(values):
    """The exact sum of the values, each cut to the steps that `Sums` describes."""
    step = Fraction(2) ** (math.frexp(max(map(abs, finite(values))))[1] - 62)
    return sum(math.trunc(Fraction(x) / step) for x in finite(values)) * step


def units_of(rule, person, values, units):
    """Where each of one person's units lies."""
    if rule == "spread":
        offset = mixed(mixed(word(str(person)))) % len(values)
        return [sorted(values)[(j * len(values) + offset) // units] for j in range(units)]
    if rule == "median":
        return [median_low(values)] * units
    alone = Sums(np.zeros(len(values), np.int64), np.array(values, float))
    return [(alone.means() if rule == "mean" else alone.totals()).item()] * units


def counted(rows, rule, units, max_groups):
    """Each group's units by bin, through a `Source`."""
    grouping = Grouping((1,), [(g,) for g in GROUPS], max_groups) if max_groups else None
    query = BinCounts(2, np.array(EDGES, float), grouping, rule, units)
    (summary,) = Source(rows, 0).summarise([query])
    return np.array([tally.dense(len(EDGES) + 1) for tally in summary.tallies])


def rows_of(table):
    return [(person, *row) for person, own in table.items() for row in own]


@given(st.lists(numbers.filter(lambda x: x == x), min_size=1, max_size=8))
@example([1e300, -1e300, 5.0])
@example([LARGEST, LARGEST, -math.inf])
def test_a_sum_and_a_mean_are_those_of_fixed_point(values):
    sums = Sums(np.full(len(values), 2), np.array(values, float))
    exact, total, mean = fixed_sum(values), sums.totals().item(), sums.means().item()
    assert sums.owners.tolist() == [2]
    try:
        assert total == float(exact)
    except OverflowError:
        assert total == (math.inf if exact > 0 else -math.inf)
    assert min(finite(values)) <= mean <= max(finite(values))
    assert mean == pytest.approx(float(exact / len(values)), rel=2**-51, abs=1e-323)


@pytest.mark.parametrize("value", [0.1, 9.99, -1e308, 5e-324, 0.0])
@pytest.mark.parametrize("rows", [1, 3, 1001])
def test_the_mean_of_equal_values_is_that_value(value, rows):
    assert Sums(np.zeros(rows, np.int64), np.full(rows, value)).means().tolist() == [value]


@pytest.mark.parametrize("rule", RULES)
@given(tables, st.sampled_from([1, 2, 7, 16]), st.sampled_from([None, 1, 2]), st.randoms())
def test_each_rule_is_that_of_plain_python_in_any_order(rule, table, units, max_groups, random):
    expected = np.zeros((len(GROUPS) if max_groups else 1, len(EDGES) + 1), int)
    for person, own in table.items():
        values = defaultdict(list)
        for group, x in own:
            if x == x:
                values[group if max_groups else "a"].append(x)
        for group in sorted(values, key=lambda g: tie_break(str(person), g))[:max_groups]:
            for x in units_of(rule, person, values[group], units):
                expected[GROUPS.index(group), bisect_right(EDGES, x)] += 1
    rows = rows_of(table)
    random.shuffle(rows)
    assert counted(rows, rule, units, max_groups).tolist() == expected.tolist()


@pytest.mark.parametrize("rule", RULES)
@given(tables, own_rows, st.sampled_from([None, 1, 2]))
def test_one_more_person_adds_their_own_units_and_moves_no_other(rule, table, own, max_groups):
    new, units = rows_of({"new": own}), 5
    added = counted(new + rows_of(table), rule, units, max_groups)
    added -= counted(rows_of(table), rule, units, max_groups)
    assert added.tolist() == counted(new, rule, units, max_groups).tolist()
    assert added.min() >= 0
    assert set(added.sum(axis=1).tolist()) <= {0, units}
    assert added.sum() <= units * (max_groups or 1)


@pytest.mark.parametrize("size", [3, 40])
def test_without_people_a_row_has_all_the_units(size):
    (summary,) = Source(np.arange(size)).summarise([BinCounts(None, np.arange(1.0, 9), units=4)])
    assert summary.tallies[0].total.sum() == 4 * size


def test_a_value_in_a_hundred_gets_a_hundredth_of_the_units():
    """With 4 units it lies between two of them, so only the offsets can give it its share."""
    people = np.arange(4000).repeat(100)
    values = np.tile(np.arange(100.0), 4000)
    query = BinCounts(None, np.array([99.0]), per_person="spread", units=4)
    (summary,) = Source(values, people).summarise([query])
    assert summary.tallies[0].total[1] == pytest.approx(4 * 4000 / 100, rel=0.25)


def test_ratings_of_0_or_1_go_by_each_persons_mean():
    """Nearly everyone's median is 0 for both options."""
    ratings = np.random.default_rng(0).random((40_000, 2)) < [0.02, 0.1]
    people = np.arange(2000).repeat(20)
    wins = Counter(
        expmech.best_option(ratings, person=people, bounds=(0, 1), epsilon=1) for _ in range(20)
    )
    assert wins == {1: 20}


def test_a_group_with_more_of_a_persons_rows_is_not_preferred():
    rows = [{"id": i, "group": group, "x": "yes"} for i in range(1000) for group in "aab"]
    table = expmech.PrivateTable(rows, person="id", epsilon=100)
    grouped = {"by": "group", "groups": ["a", "b"], "max_groups": 1}
    found = table.counts("x", candidates=["yes"], epsilon=100, **grouped).value
    assert 450 < found["a"]["yes"] == 1000 - found["b"]["yes"] < 550
