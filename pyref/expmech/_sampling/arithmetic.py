"""Sums and products of numbers that are not negative, in float64 or at any precision.

Nothing here subtracts, so relative errors only add up. They are counted in roundings: one rounding
is a relative 2**-precision.
"""

from contextlib import AbstractContextManager
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import gmpy2

from .._arrays import Integers
from .._numbers import Ratio

#: Of dtype float64, or of MPFR's numbers.
type Numbers = NDArray[Any]

#: The error that np.exp is assumed to stay within, as in `floats`. MPFR's is one rounding.
EXP_ROUNDINGS = 4096


class Arithmetic:
    """Float64. Use it within `context()`."""

    precision = 53
    #: Exponents are clamped to this size, which keeps each exponential within the range of floats.
    clamp = 700

    def context(self) -> AbstractContextManager[Any]:
        """The settings that the other methods need."""
        return np.errstate(under="ignore")

    def quotient(self, numerator: int, denominator: int) -> Any:
        """A rational, rounded once."""
        return numerator / denominator

    def numbers(self, values: Integers) -> Numbers:
        """Integers, each rounded at most once."""
        return values.astype(np.float64)

    def _exp(self, exponents: Numbers) -> Numbers:
        return np.exp(exponents)

    @property
    def growth_roundings(self) -> int:
        """The error of `growth`. Four roundings of the exponent count as often as it is large."""
        return EXP_ROUNDINGS + 4 * self.clamp

    def growth(self, rate: Fraction, whole: Integers, part: Ratio) -> Numbers:
        """exp(rate · (whole + part)), for `part` in [0, 1), with the exponent clamped.

        A negative sum is taken as (whole + 1) - (1 - part), whose two terms cannot cancel.
        """
        (top, bottom), (some, of), negative = rate.as_integer_ratio(), part, whole < 0
        up, down = (self._clamped(top * each, bottom * of) for each in (some, of - some))
        exponents = self.numbers(whole + negative) * self._clamped(top, bottom)
        exponents += np.where(negative, -down, up)
        return self._exp(np.minimum(np.maximum(exponents, -self.clamp), self.clamp))

    def _clamped(self, numerator: int, denominator: int) -> Any:
        return self.quotient(min(numerator, self.clamp * denominator), denominator)


class Multiprecision(Arithmetic):
    """MPFR's numbers of so many bits, in arrays of objects."""

    def __init__(self, precision: int) -> None:
        self.precision = precision
        self.clamp = 14 * precision

    def context(self) -> AbstractContextManager[Any]:
        """A new context, seen by this thread alone."""
        context: AbstractContextManager[Any] = gmpy2.context(precision=self.precision)
        return context

    def quotient(self, numerator: int, denominator: int) -> Any:
        """A rational, rounded once."""
        return gmpy2.mpfr(gmpy2.mpq(numerator, denominator))

    def numbers(self, values: Integers) -> Numbers:
        """Integers, each rounded at most once."""
        return np.fromiter(map(gmpy2.mpfr, values.tolist()), object, len(values))

    def _exp(self, exponents: Numbers) -> Numbers:
        return np.fromiter(map(gmpy2.exp, exponents.tolist()), object, len(exponents))


def sums_from(terms: Numbers) -> Numbers:
    """The sum from each term to the last, along the last axis."""
    return np.add.accumulate(terms[..., ::-1], -1)[..., ::-1]


class RangeSums:
    """The sum of any range of terms, as two stored sums: a difference of two could cancel.

    Row h cuts the terms into blocks of 2**h. An even block holds the sums from each term to the
    block's end, and an odd block those from its start to before each term. The highest bit in which
    a range's two ends differ names the row in which they lie in such a pair of blocks.
    """

    def __init__(self, terms: Numbers) -> None:
        self._size = len(terms)
        height = self._size.bit_length()
        padded = np.zeros(1 << height, terms.dtype)
        padded[: self._size] = terms
        self._rows = np.zeros((height + 1, 1 << height), terms.dtype)  # the last is for no terms
        for h in range(height):
            blocks, row = padded.reshape(-1, 2, 1 << h), self._rows[h].reshape(-1, 2, 1 << h)
            np.add.accumulate(blocks[:, 0, ::-1], -1, out=row[:, 0, ::-1])
            np.add.accumulate(blocks[:, 1, :-1], -1, out=row[:, 1, 1:])

    def between(self, start: Integers, stop: Integers) -> Numbers:
        """The sums of the terms from `start` to before `stop`. Terms outside the array are 0."""
        start = np.minimum(np.maximum(start, 0), self._size)
        stop = np.minimum(np.maximum(stop, start), self._size)
        row = (np.frexp(start ^ stop)[1] - 1) * np.int64(self._rows.shape[1])
        sums: Numbers = self._rows.take(row + start) + self._rows.take(row + stop)
        return sums
