"""Each group's exact total, once every value is clamped to two of the edges. Not private."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._data.summaries.steps import Held, Steps


class Clamped(NamedTuple):
    """Python integers for each group. The totals and the bounds are whole numbers of `unit`."""

    people: NDArray[Any]
    totals: NDArray[Any]
    low: int
    high: int
    unit: Fraction


def clamped(held: Held, groups: int, steps: Steps, ends: tuple[int, int]) -> Clamped:
    """The totals within the edges at the positions `ends`. Lean: `Oracle.Fast.Totals.clamped`."""
    bounds = [Fraction(steps.edges.item(end)) for end in ends]
    inside = np.flatnonzero((ends[0] < held.steps) & (held.steps <= ends[1]) & (held.totals != 0))
    shifts = steps.shifts[held.steps[inside]]
    shift = max(int(shifts.max(initial=0)), *(b.denominator.bit_length() for b in bounds))
    low, high = (int(bound * 2**shift) for bound in bounds)

    def by_group(chosen: NDArray[Any] | slice, amounts: NDArray[Any]) -> NDArray[Any]:
        totals = np.zeros(groups, amounts.dtype)
        np.add.at(totals, held.groups[chosen], amounts)
        return totals.astype(object)

    below, above, people = (
        by_group(chosen, held.counts[chosen])
        for chosen in (held.steps <= ends[0], held.steps > ends[1], slice(None))
    )
    within = by_group(inside, held.totals[inside] << (shift - shifts).astype(object))
    return Clamped(people, below * low + within + above * high, low, high, Fraction(1, 2**shift))
