"""The error and speed of counts and of the top k: `python -m benchmarks.top_k [HEPTH.n4096.npy]`.

All is under `add-remove`. `benchmarks/hepth.py` says where HEPTH is from; without it, its rows are
left out. A pick's loss is the true top k's total count, less that of the k picks, over k.
"""

import os
import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import opendp.prelude as dp

import expmech
from expmech._data.summaries.queries import Tally
from expmech._jobs.most_common import MostCommonRequest
from expmech._sampling import arithmetic, geometric

from .datasets import flights, histograms
from .peers import opendp_top
from .timing import beside, race, race_of_means, table

dp.enable_features("contrib")
OPENDP = "OpenDP"
#: Our rivals to OpenDP, by their arguments to `most_common` with `person`.
OURS: dict[str, dict[str, Any]] = {
    "one label to a person": {"max_items": 1, "mechanism": "auto"},
    "any number, unordered": {"ordered": False, "mechanism": "auto"},
}
#: A mean, and its standard error.
type Estimate = tuple[float, float]


def _opendp_top(k: int, epsilon: float) -> Any:
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.linf_distance(T="i64", monotonic=True)
    measurement = dp.m.make_noisy_top_k(*space, dp.max_divergence(), k=k, scale=k / epsilon)
    assert abs(measurement.map(1) - epsilon) < 1e-9
    return measurement


def _pickers(counts: Any, k: int, epsilon: float) -> dict[str, Callable[[], Any]]:
    """Each draws from the histogram. Ours is what `most_common` runs after it has counted."""
    tally = Tally(np.arange(len(counts)), counts)
    pickers = {OPENDP: partial(_opendp_top(k, epsilon), counts)}
    for name, keywords in OURS.items():
        request = MostCommonRequest(k=k, candidates=range(len(counts)), **keywords)
        job = request.job("add-remove", "person")
        pickers[name] = partial(job.draw, tally, Fraction(epsilon), os.urandom)
    return pickers


def _estimate(values: list[float]) -> Estimate:
    return float(np.mean(values)), float(np.std(values, ddof=1) / len(values) ** 0.5)


def _shown(estimate: Estimate) -> str:
    mean, error = estimate
    digits = 3 if mean < 0.1 else 2 if mean < 10 else 1
    return f"{mean:.{digits}f} ± {error:.{digits}f}"


def losses(counts: Any, k: int, epsilon: float, trials: int) -> dict[str, Estimate]:
    """Each rival's mean loss for a pick."""
    best = np.sort(counts)[-k:].sum()
    return {
        name: _estimate([(best - counts[pick()].sum()) / k for _ in range(trials)])
        for name, pick in _pickers(counts, k, epsilon).items()
    }


def errors(hepth: Path | None = None, trials: int = 20) -> None:
    def rows() -> Iterator[list[str]]:
        for name, counts in histograms(hepth).items():
            for k in (10, 50, 100):
                found = losses(counts, k, 1, trials * (3 if name == "HEPTH" else 1))
                yield [name, f"{len(counts):,}", str(k), *map(_shown, found.values())]

    header = ["Data", "Labels", "k", OPENDP, *(f"expmech, {name}" for name in OURS)]
    table("Count lost for each pick at ε = 1, with standard errors", header, rows())


def curves(
    hepth: Path | None = None, k: int = 50, trials: int = 15
) -> tuple[str, dict[str, dict[float, Estimate]]]:
    """For a plot: the data's name, and each rival's loss by ε."""
    name, counts = next(iter(histograms(hepth).items()))
    by_epsilon = {epsilon: losses(counts, k, epsilon, trials) for epsilon in (0.25, 0.5, 1, 2, 4)}
    rivals = (OPENDP, *OURS)
    return name, {rival: {e: found[rival] for e, found in by_epsilon.items()} for rival in rivals}


def _opendp_threshold(items: int, delta: float) -> Any:
    """At ε = 1, with the least threshold that keeps to δ."""
    domain = dp.map_domain(dp.atom_domain(T=str), dp.atom_domain(T="i64"))
    metric = dp.l01inf_distance(dp.absolute_distance(T="i64"))
    for threshold in range(10 * items, 100 * items):
        measurement = dp.m.make_laplace_threshold(domain, metric, float(items), threshold)
        epsilon, spent = measurement.map((items, items, 1))
        if spent <= delta and epsilon < 1 + 1e-9:
            return measurement
    raise AssertionError("no threshold keeps to the budget")


def unlisted(trials: int = 200) -> None:
    """An aircraft is a person. The true top 20 are the destinations with most aircraft."""
    k, items, delta = 20, 10, 1e-6
    rows = flights()[["tailnum", "dest"]].dropna().apply(lambda column: column.str.lower())
    pairs = rows.drop_duplicates()
    truth = set(pairs["dest"].value_counts().index[:k])
    keywords: dict[str, Any] = {"column": "dest", "max_items": items, "delta": delta}
    bounded = dict(expmech.inspect("counts", rows, person="tailnum", **keywords).scores)
    labels, counts = list(bounded), np.array(list(map(int, bounded.values())))
    job = MostCommonRequest(k=k, **keywords).job("add-remove", "person")
    theirs = _opendp_threshold(items, delta)

    def ours() -> list[str]:
        tally = Tally(np.arange(len(counts)), counts)
        return [labels[i] for i in job.draw(tally, Fraction(1), os.urandom)]

    def opendp(totals: dict[str, int]) -> list[str]:
        noisy = theirs(totals)
        return sorted(noisy, key=noisy.get, reverse=True)[:k]

    def at_random() -> dict[str, int]:
        return pairs.sample(frac=1).groupby("tailnum").head(items)["dest"].value_counts().to_dict()

    rivals = {
        "expmech": ours,
        "OpenDP, on the same bounded counts": lambda: opendp(
            dict(zip(labels, counts.tolist(), strict=True))
        ),
        "OpenDP, with each aircraft's destinations cut at random": lambda: opendp(at_random()),
    }
    table(
        f"Of the top {k} destinations, with no public list, at ε = 1 and δ = {delta:g}",
        ["Method", "Found"],
        (
            [name, _shown(_estimate([len(truth.intersection(pick())) for _ in range(trials)]))]
            for name, pick in rivals.items()
        ),
    )


def _exactly(work: Callable[[], Any]) -> Any:
    """Do the work as if every draw fell beside a boundary, so that no float attempt answers."""
    with patch.object(arithmetic, "EXP_ROUNDINGS", 2**53), patch.object(geometric, "MARGIN", 2):
        return work()


def speed(size: int = 10**5) -> None:
    flights_by_aircraft = histograms(None)["Flights by aircraft"]
    rng = np.random.default_rng(1)
    many, floats = rng.zipf(1.3, size).clip(0, 10**6), rng.normal(size=size)
    space = dp.vector_domain(dp.atom_domain(T="i64")), dp.l1_distance(T="i64")
    laplace = dp.m.make_laplace(*space, scale=1.0)
    top = partial(expmech.top_k, epsilon=1, sensitivity=1)

    def noise(values: Any) -> Any:
        return values + geometric.noise(Fraction(1), len(values), os.urandom)

    def rows() -> Iterator[list[str]]:
        for values in (many[:10], many):
            rivals = {"expmech": partial(noise, values), OPENDP: partial(laplace, values)}
            yield beside(f"Geometric noise for {len(values):,} counts", OPENDP, race(rivals))
        exact = partial(_exactly, partial(noise, many[:1000]))
        rivals = {"expmech": exact, OPENDP: partial(laplace, many[:1000])}
        yield beside("The same for 1,000, all by the exact path", OPENDP, race(rivals))
        rivals = {"expmech": partial(top, floats, 10), OPENDP: partial(opendp_top, floats, 10)}
        yield beside(f"The top 10 of {size:,} floats", OPENDP, race(rivals))
        for scores, k in [(many[:20], 3), (flights_by_aircraft, 100), (many, 10)]:
            rivals = {"expmech": partial(top, scores, k, monotone=True, ordered=False)}
            rivals[OPENDP] = partial(_opendp_top(k, 1), scores)
            work = f"The top {k} of {len(scores):,} counts, unordered"
            yield beside(work, OPENDP, race_of_means(rivals, 10))

    table("Counts and the top k", ["Counts and the top k", "expmech", "Peer", "Speed-up"], rows())


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else None
    errors(path)
    unlisted()
    speed()
