"""Each step's count and total, and the rows that people keep, against plain Python."""

import math
from bisect import bisect_right
from collections import Counter
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from expmech import DataTypeError, TableFile
from expmech._data.source import Source
from expmech._data.summaries.queries import Grouping, LabelCounts, StepTotals
from expmech._data.summaries.steps import Steps, held_in
from expmech._data.summaries.summary_sum import SummarySum

from . import forms
from .columns import TYPES
from .test_wrong_calls import TYPED_FORMS, UNUSUAL

pytestmark = pytest.mark.filterwarnings("error")
DOUBLING = Steps(np.array([-4, -2, -1, 0, 1, 2, 4, 8, 16, 32.0]))
GROUPS = Grouping(("g",), [("a",), ("b",)], 2)


def held(data, query, person=None):
    """The count and the exact total, by group and step."""
    (summary,) = Source(data, person).summarise([query])
    return exactly(summary, query.steps)


def exactly(summary, steps):
    entries = zip(*(part.tolist() for part in held_in(*summary.entries())), strict=True)
    return {
        (group, step): (count, total / Fraction(2) ** int(steps.shifts[step]))
        for group, step, count, total in entries
    }


def plainly(values, edges=DOUBLING.edges):
    """The same, from pairs of a group and a value."""
    expected = {}
    for group, x in values:
        step = bisect_right(edges, x)
        count, total = expected.get((group, step), (0, 0))
        expected[group, step] = count + 1, total + (Fraction(x) if 0 < step < len(edges) else 0)
    return expected


sizes = st.floats(1, 40) | st.sampled_from([0.0, 0.5, 1e300, math.inf, math.nan])


@given(st.lists(st.tuples(st.sampled_from("abc"), sizes | sizes.map(float.__neg__))), st.randoms())
def test_totals_are_exact_in_any_order_and_any_parts(rows, random):
    query = StepTotals(1, DOUBLING, "sum", Grouping((0,), GROUPS.keys, 1))
    expected = plainly(("ab".index(g), x) for g, x in rows if g != "c" and x == x)
    assert held(rows, query) == expected
    rows = random.sample(rows, len(rows))
    first, second = (Source(part).summarise([query])[0] for part in (rows[::2], rows[1::2]))
    (both := SummarySum(first)).add(second)
    assert exactly(both.summary(), DOUBLING) == expected


@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=2, unique=True), st.data())
def test_a_rounded_number_stays_in_its_step(ends, data):
    low, high = sorted(ends)
    x = data.draw(st.floats(low, high, exclude_max=True) | st.just(low))
    ((place, (count, total)),) = held([x], StepTotals(None, Steps(np.sort(ends)), "sum")).items()
    assert (place, count) == ((0, 1), 1)
    assert low <= total < high
    assert abs(total - Fraction(x)) <= Fraction(max(-low, high)) / 2**53


visits = st.lists(
    st.fixed_dictionaries(
        {
            "id": st.sampled_from([None, 1, 2, "x"]),
            "g": st.sampled_from("abc"),
            "x": st.none() | st.integers(-3, 9).map(lambda n: 840 * n / 256),
        }
    ),
    max_size=8,
)


@given(visits, st.sampled_from(["sum", "mean", "rows"]))
def test_a_persons_value_comes_from_their_own_rows(rows, rule):
    own = {}
    for row in rows:
        if row["id"] is not None and row["g"] != "c" and (rule == "rows" or row["x"] is not None):
            own.setdefault((row["id"], row["g"]), []).append(row["x"])
    value = {"sum": sum, "mean": lambda xs: sum(xs) / len(xs), "rows": len}[rule]
    expected = plainly(("ab".index(g), value(xs)) for (_, g), xs in own.items())
    assert held(rows, StepTotals("x", DOUBLING, rule, GROUPS), "id") == expected


@pytest.mark.parametrize("form", forms.FORMS, ids=lambda form: form.__name__)
@pytest.mark.parametrize("rows", [0, 7])
def test_rows_are_counted_without_a_column(form, rows):
    kinds = [TYPES["int32"], TYPES["string"], *[UNUSUAL["struct"]] * (form in TYPED_FORMS)]
    for kind in kinds:
        cells = (kind.cells[:2] * rows)[:rows]
        if (data := form(kind, {"x": cells, "y": cells})) is not None:
            assert held(data, StepTotals(None, DOUBLING, "rows")) == plainly([(0, 1)] * rows)


def test_rows_of_other_shapes_are_counted():
    query = StepTotals(None, DOUBLING, "rows")
    text = TableFile("t.csv", content=b"x\n1\n2\n\n3\n", header_line=1)
    for data in (range(3), np.zeros((3, 2)), np.zeros(3), pa.array([[1], [], None]), text):
        assert held(data, query) == plainly([(0, 1)] * 3)
    assert held(["a", "b", "c"], query, [7, 8, 7]) == plainly([(0, 2), (0, 1)])
    with pytest.raises(DataTypeError, match="not counts"):
        held({"a": 3}, query)


@given(st.lists(st.sampled_from("abc"), max_size=12), st.integers(1, 9), st.integers())
def test_a_person_keeps_rows_in_proportion(labels, most, who):
    query = LabelCounts(1, ["a", "b"], max_rows=most)
    (summary,) = Source([(who, x) for x in labels], 0).summarise([query])
    kept, own = summary.tallies[0].dense(2).tolist(), Counter(labels)
    rows = own["a"] + own["b"]
    assert sum(kept) == min(rows, most)
    assert all(
        abs(n * rows - own[x] * sum(kept)) < max(rows, 1) for x, n in zip("ab", kept, strict=True)
    )


def test_the_rows_that_are_kept_favour_no_label():
    rows = [(who, x) for who in range(4000) for x in "aaab"]
    (summary,) = Source(rows, 0).summarise([LabelCounts(1, ["a", "b"], max_rows=1)])
    assert summary.tallies[0].total.tolist() == pytest.approx([3000, 1000], abs=100)
