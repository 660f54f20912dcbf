"""The peers, each set up and run once on the same input, at ε = 1 and sensitivity 1."""

from typing import Any

import numpy as np
import opendp.prelude as dp

from tests.diffprivlib_core import mechanisms

dp.enable_features("contrib")
_RNG = np.random.default_rng()


def _space(scores: Any) -> tuple[Any, Any]:
    if scores.dtype.kind == "f":
        return dp.vector_domain(dp.atom_domain(T=float, nan=False)), dp.linf_distance(T=float)
    return dp.vector_domain(dp.atom_domain(T="i64")), dp.linf_distance(T="i64")


def opendp(scores: Any) -> Any:
    return dp.m.make_noisy_max(*_space(scores), dp.zero_concentrated_divergence(), scale=2.0)(
        scores
    )


def opendp_flip(scores: Any) -> Any:
    return dp.m.make_noisy_max(*_space(scores), dp.max_divergence(), scale=2.0)(scores)


def opendp_top(scores: Any, k: int) -> Any:
    measure = dp.zero_concentrated_divergence()
    return dp.m.make_noisy_top_k(*_space(scores), measure, k=k, scale=2.0 * k)(scores)


def opendp_median_on(grid: list[float]) -> Any:
    space = dp.vector_domain(dp.atom_domain(T=float, nan=False)), dp.symmetric_distance()
    return dp.m.make_private_quantile(*space, dp.max_divergence(), grid, 0.5, scale=2.0)


def opendp_median(values: Any, grid: list[float]) -> Any:
    return opendp_median_on(grid)(values)


def diffprivlib(scores: list[Any]) -> Any:
    return mechanisms.Exponential(epsilon=1, sensitivity=1, utility=scores).randomise()


def choice(scores: Any, size: int | None = None) -> Any:
    weights = np.exp((scores - scores.max()) * 0.5)
    return _RNG.choice(len(scores), size, p=weights / weights.sum())


def cumsum(scores: Any) -> Any:
    sums = np.exp((scores - scores.max()) * 0.5).cumsum()
    return sums.searchsorted(_RNG.random() * sums[-1], "right")


def gumbel(scores: Any) -> Any:
    return (scores * 0.5 + _RNG.gumbel(size=len(scores))).argmax()
