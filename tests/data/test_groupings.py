"""Filters, groups that come from the data, and groups' sizes, against plain Python."""

from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from expmech import DataError
from expmech._data.readers import batches
from expmech._data.source import Source
from expmech._data.summaries.queries import (
    BinCounts,
    Condition,
    Grouping,
    LabelCounts,
    RatingSums,
    Summary,
    Tally,
)
from expmech._data.summaries.summary_sum import SummarySum

from . import forms
from .columns import TYPES, Cell
from .logical import Row, bounded
from .test_summaries import as_dicts

pytestmark = pytest.mark.filterwarnings("error")
SCHEMA = {"id": pl.Int64, "region": pl.String, "year": pl.Int8, "x": pl.Int8, "age": pl.Float64}
tables = st.lists(
    st.tuples(
        st.sampled_from([None, 1, 2, -3]),
        st.sampled_from(["n", "s", "N ", "[0, 9]", "[5, 7]", "NA", "na", None]),
        st.sampled_from([1, 2, None]),
        st.sampled_from([0, 1, 2, None]),
        st.sampled_from([10.0, 20.0, 70.5, None]),
    ),
    max_size=20,
)
ADULTS = (Condition("age", ["[18, 65)", "[70, 80)"]), Condition("year", ["1", "2", "3"]))
QUERIES = [
    LabelCounts("x", ["0", "1", "2"]),
    LabelCounts("x", None, max_items=1),
    BinCounts("x", np.array([1.0, 2.0]), per_person="spread", units=4),
    RatingSums(["x"], 0, 2, 3),
]


def frame(rows):
    return pl.DataFrame(rows, SCHEMA, orient="row")


def contents(summary):
    sizes = None if summary.sizes is None else summary.sizes.tolist()
    return as_dicts(summary), summary.labels, summary.keys, sizes


@given(tables, st.sampled_from([None, "id"]), st.sampled_from([None, [("n",), ("s",)], "none"]))
@settings(max_examples=60)
def test_a_filter_is_as_if_the_other_rows_were_not_there(rows, person, keys):
    grouping = None if keys == "none" else Grouping(("region",), keys, 1, sized=True)
    queries = [replace(query, grouping=grouping) for query in QUERIES]
    kept = [row for row in rows if row[2] is not None and row[4] in (20, 70.5)]
    expected = Source(frame(kept), person).summarise(queries)
    found = Source(frame(rows).lazy(), person).summarise(
        [replace(q, where=ADULTS) for q in queries]
    )
    assert list(map(contents, found)) == list(map(contents, expected))


@given(tables, st.sampled_from([None, "id"]), st.integers(1, 3))
@settings(max_examples=60)
def test_found_groups_are_those_that_someone_keeps_among_all_their_own(rows, person, most):
    logical = [
        Row(
            Cell(0, str(who if person else i)), Cell(0, f"{region.strip().lower()}\x1f{year}"), 0, 0
        )
        for i, (who, region, year, x, _) in enumerate(rows)
        if None not in (region, year, x) and region != "NA" and (who or not person)
    ]
    kept = {(r.id.person, r.group.label) for r in bounded(logical, lambda r: r.group.label, most)}
    sizes = Counter(tuple(group.split("\x1f")) for _, group in kept)
    found = Grouping(("region", "year"), None, most)
    for query in QUERIES:
        (summary,) = Source(frame(rows), person).summarise([replace(query, grouping=found)])
        assert dict(zip(summary.keys, summary.sizes.tolist(), strict=True)) == sizes
        assert summary.keys == sorted(sizes)
        # Were every group listed, each would have the same totals. "NA" is then a label.
        every = [(r, y) for r in ("[0, 9]", "[5, 7]", "n", "na", "s") for y in "12"]
        listed = replace(query, grouping=replace(found, keys=every, sized=True))
        (public,) = Source(frame([r for r in rows if r[1] != "NA"]), person).summarise([listed])
        assert as_dicts(summary) == as_dicts(public.of_groups(map(every.index, summary.keys)))
        assert public.sizes.tolist() == [sizes[key] for key in every]


@given(tables)
@settings(max_examples=20)
def test_found_groups_do_not_depend_on_the_batches(rows):
    queries = [replace(q, grouping=Grouping(("region", "year"), None, 1)) for q in QUERIES]
    columns = frame(rows).to_dict(as_series=False)
    whole = Source(columns).summarise(queries)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_CELLS", 9)
        patch.setattr(batches, "_FEWEST_ROWS", 1)
        assert list(map(contents, Source(columns).summarise(queries))) == list(map(contents, whole))


@pytest.mark.parametrize("name", ["string", "float32", "date32"])
def test_every_form_finds_the_same_groups_under_a_filter(name):
    kind = TYPES[name]
    query = LabelCounts("x", None, grouping=Grouping(("g",), None, 1))
    (everything,) = Source(forms.lists(kind, {"x": kind.cells, "g": kind.cells})).summarise([query])
    where = (Condition("w", [text for (text,) in everything.keys[1:]]),)
    expected = as_dicts(everything)[1:], everything.keys[1:]
    assert len(everything.keys) > 1
    for form in forms.FORMS:
        if (data := form(kind, dict.fromkeys("xgw", kind.cells))) is not None:
            (found,) = Source(data).summarise([replace(query, where=where)])
            assert (as_dicts(found), found.keys) == expected, form.__name__


def test_the_shape_of_rows_is_judged_before_the_filter():
    query = LabelCounts("x", ["a"], where=(Condition("w", ["yes"]),))
    (summary,) = Source([{"x": "a", "w": "no"}, {"w": "yes"}]).summarise([query])
    assert as_dicts(summary) == [{}]
    with pytest.raises(DataError, match="no row has the column 'w'"):
        Source([{"x": "a"}]).summarise([query])


def test_ratings_beside_a_filter_are_read_by_position():
    query = RatingSums([0, 1], 0, 8, 0, where=(Condition(2, ["1"]),))
    for rows in ([[1, 2, 1], [4, 4, 0]], np.array([[1, 2, 1], [4, 4, 0]])):
        assert as_dicts(Source(rows).summarise([query])[0]) == [{0: 1, 1: 2}]


def test_a_sum_of_summaries_does_not_overflow():
    large = Summary([Tally(np.array([5]), np.array([2**62]))])
    total = SummarySum(large)
    total.add(large)
    total.add(large)
    assert as_dicts(total.summary()) == [{5: 3 * 2**62}]
