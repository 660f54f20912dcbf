"""Counts under ρ against OpenDP's Gaussian: `python -m benchmarks.gaussian`.

Both sides have the same guarantee. A person has one label, and `replace` moves two counts.
"""

import os
import time
import timeit
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import opendp.prelude as dp

from expmech._data.summaries.queries import Tally
from expmech._jobs.counts import CountsRequest
from expmech._jobs.noisy_counts import Found

from .timing import duration, table, times

dp.enable_features("contrib")
RHOS = Fraction(1, 2000), Fraction(1, 50), Fraction(1, 8), Fraction(1)


def _ours(counts: Any, rho: Fraction) -> Any:
    """What `counts` runs after it has counted."""
    job = CountsRequest(candidates=range(len(counts))).job(measure="rho")
    return partial(job.draw, Tally(np.arange(len(counts)), counts), rho, os.urandom)


def _theirs(counts: Any, rho: Fraction) -> Any:
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.l2_distance(T=float)
    measurement = dp.m.make_gaussian(*space, scale=float(1 / rho) ** 0.5)
    assert abs(measurement.map(2**0.5) / rho - 1) < 1e-9
    return partial(measurement, counts)


def errors(size: int = 30_000) -> None:
    zeros = np.zeros(size, np.int64)
    rows = (
        [str(rho), *(f"{np.std(side(zeros, rho)()):.3g}" for side in (_ours, _theirs))]
        for rho in RHOS
    )
    table(f"The standard deviation of {size:,} counts", ["ρ", "expmech", "OpenDP"], rows)


def _their_least(rho: Fraction, delta: float, items: int) -> int:
    """The least noisy count that OpenDP shows, at the least threshold that keeps to δ."""
    domain = dp.map_domain(dp.atom_domain(T=str), dp.atom_domain(T="i64"))
    metric = dp.l02inf_distance(dp.absolute_distance(T="i64"))
    scale = float(items / (2 * rho)) ** 0.5
    root = round(items**0.5)
    for threshold in count(int(3 * scale) + 2):
        cost, spent = dp.m.make_gaussian_threshold(domain, metric, scale, threshold).map(
            (items, root, 1)
        )
        if spent <= delta:
            assert abs(cost / rho - 1) < 1e-9
            break
    exact = dp.m.make_gaussian_threshold(domain, metric, 1e-3, threshold)
    return min(exact({str(n): n for n in (threshold, threshold + 1)}).values())


def _true_delta(least: int, rho: Fraction, items: int) -> float:
    """The chance that one of a person's own labels shows, from the noise's exact law."""
    noise = np.arange(-20 * least, 20 * least)
    weights = np.exp(-float(rho / items) * noise**2)
    return float(1 - (1 - weights[1 + noise >= least].sum() / weights.sum()) ** items)


def thresholds(delta: float = 1e-6) -> None:
    def rows() -> Iterator[list[str]]:
        for rho in RHOS:
            for items in (1, 9):
                job = CountsRequest(delta=delta, max_items=items).job("add-remove", "person", "rho")
                assert isinstance(job, Found)
                least = job.bar(rho) + 1, _their_least(rho, delta, items)
                cells = (f"{n} ({_true_delta(n, rho, items) / delta:.2f})" for n in least)
                yield [str(rho), str(items), *cells]

    title = f"The least noisy count that is shown under add-remove, and its true δ over {delta:g}"
    table(title, ["ρ", "`max_items`", "expmech", "OpenDP"], rows())


def speed() -> None:
    many = np.random.default_rng(1).zipf(1.3, 10**6).clip(0, 10**6)

    def seconds(side: Any, size: int, calls: int) -> float:
        work = side(many[:size], RHOS[2])
        return timeit.timeit(work, timer=time.process_time, number=calls) / calls

    def row(size: int, calls: int) -> list[str]:
        ours, theirs = (seconds(side, size, calls) for side in (_ours, _theirs))
        return [f"{size:,}", duration(ours), duration(theirs), times(theirs / ours)]

    rows = (row(*case) for case in ((10, 1000), (1000, 30), (10**6, 1)))
    table(
        "Gaussian noise at ρ = 1/8, in CPU time", ["Counts", "expmech", "OpenDP", "Speed-up"], rows
    )


def main() -> None:
    errors()
    thresholds()
    speed()


if __name__ == "__main__":
    main()
