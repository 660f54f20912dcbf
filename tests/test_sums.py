"""Sums, means and counts, as their users meet them."""

import json
import math
import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import sympy as sp

import expmech
from expmech import ParameterError, PrivateTable, symbolic
from expmech._jobs.noise import Noise
from expmech._jobs.sums import search
from expmech._jobs.sums.totals_job import Totals
from expmech._sampling import fast

from .crosscheck.planting import plant

pytestmark = pytest.mark.filterwarnings("error")
RNG = np.random.default_rng(0)
INCOMES = RNG.lognormal(10.5, 0.7, 3000)
COLUMNS = {
    "incomes": INCOMES,
    "debts": -INCOMES,
    "both signs": RNG.normal(5, 20, 3000),
    "years": RNG.integers(1990, 2010, 3000),
    "longitudes": RNG.uniform(-74.2, -73.7, 3000),
    "yes or no": RNG.random(3000) < 0.3,
    "mostly zero": INCOMES * (RNG.random(3000) < 0.2),
    "tiny": RNG.uniform(0, 0.004, 3000),
    "huge": INCOMES * 1e8,
}


@pytest.fixture
def bytes_():
    return {"random_bytes": random.Random(1).randbytes}


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("budget", [{"epsilon": 1}, {"rho": 0.25}], ids=str)
def test_without_bounds_the_answer_is_near(name, budget, bytes_):
    x = COLUMNS[name]
    means, sums = ([f(x, **budget, **bytes_) for _ in "abc"] for f in (expmech.mean, expmech.sum))
    assert means == pytest.approx([x.mean()] * 3, abs=x.std() / 3)
    assert sorted(sums)[1] == pytest.approx(x.sum(), abs=20 * float(np.abs(x).max()))


def test_equal_values_have_that_mean(bytes_):
    assert expmech.mean([7.5] * 1000, epsilon=1, **bytes_) == pytest.approx(7.5, abs=0.01)


@pytest.mark.parametrize(
    "x",
    [[], [None] * 500, INCOMES[:30], [0] * 5000, [0] * 5000 + [9e5] * 8, [1e18] * 900],
    ids=["empty", "missing", "few", "zeros", "few but zeros", "past every bound"],
)
def test_without_bounds_too_few_give_no_number(x, bytes_):
    for job in (expmech.sum, expmech.mean):
        assert {job(x, epsilon=1, **bytes_) for _ in range(20)} == {None}


def test_what_the_noise_swamps_is_withheld(bytes_):
    few, terms = [3, 4, 5], {"epsilon": 1, **bytes_}
    assert {expmech.mean(few, bounds=(0, 9), **terms) for _ in range(50)} == {None}
    assert {expmech.count(few, person=few, of="rows", **terms) for _ in range(20)} == {None}
    assert [expmech.sum([1], bounds=(0, 9), **terms) for _ in range(200)].count(None) > 196
    assert min(expmech.sum([], bounds=(0, 9), withhold=False, **terms) for _ in range(20)) == 0
    assert expmech.mean(INCOMES[:300], bounds=(0, 1e7), **terms) is None
    assert expmech.mean([0] * 3000, bounds=(0, 1), **terms) == pytest.approx(0, abs=0.005)
    counts = [expmech.count([], **terms) for _ in range(20)]
    assert min(counts) == 0
    assert {type(count) for count in counts} == {int}


@pytest.mark.parametrize("wild", [1e300, -math.inf, math.inf, math.nan, "x", 10**400])
def test_one_wild_value_spoils_nothing(wild, bytes_):
    x = [*INCOMES.tolist(), wild]
    assert expmech.mean(x, epsilon=1, **bytes_) == pytest.approx(INCOMES.mean(), rel=0.05)
    assert expmech.sum(x, epsilon=1, **bytes_) == pytest.approx(INCOMES.sum(), rel=0.05)


def test_each_person_counts_once_and_bounds_are_on_their_own_figure():
    x, who, exactly = [1, 2, 3, 100, 0.25], list("aaabc"), {"epsilon": 1e12}
    assert expmech.mean(x, person=who, bounds=(0, 10), **exactly) == pytest.approx(12.25 / 3)
    assert expmech.sum(x, person=who, bounds=(1, 5), **exactly) == pytest.approx(5 + 5 + 1)
    assert expmech.count(x, person=who, **exactly) == 3
    assert expmech.count(x, person=who, of="rows", max_rows=2, **exactly) == 4
    assert expmech.count(x, person=who, of="rows", **exactly) == 5
    rows = {"candidates": ["xy", "b"], "of": "rows", "max_rows": 2}
    counts = expmech.counts(["xy", "xy", "xy", "b", "b"], person=who, **rows, **exactly)
    assert counts == {"xy": 2, "b": 2}


def test_the_means_that_small_groups_get_are_not_absurd(bytes_):
    sizes = np.geomspace(5, 1500, 120).astype(int)
    groups = np.arange(120).repeat(sizes)
    x = RNG.lognormal(10.5, 0.8, len(groups))
    table = PrivateTable({"x": x, "g": groups}, one_row_each=True, rho=5, **bytes_)
    truth = np.bincount(groups, x) / sizes
    releases = (table.mean("x", by="g", groups=range(120), rho=0.5) for _ in range(10))
    means = np.array([list(release.value.values()) for release in releases], float)
    given = ~np.isnan(means)
    assert given[:, sizes > 400].mean() > 0.9
    assert (np.abs(means - truth)[given] > x.std() / 3).mean() < 0.03
    assert means[given].min() > x.mean() / 4


@pytest.mark.parametrize("size", [30, 45, 60, 150])
def test_a_group_unlike_the_rest_is_answered_rightly_or_not_at_all(size, bytes_):
    data = {"x": np.r_[INCOMES, np.full(size, 4e8)], "g": np.r_[np.arange(3000) % 3, [3] * size]}
    table = PrivateTable(data, one_row_each=True, epsilon=20, **bytes_)
    releases = (table.mean("x", by="g", groups=range(4), epsilon=1) for _ in range(20))
    means = np.array([list(release.value.values()) for release in releases], float)
    assert (means[:, 3] < 2e8).sum() <= 1
    assert (np.abs(means[:, :3] / INCOMES.mean() - 1) > 0.5).mean() <= 0.1


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("bounds", [None, (-20, 100)])
def test_intervals_and_error_bounds_hold_and_digits_are_few(measure, bounds, bytes_):
    x, groups = RNG.uniform(-20, 100, 180_000), np.arange(180_000) % 600
    table = PrivateTable({"x": x, "g": groups}, one_row_each=True, **{measure: 8}, **bytes_)
    for job in ("sum", "mean"):
        release = getattr(table, job)("x", bounds=bounds, by="g", groups=range(600), **{measure: 4})
        low, high = bounds or release.bounds
        truth = np.bincount(groups, x.clip(low, high)) / (300 if job == "mean" else 1)
        setting = "groups=600" + ("" if bounds is None else ",low=-20,high=100")
        (planned,) = expmech.plan([f"{job}:{setting}"], **{measure: 4})
        size = 1 if bounds else high - low if job == "mean" else max(-low, high)
        errors = np.abs(np.array(list(release.value.values()), float) - truth)
        ends = np.array([each or (-math.inf, math.inf) for each in release.interval.values()])
        bound = planned.error * size / (300 if job == "mean" else 1)
        assert np.nanmedian(errors) > bound / 20
        assert (errors > bound).mean() < 0.07
        assert ((truth < ends[:, 0]) | (ends[:, 1] < truth)).mean() < 0.07
        assert all(len(f"{abs(v or 0):.12g}".strip("0.")) <= 5 for v in release.value.values())


def laws(monkeypatch, rows, neighbors, release):
    """The log chance of each pair of bounds; and for each, the noise and what it is added to."""
    seen, parts = {}, []

    def pick(real, sampler, _):
        seen["problem"] = sampler._problem
        return len(parts)

    def no_noise(real, noise, count, _):
        seen["noise"] = noise
        return np.zeros(count, np.int64)

    with monkeypatch.context() as patches:
        plant(patches, fast.Sampler.draw, pick)
        plant(patches, Noise.draw, no_noise)
        plant(
            patches, Totals.outcomes_of, lambda real, job, *a: seen.update(a=a[0]) or real(job, *a)
        )
        while True:
            table = PrivateTable(rows, person="id", rho=1000, neighbors=neighbors)
            answer = release(table)
            if seen.get("a", ()) is None:
                break
            totals = (
                seen["a"][1]
                if "a" in seen
                else [n for g in answer.value.values() for n in g.values()]
            )
            parts.append((seen["noise"], np.array(totals)))
            if "problem" not in seen:
                return np.zeros(1), parts, answer.guarantee
    logs = seen["problem"].scores * float(Fraction(*seen["problem"].rate))
    return logs - np.logaddexp.reduce(logs), parts, answer.guarantee


BY = {"by": "g", "groups": range(4), "max_groups": 2}
RELEASES = {
    "sum": lambda t, **k: t.sum("x", **BY, **k),
    "one sum": lambda t, **k: t.sum("x", **k),
    "sum in bounds": lambda t, **k: t.sum("x", bounds=(-1, 3), **BY, **k),
    "one sum in bounds": lambda t, **k: t.sum("x", bounds=(-1, 3), **k),
    "mean": lambda t, **k: t.mean("x", **BY, **k),
    "one mean in bounds": lambda t, **k: t.mean("x", bounds=(-1, 3), **k),
    "people": lambda t, **k: t.count(**BY, **k),
    "rows": lambda t, **k: t.count(of="rows", **BY, **k),
    "rows by label": lambda t, **k: t.counts(
        "x", candidates=[-9, 9], of="rows", max_rows=3, **BY, **k
    ),
}


@pytest.mark.parametrize("name", RELEASES)
@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
@pytest.mark.parametrize("measure", ["epsilon", "rho"])
def test_the_exact_loss_is_within_the_charge_and_near_it(monkeypatch, name, neighbors, measure):
    """Each part's greatest loss is computed from the very problem and noise that the job draws."""
    lows, highs = np.array([0, -4, -4.0]), np.array([4, 0, 4.0])
    for function in (search.for_sums, search.for_means):
        plant(monkeypatch, function, lambda _: search.Candidates.of(lows, highs, highs - lows))
    caps = search.Candidates.of(np.zeros(2), *[np.array([1.0, 4])] * 2, stops=np.array([2.0, 5]))
    plant(monkeypatch, search.for_rows, lambda _: caps)

    def person(who, x, groups, rows=4):
        return [{"id": who, "g": g, "x": x} for g in groups for _ in range(rows)]

    rest = [r for i in range(32) for r in person(i, (-7.3, 7.3)[i % 2], [i // 2 % 4], 5)]
    kinds = [(x, groups) for x in (-9, 9, 0.3, -0.3) for groups in ([0, 1], [2, 3])][:7]
    tables = [rest] + [rest + person("new", *kind) for kind in kinds]
    found = [
        laws(monkeypatch, rows, neighbors, lambda t: RELEASES[name](t, **{measure: 4}))
        for rows in tables
    ]
    pairs = combinations(found, 2) if neighbors == "replace" else ((found[0], f) for f in found[1:])
    worst = {"epsilon": 0, "rho": 0}
    for (logs, parts, promise), (other_logs, other_parts, _) in pairs:
        width = np.ptp(logs - other_logs)
        moves = [(n, np.abs(a - b)) for (n, a), (_, b) in zip(parts, other_parts, strict=True)]
        first = max(float(noise.rate) * move.sum() for noise, move in moves)
        second = max(
            float(noise.rate if measure == "rho" else noise.rate**2 / 2) * (move**2.0).sum()
            for noise, move in moves
        )
        worst["epsilon"] = max(worst["epsilon"], width + first)
        worst["rho"] = max(worst["rho"], width**2 / 8 + second)
        assert worst["rho"] <= promise.rho * (1 + 1e-9)
    assert 0.7 * 4 <= worst[measure] <= 4 * (1 + 1e-9)


@pytest.mark.parametrize("candidates", [search.for_sums, search.for_means, search.for_rows])
@pytest.mark.parametrize("epsilon", ["1/1000000", "3/10", "128"])
@pytest.mark.parametrize("power", [2, 4])
def test_none_outweighs_all_bounds_a_thousand_times(candidates, epsilon, power):
    draw = search.Search(candidates(), Fraction(epsilon), 1, 0, power)
    weights = np.exp(-draw.penalties * float(draw.rate / draw.points))
    assert weights[-1] == 1
    assert 0.8e-3 < weights[:-1].sum() <= 1e-3 * (1 + 1e-9)


def test_sympy_certifies_a_means_ratio_at_its_rate_alone():
    assert symbolic.mean_ratio().certified
    assert str(symbolic.mean_ratio().result) == "exp(epsilon)"
    assert not symbolic.mean_ratio(sp.Rational(11, 10)).certified


@pytest.mark.parametrize(
    ("job", "arguments", "told"),
    [
        ("sum", {"column": "x", "bounds": (3, 1)}, "in order"),
        ("mean", {"column": "x", "bounds": (0, math.inf)}, "finite"),
        ("mean", {"column": "x", "confidence": 95}, "below 1"),
        ("mean", {"column": "x", "epsilon": 0}, "too small"),
        ("sum", {"column": "x", "epsilon": 1e-12}, "too small"),
        ("count", {"of": "row"}, "'people' or 'rows'"),
        ("count", {"max_rows": 3}, "of='rows'"),
        ("count", {"of": "rows", "max_rows": 0}, "from 1 to"),
        (
            "counts",
            {"column": "x", "candidates": [1], "of": "rows"},
            "need candidates and max_rows",
        ),
        (
            "counts",
            {"column": "x", "candidates": [1], "of": "rows", "max_items": 1},
            "no max_items",
        ),
    ],
)
def test_bad_input_is_refused_before_the_charge(job, arguments, told):
    table = PrivateTable({"id": [1], "x": [1]}, person="id", epsilon=1)
    with pytest.raises(ParameterError, match=told):
        getattr(table, job)(**{"epsilon": 1} | arguments)
    assert table.spent == 0


@pytest.mark.parametrize("epsilon", [1e-7, 1e300])
@pytest.mark.parametrize("bounds", [None, (0, 5e-324), (-1e300, 1e300), (1e15, 1e15 + 1)])
def test_extreme_parameters_give_finite_answers_or_none(epsilon, bounds):
    for job in (expmech.sum, expmech.mean):
        answer = job([1.5, 2.5] * 50, bounds=bounds, epsilon=epsilon)
        assert answer is None or math.isfinite(answer)


PLAN = """
[data]
path = "events.csv"
person = "id"
[budget]
rho = 4
delta = 1e-6
ledger = "spent.db"
[output]
answers = "answers.json"
[[statistic]]
name = "mean"
job = "mean"
column = "x"
by = "g"
groups = ["a", "b", "nobody"]
max_groups = 1
[[statistic]]
name = "sum"
job = "sum"
column = "x"
by = "g"
max_groups = 1
delta = 1e-6
[[statistic]]
name = "people"
job = "count"
[[statistic]]
name = "rows"
job = "count"
of = "rows"
[[statistic]]
name = "labels"
job = "counts"
column = "g"
candidates = ["a", "b"]
of = "rows"
max_rows = 2
"""


@pytest.fixture
def events(tmp_path):
    rows = (f"{i % 2000},{'ab'[i % 2]},{10 + i % 21}\n" for i in range(4000))
    (tmp_path / "events.csv").write_text("id,g,x\n" + "".join(rows))
    (tmp_path / "plan.toml").write_text(PLAN)
    return tmp_path


@pytest.mark.parametrize("sampler", ["python", "lean"])
def test_a_release_file_has_the_bounds_and_replays(run, events, sampler, lean_sampler):
    code, out, _ = run("release", events / "plan.toml", "--sampler", sampler)
    assert (code, out.count("found privately")) == (0, 3)
    text = (events / "answers.json").read_text()
    mean, total, people, rows, labels = json.loads(text)["statistics"]
    assert [each["value"] for each in mean["answers"]] == [*[pytest.approx(20, rel=0.3)] * 2, None]
    assert [each["group"] for each in total["answers"]] == [{"g": "a"}, {"g": "b"}]
    assert total["bounds"][1] >= 40
    assert people["answers"][0]["value"] == pytest.approx(2000, abs=10)
    assert rows["answers"][0]["value"] == pytest.approx(4000, rel=0.3)
    assert labels["answers"][0]["value"] == pytest.approx({"a": 2000, "b": 2000}, abs=20)
    assert run("release", events / "plan.toml")[0] == 0
    assert (events / "answers.json").read_text() == text


def test_a_rehearsal_shows_what_clamping_costs(run, events):
    plan = PLAN.replace('of = "rows"\n[[', 'of = "rows"\nmax_rows = 1\n[[')
    (events / "plan.toml").write_text(plan[: plan.index("[[")] + plan[plan.rindex("[[", 0, -120) :])
    code, out, _ = run("release", events / "plan.toml", "--rehearse", events / "events.csv")
    assert code == 0
    assert "which is 4,000" in out
    assert "2,000 (50.0%)" in out


def test_the_commands(run, events):
    file = events / "events.csv"
    assert run("count", file, "--person", "id", "--epsilon", 99) == (0, "2000\n", "")
    code, out, err = run("mean", file, "--column", "x", "--epsilon", 99)
    assert (code, float(out)) == (0, pytest.approx(20, abs=0.5))
    assert "found privately" in err
    total = ["sum", file, "--column", "x", "--bounds", "0,40"]
    assert len(run(*total, "--epsilon", 1, "--confidence", 0.9)[1].split("\t")) == 3
    assert "clamped to the bounds: " in run("inspect", *total, "--person", "id")[1]
