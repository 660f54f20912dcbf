"""The jobs that pick, by Python and by the Lean sampler on the same reals, at real sizes."""

import copy
import math
from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest

from expmech._data.source import Source
from expmech._jobs.auction_price import AuctionPriceRequest
from expmech._jobs.best_option import BestOptionRequest
from expmech._jobs.mode import ModeRequest
from expmech._jobs.most_common import MostCommonRequest
from expmech._sampling import canonical, careful, fast, floats, problem

from .at_size import compare, order_of, summary_of
from .planting import plant

pytestmark = pytest.mark.usefixtures("lean_sampler")

EXPONENTIAL, FLIP = {"mechanism": "exponential"}, {"mechanism": "permute-and-flip"}
CANONICAL = {"mechanism": "canonical", "ordered": False}


def _by(groups):
    return {} if groups == 1 else {"by": "group", "groups": range(groups)}


@cache
def counts(shape, groups, size):
    rng = np.random.default_rng(size)
    if shape == "flat":  # every candidate has a chance
        return rng.integers(0, 8, (groups, size))
    if shape == "two leaders":  # and the rest share a weight far below theirs
        return rng.permuted(np.tile([30, 30] + [0] * (size - 2), (groups, 1)), axis=1)
    if shape == "one leader":  # and the rest share a weight that no float holds exactly
        return np.tile([1] + [0] * (size - 1), (groups, 1))
    tails = rng.poisson(np.outer(rng.uniform(0, 3000, groups), 1 / np.arange(1, size + 1)))
    return rng.permuted(tails, axis=1)


@cache
def _labels_order(size, groups, k, epsilon, **asked):
    """It is kept, since so many labels take longer to check than to draw from."""
    asked = {"candidates": range(size), "withhold": False} | _by(groups) | asked
    request = ModeRequest(**asked) if k is None else MostCommonRequest(k, **asked)
    return order_of(request, epsilon=epsilon, neighbors="add-remove")


def labels(shape, size, asked, *, groups=1, k=None, epsilon=1, runs=1, **aim):
    """The mode, or the top k. Gives the outcomes, and how many reals were beside a boundary."""
    order = _labels_order(size, groups, k, epsilon, **asked)
    results = [
        compare(order, summary_of(counts(shape, groups, size)), seed=seed, **aim)
        for seed in range(runs)
    ]
    return [each for outcomes, _ in results for each in outcomes], sum(n for _, n in results)


def auction(size, asked, *, groups=1, bids=10**4, **aim):
    """Prices in cents, whose floats are whole numbers only of a tiny unit."""
    rng = np.random.default_rng(size)
    request = AuctionPriceRequest(prices=rng.permutation(size) + 0.99, **asked, **_by(groups))
    order = order_of(request, epsilon=Fraction(1, 10))
    bins = rng.multinomial(rng.integers(0, bids, groups), np.full(size + 1, 1 / (size + 1)))
    return compare(order, summary_of(bins), **aim)


def ratings(size, asked, *, groups=1, **aim):
    rng = np.random.default_rng(size)
    request = BestOptionRequest(options=range(size), bounds=(-1.1, 5), **asked, **_by(groups))
    order = order_of(request, rho=Fraction(1, 3))
    most = rng.integers(1, 40, (groups, 1)) * order.job.sensitivity
    return compare(order, summary_of(rng.integers(0, most, (groups, size))), **aim)


MANY, WITHHOLD = 100_000, {"withhold": True}
CHECKS = {
    "mode": partial(labels, "flat", MANY, EXPONENTIAL, runs=4, bits=46),
    "mode by coins": partial(labels, "tail", MANY, FLIP),
    "top 100": partial(labels, "tail", MANY, EXPONENTIAL, k=100, epsilon=10, share=0.3, bits=30),
    "top 100 by coins": partial(labels, "tail", 1000, FLIP, k=100, share=0.01),
    "subset of 100": partial(labels, "tail", MANY, CANONICAL, k=100, epsilon=1 / 2, share=0),
    "subsets": partial(labels, "tail", 300, CANONICAL, groups=4, k=30),
    "all of them": partial(labels, "tail", 5, CANONICAL, groups=3, k=5),
    "no budget": partial(labels, "tail", 300, EXPONENTIAL, groups=3, k=3, epsilon=0),
    "auction": partial(auction, 10_000, EXPONENTIAL, bits=46),
    "auction by coins": partial(auction, 10_000, FLIP),
}
#: Each has a thousand groups, in some of which "none" wins.
GROUPED = {
    f"{name}, {kind['mechanism']}": partial(check, kind | WITHHOLD, groups=1000, share=0.05)
    for kind in (EXPONENTIAL, FLIP)
    for name, check in {
        "mode": partial(labels, "tail", 20, epsilon=1 / 64),
        "top 3": partial(labels, "tail", 10, k=3, epsilon=1 / 16),
        "auction": partial(auction, 10, bids=2000),
        "best option": partial(ratings, 10),
    }.items()
}


@pytest.mark.parametrize("check", CHECKS)
def test_the_samplers_agree(check):
    _, aimed = CHECKS[check]()
    assert aimed or check in ("subset of 100", "all of them")


@pytest.mark.parametrize("check", GROUPED)
def test_they_agree_on_a_thousand_groups(check):
    outcomes, aimed = GROUPED[check]()
    assert 50 < sum(outcome in (None, []) for outcome in outcomes) < 950
    assert aimed > 10


REQUESTS = {
    "mode": partial(ModeRequest, column="x", candidates=range(5)),
    "peeling": partial(MostCommonRequest, 3, column="x", candidates=range(5), **EXPONENTIAL),
    "canonical": partial(MostCommonRequest, 2, column="x", candidates=range(5), **CANONICAL),
    "auction": partial(AuctionPriceRequest, column="x", prices=[2.5, 0.1, 4]),
    "best option": partial(BestOptionRequest, options=["x", "y"], bounds=(0.3, 4)),
}


@pytest.mark.parametrize("job", REQUESTS)
def test_they_derive_the_same_rates_on_any_terms(job):
    """From the rows on. A real beside a boundary shows the least difference in a rate."""
    rng = np.random.default_rng(0)
    rows = {"id": rng.integers(0, 200, 400), "group": rng.integers(0, 3, 400)}
    source = Source(rows | {"x": rng.integers(0, 5, 400), "y": rng.uniform(0, 4, 400)}, "id")
    groupings = {}, _by(3) | {"max_groups": 1}, _by(3) | {"max_groups": 2}
    costs = {"epsilon": Fraction(2, 3)}, {"rho": Fraction(1, 30)}
    for by, cost, neighbors in product(groupings, costs, ["replace", "add-remove"]):
        request = REQUESTS[job](withhold=False, **by)
        order = order_of(request, neighbors=neighbors, unit="person", **cost)
        compare(order, *source.summarise([order.job.filtered_query()]), bits=46)


def a_chunk_starts_late(real, problem, part, *rest, **named):
    if (part.start or 0) >= floats.CHUNK:
        problem = copy.copy(problem)
        problem.scores = np.roll(problem.scores, -1)
    return real(problem, part, *rest, **named)


def tiny_weights_dropped(real, problem, part, out=None, exp=np.exp):
    """By the first attempt, whose margin covers a few of them."""
    weights = real(problem, part, out, exp)
    if exp is not careful.exp:
        weights[weights < 2.0**-43] = 0
    return weights


def margin_for_a_few(real, total, size, block):
    return 32 * floats.UNIT * total


def block_sums_narrowed(real, sampler):
    sampler._sums[:] = sampler._sums.astype(np.float32)
    real(sampler)


def a_winner_keeps_its_weight(real, sampler, index):
    """In its block's sum. It cannot win again."""
    sums = None if sampler._only is not None else sampler._sums.copy()
    real(sampler, index)
    if sums is not None:
        sampler._sums = sums
        sampler._accumulate_blocks()


def a_float_numbers_the_subsets(real, size, random_bytes):
    return min(int(float(real(size, random_bytes))), size - 1)


def class_sizes_capped(real, sampler):
    """At what 64 bits can hold."""
    return (np.minimum(row, row[0] + 64 * math.log(2)) for row in real(sampler))


def _toy(shape, asked, **more):
    return partial(labels, shape, 6, asked, **{"groups": 30} | more)


#: For each fault: the function that has it, how that then behaves, a check at a real size that must
#: fail, and the same check on six candidates, which passes.
FAULTS = {
    "a chunk starts one late": (
        floats.weights,
        a_chunk_starts_late,
        CHECKS["mode"],
        _toy("flat", EXPONENTIAL),
    ),
    "a chunk of coins starts one late": (
        floats.weights,
        a_chunk_starts_late,
        partial(labels, "flat", 40_000, FLIP, runs=3),
        _toy("flat", FLIP),
    ),
    "tiny weights are dropped": (
        floats.weights,
        tiny_weights_dropped,
        partial(labels, "two leaders", MANY, EXPONENTIAL, runs=40, bits=38),
        _toy("two leaders", EXPONENTIAL),
    ),
    "the margin does not grow with the sum's length": (
        fast.margin,
        margin_for_a_few,
        partial(labels, "one leader", fast.ONE_BLOCK, EXPONENTIAL, groups=200, bits=50),
        _toy("one leader", EXPONENTIAL),
    ),
    "the blocks' sums are in float32": (
        fast.Sampler._accumulate_blocks,
        block_sums_narrowed,
        partial(labels, "flat", 5000, EXPONENTIAL, groups=40, bits=46),
        _toy("flat", EXPONENTIAL),
    ),
    "a block's sum keeps a winner": (
        fast.Sampler.remove,
        a_winner_keeps_its_weight,
        partial(labels, "flat", 5000, EXPONENTIAL, k=20, bits=46),
        _toy("flat", EXPONENTIAL, k=3, groups=10),
    ),
    "the table of weights is in float32": (
        floats._looked_up,
        lambda real, *a: real(*a[:-1], a[-1].astype(np.float32).astype(float)),
        partial(labels, "flat", 5000, EXPONENTIAL, groups=40, bits=46),
        _toy("flat", EXPONENTIAL),
    ),
    "revenue overflows 64 bits": (
        problem.wide_enough,
        lambda real, counts, largest: counts,
        partial(auction, 100, EXPONENTIAL | {"withhold": False}, groups=5),
        partial(auction, 6, EXPONENTIAL | {"withhold": False}, groups=30, bids=20),
    ),
    "a subset's number is a float": (
        canonical._uniform,
        a_float_numbers_the_subsets,
        partial(labels, "flat", 300, CANONICAL, k=30, share=0),
        _toy("flat", CANONICAL, k=3, groups=5),
    ),
    "a class's size stops at 64 bits": (
        canonical.Sampler._rows,
        class_sizes_capped,
        partial(labels, "flat", 300, CANONICAL, k=30, share=0),
        _toy("flat", CANONICAL, k=3, groups=5),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_only_at_a_real_size(monkeypatch, fault):
    function, behaviour, at_size, toy = FAULTS[fault]
    plant(monkeypatch, function, behaviour)
    toy()
    with pytest.raises(AssertionError, match="disagree"):
        at_size()
