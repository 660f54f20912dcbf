"""The quantile job, by Python and by the Lean sampler on the same reals, at real sizes."""

from fractions import Fraction
from functools import cache, partial
from itertools import product

import numpy as np
import pytest

import expmech
from expmech._data.summaries.queries import Summary, Tally
from expmech._jobs.quantile import proved, ranks
from expmech._jobs.quantile.count_tree import CountTree
from expmech._jobs.quantile.grid import make_grid
from expmech._jobs.quantile.quantile_job import Quantiles
from expmech._jobs.quantile.quantile_request import QuantileRequest, equal_parts
from expmech._release.order import Order
from expmech._sampling import above, completions, runs

from .at_size import compare, order_of
from .planting import plant

pytestmark = pytest.mark.usefixtures("lean_sampler")

QUARTILES, DECILES = equal_parts(4), equal_parts(10)
JOINT = {"mechanism": "joint", "withhold": False}
STEPS, COARSE, TOY = ({"bounds": (0, 200_000), "step": step} for step in (10, 1000, 50_000))


@cache
def values(shape, size):
    rng = np.random.default_rng(size)
    incomes = rng.lognormal(10.5, 0.8, size)
    if shape == "tied":  # half are on a few round numbers, and a fifth are 0
        incomes = np.where(rng.random(size) < 0.5, incomes.round(-4), incomes)
        return incomes * (rng.random(size) < 0.8)
    return incomes * rng.choice([-1e6, 1, 1e-9], size) if shape == "wide" else incomes


def check(q, size, *, shape="incomes", groups=1, times=1, bits=34, share=1.0, terms=None, **asked):
    """The groups' sizes fall as 1, 1/2, 1/3, …. Each value stands for `times` points."""
    by = {} if groups == 1 else {"by": "group", "groups": range(groups), "max_groups": 2}
    order = order_of(QuantileRequest(q, **by, **asked), **terms or {"epsilon": 1})
    cells = order.job.grid.edges.searchsorted(values(shape, size), "right")
    parts = np.cumsum(1 / np.arange(1, groups + 1))
    each = np.split(cells, (parts[:-1] / parts[-1] * size).astype(int))
    tallies = [np.unique(own, return_counts=True) for own in each]
    summary = Summary([Tally(index, total * times) for index, total in tallies])
    return compare(order, summary, bits=bits, share=share)


CASES = {
    "a median of a million": partial(check, 0.5, 10**6, terms={"epsilon": 0.05}),
    "medians, or none": partial(check, 0.5, 3000, groups=40, shape="tied"),
    "medians, past the floats": partial(check, 0.5, 500, groups=5, bits=100, **COARSE),
    "a third, as a float": partial(check, 1 / 3, 3000, groups=5, withhold=False),
    "nearly no budget": partial(check, 0.5, 10**4, terms={"epsilon": 1e-12}, withhold=False),
    "a huge budget": partial(check, QUARTILES, 10**4, terms={"epsilon": 1e12}, **JOINT),
    "permute-and-flip": partial(check, 0.3, 500, mechanism="permute-and-flip", **STEPS),
    "split": partial(check, DECILES, 10**5, shape="wide", mechanism="split"),
    "intervals": partial(check, [0.02, 0.5], 2000, confidence=0.9, withhold=False),
    "the tree": partial(check, equal_parts(100), 10**5, mechanism="tree", **STEPS),
    "a tail": partial(check, 0.99, 2000),
    "both tails": partial(check, [0.01, 0.25, 0.5, 0.75, 0.99], 3000, terms={"epsilon": 2}),
    "deciles": partial(check, DECILES, 1000, **JOINT),
    "deciles of a million": partial(check, DECILES, 10**6, shape="tied", bits=42),
    "deciles, past the floats": partial(check, DECILES, 60, shape="tied", bits=100, **JOINT),
    "32 quantiles": partial(check, equal_parts(33), 10**5, share=0.3, **JOINT),
    "32 quantiles that share cells": partial(check, equal_parts(33), 40, share=0.3, **JOINT),
    "quartiles of no one": partial(check, QUARTILES, 0, **JOINT),
    "quartiles of people": partial(
        check, QUARTILES, 20_000, groups=5, times=256, terms={"epsilon": 4, "unit": "person"}
    ),
    "a thousand groups": partial(
        check, QUARTILES, 200_000, groups=1000, share=0.02, terms={"epsilon": 2}
    ),
    "groups under rho": partial(
        check,
        [0.1, 0.5, 0.9],
        20_000,
        groups=30,
        share=0.2,
        terms={"rho": Fraction(1, 4), "neighbors": "add-remove"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_both_samplers_draw_the_same(case):
    outcomes, aimed = CASES[case]()
    assert aimed
    assert outcomes[0] is not None


def a_narrow_window(init, sums, pieces, targets, rate, radius, arithmetic):
    """The error bound still assumes the whole radius."""
    init(sums, pieces, targets, rate, min(radius, 30), arithmetic)
    sums.radius = radius


def masses_past_53_bits(draw, scores, ends, mass_before, *rest):
    """Only their unit changes, which is harmless while their sums are exact."""
    return draw(scores, ends, np.append(0, (np.diff(mass_before) * 3.0**20).cumsum()), *rest)


def ranks_in_float32(run_scores, tally, *rest):
    running = tally.total.cumsum().astype(np.float32).astype(np.int64)
    return run_scores(Tally(tally.index, np.diff(running, prepend=0)), *rest)


def only_the_first_rungs(first_reaching, scores, *rest):
    stop = first_reaching(scores, *rest)
    return stop if stop is not None and stop < 4096 else None


#: Each function with its fault, a check that catches it, and the change that makes that a toy.
FAULTS = {
    "a window is too narrow": (
        completions.Completions.__init__,
        a_narrow_window,
        partial(check, QUARTILES, size=5000, groups=4, terms={"epsilon": 2}, **JOINT),
        {"size": 25},
    ),
    "masses are summed in floats past 53 bits": (
        runs.draw,
        masses_past_53_bits,
        partial(check, 0.5, 20_000, groups=10, bits=38, withhold=False),
        TOY,
    ),
    "ranks are in float32": (
        ranks.run_scores,
        ranks_in_float32,
        partial(check, 0.5, 50_000, times=4099, groups=3, terms={"epsilon": 1e-4}),
        {"times": 1, "terms": {"epsilon": 1}},
    ),
    "a walk sees only its first rungs": (
        above.first_reaching,
        only_the_first_rungs,
        partial(check, 0.99, 2000),
        STEPS,
    ),
    "the tree's counts wrap at 16 bits": (
        CountTree.counts,
        lambda real, *arguments: real(*arguments).astype(np.int16),
        partial(check, DECILES, size=10**6, mechanism="tree", **COARSE),
        {"size": 5000},
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught_only_at_a_real_size(monkeypatch, fault):
    function, behaviour, at_size, toy = FAULTS[fault]
    at_size()
    plant(monkeypatch, function, behaviour)
    at_size(**toy)
    with pytest.raises(AssertionError, match="disagree"):
        at_size()


@pytest.mark.parametrize("bounds", [None, (0, 10**7), (-3.7, 12.5), (1.7e9, 1.7001e9)])
def test_the_default_grid_is_sent_exactly_and_in_few_runs(bounds):
    grid = make_grid(bounds)
    masses, layers = np.zeros_like(grid.masses), proved.mass_layers(grid)
    for first, stride, count, mass in layers:
        masses[first : first + stride * count : stride] += mass
    rungs = [first + stride * np.arange(n) for first, stride, n in proved.strided(grid.rungs)]
    assert np.array_equal(masses, grid.masses)
    assert np.array_equal(np.concatenate(rungs), grid.rungs)
    assert len(layers) + len(rungs) < 5000


def _table(**total):
    return expmech.PrivateTable(
        {"x": values("incomes", 20_000)}, one_row_each=True, sampler="lean", **total
    )


def test_the_systems_bytes_give_answers_near_the_data():
    answer = _table(epsilon=1).quantile("x", DECILES, epsilon=1).value
    truth = np.quantile(values("incomes", 20_000), np.array(DECILES, float))
    np.testing.assert_allclose(answer, truth, rtol=0.1)


@pytest.mark.parametrize("budget", [{"epsilon": 1}, {"rho": 1}])
def test_the_oracle_refuses_a_program_that_costs_more_than_the_charge(monkeypatch, budget):
    def overspending(real, job, epsilon):
        program, epsilon = real(job, epsilon)
        return program, epsilon * Fraction(1001, 1000)

    plant(monkeypatch, Quantiles.program, overspending)
    with pytest.raises(expmech.OracleError, match="costs more"):
        _table(**budget).quantile("x", QUARTILES, **budget)


FINEST = {"bounds": (0, 999_999), "step": 1}


@pytest.mark.parametrize(
    ("asked", "limit"),
    [
        ({"mechanism": "tree", "epsilon": 1e-9}, "10 times as large"),
        ({"mechanism": "split", "epsilon": 0}, "above 0"),
        ({"mechanism": "joint", "epsilon": 1e-3} | FINEST, "14,000,000"),
    ],
)
def test_a_request_past_a_limit_is_refused_before_the_charge(asked, limit):
    table = _table(epsilon=1)
    with pytest.raises(expmech.ParameterError, match=limit):
        table.quantile("x", equal_parts(33), withhold=False, **asked)
    assert table.spent == 0


@pytest.mark.parametrize(("parts", "grid"), [(10, FINEST), (33, FINEST), (33, {}), (100, {})])
def test_auto_never_passes_a_limit(parts, grid):
    request = QuantileRequest(equal_parts(parts), **grid)
    for unit, measure in product(["row", "person"], ["epsilon", "rho"]):
        job = order_of(request, unit=unit, **{measure: 1}).job
        for amount in np.geomspace(1e-5, 100, 15).tolist():
            job.check_proved(Order(request, job, job.guarantee(**{measure: amount})).cost)
