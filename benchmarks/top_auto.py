"""The top k by "auto", against each method named: `python -m benchmarks.top_auto [HEPTH.npy]`.

It sweeps across each threshold of "auto": in `max_items` under ε and under ρ, and in k at both ends
of the canonical mechanism's range. The data and a pick's loss are those of `top_k`.
"""

import os
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from expmech._data.summaries.queries import Tally
from expmech._jobs.job import Job
from expmech._jobs.most_common import MostCommonRequest
from expmech._privacy.budget import Cost
from expmech._sampling.canonical import MAX_K

from .datasets import histograms
from .timing import table

BUDGETS = {"epsilon": Fraction(1), "rho": Fraction(1, 8)}
KS = (1, 2, 10, 50, 100, MAX_K, MAX_K + 1)
#: Each count is multiplied by these, for a smaller or a larger population.
SCALES = (0.25, 1, 4)
METHODS = ("noisy-counts", "permute-and-flip", "exponential", "canonical")
#: A smaller loss counts as this in a ratio, since the best method often loses nothing.
FLOOR = 1


@dataclass(frozen=True)
class Case:
    data: str
    scale: float
    measure: str
    k: int
    max_items: int
    ordered: bool
    #: The method of "auto", and the mean loss of each method that may be named.
    chosen: str
    losses: dict[str, float]

    @property
    def ratio(self) -> float:
        return max(self.losses[self.chosen], FLOOR) / max(min(self.losses.values()), FLOOR)

    @property
    def excess(self) -> float:
        return self.losses[self.chosen] - min(self.losses.values())


@cache
def _job(size: int, measure: Any, k: int, max_items: int, ordered: bool, mechanism: Any) -> Job:
    request = MostCommonRequest(
        k=k, candidates=range(size), max_items=max_items, ordered=ordered, mechanism=mechanism
    )
    return request.job("add-remove", "person", measure)


@cache
def _max_items(measure: str, k: int) -> list[int]:
    """1, the two on either side of the last at which "auto" sorts noisy counts, and half that."""

    def selects(most: int) -> bool:
        return _job(k, measure, k, most, True, "auto").mechanism != "noisy-counts"

    last = bisect_left(range(1, k + 1), True, key=selects)
    return sorted({1, last // 2, last, last + 1} - {0})


def _loss(job: Job, counts: Any, measure: str, k: int) -> float:
    """The mean over about 1,000 picks, in 3 to 100 runs."""
    allowance = Cost.of(job.guarantee(**{measure: BUDGETS[measure]})).allowance
    tally, best = Tally(np.arange(len(counts)), counts), np.sort(counts)[-k:].sum()
    runs = (job.draw(tally, allowance, os.urandom) for _ in range(min(max(1000 // k, 3), 100)))
    return float(np.mean([(best - counts[picks].sum()) / k for picks in runs]))


def _cases(data: str, histogram: Any, scale: float, measure: str, k: int) -> Iterator[Case]:
    counts, size = (histogram * scale).astype(np.int64), len(histogram)

    def loss(mechanism: str, most: int = size) -> dict[str, float]:
        job = _job(size, measure, k, most, mechanism != "canonical", mechanism)
        return {mechanism: _loss(job, counts, measure, k)}

    # Only the noise depends on `max_items`, and "auto" has the law of the method that it chooses.
    peeling = loss("permute-and-flip") | loss("exponential")
    subset = loss("canonical") if k <= MAX_K else {}
    for most in _max_items(measure, k):
        with_order = loss("noisy-counts", most) | peeling
        for ordered, losses in ((True, with_order), (False, with_order | subset)):
            chosen = _job(size, measure, k, most, ordered, "auto").mechanism
            yield Case(data, scale, measure, k, most, ordered, chosen, losses)


def sweep(hepth: Path | None = None) -> list[Case]:
    """Every case in which the top k are at most half of the labels."""
    settings = product(histograms(hepth).items(), SCALES, BUDGETS, KS)
    return [
        case
        for (data, histogram), scale, measure, k in settings
        if 2 * k <= len(histogram)
        for case in _cases(data, histogram, scale, measure, k)
    ]


def report(cases: list[Case]) -> None:
    kinds = defaultdict(list)
    for case in cases:
        kinds[case.ordered, case.measure, case.chosen].append(case)

    def row(ordered: bool, measure: str, chosen: str) -> list[str]:
        own = kinds[ordered, measure, chosen]
        return [
            "Yes" if ordered else "No",
            "ε" if measure == "epsilon" else "ρ",
            f"`{chosen}`",
            str(len(own)),
            str(sum(case.ratio >= 3 for case in own)),
            f"{max(case.ratio for case in own):.1f}",
            f"{max(case.excess for case in own):.0f}",
        ]

    header = ["Ordered", "Budget", "It chose", "Cases", "3 times worse", "Worst ratio"]
    rows = (row(*kind) for kind in sorted(kinds, key=lambda kind: (not kind[0], kind)))
    table('"auto" against the best method named', [*header, "Greatest excess"], rows)
    shown = ("Flights by number", "epsilon", 100, False)
    table(
        "The top 100 flight numbers, unordered, at ε = 1",
        ["Counts times", "`max_items`", "It chose", *(f"`{method}`" for method in METHODS)],
        (
            [f"{c.scale:g}", str(c.max_items), f"`{c.chosen}`"]
            + [f"{c.losses[method]:.1f}" for method in METHODS]
            for c in cases
            if (c.data, c.measure, c.k, c.ordered) == shown
        ),
    )


def main(hepth: Path | None = None) -> None:
    report(sweep(hepth))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else None)
