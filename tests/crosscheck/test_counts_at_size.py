"""Noisy counts at real sizes: Python's sampler gives the proved one's answer, and faults do not."""

from fractions import Fraction

import numpy as np
import pytest

import expmech
from expmech import OracleError, ParameterError
from expmech._data.summaries.queries import Summary
from expmech._jobs import noisy_counts
from expmech._jobs.counts import CountsRequest
from expmech._jobs.most_common import MostCommonRequest
from expmech._jobs.noise import Noise
from expmech._jobs.noisy_counts import Found, Listed
from expmech._sampling import gaussian, geometric

from ..streams import never
from .at_size import compare, order_of, summary_of
from .planting import plant

pytestmark = pytest.mark.usefixtures("lean_sampler")
BY = {"by": "group", "max_groups": 2, "max_items": 3}
EIGHTH, DELTA = Fraction(1, 8), Fraction(1, 10**6)


def histogram(groups, labels):
    """Counts around any threshold, with many of 0, and a group in which there is no one."""
    counts = np.random.default_rng(labels).geometric(1 / 40, (groups, labels)) * 2 // 3
    counts[1:2] = 0
    return Summary(summary_of(counts).tallies, [f"{i:06}" for i in range(labels)])


def listed(size, groups=None, kind=CountsRequest, options=frozendict(), **terms):
    by = {} if groups is None else BY | {"groups": range(groups)}
    order = order_of(kind(candidates=range(size), **by, **options), **terms)
    return compare(order, Summary(histogram(groups or 1, size).tallies))


def found(size, groups=None, kind=CountsRequest, options=frozendict(), **terms):
    by = {} if groups is None else BY | {"groups": range(groups)}
    order = order_of(kind(delta=DELTA, **by, **options), **terms)
    return compare(order, histogram(groups or 1, size))


@pytest.mark.parametrize(
    "rho", ["1e-18", "1e-9", "0.004", "0.999", "1", "1.001", "30", "2000", "1e300"]
)
def test_gaussian_noise_of_every_width(rho):
    """σ² is 1/ρ."""
    assert listed(40, rho=Fraction(rho))[1] >= 80


def many():
    return listed(12_000, rho=EIGHTH)


def test_more_counts_than_one_chunk():
    assert many()[1] > 1000


@pytest.mark.parametrize("budget", [{"epsilon": 1}, {"rho": EIGHTH}], ids=["epsilon", "rho"])
@pytest.mark.parametrize(
    ("job", "terms"),
    [
        (listed, {"neighbors": "add-remove"}),
        (listed, {"groups": 30, "unit": "person"}),
        (found, {}),
        (found, {"groups": 30, "unit": "person", "neighbors": "add-remove"}),
    ],
)
def test_counts_and_their_leaders(job, terms, budget):
    size = 20 if "groups" in terms else 300
    counts, aimed = job(size, **terms, **budget)
    options = {"k": 5, "mechanism": "noisy-counts", "ordered": job is listed}
    leaders, _ = job(size, kind=MostCommonRequest, options=options, **terms, **budget)
    assert aimed >= 200
    assert any(leaders)
    assert job is listed or 0 < sum(map(len, counts)) < size * len(counts) * 0.9


def few_groups():
    """A person could move 12 counts, but there are only 8."""
    return listed(4, groups=2, unit="person", rho=EIGHTH)


def test_fewer_counts_than_a_person_could_move():
    assert few_groups()[1] >= 16


def test_the_oracles_rounds_go_on_past_a_thousand(oracle):
    """The rest of them are then one draw, on one stream."""
    far, near, refuses, accepts = [0, 0, 9, 9], [99] * 4, [255], [0]
    fields = {"job": "listed_counts", "counts": [7], "listed": 1, "max_groups": 1, "max_items": 1}
    fields["charge"] = {"rho": EIGHTH, "delta": 0}
    expected = oracle.ask("replay", draws=[near, accepts], **fields)["answer"]
    draws = [*[far + [9] * 4, refuses] * 1000, [99] * 4 + accepts]
    assert oracle.ask("replay", draws=draws, **fields)["answer"] == expected != [7]


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("budget", ["1e-9", "1e-4", "0.125", "5", "1e400"])
@pytest.mark.parametrize("delta", [Fraction(9, 10), DELTA, Fraction(1, 10**300)])
def test_the_oracle_confirms_pythons_bar_and_no_lower(oracle, measure, budget, delta):
    bar = Noise(measure, Fraction(budget), 1).bar(delta, 1)
    fields = {"job": "found_counts", "counts": [], "max_groups": 1, "max_items": 1, "draws": []}
    fields |= {"neighbors": "add-remove", "charge": {measure: Fraction(budget), "delta": delta}}
    assert oracle.ask("replay", bar=bar, **fields)["answer"] == []
    if bar:
        with pytest.raises(RuntimeError, match="too low for delta"):
            oracle.ask("replay", bar=bar - 1, **fields)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"charge": {"epsilon": 1, "rho": Fraction(1, 5), "delta": DELTA}}, "costs more"),
        ({"charge": {"delta": DELTA}}, "needs a positive"),
        ({"charge": {"rho": 1, "delta": 0}}, "too low for delta"),
        ({"counts": [3, 0]}, "no one names"),
        ({"max_items": 0}, "able to move"),
        ({"job": "listed_counts", "listed": 1}, "more than are listed"),
        ({"job": "listed_counts", "listed": 2, "charge": {"rho": 1, "delta": -1}}, "costs more"),
    ],
)
def test_the_oracle_refuses_what_its_theorems_do_not_cover(oracle, changed, message):
    fields = {"job": "found_counts", "counts": [3, 1], "max_groups": 1, "max_items": 1, "bar": 99}
    fields["charge"] = {"rho": 1, "delta": DELTA}
    assert "answer" in oracle.ask("draw", **fields)
    with pytest.raises(RuntimeError, match=message):
        oracle.ask("draw", **fields | changed)


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
def test_a_table_draws_with_the_lean_sampler(measure, monkeypatch):
    for module in (gaussian, geometric):
        monkeypatch.setattr(module, "noise", lambda *_: never(0))
    rows, budget = ["tea"] * 9 + ["coffee"] * 6 + ["secret"], {measure: 200}
    table = expmech.PrivateTable(rows, one_row_each=True, rho=10**5, delta=1e-5, sampler="lean")
    assert table.counts(candidates=["tea", "gin"], **budget).value == {"tea": 9, "gin": 0}
    assert table.counts(delta=1e-6, **budget).value == {"coffee": 6, "tea": 9}
    assert table.most_common(None, 3, delta=1e-6, **budget).value == ["tea", "coffee"]


def test_too_many_counts_are_refused_before_the_charge():
    table = expmech.PrivateTable([(1, 1)], one_row_each=True, rho=1, sampler="lean")
    options = {"candidates": range(2000), "by": 0, "groups": range(2000), "rho": 1}
    with pytest.raises(ParameterError, match=f"{noisy_counts.MAX_PROVED_COUNTS:,} listed counts"):
        table.most_common(1, 5, mechanism="noisy-counts", **options)
    assert table.spent == 0


def always_certain(real, words, beyond, rate):
    return real(words, beyond, rate)[0], np.ones(len(words), bool)


def gaps_in_integers(real, words, beyond, rate):
    """As if they were squared in 32 bits."""
    return real(words, np.fmod(beyond, 2**16), rate)


def backwards_in_a_full_chunk(real, rate, rounds, random_bytes):
    return real(rate, rounds, random_bytes)[:: -1 if rounds > 5000 else 1]


def narrow():
    listed(40, rho=EIGHTH)


FAULTS = {
    "floats decide every coin": (gaussian._attempt, always_certain, narrow),
    "an exact coin at twice the rate": (gaussian._settle, lambda f, x, *a: f(2 * x, *a), narrow),
    "the peak one too far": (gaussian._attempt, lambda f, u, y, r: f(u, y - 1, r), narrow),
    "twice the rate": (gaussian.noise, lambda real, rate, *a: real(2 * rate, *a), narrow),
    "wide gaps overflow": (
        gaussian._attempt,
        gaps_in_integers,
        lambda: listed(40, rho=Fraction(1, 10**12)),
    ),
    "a full chunk is reversed": (gaussian._accepted, backwards_in_a_full_chunk, many),
    "no limit to the counts that move": (Listed.replaced, lambda f, job: 6, few_groups),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    function, faulty, check = FAULTS[fault]
    plant(monkeypatch, function, faulty)
    with pytest.raises(AssertionError, match="disagree"):
        check()


def test_the_oracle_catches_a_bar_that_is_too_low(monkeypatch):
    plant(monkeypatch, Found.bar, lambda real, *arguments: real(*arguments) - 1)
    with pytest.raises(OracleError, match="too low for delta"):
        found(20, rho=EIGHTH)
