"""Two-sided geometric noise: the integer n with probability proportional to a^|n|, a = exp(-rate).

One real U decides a draw. Lean: `Oracle.drawGeometric`. Take the whole m with a^(m+1) ≤ U < a^m.
The noise is m if U/a^m is at least 2a/(1 + a), and -(m + 1) if it is less.

A logarithm only guesses m. The first attempt checks the guess in float64, where u = 2⁻⁵³:

| Step                                                             | Relative error |
|------------------------------------------------------------------|----------------|
| a^m: rate and rate·m ≤ 45 are rounded, then np.exp (see `floats`) | 95u + 4096u    |
| The ends of U's interval, the division, and the margin's product | 5u             |
| a: the rate, at most 500, is rounded, then np.exp                | 500u + 4096u   |
| 2a/(1 + a): no more than the error of a, and two roundings       | 2u more        |

MARGIN exceeds their sum, 8794u. A rate above 500 is taken as 500: either way, a is far below any U
whose first 64 bits are not all 0. A draw within the margin of a boundary is settled in integers.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
lazy import gmpy2

from .._arrays import Integers
from .._errors import ParameterError
from .floats import CHUNK, CLAMP, UNIT
from .problem import Problem
from .randomness import RandomBytes, interval, read
lazy from . import precise

MARGIN = 9000 * UNIT
#: The least rate. At this one the noise is about a billion, and 1 draw in 250 is settled slowly.
MIN_RATE = Fraction(1, 10**9)
#: U = 0 has no outcome. A source that begins with so many zero bytes is broken.
_MAX_ZEROS = 1024


@np.errstate(all="ignore")
def _attempt(words: NDArray[np.uint64], rate: float) -> tuple[Integers, NDArray[np.bool_]]:
    """For the first 64 bits of each U: the noise, and whether that is certain."""
    a = np.exp(-rate)
    middle = 2 * a / (1 + a)
    lowest = words * 2.0**-64
    highest = lowest + 2.0**-64
    m = np.floor(np.log(highest) / -rate)
    power = np.exp(m * -rate)
    low, high = lowest / power * (1 - MARGIN), highest / power * (1 + MARGIN)
    negative = high < middle
    certain = (negative & (a < low)) | ((middle < low) & (high < 1))
    return (m - negative * (2 * m + 1)).astype(np.int64), certain


def powers(rate: Fraction, exponents: list[int], precision: int) -> list[tuple[int, int]]:
    """A lower and an upper bound on each power of a, in units of 2**-precision."""
    problem = Problem([0, *(-n for n in exponents)], rate.as_integer_ratio())
    return list(zip(*precise.enclose(problem, 1, len(exponents) + 1, precision), strict=True))


def _decide(rate: Fraction, digits: bytes) -> int | None:
    """The noise of every U that starts with `digits`, or None."""
    u, bits = interval(digits)
    precision = bits + 16
    with gmpy2.context(precision=precision):
        highest = gmpy2.mul_2exp(gmpy2.mpfr(u + 1), -bits)
        m = int(gmpy2.floor(-gmpy2.log(highest) / gmpy2.mpq(rate)))
    (a_low, a_high), (power_low, _), (next_low, next_high) = powers(rate, [1, m, m + 1], precision)
    one, low, high = 1 << precision, u << 16, (u + 1) << 16
    if 2 * next_high * one <= low * (one + a_low) and high <= power_low:
        return m
    if next_high <= low and high * (one + a_high) <= 2 * next_low * one:
        return -(m + 1)
    return None


def _settle(rate: Fraction, digits: bytes, random_bytes: RandomBytes) -> int:
    while (value := _decide(rate, digits)) is None:
        if digits.startswith(bytes(_MAX_ZEROS)):
            raise ParameterError("random_bytes gives only zeros, for which noise has no value")
        digits = digits + read(random_bytes, len(digits))
    return value


def of_words(rate: Fraction, words: NDArray[np.uint64], random_bytes: RandomBytes) -> Integers:
    """The noise of each U, from its first 64 bits. The few that need more read them in turn."""
    nearest = float(rate) if rate < int(-CLAMP) else -CLAMP
    values, certain = np.empty(len(words), np.int64), np.empty(len(words), np.bool_)
    for start in range(0, len(words), CHUNK // 4):
        part = slice(start, start + CHUNK // 4)
        values[part], certain[part] = _attempt(words[part], nearest)
    for i in np.flatnonzero(~certain).tolist():
        values[i] = _settle(rate, words.item(i).to_bytes(8), random_bytes)
    return values


def noise(rate: Fraction, size: int, random_bytes: RandomBytes) -> Integers:
    """`size` independent draws, at a rate of at least MIN_RATE (`ExpMech.law_drawGeometric`)."""
    return of_words(rate, np.frombuffer(read(random_bytes, 8 * size), ">u8"), random_bytes)


@lru_cache(maxsize=16)
def cutoff(rate: Fraction, chance: Fraction) -> int:
    """A whole m ≥ 0 that the noise reaches with probability at most `chance`.

    That probability is a^m/(1 + a) (`ExpMech.geometric_Ici`). This m is the least for which it is
    below `chance` by more than a relative 2⁻⁶⁰.
    """
    bits = math.ceil(1 / chance).bit_length()
    precision = bits + 64

    def rare(m: int) -> bool:
        (a_low, _), (_, power_high) = powers(rate, [1, m], precision)
        return power_high <= chance * ((1 << precision) + a_low)

    enough = math.ceil(bits / rate)  # there, a^m ≤ exp(-bits) < chance
    return bisect_left(range(enough), True, key=rare)
