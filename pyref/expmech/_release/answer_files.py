"""The answers of a release file: as CSV, as JSON, and as a wide table."""

import csv
import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from .._data.cells.rules import label
from .._text import printable
from .order import Release, plain
from .release_file import ReleaseFile
from .shape import Heading

#: Excel needs the byte-order mark to read UTF-8.
CSV_OPENING = '\ufeff"statistic",'
JSON_OPENING = '{\n  "format": "expmech-answers-'
#: In the table, the label of a column by which a row's statistics are not split.
ALL = "(all)"
#: Where a spreadsheet would see a formula. Some locales split a line at every semicolon.
_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-+=@－＋＝＠])')


def _cell(value: Any) -> Any:
    """A number stays a number. Any other value becomes text that no spreadsheet evaluates."""
    if value is None or (isinstance(value, float) and math.isinf(value)):
        return ""
    return value if type(value) in (int, float) else _FORMULA.sub("'", printable(value))


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + text.getvalue()


def _by(plan: ReleaseFile) -> list[Any]:
    return list(dict.fromkeys(column for order in plan.orders for column in order.shape.by))


def answers_csv(plan: ReleaseFile, releases: Sequence[Release]) -> str:
    """One row for each number or label."""
    columns = _by(plan)
    header = ["statistic", *(f"by_{name}" for name in columns), "item", "value", "low", "high"]
    rows: list[list[Any]] = [header]
    for order, release in zip(plan.orders, releases, strict=True):
        shape = order.shape
        if release.bounds is not None:
            rows.append([order.name, *(None for _ in columns), "bounds", None, *release.bounds])
        for group, *answer in shape.groups(release.value, release.interval):
            start = [order.name, *map(group.get, columns)]
            for item, value, interval in shape.parts(*answer):
                rows.append([*start, item, value, *(interval or (None, None))])
    return _csv(rows)


def table_csv(plan: ReleaseFile, releases: Sequence[Release]) -> str:
    """One row for each group, and a column for each statistic or each part of one.

    Statistics share a row if they have the same group, however each spells it.
    """
    columns = _by(plan)
    rows: dict[tuple[Any, ...], tuple[list[Any], dict[Heading, Any]]] = {}
    headings: dict[Heading, None] = {}
    for order, release in zip(plan.orders, releases, strict=True):
        own = order.shape.rows(release.value, release.interval)
        headings |= dict.fromkeys(order.shape.headings(own))
        for labels, cells in own:
            key = tuple(label(labels.get(column), order.request.match) for column in columns)
            names = [labels.get(column, ALL) for column in columns]
            rows.setdefault(key, (names, {}))[1].update(cells)
    lines = ([*names, *map(cells.get, headings)] for names, cells in rows.values())
    return _csv([[*columns, *map(str, headings)], *lines])


def is_table(plan: ReleaseFile, start: bytes) -> bool:
    """Whether a file is an earlier table of this release, with at least one of its statistics."""
    names = (_csv([[order.name]])[1:].rstrip()[:-1].encode() for order in plan.orders)
    header = start.partition(b"\n")[0]
    return header.startswith('\ufeff"'.encode()) and any(name in header for name in names)


def answers_json(plan: ReleaseFile, releases: Sequence[Release]) -> str:
    """The answers with their exact labels, each statistic's guarantee, and the total's."""
    statistics = [
        {
            "name": order.name,
            "job": order.request.name,
            "mechanism": release.mechanism,
            "sampler": plan.samplers[order.name],
            "answers": [
                {"group": group, "value": value, "interval": interval}
                for group, value, interval in order.shape.groups(release.value, release.interval)
            ],
            **({} if release.bounds is None else {"bounds": release.bounds}),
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
