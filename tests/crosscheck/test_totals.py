"""Python draws the sums, means and counts that the oracle draws, from summaries and from values."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from expmech import OracleError
from expmech._data.source import Source
from expmech._data.summaries.steps import Steps
from expmech._jobs.counts import CountsRequest
from expmech._jobs.sums import clamped, search
from expmech._jobs.sums.requests import CountRequest, MeanRequest, SumRequest
from expmech._jobs.sums.statistics import Mean, Sum
from expmech._jobs.sums.totals_job import Totals
from expmech._oracle.process import Oracle

from .at_size import compare, order_of
from .planting import plant

pytestmark = pytest.mark.usefixtures("lean_sampler")
BUDGETS = [{"epsilon": 3}, {"rho": Fraction(2, 3)}]


@pytest.fixture(autouse=True)
def _every_digit(monkeypatch):
    """The noisy totals themselves are compared, before any is rounded or withheld."""
    plant(
        monkeypatch, Totals.outcomes_of, lambda real, job, drawn, *_: drawn and [*map(list, drawn)]
    )


def table(rows, groups, people=None):
    """Skewed values of both signs, with zeros, round numbers and wild ones among them."""
    rng = np.random.default_rng(rows)
    x = rng.lognormal(3, 1.2, rows) * rng.choice([1, 1, 1, -0.1, 0], rows)
    x = np.where(rng.random(rows) < 0.3, x.round(-1), x)
    x[:4] = [np.inf, -1e300, np.nan, 1e-40][:rows]
    who = rng.integers(0, people or rows or 1, rows)
    return {"id": who, "g": rng.integers(0, groups, rows), "x": x, "label": who % 7}


def drawn(kind, rows, groups=None, people=None, terms=BUDGETS[0], share=1.0, seeds=1, **fields):
    by = {} if groups is None else {"by": "g", "groups": range(groups + 1), "max_groups": 2}
    order = order_of(kind(**fields, **by), **terms, unit="person" if people else "row")
    source = Source(table(rows, groups or 1, people), "id" if people else None)
    (summary,) = source.summarise([order.job.filtered_query()])
    return [compare(order, summary, seed=n, share=share, bits=34)[0] for n in range(seeds)][-1]


JOBS = {
    "sum": partial(drawn, SumRequest, column="x"),
    "sum in bounds": partial(drawn, SumRequest, column="x", bounds=(-0.7, 300.1)),
    "mean": partial(drawn, MeanRequest, column="x"),
    "mean in bounds": partial(drawn, MeanRequest, column="x", bounds=(1e-30, 90)),
    "people": partial(drawn, CountRequest),
    "rows": partial(drawn, CountRequest, of="rows"),
    "rows under a cap": partial(drawn, CountRequest, of="rows", max_rows=3),
    "rows by label": partial(
        drawn, CountsRequest, column="label", candidates=range(5), of="rows", max_rows=3
    ),
}


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("budget", BUDGETS, ids=["epsilon", "rho"])
def test_both_samplers_give_the_same_answers(job, budget):
    for neighbors, groups in (("replace", 40), ("add-remove", None)):
        outcomes = JOBS[job](20_000, groups, 5000, budget | {"neighbors": neighbors}, share=0.3)
        assert outcomes


@pytest.mark.parametrize("job", ["sum", "mean", "rows"])
def test_both_withhold_where_there_is_almost_no_one(job):
    assert JOBS[job](5, 2, 3, share=0) is None


@pytest.mark.parametrize("kind", [SumRequest, MeanRequest])
@pytest.mark.parametrize("bounds", [None, (-10, 50)])
def test_the_plain_job_on_the_values_gives_them_too(monkeypatch, kind, bounds):
    """Here the oracle clamps each value itself, so Python's steps are checked as well."""
    ends = np.array([1, 10, 20, 50, 100, 200.0])
    few = search.Candidates.of(np.r_[0 * ends, -ends / 10], np.r_[ends, ends], np.r_[ends, ends])
    for function in (search.for_sums, search.for_means):
        plant(monkeypatch, function, lambda _: few)
    data = {name: column[4:] for name, column in table(400, 3).items()}
    values = [list(map(Fraction, data["x"][data["g"] == g].tolist())) for g in range(3)]
    plant(
        monkeypatch,
        Oracle.draw,
        lambda real, oracle, _, cost, **fields: real(
            oracle, "plain_totals", cost, **fields, values=values
        ),
    )
    order = order_of(kind(column="x", bounds=bounds, by="g", groups=range(3)), epsilon=2)
    (summary,) = Source(data).summarise([order.job.query()])
    for seed in range(3):
        assert compare(order, summary, seed=seed, bits=34)[0]


def for_python_alone(function, fault):
    """A fault that leaves what the oracle is told as it was."""

    def planted(monkeypatch):
        def outcomes(real, *arguments):
            with pytest.MonkeyPatch.context() as inner:
                plant(inner, function, fault)
                return real(*arguments)

        plant(monkeypatch, Totals.outcomes, outcomes)

    return planted


def narrowed(real, *arguments):
    totals = real(*arguments)
    return totals._replace(
        totals=np.array([int(np.float16(t / 2**90)) << 90 for t in totals.totals])
    )


FAULTS = {
    "a mean's second total is not charged": (Mean.moves, lambda real, *a: (real(*a)[0],) * 2),
    "a sum ignores its lower bound": (Sum.moves, lambda real, *a: (real(*a)[0],) * 2),
    "the search is charged for one group": (Totals.search, lambda r, *a: replace(r(*a), moved=2)),
    "no one may lie outside": (search._without_first, lambda real, counts, *_: counts),
    "the noise has the whole budget": (Totals.noise_share, lambda real, job: Fraction(1)),
    "totals pass through a narrow float": (clamped.clamped, narrowed),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    for_python_alone(*FAULTS[fault])(monkeypatch)
    job = JOBS["sum in bounds" if fault.startswith("a sum") else "mean"]
    with pytest.raises(AssertionError, match="disagree"):
        job(20_000, None if fault.startswith("a ") else 40, 5000, seeds=6)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"noise_share": Fraction(71, 100)}, "costs more"),
        ({"listed": 1}, "more groups"),
        ({"edges": [0, 0]}, "not valid"),
        ({"steps": [2, 1]}, "must increase"),
    ],
    ids=str,
)
def test_the_oracle_refuses_what_its_theorem_does_not_cover(change, told):
    order = order_of(SumRequest(column="x", by="g", groups=[0, 1]), epsilon=1)
    (summary,) = Source({"g": [0, 0], "x": [1, 9]}).summarise([order.job.query()])
    with Oracle() as oracle, pytest.raises(OracleError, match=told):
        oracle.draw("totals", order.cost, **order.job.fields(summary, Fraction(1)) | change)


def test_steps_that_miss_their_edges_are_caught(monkeypatch):
    plant(monkeypatch, Steps.items, lambda real, steps, g, x, n: real(steps, g, x * 1.01, n))
    with pytest.raises(AssertionError, match="disagree"):
        test_the_plain_job_on_the_values_gives_them_too(monkeypatch, SumRequest, (-10, 50))
