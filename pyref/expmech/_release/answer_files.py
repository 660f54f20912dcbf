"""The answers of a release file, as CSV and as JSON."""

import csv
import io
import json
import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from .._text import printable
from .order import Order, Release, plain
from .release_file import ReleaseFile

#: Excel needs the byte-order mark to read UTF-8.
CSV_OPENING = '\ufeff"statistic",'
JSON_OPENING = '{\n  "format": "expmech-answers-'
#: Where a spreadsheet would see a formula. Some locales split a line at every semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-+=@－＋＝＠])')


def _by(order: Order) -> tuple[Any, ...]:
    grouping = order.job.scope.grouping
    return () if grouping is None else grouping.columns


def _groups(order: Order, release: Release) -> Iterator[tuple[dict[str, Any], Any, Any]]:
    """Each group's label in each column of `by`, its answer, and its interval."""
    if not (by := _by(order)):
        yield {}, release.value, release.interval
        return
    for group, value in release.value.items():
        labels = group if isinstance(group, tuple) else (group,)
        yield dict(zip(by, labels, strict=True)), value, (release.interval or {}).get(group)


def _level(q: Fraction) -> int | float:
    return int(q) if q.denominator == 1 else float(q)


def _items(order: Order, value: Any, interval: Any) -> Iterator[tuple[Any, Any, Any]]:
    """The parts of one answer: what each is, its value, and its interval.

    A withheld answer has the parts that it would have had, without their values.
    """
    if isinstance(levels := getattr(order.request, "q", None), tuple):
        nothing = [None] * len(levels)
        yield from zip(map(_level, levels), value or nothing, interval or nothing, strict=True)
    elif value in ([], {}):
        yield None, None, None
    elif isinstance(value, dict):
        yield from ((label, count, None) for label, count in value.items())
    elif isinstance(value, list):
        yield from ((place, pick, None) for place, pick in enumerate(value, 1))
    else:
        yield None, value, interval


def _cell(value: Any) -> Any:
    """A number stays a number. Any other value becomes text that no spreadsheet evaluates."""
    if value is None or (isinstance(value, float) and math.isinf(value)):
        return ""
    return value if type(value) in (int, float) else _FORMULA.sub("'", printable(value))


def answers_csv(plan: ReleaseFile, releases: Sequence[Release]) -> str:
    """One row for each number or label."""
    columns = list(dict.fromkeys(column for order in plan.orders for column in _by(order)))
    header = ["statistic", *(f"by_{name}" for name in columns), "item", "value", "low", "high"]
    rows: list[list[Any]] = [header]
    for order, release in zip(plan.orders, releases, strict=True):
        for group, *answer in _groups(order, release):
            start = [order.name, *map(group.get, columns)]
            for item, value, interval in _items(order, *answer):
                rows.append([*start, item, value, *(interval or (None, None))])
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()


def answers_json(plan: ReleaseFile, releases: Sequence[Release]) -> str:
    """The answers with their exact labels, each statistic's guarantee, and the total's."""
    statistics = [
        {
            "name": order.name,
            "job": order.request.name,
            "mechanism": release.mechanism,
            "answers": [
                {"group": group, "value": value, "interval": interval}
                for group, value, interval in _groups(order, release)
            ],
            "error": order.job.error(order.cost.allowance, plan.beta),
            "error_unit": order.job.error_unit,
            **order.job.facts_at(order.cost.allowance, plan.beta),
            "guarantee": release.guarantee.to_dict(),
        }
        for order, release in zip(plan.orders, releases, strict=True)
    ]
    document = {
        "format": "expmech-answers-1",
        "guarantee": plan.guarantee.to_dict(),
        "beta": float(plan.beta),
        "statistics": statistics,
    }
    return json.dumps(plain(document), indent=2) + "\n"
