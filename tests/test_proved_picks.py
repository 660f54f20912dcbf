"""The jobs that pick, with `sampler="lean"`, as users call them; and what the oracle refuses."""

import numpy as np
import pytest

import expmech

PEOPLE = 3000
DATA = {
    "fruit": np.repeat(["fig", "pear", "plum"], [2000, 800, 200]),
    "bid": np.full(PEOPLE, 9.99),
    "tea": np.full(PEOPLE, 2),
    "coffee": np.full(PEOPLE, 5),
    "town": np.full(PEOPLE, "Ely"),
}
FRUITS = {"column": "fruit", "candidates": ["lime", "plum", "pear", "fig"]}
#: Each job, its arguments, and the answer that it gives but for a chance below 10⁻¹².
RELEASES = [
    ("mode", FRUITS, "fig"),
    ("most_common", FRUITS | {"k": 2, "mechanism": "exponential"}, ["fig", "pear"]),
    (
        "most_common",
        FRUITS | {"k": 2, "mechanism": "permute-and-flip", "ordered": False},
        ["pear", "fig"],
    ),
    ("auction_price", {"column": "bid", "prices": [4.99, 9.99, 14.99]}, 9.99),
    ("best_option", {"options": ["tea", "coffee"], "bounds": (1, 5)}, "coffee"),
]


@pytest.fixture
def table(lean_sampler):
    return expmech.PrivateTable(DATA, one_row_each=True, epsilon=10, sampler="lean")


@pytest.mark.parametrize(("job", "arguments", "answer"), RELEASES)
def test_a_clear_winner_is_picked(table, job, arguments, answer):
    release = getattr(table, job)
    assert release(**arguments, epsilon=1).value == answer
    assert release(**arguments, by="town", groups=["Ely"], epsilon=1).value == {"Ely": answer}


def test_the_canonical_mechanism_answers_in_the_candidates_order(table):
    release = table.most_common(**FRUITS, k=2, ordered=False, mechanism="canonical", epsilon=1)
    assert release.value == ["pear", "fig"]


def test_empty_groups_are_withheld(table):
    """Each is answered with a chance of at most 1 in 1,000."""
    answers = table.mode(**FRUITS, by="town", groups=range(1000), epsilon=1).value
    assert sum(answer is not None for answer in answers.values()) < 20


def test_too_many_weighings_are_refused_before_the_charge(table):
    asked = {"candidates": range(10_000), "k": 101, "by": "town", "groups": range(1000)}
    with pytest.raises(expmech.ParameterError, match="1,000,000,000 for groups times picks"):
        table.most_common("fruit", **asked, mechanism="exponential", epsilon=10)
    assert table.mode(**FRUITS, epsilon=10).value == "fig"


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"charge": {"epsilon": 1, "delta": 0, "rho": "1/9"}}, "costs more"),
        ({"mechanism": "permute-and-flip"}, "costs more"),
        ({"max_groups": 1, "charge": {"epsilon": 1, "delta": 0, "rho": "1/16"}}, "costs more"),
        ({"charge": {"epsilon": -1, "delta": 0}}, "charge"),
        ({"charge": {"rho": 1, "delta": 0}}, "charge"),
        ({"max_groups": 0}, "max_groups"),
        ({"tallies": [{"index": [0], "total": [1]}] * 2}, "just one, without max_groups"),
        ({"candidates": 0}, "candidates"),
        ({"tallies": [{"index": [0], "total": []}]}, "tallies"),
        ({"tallies": [{"index": [0], "total": [-1]}]}, "total"),
        ({"job": "peeling", "k": 3}, "k"),
        ({"job": "canonical", "k": 0}, "k"),
        ({"job": "best_option", "unit": 1, "lo": 0, "hi": "1/2"}, "hi"),
        ({"job": "auction_price", "prices": [0]}, "prices"),
        ({"job": "auction_price", "places": [1]}, "places"),
        ({"job": "auction_price", "groups": 0}, "groups"),
    ],
)
def test_the_oracle_refuses_what_is_not_proved(oracle, fields, fault):
    sound = {"job": "mode", "charge": {"epsilon": 1, "delta": 0, "rho": "1/8"}, "candidates": 2}
    sound |= {"tallies": [{"index": [0], "total": [1]}]}
    sound |= {"prices": [1], "places": [0], "bins": 2, "groups": 1}
    assert oracle.ask("draw", **sound)["answer"] in ([0], [1])
    with pytest.raises(RuntimeError, match=fault):
        oracle.ask("draw", **sound | fields)
