"""Python's budgets allow and refuse what the oracle's ledger does, with the same sums."""

import tempfile
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from expmech._errors import BudgetError, ParameterError
from expmech._privacy.budget import Claim, Cost, Spent, Terms, group_factors, grouped_cost

from ..budgets import ONE, TENTH, ZERO, open_budget

# Sixths often meet a total exactly; a hair more or less tells exact sums from rounded ones.
sixths = st.integers(0, 4).map(lambda count: Fraction(count, 6))
hairs = st.sampled_from([0, 0, 0, Fraction(1, 10**30), Fraction(-1, 10**30)])
amounts = st.builds(lambda amount, hair: abs(amount + hair), sixths, hairs)
costs = st.builds(Cost, amounts, st.just(ZERO) | amounts, st.none() | amounts)
totals = sixths.map(lambda total: total + Fraction(1, 2))
whom = st.just("row"), st.just("replace")
terms = st.builds(Terms, totals, sixths, st.none(), *whom) | st.builds(
    Terms, st.none(), sixths, totals, *whom
)


def check(oracle, terms, costs, path=None):
    """The oracle gets each cost as it was paid, which is a hair less where that made it fit."""
    budget, spent, charged = open_budget(terms, path), [], []
    for cost in costs:
        try:
            _, paid = budget.release(Claim(None, {}, cost), lambda _: [])
            spent.append([budget.spent, budget.spent_delta])
        except BudgetError, ParameterError:
            paid = cost
            spent.append(None)
        assert 0 <= cost.allowance - paid.allowance <= cost.allowance / 10**6
        charged.append(paid)
    total = {"epsilon": terms.epsilon, "delta": terms.delta, "rho": terms.rho}
    reply = oracle.ask("ledger", costs=list(map(astuple, charged)), **total)["spent"]
    assert spent == [sums and list(map(Fraction, sums)) for sums in reply]


@given(terms=terms, costs=st.lists(costs, max_size=8))
def test_in_memory(oracle, terms, costs):
    check(oracle, terms, costs)


def test_costs_that_have_no_epsilon(oracle, tmp_path):
    total = Terms(None, Fraction(1, 2), Fraction(1), "row", "replace")
    costs = [Cost(None, Fraction(thirds, 3), Fraction(2, 5)) for thirds in (1, 1, 0, 0)]
    check(oracle, total, costs, tmp_path / "ledger")


@settings(max_examples=15)
@given(terms=terms, costs=st.lists(costs, min_size=3, max_size=8))
def test_in_a_file(oracle, terms, costs):
    with tempfile.TemporaryDirectory() as folder:
        check(oracle, terms, costs, Path(folder, "ledger"))


@pytest.mark.parametrize(
    "fault",
    [
        lambda after: Spent(after.amount, ZERO),
        lambda after: Spent(Fraction(float(after.amount)), after.delta),
    ],
    ids=["delta is forgotten", "sums are floats"],
)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    total = Terms(ONE.epsilon, Fraction(1, 2), None, "row", "replace")
    costs = [Cost(TENTH.epsilon, Fraction(1, 3), None)] * 2
    check(oracle, total, costs)
    charge = Terms.charge
    monkeypatch.setattr(Terms, "charge", lambda *arguments: fault(charge(*arguments)))
    with pytest.raises(AssertionError):
        check(oracle, total, costs)


@pytest.mark.parametrize("neighbors", ["replace", "add-remove"])
@pytest.mark.parametrize("most", [1, 2, 51])
def test_group_factors(oracle, most, neighbors):
    reply = oracle.ask("group_factors", max_groups=most, neighbors=neighbors)
    assert group_factors(most, neighbors) == (reply["epsilon"], reply["rho"])


@settings(max_examples=40)
@given(st.sampled_from(["replace", "add-remove"]), *[st.integers(1, 6)] * 4)
def test_grouped_cost(oracle, neighbors, max_groups, groups, added, replaced):
    fields = {key: value for key, value in locals().items() if key != "oracle"}
    assert grouped_cost(**fields) == Fraction(oracle.ask("grouped_cost", **fields)["cost"])
