"""A table and its neighbour, in every form and type, both have the oracle's scores.

Lean bounds how far the oracle's scores move between neighbours, so the same bound then holds for
stored data: no row changes how another is read.
"""

from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from expmech._data.cells import series
from expmech._data.cells.segments import Objects
from expmech._data.readers import batches, delimited, engines
from expmech._data.summaries import answering

from ..crosscheck.planting import plant
from . import forms
from .columns import TEXT, TYPES
from .logical import Row, Setting


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    """Lines of text go to both parsers, and columns come in several batches, to two threads."""
    monkeypatch.setattr(delimited, "BLOCK", 30)
    monkeypatch.setattr(batches, "BATCH_CELLS", 1)
    monkeypatch.setattr(batches, "_FEWEST_ROWS", 11)
    monkeypatch.setattr(answering, "_MANY_ROWS", 11)


def check_neighbours(oracle, setting, tables, chosen=forms.FORMS, names=None):
    for table in tables:
        setting.check(oracle, table, chosen, names)


def ordinary_then_extreme(kind):
    """Ordinary rows; and those with every cell of the type, in every role, before and after."""
    a, b = kind.cells[:2]
    rows = [Row(a, a, a, b), Row(a, b, b, a), Row(b, a, a, a), Row(b, a, b, b), Row(b, b, a, a)]
    others = [
        Row(*(kind.cells[(i + k) % len(kind.cells)] for k in (0, 0, 1, 2))) for i in range(20)
    ]
    others = others[: len(kind.cells)] + [Row(a, b, cell, cell) for cell in kind.cells]
    return rows, others[::2] + rows + others[1::2]


@pytest.mark.parametrize("name", TYPES)
def test_every_cell_of_every_type_in_every_form(oracle, name):
    kind = TYPES[name]
    _, table = ordinary_then_extreme(kind)
    check_neighbours(oracle, Setting(kind, True, 1), [table])
    # With labels alone an engine groups the rows itself.
    check_neighbours(oracle, Setting(kind, False, 1), [table], names=["mode"])


@st.composite
def neighbours(draw, kinds=TYPES):
    """A setting, a table, and the table with one row or person changed, added or removed."""
    kind = TYPES[draw(st.sampled_from(list(kinds)))]
    setting = Setting(kind, draw(st.booleans()), draw(st.sampled_from([None, 1, 2])))
    cells = st.sampled_from(kind.cells)
    mostly_ordinary = st.sampled_from(kind.cells[:2]) | cells
    table = draw(st.lists(st.builds(Row, *[mostly_ordinary] * 4), max_size=12))
    who = draw(cells)
    new = draw(st.lists(st.builds(Row, st.just(who), cells, cells, cells), max_size=4))
    if setting.person:
        other = [row for row in table if row.id.person != who.person] + new
    else:
        other = table[draw(st.integers(0, 1)) :] + new[:1]
    return setting, [table, draw(st.permutations(other))]


def test_neighbours(oracle, request):
    @settings(max_examples=request.config.getoption("--cases") // 40)
    @given(neighbours(), st.sampled_from([None, ["mode"]]))
    def check(case, names):
        check_neighbours(oracle, *case, names=names)

    check()


SPARK_TYPES = ["string", "binary", "bool", "int8", "int16", "int32", "int64", "float32", "float64"]
SPARK_TYPES += ["decimal128", "date32", "timestamp_us", "zoned_us", "duration_us"]


@pytest.fixture(scope="module")
def spark_forms(spark):
    def plain_spark(kind, columns):
        return spark.createDataFrame(forms.arrow(kind, columns))

    def collated(collation):
        def collated_spark(kind, columns):
            if kind.cells is not TEXT:
                return None
            expressions = (f"`{name}` COLLATE {collation} AS `{name}`" for name in columns)
            return plain_spark(kind, columns).selectExpr(*expressions)

        return collated_spark

    return [plain_spark, *map(collated, ["UTF8_LCASE", "UNICODE_CI_AI"])]


@pytest.mark.spark
@pytest.mark.parametrize("name", SPARK_TYPES)
def test_every_cell_of_every_type_in_spark(oracle, spark_forms, name):
    _, table = ordinary_then_extreme(TYPES[name])
    check_neighbours(oracle, Setting(TYPES[name], True, 1), [table], spark_forms)
    check_neighbours(oracle, Setting(TYPES[name], False, None), [table], spark_forms)


@pytest.mark.spark
@settings(max_examples=4)
@given(case=neighbours(SPARK_TYPES))
def test_neighbours_in_spark(oracle, spark_forms, case):
    check_neighbours(oracle, *case, spark_forms)


def cast_by_pandas(real, column):
    """One missing cell turns integer categories into floats, which cannot tell large ids apart."""
    return Objects(np.asarray(column).astype(str).tolist())


def cast_by_arrow(real, column):
    """One cell that is not UTF-8 stops the cast."""
    return real(column.cast("string"))


def merged_by_equality(real, run):
    """`==` merges values that do not mean the same."""
    values = list(dict.fromkeys(run.cells))
    return values, np.array([values.index(cell) for cell in run.cells])


def collated(real, engine, wanted, grouped, rows):
    """The engine groups text by its own collation."""
    keys = ", ".join(f"#{place + 1}" for place in wanted)
    return [engine._native.aggregate(f"{keys}, count(*)", keys).to_arrow_table().columns]


def in_new_york(kind, columns):
    def local(value):
        return value and value.astimezone(ZoneInfo("America/New_York"))

    return {name: list(map(local, cells)) for name, cells in forms.lists(kind, columns).items()}


@pytest.mark.parametrize(
    ("function", "fault", "form", "name", "person"),
    [
        (series.segment_of, cast_by_arrow, forms.arrow, "large_binary", True),
        (series.segment_of, cast_by_pandas, forms.pandas_categories, "int64", True),
        (Objects.distinct, merged_by_equality, in_new_york, "zoned_ns", True),
        (engines.DuckDB._query, collated, forms.collated_duck, "string", False),
    ],
    ids=lambda value: getattr(value, "__name__", None),
)
def test_it_fails_on_an_engines_own_reading(
    oracle, monkeypatch, function, fault, form, name, person
):
    """Each fault passes on ordinary rows, and is caught once other rows join them."""
    ordinary, extreme = ordinary_then_extreme(TYPES[name])
    setting = Setting(TYPES[name], person, None)
    check_neighbours(oracle, setting, [extreme], [form], ["mode"])
    plant(monkeypatch, function, fault)
    check_neighbours(oracle, setting, [ordinary], [form], ["mode"])
    with pytest.raises((AssertionError, pa.ArrowInvalid), match=f"{form.__name__}|UTF8"):
        check_neighbours(oracle, setting, [extreme], [form], ["mode"])
