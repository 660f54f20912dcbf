"""Discrete Gaussian noise: the integer n with probability proportional to exp(-rate·n²).

Its σ² is 1/(2·rate). It is drawn by rejection, in rounds of two reals (Canonne, Kamath and Steinke,
2020). With k = ⌊σ⌋, the first real proposes geometric noise y of the rate rate·(2k + 1). The second
accepts y if it is below p = exp(-rate·gap), where gap = (|y| - k)·(|y| - k - 1) is a whole number
that is not negative. More than half of the rounds accept. Lean: `Oracle.drawGaussian`.

The first attempt compares the real with p in float64, where u = 2⁻⁵³:

| Step                                                               | Relative error |
|--------------------------------------------------------------------|----------------|
| rate, gap and their product, which is at most 500, are rounded     | 1501u          |
| np.exp (see `floats`)                                              | 4096u          |
| The ends of the real's interval, and the margin's product          | 4u             |

MARGIN exceeds their sum. An exponent above 500 is taken as 500: either way, p is far below any real
whose first 64 bits are not all 0. A real within the margin of p is settled in integers.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from .._arrays import Integers
from .._errors import ParameterError
from .._numbers import log
from . import geometric
from .floats import CHUNK, CLAMP, UNIT
from .randomness import RandomBytes, interval, read

MARGIN = 6000 * UNIT
#: The least rate, at which σ is a billion.
MIN_RATE = geometric.MIN_RATE**2 / 2
#: A source is broken if it gets so many rounds in a row refused. The chance is below 2⁻¹⁰⁰⁰.
_MAX_ROUNDS = 1000
#: `cutoff` sums the weights in so many blocks on each side of 0, of which σ spans about 64.
_BLOCKS, _BLOCKS_IN_SIGMA = 256, 64
#: It sums so many weights of the tail one by one.
_TERMS = 64


def _whole_sigma(rate: Fraction) -> int:
    return math.isqrt(rate.denominator // (2 * rate.numerator))


@np.errstate(all="ignore")
def _attempt(
    words: NDArray[np.uint64], beyond: Integers, rate: float
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For the first 64 bits of each real, and |y| - k: whether it accepts, and is certain."""
    chance = np.exp(np.maximum(beyond * (beyond - 1.0) * -rate, CLAMP))
    lowest = words * 2.0**-64
    accepts = (lowest + 2.0**-64) * (1 + MARGIN) < chance
    return accepts, accepts | (chance < lowest * (1 - MARGIN))


def _settle(exponent: Fraction, digits: bytes, random_bytes: RandomBytes) -> bool:
    """Whether the real that starts with `digits` is below exp(-exponent). Lean: `Oracle.coin`."""
    while True:
        u, bits = interval(digits)
        ((low, high),) = geometric.powers(exponent, [1], bits + 16)
        if (below := (u + 1) << 16 <= low) or high <= u << 16:
            return below
        digits = digits + read(random_bytes, len(digits))


def _accepted(rate: Fraction, rounds: int, random_bytes: RandomBytes) -> Integers:
    """The proposals that so many rounds accept. Lean: `Oracle.gaussianRound`."""
    k, words = _whole_sigma(rate), np.frombuffer(read(random_bytes, 16 * rounds), ">u8")
    proposals = geometric.of_words(rate * (2 * k + 1), words[::2], random_bytes)
    coins, beyond = words[1::2], np.abs(proposals) - k
    accepts, certain = _attempt(coins, beyond, float(rate) if rate < int(-CLAMP) else -CLAMP)
    for i in np.flatnonzero(~certain).tolist():
        gap = beyond.item(i) * (beyond.item(i) - 1)
        accepts[i] = _settle(rate * gap, coins.item(i).to_bytes(8), random_bytes)
    return proposals[accepts]


def noise(rate: Fraction, size: int, random_bytes: RandomBytes) -> Integers:
    """`size` independent draws, at a rate of at least MIN_RATE (`ExpMech.law_drawGaussian`).

    Each takes the rounds that follow those of the draw before it. No more rounds are made at once
    than there are draws to come, so none is made in vain.
    """
    values, done, refused = np.empty(size, np.int64), 0, 0
    while done < size:
        rounds = min(size - done, CHUNK // 4)
        accepted = _accepted(rate, rounds, random_bytes)
        values[done : done + len(accepted)] = accepted
        done, refused = done + len(accepted), 0 if len(accepted) else refused + rounds
        if refused >= _MAX_ROUNDS:
            raise ParameterError("random_bytes is not random: no draw of noise is ever accepted")
    return values


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def cutoff(rate: Fraction, chance: Fraction) -> int:
    """A whole m ≥ 0 that the noise reaches with probability at most `chance`.

    The weights from m on are at most the first few and a geometric series, and the total weight is
    at least a sum in blocks (`Oracle.Noise.rare`, `ExpMech.Noise.tail_le_of_rare`). This m is the
    least at which their quotient is below `chance` by a margin. In logarithms, each term errs by
    under a relative 8u plus an absolute 2⁻³⁹, which the margin exceeds many times over.
    """
    nearest = float(min(rate, Fraction(2**800)))  # a lower rate only raises the bound
    width = _whole_sigma(rate) // _BLOCKS_IN_SIGMA + 1
    ends = np.arange(1.0, _BLOCKS + 1) * width
    total = 1 + 2 * width * np.exp(-nearest * ends**2).sum()
    allowed = log(chance) * (1 + 2.0**-40) + math.log(total) - 2.0**-30

    def rare(m: int) -> bool:
        steps = np.arange(_TERMS + 1.0)
        over_first = np.exp(-nearest * steps * (2 * m + steps))
        over_first[-1] /= -math.expm1(-nearest * (2 * (m + _TERMS) + 1))
        return math.log(over_first.sum()) - nearest * m**2 <= allowed

    enough = 1
    while not rare(enough):
        enough *= 2
    return bisect_left(range(enough), True, key=rare)
