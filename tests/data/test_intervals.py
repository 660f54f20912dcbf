"""Where labels are intervals, a number or a date matches the one that holds it."""

import math
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech import DataError, DataTypeError, ParameterError, PrivateTable, TableFile
from expmech._data.cells.segments import Objects, take
from expmech._data.readers.batches import Batch, Field
from expmech._data.summaries import meanings
from expmech._data.summaries.intervals import IntervalLabels

from ..streams import never
from . import forms
from .columns import TYPES
from .scores import votes

#: With a gap from 2 to 2.5, and an open end at 7.
BANDS = {
    "[-inf, 1]": lambda x: x <= 1,
    "(1, 2]": lambda x: 1 < x <= 2,
    "[2.5, 7)": lambda x: 2.5 <= x < 7,
    "(7, inf]": lambda x: x > 7,
}


def test_numbers_are_counted_in_their_intervals():
    found = expmech.counts(range(90), candidates=["(0, 50]", "(50, 100]"], epsilon=1000)
    assert found == {"(0, 50]": 50, "(50, 100]": 39}


@pytest.mark.parametrize(
    "name", ["string", "binary", "bool", "int32", "uint64", "float32", "decimal", "date32", "uuid"]
)
def test_every_form_has_the_same_candidates_and_groups(name):
    kind = TYPES[name]
    numbers = [cell.number for cell in kind.cells if cell.number is not None]
    expected = {band: sum(map(holds, numbers)) for band, holds in BANDS.items()}
    asked = {"column": "x", "candidates": list(BANDS), "by": "g", "groups": list(BANDS)}
    for form in forms.FORMS:
        data = form(kind, {"x": kind.cells, "g": kind.cells})
        if data is not None:
            rows = list(data) if form is forms.named_tuples else data
            scores = expmech.inspect("counts", rows, **asked).scores
            found = {(g, x): n for g in scores for x, n in scores[g] if n}
            assert found == {(x, x): n for x, n in expected.items() if n}, form.__name__


@given(
    st.lists(st.integers(-6, 6), min_size=2, unique=True).map(sorted),
    st.sampled_from(["left", "right", "neither"]),
    st.lists(st.integers(-14, 14).map(lambda n: n / 2) | st.floats()),
)
def test_it_agrees_with_pandas(breaks, closed, numbers):
    bands = pd.IntervalIndex.from_breaks(breaks, closed)[::-1]
    assert votes(np.array(numbers), *bands) == [sum(x in band for x in numbers) for band in bands]


@pytest.mark.parametrize("match", ["loose", "exact"])
@pytest.mark.parametrize("label", ["(18, 65]", pd.Interval(18, 65)])
def test_a_cell_that_is_the_interval_still_matches(label, match):
    cells = [pd.Interval(18.0, 65.0), "(18, 65]", 30, "65", "(18, 64]", 18, None]
    assert votes(cells, label, match=match) == [4]
    assert votes(pd.Series(pd.cut([20, 30, 70], [18, 65, 99])), label, match=match) == [2]


def test_a_listed_interval_is_not_read_as_a_debit():
    assert votes(["(1,500)", "(2,500)"], "(-∞, 0]", "(1, 500)") == [1, 1]


def test_a_file_is_read_with_its_decimal_mark():
    file = TableFile("t.csv", content=b"x;y\n1,500;a\n1.500;a\n1.600;a\n", decimal=",")
    assert votes(file, "[0, 2)", "[2, 2000)", column="x") == [1, 2]


def test_a_file_with_semicolons_must_say_its_decimal_mark():
    file = TableFile("t.csv", content=b"x;y\n1,500;a\n")
    for asked in (
        {"column": "x", "candidates": ["[0, 2)"]},
        {"column": "y", "candidates": ["a"], "by": "x", "groups": ["[0, 2)"]},
    ):
        with pytest.raises(DataError, match="decimal commas"):
            expmech.inspect("mode", file, **asked)


CELLS = st.sampled_from(
    [
        *(1, 1.0, True, "1", b"2", 2.25, "(1, 2]", "(1,2]", "(3)", "x", None, math.nan, -math.inf),
        *(10**400, 2**53 + 1, Decimal("2.5"), Decimal("sNaN"), np.float32(7), 1j, date(2020, 1, 1)),
    ]
)


@pytest.mark.parametrize("match", ["loose", "exact"])
@given(st.lists(CELLS, min_size=1, max_size=4), CELLS)
def test_one_record_never_changes_how_another_is_read(match, cells, other):
    alone, one, both = (
        np.array(votes(rows, *BANDS, match=match)) for rows in (cells, [other], [other, *cells])
    )
    assert both.tolist() == (alone + one).tolist()
    assert one.sum() <= 1


def test_one_column_may_be_both_intervals_and_plain_labels():
    seen = expmech.inspect(
        "counts", {"x": np.array([3, 4, 9])}, column="x", candidates=[3], by="x", groups=["[0, 5)"]
    )
    assert (seen.scores, seen.unmatched) == ({"[0, 5)": [(3, 1)]}, {"4": 1, "9": 1})


def test_counted_values_are_refused_as_rows():
    with pytest.raises(DataTypeError, match="not counts"):
        votes(pd.Series([1, 1, 2]).value_counts(), "[0, 5)")
    with pytest.raises(DataTypeError, match="not counts"):
        expmech.count(pd.Series([1, 1, 2]).value_counts(), epsilon=1)


def test_other_labels_may_stand_beside_intervals():
    cells = [-1, 3, 17.5, 18, 64.9, 65, "65+", 99, "Unknown", date(2020, 1, 1)]
    assert votes(cells, "<18", "[18, 65)", "65+", "unknown") == [3, 2, 3, 1]
    assert votes(np.array([-1, 0, 0, 4, 5, 6]), "≤ -1", 0, "(0, 5]", "> 5") == [1, 2, 2, 1]
    assert votes([1, 2, "1+"], "1+", "2+") == [1, 0]  # these overlap, so they are only text
    assert votes(cells, "65+") == [3]
    assert votes(cells, "<18", ">=65") == [3, 2]
    assert votes([1, 2, 2, 3, 7, "3+"], 1, "2", "3+") == [1, 2, 3]
    assert votes([20, "18-64", 70, "65+"], "18-64", "65+") == [1, 1]


def test_dates_and_times_are_in_their_intervals():
    months = "(-inf, 2024-01-01)", "[2024-01-01, 2024-02-01)", "[2024-02-01, 2024-02-29]"
    cells = [date(1, 1, 1), "31 Jan 2024", datetime(2024, 1, 31, 23, 59), "2024-02-29", 2024, None]
    cells += ["2024-02-01T00:30+01:00", datetime(2024, 2, 1, tzinfo=UTC), "2024-02-29 00:01"]
    assert votes(cells, *months) == [1, 3, 2]
    assert votes(np.array(["2024-01-31T23:59:59.999999999", "NaT"], "M8[ns]"), *months) == [0, 1, 0]
    assert votes(np.arange(3), *months) == [0, 0, 0]
    assert votes([time(9), "16:59", "17:00", date(1970, 1, 1)], "[09:00, 17:00)") == [2]
    days = pd.date_range("2024-01-01", "2024-03-01")
    assert votes(pd.Series(days), pd.Interval(days[0], days[7])) == [7]


TICKS = st.integers(-3, 3) | st.sampled_from(
    [-(2**63), 2**63 - 1, -719163, -719162, 2932896, 2932897]
)


@given(st.lists(TICKS, min_size=1), st.sampled_from(["D", "ns", "12h"]))
@settings(max_examples=40)
def test_stored_dates_are_grouped_at_once_as_each_would_be_alone(ticks, unit):
    bands = [
        "(-inf, 1969-12-31)",
        "(1969-12-31, 1970-01-01]",
        "[1970-01-01 00:00:00.000000002, inf)",
    ]
    dates = np.array(ticks, np.int64).view(f"M8[{unit}]")
    asked = {"column": "x", "candidates": [1], "by": "t", "groups": bands, "min_count": 1}
    seen = expmech.inspect("counts", {"t": dates, "x": [1] * len(dates)}, **asked)
    assert list(seen.group_sizes.values()) == votes(list(dates), *bands)


def written(*parts):
    """Every text that has one choice for each part."""
    return list(map("".join, product(*parts)))


DAYS = written(
    ["1699", "2023", "2024", "2300"], ["-02", "-04", "-12", "-13"], ["-00", "-29", "-31"]
)
TIMES = [
    "",
    " 00:00",
    "T23:59:59.999999999",
    " 0:30",
    " 24:00",
    "t12:00:60",
    " 00:00:00.0000000001",
]
ZONES = ["", "Z", "+01", "-0030", "+23:59", "+24:00", " UTC", "\n"]
NUMERALS = written(
    ["", "-", "+", " ", "("], ["0", "01", "1", "7"], ["", ".5", ",5", ",500)", "e0", "."]
)


@pytest.mark.parametrize(
    ("cells", "bands", "decimal"),
    [
        (
            written(DAYS, TIMES, ZONES),
            ["(-inf, 2023-04-29)", "(2023-04-29, 2023-12-31]", "[2024-01-01, 2024-12-31)"],
            ".",
        ),
        (NUMERALS, ["[-inf, 0)", "(0, 1]", "(1, 500)"], "."),
        (NUMERALS, ["[-inf, 0)", "(0, 1]", "(1, 500)"], ","),
    ],
)
def test_many_texts_are_read_at_once_as_each_would_be_alone(monkeypatch, cells, bands, decimal):
    cells = [*cells, *bands, None, 0.5, date(2023, 5, 1), "\ud800", "２", "2023-05-01 ００:００"]
    field, intervals = Field(("x",), "interval"), IntervalLabels.of(bands)
    batch = meanings.Meanings(Batch(len(cells), {field: [Objects(cells)]}), None, decimal, {})
    monkeypatch.setattr(meanings, "_MANY_CELLS", 1)
    index = {band: i for i, band in enumerate(bands)}
    at_once, alone = (
        take(column.positions(index), column.codes, -1).tolist()
        for column in (read(field, "loose", intervals) for read in (batch.matches, batch.labels))
    )
    assert at_once == alone
    assert set(alone) == {-1, 0, 1, 2}


def test_a_label_without_a_digit_makes_faulty_intervals_text():
    assert votes([5, "[0, 10]", "other"], "[0, 10]", "[5, 20]", "other") == [1, 0, 1]


def test_a_person_counts_once_in_an_interval():
    assert votes([20, 21, 70, 22], "[18, 65)", "[65, inf)", person=[1, 1, 1, 2]) == [2, 1]


def test_groups_of_several_columns_and_what_inspect_says_of_them():
    rows = {"age": [10, 30, 30, 120, math.nan], "sex": list("ffmff"), "x": ["a"] * 5}
    groups = {"by": ["age", "sex"], "groups": {"age": ["[0, 18)", "[18, 99)"], "sex": ["f", "m"]}}
    table = PrivateTable(rows, one_row_each=True, epsilon=1000)
    found = table.counts("x", candidates=["a"], epsilon=1000, **groups).value
    assert [each["a"] for each in found.values()] == [1, 0, 1, 1]
    seen = expmech.inspect("counts", rows, column="x", candidates=["a"], **groups)
    assert seen.unmatched_groups == {"age": {"120": 1}, "sex": {}}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["[0, 10]", "[10, 20]"], "overlap"),
        (["[0, 99)", "[100, 101)", pd.Interval(5, 6)], "overlap"),
        (["[0, 65]", "65+"], "overlap"),
        (["[0, 65)", 7], "overlap"),
        (["[0, 65)", "65 and over"], "not read as an interval"),
        (["[0, 1,000)"], "not read as an interval"),
        (["[2024-01, 2024-02)"], "not read as an interval"),
        (["[0, 65)", "[2024-01-01, inf)"], "not of one kind"),
        (["[65, 18)"], "holds no number"),
        (["[5, 5)"], "holds no number"),
    ],
)
def test_bad_intervals_are_refused_before_any_row_is_read(labels, message):
    with pytest.raises(ParameterError, match=f"candidates: .*{message}"):
        expmech.mode((never(0) for _ in range(1)), candidates=labels, epsilon=1)
    table = PrivateTable({"x": [1]}, one_row_each=True, epsilon=1)
    with pytest.raises(ParameterError, match=f"groups: .*{message}"):
        table.median("x", by="x", groups=labels, epsilon=1)
    assert table.spent == 0


def test_options_are_names_of_columns_and_may_overlap():
    ratings = {"[0, 5]": [0] * 9, "[3, 9]": [1] * 9}
    assert (
        expmech.best_option(ratings, options=list(ratings), bounds=(0, 1), epsilon=99) == "[3, 9]"
    )


@pytest.mark.parametrize("listed", ["[0,18),[18, 65)", '"[0, 18)","[18, 65)"', '"[0, 18)",[18,65)'])
def test_a_command_keeps_an_interval_whole(run, tmp_path, listed):
    (file := tmp_path / "ages.csv").write_text("age\n3\n18\n40\n")
    found = run("counts", file, "--column", "age", "--candidates", listed, "--epsilon", 1000)
    assert found[:2] == (0, "[0, 18)\t1\n[18, 65)\t2\n")
