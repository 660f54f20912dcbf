"""The count of what is spent, in memory and in a file, and the conversion from ρ."""

import copy
import math
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from expmech._errors import BudgetError, ParameterError, ParameterTypeError
from expmech._privacy import conversion
from expmech._privacy.budget import Claim, Cost, Terms
from expmech._privacy.conversion import epsilon_at, rho_for

from .budgets import ONE, TENTH, ZERO, in_processes, open_budget, spend, stored


@pytest.fixture(params=["memory", "file"])
def opened(request, tmp_path):
    path = tmp_path / "ledger" if request.param == "file" else None
    return lambda terms=ONE: open_budget(terms, path)


def never():
    raise AssertionError("drawn")


def test_ten_tenths_fit_in_one(opened):
    budget = opened()
    budget.quote([Claim(None, {}, TENTH)] * 10)
    with pytest.raises(BudgetError, match=r"epsilon 1\.1, which is 0\.1 more"):
        budget.quote([Claim(None, {}, TENTH)] * 11)
    assert [spend(budget, None, {}, TENTH, lambda: 7) for _ in range(10)] == [(7, False)] * 10
    with pytest.raises(BudgetError):
        spend(budget, None, {}, Cost(Fraction(1, 10**5000), ZERO, ZERO), never)
    assert (budget.spent, budget.remaining) == (1, 0)


def test_delta_is_summed_too(opened):
    budget = opened(Terms(Fraction(1), Fraction(3, 10**5000), None, "row", "replace"))
    cost = Cost(TENTH.epsilon, Fraction(2, 10**5000), None)
    spend(budget, None, {}, cost, list)
    with pytest.raises(BudgetError, match="delta 2e-5000"):
        spend(budget, None, {}, cost, never)
    assert (budget.spent, budget.spent_delta) == (cost.epsilon, cost.delta)


def test_a_total_in_rho(opened):
    budget = opened(Terms(None, ZERO, Fraction(1), "person:id", "add-remove"))
    spend(budget, None, {}, TENTH, list)
    with pytest.raises(ParameterError, match="no cost in rho"):
        spend(budget, None, {}, Cost(ZERO, ZERO, None), never)
    with pytest.raises(BudgetError, match="needs delta"):
        spend(budget, None, {}, Cost(None, Fraction(1, 9), ZERO), never)
    assert budget.spent == TENTH.rho


@pytest.mark.parametrize(
    "terms",
    [
        (None, 0, None, "row", "replace"),
        (1, 0, 1, "row", "replace"),
        (0, 0, None, "row", "replace"),
        (None, 0, -1, "row", "replace"),
        (1, 1, None, "row", "replace"),
        (None, 1, 1, "row", "replace"),
        (1, 0, None, "person", "replace"),
        (1, 0, None, "row", "swap"),
    ],
)
def test_bad_terms(terms):
    with pytest.raises(ParameterError):
        Terms(*terms)


def test_a_name_is_drawn_once(opened):
    budget, whole = opened(), Cost(Fraction(1), ZERO, None)
    assert stored(budget, "age", {"q": 1, "by": None}) is None
    answer, replayed = spend(budget, "age", {"q": 1, "by": None}, whole, lambda: {"b": 1, "a": 2})
    assert not replayed
    answer.clear()
    answer, replayed = spend(budget, "age", {"by": None, "q": 1}, whole, never)
    assert (list(answer.items()), replayed) == ([("b", 1), ("a", 2)], True)
    assert stored(budget, "age", {"q": 1, "by": None}) == answer
    with pytest.raises(ParameterError, match=r"other parameters \(q\)"):
        spend(budget, "age", {"q": 0, "by": None}, whole, never)
    assert budget.spent == 1


def test_a_charge_without_an_answer_is_charged_again(opened):
    budget = opened()
    with pytest.raises(AssertionError, match="drawn"):
        spend(budget, "age", {"q": 0}, TENTH, never)
    assert stored(budget, "age", {"q": 0}) is None
    assert stored(budget, "age", {}) is None
    assert spend(budget, "age", {}, TENTH, lambda: 3) == (3, False)
    assert spend(budget, "age", {}, TENTH, never) == (3, True)
    assert budget.spent == 2 * TENTH.epsilon


@pytest.mark.parametrize("name", ["", "a\nb", "\ud800", 3])
def test_a_bad_name_spends_nothing(opened, name):
    budget = opened()
    with pytest.raises((ParameterError, ParameterTypeError), match="name must"):
        spend(budget, name, {}, TENTH, never)
    assert budget.spent == 0


def test_threads_never_overspend(opened):
    budget = opened()

    def attempt(_):
        try:
            return spend(budget, None, {}, TENTH, lambda: 1)[0]
        except BudgetError:
            return 0

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert sum(pool.map(attempt, range(40))) == 10
    finally:
        sys.setswitchinterval(interval)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_budget_in_memory_has_no_copy(duplicate):
    with pytest.raises(BudgetError, match="copied or pickled"):
        duplicate(open_budget(ONE, None))


def test_a_budget_in_memory_refuses_a_fork():
    budget = open_budget(ONE, None)
    (error,) = in_processes(lambda: spend(budget, None, {}, TENTH, list))
    assert isinstance(error, BudgetError)
    assert "fork" in str(error)


def test_a_hundred_exponential_draws():
    assert epsilon_at(100 * TENTH.rho, Fraction(1, 10**6)) == pytest.approx(2.42, abs=0.005)


def bound(order, rho, delta):
    order, rho, delta = map(sympy.Rational, (order, rho, delta))
    exact = order * rho + sympy.log(1 - 1 / order) - sympy.log(order * delta) / (order - 1)
    return Fraction(str(exact.evalf(80)))


def decimals(lowest, highest):
    return st.builds(
        lambda digits, power: Fraction(digits, 1000) * Fraction(10) ** power,
        st.integers(100, 999),
        st.integers(lowest, highest),
    )


@settings(max_examples=30)
@given(rho=decimals(-12, 6), delta=decimals(-30, 0))
def test_epsilon_is_the_theorems_bound_at_its_best_order_rounded_up(rho, delta):
    order, epsilon = conversion._best_order(rho, delta), epsilon_at(rho, delta)
    least = bound(order, rho, delta)
    assert math.nextafter(epsilon, -1) < max(least, 0) <= epsilon
    for factor in (Fraction(99, 100), Fraction(101, 100)):
        assert least < bound(1 + (order - 1) * factor, rho, delta)


@settings(max_examples=30)
@given(epsilon=decimals(-400, 12), delta=decimals(-300, 0))
def test_rho_for_is_rounded_down_by_little(epsilon, delta):
    rho = rho_for(epsilon, delta)
    assert epsilon_at(rho, delta) <= epsilon < epsilon_at(rho * Fraction(1001, 1000), delta)


@pytest.mark.parametrize(
    ("epsilon", "delta"), [(0, 0.1), (1, 0), (1, 1), (math.inf, 0.1), ("1e-2000", "1e-2000")]
)
def test_rho_for_refuses(epsilon, delta):
    with pytest.raises(ParameterError):
        rho_for(epsilon, delta)
