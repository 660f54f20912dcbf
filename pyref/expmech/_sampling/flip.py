"""Permute-and-flip's first attempt at a draw, and its law, in float64.

A coin with bias p is heads when its real U is below p. The first word of U is an integer k with
k ≤ 2³²·U < k + 1. The computed 2³²·p - k is within MARGIN of the true one: the bias is at most 1
and carries the error of `floats`, scaling it is exact, and the subtraction adds u·2³².
So the coin is heads above 1 + MARGIN and tails below -MARGIN. Between them `precise` decides.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._errors import ParameterError
from .floats import ABSOLUTE, CHUNK, RELATIVE, UNIT, quickest_exp, weights
from .problem import Problem
from .randomness import RandomBytes, read
lazy from . import precise

MARGIN = 2.0**32 * (RELATIVE + ABSOLUTE + 4 * UNIT)


@np.errstate(all="ignore")
def _draw_rows(problem: Problem, rows: int, random_bytes: RandomBytes) -> NDArray[np.intp]:
    size = len(problem.scores)
    words = np.frombuffer(read(random_bytes, 4 * rows * (size + 1)), ">u4").reshape(rows, -1)
    heads = np.empty((rows, size), bool)
    open_coins: dict[int, list[int]] = {}
    for start in range(0, size, CHUNK):
        part = slice(start, min(start + CHUNK, size))
        lead = weights(problem, part, exp=quickest_exp(size)) * 2.0**32 - words[:, part]
        unsure = (lead >= -MARGIN) ^ np.greater(lead, 1 + MARGIN, out=heads[:, part])
        if np.count_nonzero(unsure):
            for row, column in np.argwhere(unsure).tolist():
                open_coins.setdefault(row, []).append(start + column)

    # The rank ⌊V·h⌋ among the h heads, in integers: V·h·2³² is in [scaled, scaled + h).
    (positions,) = heads.ravel().nonzero()
    starts = positions.searchsorted(np.arange(0, (rows + 1) * size, size))
    counts = starts[1:] - starts[:-1]
    scaled = words[:, size] * counts
    ranks = scaled >> 32
    for row in (ranks != (scaled + counts - 1) >> 32).nonzero()[0].tolist():
        open_coins.setdefault(row, [])
    indices: NDArray[np.intp] = (
        positions.take(starts[:-1] + ranks, mode="clip") % size if len(positions) else counts
    )

    for row, coins in open_coins.items():
        lanes = precise.Lanes(size, words[row].tobytes(), random_bytes)
        heads[row, coins] = [lanes.coin(problem, i) for i in coins]
        (positions,) = heads[row].nonzero()
        indices[row] = positions[lanes.rank(len(positions))]
    return indices


class Sampler:
    """Flips every coin, and picks uniformly among the heads. Lean: `Oracle.permuteAndFlip`."""

    def __init__(self, problem: Problem) -> None:
        if problem.base is not None:
            raise ParameterError("base_measure cannot be used with permute-and-flip")
        if len(problem.scores) >= 2**31:
            raise ParameterError("scores are limited to 2**31 - 1 for permute-and-flip")
        self._problem = problem
        self._remaining: NDArray[np.intp] | None = None

    def draw(self, random_bytes: RandomBytes) -> int:
        """One outcome."""
        index = _draw_rows(self._problem, 1, random_bytes).item()
        return index if self._remaining is None else self._remaining.item(index)

    def draw_many(self, count: int, random_bytes: RandomBytes) -> NDArray[np.intp]:
        """Independent outcomes."""
        indices = np.empty(count, np.intp)
        rows = max(1, 2 * CHUNK // len(self._problem.scores))
        for start in range(0, count, rows):
            batch = indices[start : start + rows]
            batch[:] = _draw_rows(self._problem, len(batch), random_bytes)
        return indices

    def remove(self, index: int) -> None:
        """Take a candidate out, for later calls of `draw`."""
        scores = self._problem.scores
        remaining = np.arange(len(scores)) if self._remaining is None else self._remaining
        keep = remaining != index
        self._remaining, self._problem = remaining[keep], Problem(scores[keep], self._problem.rate)


@cache
def _quadrature() -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(64)


def log_factors(biases: Floats) -> Floats:
    """log ∫₀¹ ∏ (1 - t·pⱼ) dt, over j other than r: what multiplies pᵣ in the law.

    The integrand is a polynomial below exp(-t·(Σp - 1)). Cut where that is exp(-50), it is smooth
    enough for 64 Gauss-Legendre nodes to reach float64's accuracy at any number of candidates.
    """
    nodes, widths = _quadrature()
    half, rows = 25 / max(50.0, biases.sum() - 1), max(1, CHUNK // len(biases))
    integrals = np.zeros(len(biases))
    for start in range(0, len(nodes), rows):
        stops = np.outer((nodes[start : start + rows] + 1) * half, biases)
        terms = widths[start : start + rows] * half * np.exp(np.log1p(-stops).sum(axis=1))
        integrals += (terms[:, None] / (1 - stops)).sum(axis=0)
    return np.log(integrals)
