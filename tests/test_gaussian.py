"""Gaussian noise through the public interfaces: its law, its tail, its threshold and its totals."""

import json
import math
import random
import sqlite3
from contextlib import closing
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest

import expmech
from expmech import BudgetError, ParameterError, PrivateTable
from expmech._jobs.noise import Noise
from expmech._sampling import gaussian

from .test_counts import GROUPS, PEOPLE, RELATIONS, pairs, rows_with

ROWS = ["tea"] * 90 + ["coffee"] * 60 + ["secret"]


def law(rate, reach):
    """The chance of each integer from -reach to reach."""
    weights = np.exp(-float(rate) * np.arange(-reach, reach + 1.0) ** 2)
    return weights / weights.sum()


@pytest.mark.parametrize("rho", [Fraction(8), Fraction(1), Fraction(1, 8), Fraction(1, 5000)])
def test_counts_under_rho_have_the_gaussians_law(rho):
    """Under replace two counts move, so σ² is 1/ρ. The limit is Kolmogorov's, at 1 in 1,000."""
    size, reach, source = 20_000, 600, random.Random(1).randbytes
    noise = list(expmech.counts([], candidates=range(size), rho=rho, random_bytes=source).values())
    seen = np.bincount(np.array(noise) + reach, minlength=2 * reach + 1) / size
    assert np.abs((seen - law(rho / 2, reach)).cumsum()).max() < 1.95 / size**0.5


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("budget", [Fraction(3), Fraction(1, 2), Fraction(1, 10**9)])
def test_the_stated_deviation_is_that_of_the_draws(measure, budget):
    noise = Noise(measure, budget, 1)
    drawn = noise.draw(50_000, random.Random(1).randbytes)
    assert drawn.std() == pytest.approx(noise.deviation, rel=0.02)


@pytest.mark.parametrize("sigma", [Fraction(1, 10), Fraction(1), Fraction(7, 3), 65, 3000])
@pytest.mark.parametrize("chance", [Fraction(1, 40), Fraction(1, 10**6), Fraction(1, 10**100)])
def test_a_cutoff_is_rare_enough_and_nearly_the_least(sigma, chance):
    rate, reach = 1 / Fraction(2 * sigma**2), math.ceil(30 * sigma)
    reached = law(rate, reach)[::-1].cumsum()[::-1][reach:]
    least = int(np.argmax(reached <= float(chance)))
    slack = 0.1 if chance > 0.01 else 0.015  # in σ; for narrow noise there is none
    assert least <= gaussian.cutoff(rate, chance) <= least + slack * sigma * (sigma > 50)


def found(noise, person, neighbors, **keywords):
    """The labels that pass when all noise is `noise`, with their true counts; and its rate."""
    table = PrivateTable(rows_with(person), person="id", rho=9, delta=0.5, neighbors=neighbors)
    with patch.object(gaussian, "noise", side_effect=lambda _, n, b: np.full(n, noise)) as drawn:
        groups = table.counts("x", **keywords, **GROUPS).value
    counts = {group + x: n - noise for group in groups for x, n in groups[group].items()}
    return counts, drawn.call_args.args[0]


@pytest.mark.parametrize("neighbors", RELATIONS)
def test_a_threshold_keeps_within_rho_and_delta(neighbors):
    """A label that only one table has must stay out, but for δ. The others cost their rate each."""
    keywords = {"rho": 2, "delta": 0.01, "max_items": 2}
    counts = {tuple(person): found(1000, person, neighbors, **keywords)[0] for person in PEOPLE}
    rate = found(0, [], neighbors, **keywords)[1]
    bar = next(n for n in range(99) if found(n, [], neighbors, **keywords)[0] == counts[()])
    shows, deltas, rhos = law(rate, 99)[99 + bar :].sum(), [], []
    for here, there in ((counts[tuple(a)], counts[tuple(b)]) for a, b in pairs(neighbors)):
        assert {here[key] for key in here.keys() - there.keys()} <= {1}
        deltas.append(1 - (1 - shows) ** len(here.keys() - there.keys()))
        rhos.append(rate * sum((here[key] - there[key]) ** 2 for key in here.keys() & there.keys()))
    assert 3 * shows < max(deltas) <= 0.01 < 4 * law(rate, 99)[98 + bar :].sum()
    assert 0 < max(rhos) <= 2


def test_a_total_in_rho_and_delta(run, tmp_path):
    terms = {"one_row_each": True, "rho": 1, "delta": 2e-6, "ledger": tmp_path / "ledger"}
    table = PrivateTable(ROWS, **terms, random_bytes=random.Random(1).randbytes)
    by_rho = table.counts(rho=0.25, delta=1e-6, name="drinks")
    by_epsilon = table.most_common(None, 3, epsilon=1, delta=1e-6)
    assert (list(by_rho.value), by_epsilon.value) == (["coffee", "tea"], ["tea", "coffee"])
    assert (by_rho.guarantee.epsilon, by_epsilon.guarantee.rho) == (None, Fraction(1, 4))
    with pytest.raises(BudgetError, match="needs delta"):
        table.counts(rho=0.25, delta=1e-9)
    reopened = PrivateTable(ROWS, **terms)
    assert reopened.counts(rho=0.25, delta=1e-6, name="drinks").value == by_rho.value
    with pytest.raises(ParameterError, match=r"other parameters \(rho\)"):
        reopened.counts(rho=0.5, delta=1e-6, name="drinks")
    assert (reopened.spent, reopened.spent_delta) == (Fraction(1, 2), Fraction(2, 10**6))
    assert "spent: rho 0.5, delta 0.000002" in run("ledger", terms["ledger"])[1]
    listed = json.loads(run("ledger", terms["ledger"], "--json")[1])["releases"]
    assert [each["cost"]["epsilon"] for each in listed] == [None, "1/1"]


def test_a_totals_own_delta_is_part_of_what_epsilon_at_allows():
    plain, total = (PrivateTable([], one_row_each=True, rho=1, delta=d) for d in (0, 2e-6))
    assert total.guarantee.theorems == ("ExpMech.ledger_isApproxZCDP",)
    assert total.guarantee.epsilon_at(3e-6) == plain.guarantee.epsilon_at(1e-6)
    with pytest.raises(ParameterError, match="so small a delta"):
        total.guarantee.epsilon_at(2e-6)


def test_a_ledger_keeps_format_1_until_it_needs_format_2(tmp_path):
    table, formats = PrivateTable(ROWS, one_row_each=True, rho=1, ledger=tmp_path / "ledger"), []
    for measure in ("epsilon", "rho"):
        table.counts(candidates=["tea"], **{measure: 0.5})
        with closing(sqlite3.connect(tmp_path / "ledger")) as db:
            formats += db.execute("PRAGMA user_version").fetchone()
    assert formats == [1, 2]


def test_a_plan_in_rho_has_gaussian_noise(run):
    jobs = ["counts:delta=1e-6", "counts:candidates=20,error=10"]
    unlisted, listed = expmech.plan(jobs, rho=0.2, neighbors="add-remove")
    assert (listed.epsilon, listed.error, "Gaussian" in listed.facts["noise"]) == (None, 10, True)
    assert unlisted.guarantee.rho + listed.guarantee.rho == Fraction(1, 5)
    assert "total: rho 0.2, and delta 1e-06" in run("plan", *jobs, "--rho", 0.2)[1]


def test_a_release_file_in_rho_and_delta(run, tmp_path):
    (tmp_path / "drinks.csv").write_text("x\n" + "\n".join(ROWS))
    listed = 'candidates = ["tea", "milk"]'
    statistics = {
        "found": "delta = 1e-7",
        "aimed": f"{listed}\nerror = 9",
        "geometric": f"{listed}\nepsilon = 0.5",
    }
    (tmp_path / "plan.toml").write_text(
        '[data]\npath = "drinks.csv"\none_row_each = true\n'
        '[budget]\nrho = 1\ndelta = 1e-7\nledger = "ledger"\n[output]\nanswers = "answers.json"\n'
        + "".join(
            f'[[statistic]]\nname = "{name}"\njob = "counts"\ncolumn = "x"\n{keys}\n'
            for name, keys in statistics.items()
        )
    )
    texts = []
    for paid_before in (0, 3):
        code, out, error = run("release", tmp_path / "plan.toml")
        assert (code, error, out.count("paid before")) == (0, "", paid_before)
        texts.append((tmp_path / "answers.json").read_text())
    assert texts[0] == texts[1]
    released = json.loads(texts[0])["statistics"]
    assert ["Gaussian" in each["noise"] for each in released] == [True, True, False]
    assert released[1]["error"] == 9
    assert sum(Fraction(each["guarantee"]["exact"]["rho"]) for each in released) == 1


@pytest.mark.parametrize("rho", ["1e-18", "1e9999"])
def test_the_ends_of_the_range_of_budgets(rho):
    count = expmech.counts([1], candidates=[1, 2], rho=rho)[1]
    assert (count == 1) == (rho == "1e9999")
    assert expmech.counts([1] * 2, rho=rho, delta="1e-300") == ({"1": 2} if count == 1 else {})


def test_a_source_that_is_never_accepted_is_refused_and_does_not_hang():
    with pytest.raises(ParameterError, match="not random"):
        expmech.counts([1], candidates=range(50), rho=0.01, random_bytes=lambda n: b"\xfe" * n)
