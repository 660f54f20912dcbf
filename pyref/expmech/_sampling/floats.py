"""The weights in float64, and the bound on their error.

The weight of a candidate is w = (base / base_top) · exp(x), with x = rate · (score - top) ≤ 0.
With u = 2⁻⁵³, the computed weight is within RELATIVE · w + ABSOLUTE of w:

| Step                  | Error                                                                    |
|-----------------------|--------------------------------------------------------------------------|
| score → working type  | None: floats are widened, and integers are subtracted as integers        |
| score - top           | Relative u, for the one rounding to float64 (2u from a long double)      |
| rate → float64        | Relative u. A rate outside 2^±900 takes the exact route, as does a range |
|                       | of scores that overflows: there x is formed exactly and rounded once     |
| the product x         | Relative u. So x is off by under 4.1u·|x|, plus 2⁻¹⁷⁰ if it underflows   |
| clamping x at -500    | Absolute exp(-499) < 2⁻⁷¹⁹. Unclamped, exp(x) is off by 4.1u·500 = 2050u |
| np.exp                | Assumed within 2048 ulps, which is 4096u. The tests hold it to 4 ulps    |
| or `exp_by_table`     | 4096u for the table, by np.exp; 2202u for the series' remainder, as      |
|                       | |r| ≤ 2⁻⁷; and 4u for its roundings, the division and the product        |
| base / base_top       | Relative 3u (two conversions, one division), or absolute 2⁻¹⁰²²          |
| the product w         | Relative u, or absolute 2⁻¹⁰²²                                           |

The relative terms sum to at most 8356u, and their products to under one more.
The clamp also keeps np.exp away from underflow, where it is slow and would show in the run time.

Integer scores have only so many gaps before the clamp. Where the candidates far outnumber those,
each gap's weight is computed once, by the same steps, and looked up.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.lib.introspect import opt_func_info

from .._arrays import Floats
from .._numbers import Ratio, nearest_float
from .problem import Problem, Vector

type Exp = Callable[[Floats, Floats], Floats]

UNIT = 2.0**-53
RELATIVE = 8400 * UNIT
ABSOLUTE = 2.0**-718
CLAMP = -500.0
#: A chunk of weights fits in the second-level cache.
CHUNK = 32768
#: With fewer candidates than this, looking weights up saves nothing.
MANY = 4096
#: With fewer than this, `exp_by_table` saves nothing.
VERY_MANY = 32768
#: The floats from here to twice this are 1/64 apart, and their bits count up by 1.
_ROUNDER = np.float64(2.0**46)
#: NumPy would make this array from the float in each call.
_CLAMP = np.array(CLAMP)


@cache
def _exp_is_slow() -> bool:
    """On x86 without AVX-512, np.exp takes one float at a time. Sums and products take four."""
    targets = opt_func_info("^exp$", "float64").get("exp", {}).get("dd", {})
    return targets.get("current") == "X86_V3"


@cache
def _steps() -> Floats:
    """exp(-k/64)/24, for each k up to the clamp."""
    x = np.arange(0, CLAMP - 1 / 64, -1 / 64)
    return np.divide(np.exp(x, x), 24, x)


def exp_by_table(x: Floats, out: Floats) -> Floats:
    """exp(x) for x from CLAMP to 0, as exp(-k/64) times five terms of the series for exp(r)."""
    rounded = _ROUNDER - x
    r = rounded - _ROUNDER  # k/64, exactly
    r += x  # exact too
    k = rounded.view(np.int64)
    k -= _ROUNDER.view(np.int64)
    np.add(r, 4, out)
    for coefficient in (12, 24, 24):  # 24·exp(r) is about r⁴ + 4r³ + 12r² + 24r + 24
        out *= r
        out += coefficient
    out *= _steps().take(k, out=r, mode="clip")
    return out


def quickest_exp(size: int) -> Exp:
    """The quicker of the two, for one thread and so many candidates."""
    return exp_by_table if size >= VERY_MANY and _exp_is_slow() else np.exp


def _exactly(values: Vector, origin: Any, factor: Ratio) -> Floats:
    """factor · (values - origin), rounded once."""
    (p, q), (a, b) = factor, origin.as_integer_ratio()
    ratios = (value.as_integer_ratio() for value in values.tolist())
    rounded = (nearest_float(p * (c * b - a * d), q * b * d) for c, d in ratios)
    return np.fromiter(rounded, np.float64, len(values))


def _gaps(scores: Vector, top: int, out: Floats | None = None) -> Vector:
    """top - score for integer scores, modulo 2⁶⁴."""
    return np.subtract(np.uint64(top % 2**64), scores, out=out, dtype=np.uint64, casting="unsafe")


def exponents(problem: Problem, part: slice, factor: Ratio, out: Floats | None = None) -> Floats:
    """factor · (score - top), for a slice of the candidates. Meaningless where the base is 0."""
    scores, top = problem.scores[part], problem.top
    kind, scale = scores.dtype.kind, nearest_float(*factor)
    if not factor[0]:
        return np.zeros(len(scores))
    if kind == "O" or not (2.0**-900 < scale < 2.0**900 and top - problem.bottom <= 1.7e308):
        return _exactly(scores, top, factor)
    if out is None:
        out = np.empty(len(scores))
    if kind == "f":
        np.subtract(scores, top, out, dtype=np.float64 if scores.itemsize <= 8 else scores.dtype)
    elif problem.bottom >= -(2**52) and top <= 2**52:
        np.subtract(scores, float(top), out)
    else:  # the gap is below 2⁶⁴, so it is right modulo 2⁶⁴
        _gaps(scores, top, out)
        scale = -scale
    return np.multiply(out, scale, out)


def _table_size(problem: Problem) -> int:
    """How many gaps reach the clamp, or 0 where a table of them does not apply or does not pay."""
    p, q = problem.rate
    if not p or problem.scores.dtype.kind not in "iu" or problem.top - problem.bottom >= 2**63:
        return 0
    count = int(-CLAMP) * q // p + 2
    return count if count <= min(problem.scores.nbytes // 32, CHUNK) else 0


@lru_cache(maxsize=4)
def _table(count: int, rate: Ratio, exp: Exp) -> Floats:
    """The weights of the gaps 0, 1, 2, … It depends on no score."""
    return _computed(Problem(-np.arange(count), rate), slice(None), None, exp)


def _looked_up(problem: Problem, part: slice, out: Floats | None, table: Floats) -> Floats:
    gaps = _gaps(problem.scores[part], problem.top)  # below 2⁶³, so right as signed integers
    return table.take(gaps.view(np.int64), out=out, mode="clip")


def _computed(problem: Problem, part: slice, out: Floats | None, exp: Exp) -> Floats:
    x = exponents(problem, part, problem.rate, out)
    np.maximum(x, _CLAMP, out=x)
    return exp(x if problem.base is None else np.minimum(x, 0.0, out=x), x)


def weights(problem: Problem, part: slice, out: Floats | None = None, exp: Exp = np.exp) -> Floats:
    """The weights of a slice of the candidates. Call it with NumPy's warnings off."""
    if len(problem.scores) >= MANY and (count := _table_size(problem)):
        x = _looked_up(problem, part, out, _table(count, problem.rate, exp))
    else:
        x = _computed(problem, part, out, exp)
    if problem.base is None:
        return x
    base = problem.base[part]
    if base.dtype.kind == "O":
        x *= _exactly(base, 0, Fraction(problem.base_top).as_integer_ratio()[::-1])
    else:
        x *= np.divide(base, problem.base_top, dtype=np.promote_types(base.dtype, np.float64))
    return x
