"""An order, drawn many times on stand-in data, to show its likely errors. It is not private.

It reports errors and shares withheld, and never an answer that was drawn.
"""

import math
import os
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from .._data.source import Source
from .order import Order
from .yardsticks import Miss, yardstick_of

#: A statistic is run until it has this many groups' answers, within the limits below.
_ANSWERS = 2000
_FEWEST_RUNS, _MOST_RUNS = 5, 200
#: Groups are reported by their number of people, in bands that begin at these.
_BANDS = (0, 1, 10, 30, 60, 100, 300, 1000, 10_000)


@dataclass(frozen=True)
class Errors:
    """What became of some numbers or picks. A figure is NaN where nothing gives it."""

    withheld: float
    #: The median error, and the one that 1 in 20 exceeds, of those that were given.
    typical: float
    rare: float
    #: The median of the error over the exact value, where there is one.
    relative: float

    @classmethod
    def of(cls, misses: Sequence[Miss]) -> Self:
        """The figures of these misses."""
        given = [(miss.error, miss.exact) for miss in misses if miss.error is not None]
        errors = [error for error, _ in given]
        return cls(
            1 - len(given) / len(misses),
            _quantile(errors, 0.5),
            _quantile(errors, 0.95),
            _quantile([error / abs(exact) for error, exact in given if exact], 0.5),
        )


@dataclass(frozen=True)
class Rehearsal:
    """One statistic's errors: by the size of group if it has groups, and otherwise by level."""

    runs: int
    unit: str
    rows: dict[str, Errors]


def _quantile(numbers: Sequence[float], q: float) -> float:
    known = [number for number in numbers if not math.isnan(number)]
    return float(np.quantile(known, q, method="inverted_cdf")) if known else math.nan


def _band(band: int, groups: int) -> str:
    first, *later = _BANDS[band:]
    people = f"{first:,} to {later[0] - 1:,} people" if later else f"{first:,} people or more"
    return f"{groups:,} group{'' if groups == 1 else 's'} of {people if first else 'no one'}"


def _by_level(misses: Iterator[Miss]) -> dict[str, list[Miss]]:
    rows = defaultdict(list)
    for miss in misses:
        name = "all" if miss.level is None else f"q = {float(miss.level):g}"
        rows[name if math.isnan(miss.exact) else f"{name}, which is {miss.exact:,.10g}"].append(
            miss
        )
    return rows


def _by_size(sizes: list[int], misses: list[Iterator[Miss]]) -> dict[str, list[Miss]]:
    bands = defaultdict(list)
    for size, own in zip(sizes, misses, strict=True):
        bands[bisect_right(_BANDS, size) - 1].append(own)
    return {
        _band(band, len(groups)): [miss for own in groups for miss in own]
        for band, groups in sorted(bands.items())
    }


def rehearse(order: Order, source: Source) -> Rehearsal:
    """Draw as the release would, from one summary, and hold each answer to the exact statistic."""
    job, yardstick = order.job, yardstick_of(order, source)
    summary, exact = source.summarise([job.filtered_query(), yardstick.query])
    runs = min(max(_ANSWERS // max(len(summary.tallies), 1), _FEWEST_RUNS), _MOST_RUNS)
    drawn = [order.release(order.outcomes(summary, os.urandom)).value for _ in range(runs)]
    if (groups := job.scope.groups) is None:
        rows = _by_level(yardstick.misses(exact, drawn))
    else:
        assert exact.sizes is not None
        names = groups.names if exact.keys is None else map(groups.name_of, exact.keys)
        misses = [  # a group that is not found counts as withheld
            yardstick.misses(exact.of_groups([i]), [answers.get(name) for answers in drawn])
            for i, name in enumerate(names)
        ]
        rows = _by_size(exact.sizes.tolist(), misses)
    errors = {name: Errors.of(own) for name, own in rows.items() if own}
    return Rehearsal(runs, yardstick.unit, errors)
