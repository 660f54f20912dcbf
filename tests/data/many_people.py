"""Tables whose ids are spelt in many ways, and a query of every kind, for each way of running."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from expmech._data.summaries.queries import (
    BinCounts,
    Condition,
    Grouping,
    LabelCounts,
    RatingSums,
    StepTotals,
)
from expmech._data.summaries.steps import Steps

from .test_groupings import contents

#: Each line is one person. The last is no one.
SPELLINGS = [
    ["7", "7.0", " 7", "7.00\t"],
    ["007", " 007"],
    ["0", "0.0"],
    ["-3", "-3.0"],
    ["2.5", "2.5 "],
    ["9223372036854775807", "9223372036854775807.0"],
    ["9223372036854775808", " 9223372036854775808"],
    ["ann", " ann", "ann\u00a0"],
    ["Ann"],
    ["Peña", "Peña "],
    [None, "", "nan", "#N/A "],
]
COLUMNS = ("id", "region", "item", "x")


def tables(ids=None):
    """Lists of rows, of which all but the ids are text."""
    cells = [
        st.sampled_from([text for person in SPELLINGS for text in person]) if ids is None else ids,
        st.sampled_from(["n", "N ", "s", "w", "NA", "na", None]),
        st.sampled_from(["d", "c", "B", "b", "a", "NULL", "1", "1.0", None]),
        st.sampled_from(["0", "0.1", "1", "2.5", "$7", "1e300", "-inf", "x", None]),
    ]
    return st.lists(st.tuples(*cells), min_size=8, max_size=40)


_STEPS, _EDGES = Steps(np.array([-1, 0, 1, 2, 4, 8.0])), np.array([0.05, 1, 3])
_UNGROUPED = [
    LabelCounts("item", ["b", "a", "1"], max_items=1),
    LabelCounts("item", ["B"], "exact"),
    LabelCounts("item", None, max_items=2),
    LabelCounts("item", None, max_rows=2),
    LabelCounts("x", ["[0, 1)", "[1, 9)"]),
    *(BinCounts("x", _EDGES, None, rule, 4) for rule in ("spread", "median", "mean", "sum")),
    RatingSums(["x", "item"], 0, 4, 8),
    *(StepTotals("x", _STEPS, rule) for rule in ("mean", "sum", "rows")),
]
_VARIATIONS = [
    {},
    {"grouping": Grouping(("region",), [("s",), ("n",), ("na",)], 2, sized=True)},
    {"grouping": Grouping(("region", "item"), None, 2)},
    {"grouping": Grouping(("region",), None, 1), "where": (Condition("x", ["[0, 3)"]),)},
]
#: For each way to group and filter, every kind of query.
QUERIES = [[replace(query, **changes) for query in _UNGROUPED] for changes in _VARIATIONS]


def summaries(source, queries):
    return list(map(contents, source.summarise(queries)))


def inspected(source, query):
    summary, reading = source.inspect(query, (0, 2))
    return contents(summary), replace(reading, multiline_records=None)
