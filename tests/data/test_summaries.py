"""The counting itself, at sizes where its shortcuts start, against plain Python."""

import bisect
import os
import subprocess
import sys
from collections import Counter

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from expmech._data.cells.segments import NumberArray, factorize
from expmech._data.readers.batches import Batch, Field
from expmech._data.source import Source
from expmech._data.summaries import bins, totals
from expmech._data.summaries.counting import summariser
from expmech._data.summaries.meanings import Meanings
from expmech._data.summaries.queries import BinCounts, Grouping, LabelCounts, RatingSums

from .columns import Cell
from .logical import Row, bounded

pytestmark = pytest.mark.filterwarnings("error")
numbers = st.floats() | st.integers(-3, 3).map(float) | st.floats(0.999, 1.001)


def as_dicts(summary):
    name = summary.labels.__getitem__ if summary.labels is not None else int
    return [
        dict(zip(map(name, tally.index.tolist()), tally.total.tolist(), strict=True))
        for tally in summary.tallies
    ]


@given(st.lists(numbers.filter(lambda x: x == x), min_size=1), st.lists(numbers))
def test_the_table_of_bins_is_a_binary_search(edges, values):
    edges = np.sort(edges)
    with np.errstate(all="ignore"):
        values = np.concatenate([values, edges, -edges, np.nextafter(edges, -np.inf)])
    expected = [bisect.bisect_right(edges.tolist(), x) if x == x else -1 for x in values.tolist()]
    many = np.resize(values, bins._CHUNK + len(values))
    assert bins.Bins(edges).of(many)[: len(values)].tolist() == expected
    (summary,) = Source(many).summarise([BinCounts(None, edges)])
    counts = Counter(np.resize(expected, len(many)).tolist())
    assert as_dicts(summary) == [{k: n for k, n in counts.items() if k >= 0}]


@pytest.mark.parametrize("dtype", ["int8", "uint64", "int64", "float64", ">i8"])
@pytest.mark.parametrize("size", [300, 150_000])
def test_factorize(dtype, size):
    pool = np.random.default_rng(0).integers(-(2**63), 2**63, 200).astype(dtype)
    values = np.resize(pool, size)
    distinct, codes = factorize(values)
    assert sorted(distinct.tolist()) == sorted(set(pool.tolist()))
    assert (distinct[codes] == values).all()


@pytest.mark.parametrize("size", [50, 1000, 2**40])  # 1000 gets slots at the third batch
@pytest.mark.parametrize("most_dense", [0, 3000])  # with 0, only weights can earn slots
def test_totals_over_many_batches(monkeypatch, size, most_dense):
    monkeypatch.setattr(totals, "_MOST_HELD", 64)
    monkeypatch.setattr(totals, "_MOST_DENSE", most_dense)
    rng, sums, expected = (
        np.random.default_rng(0),
        totals.Totals(3, size),
        [Counter() for _ in "abc"],
    )
    for kind in (None, np.int64, None, None, object, np.int64):
        groups, items = rng.integers(0, 2, 40) * 2, rng.integers(size - 50, size, 40)
        weights = np.ones(40, int) if kind is None else rng.integers(0, 3, 40).astype(kind)
        weights = weights * 2**70 if kind is object else weights
        sums.add(groups * size + items, None if kind is None else weights)
        for group, item, weight in zip(groups, items.tolist(), weights.tolist(), strict=True):
            expected[group][item] += weight
    found = [dict(zip(t.index.tolist(), t.total.tolist(), strict=True)) for t in sums.tallies()]
    assert found == [dict(+counts) for counts in expected]


def test_sums_of_ratings_do_not_overflow():
    part = summariser(RatingSums(["x"], 0, 1, 31), None)
    batch = Batch(1, {Field(("x",), "ratings"): [NumberArray(np.ones(1))]}, np.array([2**40]))
    part.add(Meanings(batch, None, ".", {}))
    assert as_dicts(part.summary()) == [{0: 2**71}]


visits = st.lists(
    st.tuples(
        st.sampled_from([None, 1, 2, -3, 2**62]),
        st.sampled_from(["n", "s", "N ", "w", None]),
        st.sampled_from([1, 2]),
        st.sampled_from(["a", "A", "b", "c", "d", None]),
    ),
    max_size=25,
)
PLACES = [("s", "2"), ("n", "1"), ("n", "2")]


@given(visits, st.integers(1, 3), st.integers(1, 3), st.booleans(), st.randoms())
def test_people_keep_items_and_groups_by_their_own_rows(rows, groups, items, listed, random):
    def cell(text):
        return Cell(None, None if text is None else str(text).strip().lower())

    logical = [
        Row(cell(who), cell(f"{cell(region).label}\x1f{year}"), cell(x), None)
        for who, region, year, x in rows
    ]
    labels, names = ["c", "a", "b"], ["\x1f".join(place) for place in PLACES]
    usable = [r for r in logical if r.x.label in labels + ["d"] * (not listed)]
    kept = bounded([r for r in usable if r.group.label in names], lambda r: r.group.label, groups)
    expected = []
    for name in names:
        own = [r for r in kept if r.group.label == name]
        own = bounded(own, lambda r: r.x.label, items)
        named = {(r.id.person, r.x.label) for r in own}
        expected.append(Counter(labels.index(x) if listed else x for _, x in named))
    grouping = Grouping(("region", "year"), PLACES, groups)
    request = LabelCounts("x", labels if listed else None, max_items=items, grouping=grouping)
    schema = {"id": pl.Int64, "region": pl.String, "year": pl.Int8, "x": pl.String}
    shuffled = [dict(zip(schema, row, strict=True)) for row in random.sample(rows, len(rows))]
    for data in (pl.DataFrame(rows, schema, orient="row"), shuffled):
        (summary,) = Source(data, "id").summarise([request])
        assert as_dicts(summary) == expected
        assert listed or summary.labels == sorted(set().union(*expected))


def test_ties_fall_evenly_and_alike_in_every_process():
    program = """
from expmech._data.summaries.queries import LabelCounts
from expmech._data.source import Source
rows = [(f"p{i}", x) for i in range(3000) for x in "aabc"]
print(*Source(rows, 0).summarise([LabelCounts(1, None, max_items=1)])[0].tallies[0].total)
"""
    rows = [Row(Cell(0, f"p{i}"), None, Cell(0, x), None) for i in range(3000) for x in "abc"]
    expected = Counter(row.x.label for row in bounded(rows, lambda row: row.x.label, 1))
    assert all(900 < count < 1100 for count in expected.values())
    environment = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment)
    assert list(map(int, printed.split())) == [expected[x] for x in "abc"]


def test_many_requests_read_an_iterator_once():
    table = Source(iter([{"x": "a", "y": 1}, {"x": "b", "y": 3}]))
    requests = [LabelCounts("x", None), BinCounts("y", np.array([2.0])), LabelCounts("y", ["3"])]
    table.check(requests)
    assert not table.rereadable
    assert list(map(as_dicts, table.summarise(requests))) == [
        [{"a": 1, "b": 1}],
        [{0: 1, 1: 1}],
        [{0: 1}],
    ]
