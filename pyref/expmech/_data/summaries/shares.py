"""What one person's many values come to. Each rule sees that person's values alone, in no order.

An *owner* is a person, or a person in one group. `owners` has the owner of each row. Owners come
back in order.
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from .people import Hashes
from .totals import starts_of, summed

#: A value in fixed point is two halves of so many bits, so that 2³¹ of either add up in an int64.
_HALF = 31


def lower_medians(owners: Integers, values: Integers, size: int) -> tuple[Integers, Integers]:
    """Each owner, and the lower median of their values, which are from 0 to `size` - 1.

    Lean: `Oracle.lowerMedian`.
    """
    keys = owners * size + values
    keys.sort()
    starts = starts_of(keys // size)
    middles = starts + (np.diff(starts, append=len(keys)) - 1) // 2
    owner, median = np.divmod(keys[middles], size)
    return owner, median


def spread(
    owners: Integers,
    values: Integers,
    size: int,
    units: int,
    hashes_of: Callable[[Integers], Hashes],
    at_most: bool = False,
) -> tuple[Integers, Integers, Integers]:
    """Each pair of an owner and a value from 0 to `size` - 1, and how many units lie on it.

    An owner with m values has the offset o = hash mod m. Unit j lies on the value of rank
    ⌊(j·m + o) / units⌋, so the least c values have ⌈(c·units - o) / m⌉ units among them. If
    `at_most`, an owner has no more units than values.
    """
    keys, counts = summed(owners * size + values, None)
    owners, values = np.divmod(keys, size)
    starts = starts_of(owners)
    distinct, rows = np.diff(starts, append=len(keys)), np.add.reduceat(counts, starts)
    varied = distinct > 1  # the others need no hash, which is slow for ids that are text
    offsets = np.zeros(len(starts), np.int64)
    offsets[varied] = hashes_of(owners[starts[varied]]) % rows[varied].astype(np.uint64)
    so_far = counts.cumsum() - (rows.cumsum() - rows).repeat(distinct)
    laid = rows.clip(max=units).repeat(distinct) if at_most else units
    placed = -((offsets.repeat(distinct) - so_far * laid) // rows.repeat(distinct))
    weights = np.diff(placed, prepend=0)
    weights[starts] = placed[starts]
    return owners, values, weights


def _by_owner(
    operation: np.ufunc, owners: Integers, values: NDArray[Any], start: float
) -> NDArray[Any]:
    """For each number up to the last owner's, `operation` on `start` and that owner's values."""
    results = np.full(int(owners.max(initial=-1)) + 1, start, values.dtype)
    operation.at(results, owners, values)
    return results


def whole_means(owners: Integers, values: NDArray[Any]) -> tuple[Integers, NDArray[Any]]:
    """Each owner, and the mean of their integers, rounded down. Lean: `Oracle.meanRatings`."""
    rows = np.bincount(owners)
    present = np.flatnonzero(rows)
    return present, _by_owner(np.add, owners, values, 0)[present] // rows[present]


class Sums:
    """Each owner's sum and mean of floats, none of which is NaN.

    An infinity counts as the largest float. A value is cut to a whole number of steps, where 2⁶²
    steps are the least power of two above all of its owner's magnitudes. Whole numbers add up
    exactly, so the order of the rows cannot matter, and a huge value touches no other owner.
    """

    @np.errstate(all="ignore")
    def __init__(self, owners: Integers, values: Floats) -> None:
        if np.isinf(values).any():
            values = values.clip(-sys.float_info.max, sys.float_info.max)
        rows = np.bincount(owners)
        self.owners: Integers = np.flatnonzero(rows)
        least = _by_owner(np.minimum, owners, values, np.inf)
        greatest = _by_owner(np.maximum, owners, values, -np.inf)
        shifts = 2 * _HALF - np.frexp(np.maximum(-least, greatest))[1]
        if shifts.max(initial=0) < sys.float_info.max_exp:  # a product is the same, and quicker
            steps = (values * np.ldexp(1.0, shifts).take(owners)).astype(np.int64)
        else:
            steps = np.ldexp(values, shifts.take(owners)).astype(np.int64)
        high = _by_owner(np.add, owners, steps >> _HALF, 0)
        low = _by_owner(np.add, owners, steps & (2**_HALF - 1), 0)
        self._steps, self._shifts, self._rows, self._least, self._greatest = (
            each[self.owners] for each in (high * 2.0**_HALF + low, shifts, rows, least, greatest)
        )

    @np.errstate(all="ignore")
    def totals(self) -> Floats:
        """Each owner's sum. It is an infinity if it is beyond the floats."""
        totals: Floats = np.ldexp(self._steps, -self._shifts)
        return totals

    @np.errstate(all="ignore")
    def means(self) -> Floats:
        """Each owner's mean. No rounding takes it outside their values, so equal ones keep it."""
        means: Floats = np.ldexp(self._steps / self._rows, -self._shifts)
        return means.clip(self._least, self._greatest)
