"""Counts and the top k through the public interfaces: their privacy, methods and refusals."""

import json
import math
import random
from fractions import Fraction
from functools import reduce
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest

import expmech
from expmech import ParameterError, PrivateTable
from expmech._sampling import canonical, geometric

from .streams import Stream, never

RELATIONS = ["replace", "add-remove"]
#: A person is a list of rows, each a group and a label.
SHARED = [["pa", "pb", "qa"], ["pa", "qc"]]
PEOPLE = [[], ["pa", "pb", "qa", "qb"], ["pc", "pd", "rc", "rd"], ["pe", "pf", "pg", "qe", "qf"]]
PEOPLE += [[group + label for group in "pqr" for label in "abcd"] * 2]
GROUPS = {"by": "group", "groups": list("pqr"), "max_groups": 2}


def rows_with(person):
    people = enumerate([*SHARED, person])
    return [{"id": i, "group": group, "x": x} for i, own in people for group, x in own]


def pairs(neighbors):
    """Neighbouring tables, in both orders."""
    both = [(a, b) for a in PEOPLE for b in PEOPLE if a != b]
    return [(a, b) for a, b in both if neighbors == "replace" or [] in (a, b)]


def counts_with(noise, person, neighbors, grouped, **keywords):
    """The release when all noise is `noise`, flattened; the noise's rate; and the guarantee."""
    table = PrivateTable(rows_with(person), person="id", epsilon=9, delta=0.5, neighbors=neighbors)
    with patch.object(geometric, "noise", side_effect=lambda _, n, b: np.full(n, noise)) as drawn:
        release = table.counts("x", **keywords, **(GROUPS if grouped else {}))
    (rate,) = {call.args[0] for call in drawn.call_args_list}
    groups = release.value if grouped else {"": release.value}
    flat = {group + x: n - noise for group in groups for x, n in groups[group].items()}
    return flat, rate, release.guarantee


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize(("grouped", "max_items"), [(False, None), (False, 1), (True, 2)])
def test_counts_lose_all_of_epsilon_and_no_more(neighbors, grouped, max_items):
    keywords = {"candidates": list("abcd"), "epsilon": 1, "max_items": max_items}
    losses = []
    for a, b in pairs(neighbors):
        here, rate, guarantee = counts_with(0, a, neighbors, grouped, **keywords)
        there, *_ = counts_with(0, b, neighbors, grouped, **keywords)
        moves = [abs(here[key] - there[key]) for key in here]
        assert sum((rate * move) ** 2 / 2 for move in moves) <= guarantee.rho
        losses.append(rate * sum(moves))
    assert max(losses) == 1


def threshold_delta(here, there, rate, bar, epsilon):
    """The least δ for this ε, from the two exact laws.

    For one label, the answers above both counts have one ratio, as have those below; so a few
    outcomes stand for all.
    """

    def law(count, top):
        if not count:
            return np.eye(top - bar + 1)[0]
        a, values = math.exp(-rate), np.arange(bar + 1, top + 1) - count
        reached = np.where(values > 0, a**values, 1 + a - a ** (1 - values)) / (1 + a)
        return -np.diff(np.r_[1, reached, 0])

    moved = [key for key in here | there if here.get(key) != there.get(key)]
    top = max(bar + 1, *here.values(), *there.values())
    p, q = (
        reduce(np.multiply.outer, [law(side.get(key), top) for key in moved], np.ones(1))
        for side in (here, there)
    )
    return np.maximum(p - math.exp(epsilon) * q, 0).sum()


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize("grouped", [False, True])
def test_a_threshold_keeps_within_delta_and_comes_near_it(neighbors, grouped):
    keywords = {"epsilon": 2, "delta": 0.01, "max_items": 2}

    def shown(noise, person):
        return counts_with(noise, person, neighbors, grouped, **keywords)

    everything = {tuple(person): shown(1000, person)[0] for person in PEOPLE}
    rate = shown(0, [])[1]
    bar = next(n for n in range(100) if shown(n, [])[0] == everything[()])  # a count of 1 shows
    deltas = [
        threshold_delta(everything[tuple(a)], everything[tuple(b)], rate, bar, 2)
        for a, b in pairs(neighbors)
    ]
    assert 0.003 < max(deltas) <= 0.01


def subset_law(person, neighbors):
    rows, keywords = rows_with(person), {"column": "x", "person": "id", "neighbors": neighbors}
    with patch.object(canonical, "draw", return_value=[]) as drawn:
        expmech.most_common(
            rows, 2, candidates=list("abcdef"), epsilon=1, ordered=False, **keywords
        )
    problem = drawn.call_args.args[0]
    x, rate = problem.scores, problem.rate[0] / problem.rate[1]
    logs = [rate * (x[[*s]].min() - np.delete(x, s).max()) for s in combinations(range(6), 2)]
    return logs - np.logaddexp.reduce(logs)


@pytest.mark.parametrize("neighbors", RELATIONS)
def test_the_canonical_mechanisms_loss_has_a_range_of_epsilon(neighbors):
    laws = {tuple(person): subset_law(person, neighbors) for person in PEOPLE}
    widest = max(np.ptp(laws[tuple(a)] - laws[tuple(b)]) for a, b in pairs(neighbors))
    assert 0.74 < widest < 1 + 1e-12


@pytest.mark.parametrize("mechanism", ["canonical", "permute-and-flip", "noisy-counts"])
def test_an_unordered_answer_hides_the_ranking(mechanism):
    rows = ["c"] * 900 + ["a"] * 300 + ["d"] * 600
    keywords = {"candidates": list("bdac"), "epsilon": 9, "mechanism": mechanism}
    assert expmech.most_common(rows, 3, ordered=False, **keywords) == list("dac")


def test_found_labels_are_sorted_normal_forms_and_rare_ones_stay_out():
    rows = ["Tea "] * 200 + ["TEA", "secret"] + [7.0] * 150 + ["Coffee"] * 300
    keywords = {"epsilon": 1, "delta": 1e-9, "random_bytes": Stream().reader()}
    assert list(expmech.counts(rows, **keywords)) == ["7", "coffee", "tea"]
    assert expmech.most_common(rows, 10, **keywords) == ["coffee", "tea", "7"]
    assert expmech.most_common(rows, 2, ordered=False, **keywords) == ["coffee", "tea"]
    assert expmech.counts([], **keywords) == {}
    assert expmech.most_common([None], 2, **keywords) == []


def test_an_unused_category_gets_no_chance():
    import pandas as pd

    column = pd.Categorical(["a"], categories=["a", "b"])
    with patch.object(geometric, "noise", side_effect=lambda _, n, b: np.full(n, 1000)):
        assert expmech.counts(pd.Series(column), epsilon=1, delta=1e-6) == {"a": 1001}


@pytest.mark.parametrize(
    ("total", "k", "keywords", "method"),
    [
        ("epsilon", 50, {"max_items": 1}, "noisy-counts"),
        ("epsilon", 50, {"max_items": 50}, "permute-and-flip"),
        ("epsilon", 1, {"max_items": 1}, "permute-and-flip"),
        ("epsilon", 50, {"ordered": False}, "canonical"),
        ("epsilon", 50, {"ordered": False, "max_items": 44}, "noisy-counts"),
        ("epsilon", 50, {"ordered": False, "max_items": 45}, "canonical"),
        ("epsilon", 1001, {"ordered": False}, "permute-and-flip"),
        ("rho", 50, {"max_items": 1}, "noisy-counts"),
        ("rho", 50, {"max_items": 50}, "exponential"),
        ("rho", 50, {"ordered": False}, "exponential"),
    ],
)
def test_auto_chooses_by_public_parameters_and_is_charged_exactly(total, k, keywords, method):
    table = PrivateTable(rows_with([]), person="id", **{total: 1})
    release = table.most_common("x", k, candidates=range(3000), **{total: 0.1}, **keywords)
    assert (release.mechanism, len(set(release.value))) == (method, k)
    assert table.spent == Fraction(1, 10)


def test_the_functions_peel_by_default():
    scores, rows = [5, 0, 3, 4], [0] * 5 + [2] * 3 + [3] * 4
    for seed in range(5):
        a, b = (Stream(seed=seed).reader() for _ in range(2))
        peeled = expmech.top_k(scores, 3, epsilon=1, sensitivity=1, random_bytes=a)
        assert peeled == expmech.most_common(
            rows, 3, candidates=range(4), epsilon=1, random_bytes=b
        )


@pytest.mark.parametrize("dtype", ["uint8", "int64", "uint64", "float16", "longdouble", object])
def test_unordered_top_k_takes_any_scores(dtype):
    scores, keywords = np.array([0, 250, 1, 200, 100], dtype), {"epsilon": 9, "sensitivity": 1}
    assert expmech.top_k(scores, 2, ordered=False, **keywords) == [1, 3]
    assert expmech.top_k(scores, 5, ordered=False, **keywords) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("far", [2**63 - 1, 1.7e308, 10**400])
def test_unordered_top_k_takes_scores_at_the_ends_of_their_type(far):
    scores = {"a": -far, "b": far, "c": 0, "d": far, "e": -far}
    assert expmech.top_k(scores, 3, epsilon=1, sensitivity=1, ordered=False) == list("bcd")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "give candidates"),
        ({"delta": 0, "max_items": 1}, "delta must be above 0"),
        ({"delta": "1e-400", "max_items": 1}, "delta must be at least"),
        ({"delta": 1e-6}, "needs max_items"),
        ({"delta": 1e-6, "max_items": 1, "epsilon": None, "rho": 1e-19}, "too small"),
        ({"delta": 1e-6, "max_items": 1, "epsilon": 0}, "budget is too small"),
        ({"delta": 1e-6, "max_items": 1, "mechanism": "canonical"}, "needs candidates"),
        ({"delta": 1e-6, "candidates": [1, 2]}, "not both"),
        ({"candidates": [1, 2], "max_items": 0}, "max_items must be"),
        ({"candidates": [1]}, "k must be"),
        ({"candidates": [1, 2], "mechanism": "laplace"}, "mechanism must be"),
        ({"candidates": [1, 2], "mechanism": "canonical"}, "ordered=False"),
        ({"candidates": [1, 2], "mechanism": "noisy-counts", "epsilon": 1e-9}, "too small"),
        (
            {"candidates": range(2000), "k": 1001, "mechanism": "canonical", "ordered": False},
            "1,000",
        ),
    ],
)
def test_a_bad_parameter_is_refused_before_any_row_is_read(keywords, message):
    rows = (never(0) for _ in range(1))
    keywords = {"k": 2, "column": "x", "person": "id", "epsilon": 1} | keywords
    with pytest.raises(ParameterError, match=message):
        expmech.most_common(rows, random_bytes=never, **keywords)


def test_a_source_of_zeros_is_refused_and_does_not_hang():
    with pytest.raises(ParameterError, match="only zeros"):
        expmech.counts([1], candidates=[1], epsilon=1, random_bytes=bytes)


def test_candidates_that_are_one_key_of_a_dict_are_refused():
    with pytest.raises(ParameterError):
        expmech.counts([1], candidates=[1, True], epsilon=1)


@pytest.mark.parametrize("keywords", [{"candidates": list("ab")}, {"delta": 0.2, "max_items": 2}])
def test_a_ledger_replays_counts_and_leaders(tmp_path, keywords):
    def release():
        table = PrivateTable(
            rows_with([]), person="id", epsilon=200, delta=0.4, ledger=tmp_path / "ledger"
        )
        shared = {"epsilon": 100, **GROUPS, **keywords}
        return table.counts("x", name="n", **shared), table.most_common("x", 1, name="t", **shared)

    first, again = release(), release()
    assert [each.replayed for each in first + again] == [False, False, True, True]
    assert [each.value for each in first] == [each.value for each in again]
    assert (first[0].value["p"]["a"], first[1].value["p"]) == (2, ["a"])


def test_the_commands(run, tmp_path):
    file = tmp_path / "drinks.csv"
    file.write_text("id,x\n" + "".join(f"{i},Tea\n{i // 2},milk\n" for i in range(100)) + "0,rum\n")
    common = [file, "--column", "x", "--person", "id", "--epsilon", 900]
    unlisted = ["--delta", "1e-6", "--max-items", 3]
    assert run("counts", *common, "--candidates", "tea,gin")[:2] == (0, "tea\t100\ngin\t0\n")
    assert run("counts", *common, *unlisted)[:2] == (0, "milk\t50\ntea\t100\n")
    assert run("top", *common, "-k", 3, *unlisted)[:2] == (0, "tea\nmilk\n")
    listed = [*common, "-k", 2, "--candidates", "milk,rum,tea", "--json"]
    for options, answer, method in [
        (["--unordered"], ["milk", "tea"], "canonical"),
        (["--mechanism", "noisy-counts"], ["tea", "milk"], "noisy-counts"),
    ]:
        reply = json.loads(run("top", *listed, *options)[1])
        assert (reply["answer"], reply["guarantee"]["mechanism"]) == (answer, method)


@pytest.mark.parametrize(
    ("job", "method", "error"),
    [
        ("counts:candidates=1", "noisy-counts", 4),
        ("counts:candidates=100,max_items=2", "noisy-counts", 16),
        ("counts:delta=1e-6", "threshold", 25 + 14),
        ("top:k=5,delta=1e-6", "threshold", 2 * (25 + 14) - 1),
        ("top:k=5,candidates=100,max_items=2", "noisy-counts", 31),
        ("top:k=5,candidates=100,ordered=false,method=canonical", "canonical", 42.2654),
    ],
)
def test_a_plan_gives_each_methods_bound(job, method, error):
    (part,) = expmech.plan([job], epsilon=1, neighbors="add-remove", mechanism="auto")
    assert (part.mechanism, part.error) == (method, pytest.approx(error, rel=1e-4))
    (back,) = expmech.plan([f"{job},error={part.error}"], neighbors="add-remove", mechanism="auto")
    assert 0.8 < back.epsilon <= 1.00001


def test_the_bound_without_a_list_holds_for_all_labels_at_once():
    """35 people are a little above the threshold, so some of 300 such labels are lost."""
    labels, rng = [f"label {i}" for i in range(300)], random.Random(1)
    (part,) = expmech.plan(["counts:delta=1e-6"], epsilon=1, beta=0.05)
    keywords = {"epsilon": 1, "delta": 1e-6, "random_bytes": rng.randbytes}
    answers = [expmech.counts(labels * 35, **keywords) for _ in range(10)]
    errors = [max(abs(answer.get(label, 0) - 35) for label in labels) for answer in answers]
    assert 35 <= max(errors) < part.error


def test_a_release_file_holds_each_method(run, tmp_path):
    rows = "".join(f"{i},p,Tea\n{i // 2},p,milk\n" for i in range(100))
    (tmp_path / "drinks.csv").write_text("id,group,x\n" + rows)
    listed, found = 'candidates = ["milk", "rum", "tea"]', "delta = 1e-7\nmax_items = 2"
    statistics = {
        "listed": f'job = "counts"\n{listed}',
        "found": f'job = "counts"\n{found}\nby = "group"\ngroups = ["p", "q"]\nmax_groups = 1',
        "subset": f'job = "top"\nk = 2\n{listed}\nordered = false\nmechanism = "canonical"',
        "leaders": f'job = "top"\nk = 3\n{found}',
    }
    (tmp_path / "plan.toml").write_text(
        '[data]\npath = "drinks.csv"\nperson = "id"\n'
        '[budget]\nepsilon = 4000\ndelta = 1e-6\nledger = "ledger"\n'
        '[output]\nanswers = "answers.json"\nstatement = "statement.md"\n'
        + "".join(
            f'[[statistic]]\nname = "{name}"\ncolumn = "x"\n{keys}\n'
            for name, keys in statistics.items()
        )
    )
    code, _, error = run("release", tmp_path / "plan.toml")
    assert code == 0, error
    released = json.loads((tmp_path / "answers.json").read_text())["statistics"]
    assert [(each["mechanism"], [a["value"] for a in each["answers"]]) for each in released] == [
        ("noisy-counts", [{"milk": 50, "rum": 0, "tea": 100}]),
        ("threshold", [{"milk": 50, "tea": 100}, {}]),
        ("canonical", [["milk", "tea"]]),
        ("threshold", [["tea", "milk"]]),
    ]
