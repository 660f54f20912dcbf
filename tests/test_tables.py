"""Answers as tables, and the statement's plain words."""

import math
from fractions import Fraction

import pandas as pd
import pytest

import expmech
from expmech._release.plain_words import best_guess

PEOPLE = {"age": [30] * 40 + [70] * 40, "pet": ["cat"] * 40 + ["dog"] * 40}
PETS = {"by": "pet", "groups": ["cat", "dog", "emu"]}
AGES = {"bounds": (0, 100), "step": 1}


@pytest.fixture
def table():
    return expmech.PrivateTable(PEOPLE, one_row_each=True, epsilon=10**4)


def test_a_row_for_each_group(table):
    found = table.median("age", **PETS, **AGES, epsilon=500).to_arrow().to_pydict()
    assert list(found) == ["pet", "median"]
    assert (found["pet"], found["median"][:2]) == (["cat", "dog", "emu"], [30, 70])


def test_a_column_for_each_part_and_null_where_withheld(table):
    found = table.quantile("age", [0.75, 0.25], **PETS, **AGES, epsilon=900, name="age")
    assert found.to_arrow().to_pydict() == {
        "pet": ["cat", "dog", "emu"],
        "age 0.75": [30, 70, None],
        "age 0.25": [30, 70, None],
    }
    top = table.most_common("age", 2, candidates=[30, 70], **PETS, epsilon=900).to_arrow()
    assert top.to_pydict() == {"pet": ["cat", "dog", "emu"], "most_common 1": [30, 70, None]}


def test_an_answer_with_no_group_keeps_its_columns(run, tmp_path):
    nobody = expmech.PrivateTable([], one_row_each=True, epsilon=1, delta=1e-6)
    found = nobody.mean("age", by="pet", epsilon=1, delta=1e-6).to_arrow()
    assert found.to_pydict() == {"pet": [], "mean": [], "mean low": [], "mean high": []}
    (tmp_path / "pets.csv").write_text("pet,age\n")
    (plan := tmp_path / "plan.toml").write_text("""
        data = {path = "pets.csv", one_row_each = true}
        budget = {epsilon = 1, delta = 1e-6, ledger = "ledger"}
        output.table = "table.csv"
        statistic = [{name = "people", job = "count", by = "pet", delta = 1e-6}]
    """)
    for _ in range(2):  # the second run must know the table for its own
        assert run("release", plan)[::2] == (0, "")
    assert (tmp_path / "table.csv").read_text("utf-8-sig") == '"pet","people"\n'


def test_one_row_without_groups(table):
    counts = table.counts("pet", candidates=["dog", "emu"], epsilon=500).to_arrow()
    assert counts.to_pylist() == [{"counts dog": 40, "counts emu": 0}]
    found = table.quantile("age", 0.25, **AGES, confidence=0.9, epsilon=500)
    low, high = found.interval
    assert found.to_arrow().to_pylist() == [
        {"quantile": 30, "quantile low": low, "quantile high": high}
    ]


@pytest.mark.parametrize(
    "groups", [[pd.Interval(0, 50), pd.Interval(50, 99)], [30, "seventy"], [30, 2**70]]
)
def test_labels_without_one_type_become_text(table, groups):
    found = table.mode("pet", candidates=["cat", "dog"], by="age", groups=groups, epsilon=500)
    assert found.to_arrow()["age"].to_pylist() == list(map(str, groups))


def guarantee(**total):
    return expmech.PrivateTable([], one_row_each=True, **total).guarantee


@pytest.mark.parametrize("size", [0.01, 0.125, 1, 3])
def test_the_best_guess_is_that_of_the_worst_mechanism_or_more(size):
    """Randomised response meets the bound for ε. A Gaussian has ρ, and must be within it."""
    assert best_guess(guarantee(epsilon=size)) == pytest.approx(1 / (1 + math.exp(-size)))
    leaky = best_guess(guarantee(epsilon=size, delta=Fraction(1, 10)))
    assert leaky == pytest.approx(0.1 + 0.9 / (1 + math.exp(-size)))
    gaussian = (1 + math.erf(math.sqrt(size) / 2)) / 2
    assert gaussian < best_guess(guarantee(rho=size)) < gaussian + 0.1
