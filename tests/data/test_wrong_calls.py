"""Neighbouring tables under wrong calls: both give the same refusal, or both answer.

The exceptions are those of the trust page. Each has an example here, and no other is let through.
"""

import datetime as dt
import os
import re
from collections import OrderedDict, deque, namedtuple
from contextlib import nullcontext
from decimal import Decimal
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech import TableFile
from expmech._data.readers import delimited

from . import forms
from .columns import NULL, TYPES, Cell, Type
from .logical import Row
from .test_cells import ODD
from .test_neighbours import ordinary_then_extreme
from .test_parts import small_parts

pytestmark = pytest.mark.filterwarnings("error")
ANSWER = "an answer"
JOBS = {
    "mode": lambda table, x, **k: table.mode(x, candidates=["a", 1], **k),
    "counts": lambda table, x, **k: table.counts(x, delta=1e-6, max_items=1, **k),
    "median": lambda table, x, **k: table.median(x, candidates=[0, 1], **k),
    "sum": lambda table, x, **k: table.sum(x, **k),
    "mean": lambda table, x, **k: table.mean(x, bounds=(0, 1), **k),
    "count": lambda table, x, **k: table.count(of="rows", **k),
    "rows": lambda table, x, **k: table.counts(x, candidates=["a"], of="rows", max_rows=2, **k),
    "ratings": lambda table, x, **k: table.best_option(x and [x, "y"], bounds=(0, 1), **k),
}


def outcome(data, job="mode", column="x", person=None, by=None):
    """What a user sees of a call. An error that is not a refusal fails the test."""
    groups = {} if by is None else {"by": by, "groups": ["a", 1], "max_groups": 1}
    try:
        table = expmech.PrivateTable(
            data, person=person, one_row_each=person is None, epsilon=1, delta=1e-6
        )
        JOBS[job](table, column, epsilon=1, **groups)
    except expmech.Error as error:
        return f"{type(error).__name__}: {error}"
    return ANSWER


def unusual(dtype, *values):
    return Type(dtype, [*(Cell(value, None) for value in values), NULL])


UNUSUAL = {
    "list": unusual(pa.list_(pa.int8()), [1], [], [None, 2]),
    "struct": unusual(pa.struct({"x": pa.string()}), {"x": "a"}, {"x": None}),
    "map": unusual(pa.map_(pa.string(), pa.int8()), [("a", 1)], []),
    "null": unusual(pa.null(), None, None),
    "opaque": unusual(pa.opaque(pa.binary(), "shape", "maps"), b"a", b"0123456789abcdef"),
}
TYPED_FORMS = [forms.arrow, forms.pandas_on_arrow, forms.polars, forms.lazy_polars]
TYPED_FORMS += [forms.duck, forms.lossless_duck, forms.parquet]
#: Right names and wrong ones, among them a position and what some cells hold.
names = st.sampled_from(["x", "x", " X", "y", "id", "Pena", "7", "1", "absent", "", 0, 9, None])
calls = st.tuples(st.sampled_from(list(JOBS)), names, st.none() | names, st.none() | names)


def check_alike(kind, form, tables, call):
    columns = ({name: [getattr(r, name) for r in t] for name in Row._fields} for t in tables)
    stored = [form(kind, each) for each in columns]
    if stored[0] is not None:
        stored = [list(data) if form is forms.named_tuples else data for data in stored]
        assert len({outcome(data, *call) for data in stored}) == 1, (form.__name__, call)


@settings(max_examples=500)
@given(st.sampled_from(list(TYPES)), st.sampled_from(forms.FORMS), calls, st.data())
def test_a_wrong_column_in_every_form(name, form, call, data):
    """Some rows, those and one more, and those with one changed."""
    kind = TYPES[name]
    rows = st.builds(Row, *[st.sampled_from(kind.cells)] * 4)
    table = ordinary_then_extreme(kind)[0][:1] + data.draw(st.lists(rows, max_size=2))
    neighbours = [[data.draw(rows), *table] for _ in range(2)]
    check_alike(kind, form, [table, *neighbours], call)


@pytest.mark.parametrize("name", UNUSUAL)
@pytest.mark.parametrize("form", TYPED_FORMS, ids=lambda form: form.__name__)
def test_an_unusual_type_in_every_role(name, form):
    """With a schema, even the empty table fares alike."""
    kind = UNUSUAL[name]
    tables = [[], *([Row(*[cell] * 4)] for cell in kind.cells)]
    for call in [*product(JOBS, "x"), ("mode", "x", "id"), ("median", "x", None, "group")]:
        check_alike(kind, form, tables, call)


class Touchy:
    """A row or a cell that raises at whatever is asked of it."""

    def _fail(self, *_):
        raise RuntimeError

    keys = __getitem__ = __len__ = __hash__ = _fail


def nested(depth):
    cell = ()
    for _ in range(depth):
        cell = (cell,)
    return cell


(RELEASED := memoryview(b"a")).release()
CELLS = [*ODD, "a", 1, b"\xff", dt.date.min, dt.timedelta(1), Decimal("sNaN"), 1j, {1}, Touchy()]
CELLS += [RELEASED, nested(2000), range(10**30), np.array(1), os.environ, deque([1])]
Named = namedtuple("Named", ["x", "y", "id"])
SHAPES = [
    lambda cell: cell,
    lambda cell: [cell],
    lambda cell: (cell, cell),
    lambda cell: Named(cell, cell, cell),
    lambda cell: {"x": cell, "y": cell, "id": cell},
    lambda cell: OrderedDict({"X": cell, " x": cell, 0: cell}),
    lambda cell: pd.Series(forms.objects([Cell(cell, None)] * 2), ["x", "x"], object),
]


def test_rows_of_any_shape():
    """Beside a row that fits, no row matters. Where none fits, the refusal is one and the same."""
    odd = [shape(cell) for shape in SHAPES for cell in CELLS]
    for fitting, call in [
        (1, ("mode", None)),
        (1, ("median", None)),
        ((1, 1), ("counts", 1, 0)),
        (Named(1, 1, 1), ("median", "x", "id", "y")),
        ({"x": 1, "y": 1, "id": 1}, ("ratings", "x", "id")),
        ([1, 1], ("ratings", "x")),
    ]:
        assert {outcome([fitting, row], *call) for row in odd} == {ANSWER}
    for call in [("mode", None), ("median", None), ("median", "x"), ("ratings", "x")]:
        (refusal,) = {outcome([row], *call) for row in odd} - {ANSWER}
        assert refusal.startswith("DataError: no row")
    assert len({outcome([row], "ratings", None) for row in odd}) == 1


def text(content):
    return TableFile("t.csv", content=content)


def strict_cast(*cells):
    return pl.LazyFrame({"x": cells}).cast(pl.Int8)


def visits(count):
    return forms.parquet(TYPES["int8"], dict.fromkeys(("id", "x"), TYPES["int8"].cells[:count]))


#: For each exception: a table, its neighbour, and what one of the two is told.
EXCEPTIONS = {
    "A malformed file": (text(b"id,x\n"), text(b'id,x\n1,"a\n'), "malformed|is not utf-8"),
    "Quotes in doubt": (text(b"id|x\n"), text(b'id|x\n1|"a\nb"\n'), "quoting of .* ambiguous"),
    "Shifted columns": (text(b"id,x\n"), text(b"id,x\n1,2,3\n"), "fewer names"),
    "A header that may be a title": (text(b"x\n"), text(b"x\nid,x\n"), "both name the columns"),
    "A title that may be a header": (text(b"y\n"), text(b"y\nid,x\n"), "begins with no header"),
    "A file past a limit": (text(b"x\n"), text(b"x\n" + b"a" * 101), "too long a record"),
    "No room": (visits(1), visits(2), "need room"),
    "Objects of which none fits": ([{"y": 1}], [{"y": 1}, {"x": 1}], "no row has"),
    "Your own code": (strict_cast("1"), strict_cast("1", "a"), "conversion from"),
}


def test_the_trust_page_lists_these_exceptions():
    page = (Path(__file__).parents[2] / "docs/trust.md").read_text(encoding="utf-8")
    section = page.partition("## Where one record can show")[2].partition("\n## ")[0]
    assert re.findall(r"^\| \*\*(.+?)\*\* \|", section, re.MULTILINE) == list(EXCEPTIONS)


@pytest.mark.parametrize("name", EXCEPTIONS)
def test_each_exception_is_real(monkeypatch, tmp_path, name):
    monkeypatch.setattr(delimited, "MAX_RECORD", 100)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    *tables, told = EXCEPTIONS[name]
    seen = set()
    for table in tables:
        try:
            with small_parts(1, 0) if name == "No room" else nullcontext():
                seen.add(outcome(table, person="id" if name == "No room" else None))
        except pl.exceptions.InvalidOperationError as error:
            seen.add(str(error))
    seen.remove(ANSWER)
    assert re.search(told, seen.pop())


pieces = st.sampled_from(
    [b"x", b"y", b"a", b'"a\nb"', *(bytes([b]) for b in b'",,;\t|\r\n \0\xff')]
)


@settings(max_examples=600)
@given(
    st.sampled_from([b"", b"Title\n", b"Title, 2026\n"]),
    st.sampled_from([b"x", b"y", b",x", b"id,x", b"id, x", b"y;id", b"x\ty", b"y|z|x"]),
    st.booleans(),
    st.lists(pieces, max_size=8).map(b"".join),
)
def test_any_bytes_as_a_record_show_only_by_an_exception(title, header, has_fitting, record):
    has_several = len(re.findall(rb"\w+", header)) > 1
    top = title + header + b"\n" + (re.sub(rb"\w+", b"1", header) + b"\n") * has_fitting
    without, with_it = outcome(text(top)), outcome(text(top + record))
    excuses = ["A malformed file", "Quotes in doubt"]
    if not has_fitting:
        excuses.append("Shifted columns")
    if not (has_fitting and has_several):
        excuses.append("A header that may be a title")
    if with_it != without and not any(re.search(EXCEPTIONS[e][2], with_it) for e in excuses):
        assert header in (b"x", b"y")  # a title that may be a header
        assert re.search(EXCEPTIONS["A title that may be a header"][2], without)
        assert re.search(rb"[,;\t|]", record)
