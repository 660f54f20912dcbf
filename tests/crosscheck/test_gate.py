"""A whole release behind a gate is `Oracle.gated` of its job, from the rows on, on the same reals.

The oracle is told the charge and the gate's share, and derives both rates. It refuses a threshold
that is too low for δ.
"""

import random
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import expmech
from expmech._data.source import Source
from expmech._data.summaries.people import People
from expmech._data.summaries.queries import Summary
from expmech._jobs import gate
from expmech._jobs.counts import CountsRequest
from expmech._jobs.mode import ModeRequest
from expmech._sampling import geometric

from ..data.logical import tie_break
from .at_size import compare, order_of
from .noisy import check, with_noise
from .planting import plant

#: If they are listed, it is the first three. Their texts are in order.
GROUPS, LISTED, LABELS, PEOPLE = ["a", "b", "c", "d"], 3, ["x", "y"], range(6)


@dataclass(frozen=True)
class Case:
    #: Each is a person, the number of a group, and the number of a label.
    rows: list
    listed: bool = False
    measure: str = "epsilon"
    neighbors: str = "replace"
    #: None if a row is the unit.
    max_groups: int | None = 2
    min_count: int = 2

    @property
    def budget(self):
        return {self.measure: Fraction(9), "delta": Fraction(0 if self.listed else 1, 4)}

    @property
    def asked(self):
        groups = {"by": "by", "groups": GROUPS[:LISTED] if self.listed else None}
        return groups | {"max_groups": self.max_groups, "min_count": self.min_count}

    def kept(self, person):
        """The groups in which a person has a row, in the order of the hash."""
        own = {by for who, by, _ in self.rows if who == person and (by < LISTED or not self.listed)}
        return sorted(own, key=lambda by: tie_break(str(person), GROUPS[by]))

    def released(self, random_bytes):
        """The number of each group that is answered, and its counts."""
        people, numbers, cells = zip(*self.rows, strict=True)
        table = expmech.PrivateTable(
            {"id": people, "by": [GROUPS[by] for by in numbers], "x": [LABELS[x] for x in cells]},
            **{"person": "id"} if self.max_groups else {"one_row_each": True},
            **self.budget,
            neighbors=self.neighbors,
            random_bytes=random_bytes,
        )
        answers = table.counts("x", candidates=LABELS, **self.asked, **self.budget).value
        return [(GROUPS.index(by), list(each.values())) for by, each in answers.items() if each]

    def check(self, oracle, rng):
        people, numbers, cells = zip(*self.rows, strict=True)
        request = CountsRequest(candidates=LABELS, delta=self.budget["delta"], **self.asked)
        job = request.job(self.neighbors, "person" if self.max_groups else "row", self.measure)
        its_gate = job.gate(self.budget[self.measure])
        fields = {"cells": cells, "by": numbers, "candidates": len(LABELS), "charge": self.budget}
        fields |= {"groups": LISTED if self.listed else None, "max_groups": self.max_groups or 1}
        fields |= {"share": its_gate.allowance / 9, "neighbors": self.neighbors}
        fields["bar"] = self.min_count - 1 if self.listed else its_gate.threshold - 1
        if self.max_groups:
            fields |= {"people": people, "kept": [(who, self.kept(who)) for who in PEOPLE]}
        reals = 12 if self.measure == "epsilon" else 70  # enough for every group and count
        check(_Answers(oracle), rng, with_noise, self.released, reals, "gated", **fields)


@dataclass
class _Answers:
    """The oracle, without the noisy sizes, which Python does not publish."""

    oracle: object

    def run(self, *arguments, **fields):
        passed, counts = self.oracle.run(*arguments, offered=12, **fields)
        return [(by, each) for (by, _), each in zip(passed, counts or (), strict=True)]


ROWS = st.tuples(st.sampled_from(PEOPLE), st.sampled_from(range(len(GROUPS))), st.integers(0, 1))
CASES = st.builds(
    Case,
    rows=st.lists(ROWS, min_size=1, max_size=24),
    listed=st.booleans(),
    measure=st.sampled_from(["epsilon", "rho"]),
    neighbors=st.sampled_from(["replace", "add-remove"]),
    max_groups=st.sampled_from([None, 1, 2]),
    min_count=st.integers(1, 3),
)


@settings(max_examples=25)
@given(case=CASES, seed=st.integers(0, 2**32))
def test_agreement(oracle, case, seed):
    case.check(oracle, random.Random(seed))


FAULTS = {
    "a person moves one size": (gate.sizes_moved, lambda *_: 1),
    "the true size decides": (gate.Gate.passed, lambda _, own, sizes, __: own._reaching(sizes)),
    "the threshold is strict": (gate.Gate._reaching, lambda real, own, noisy: real(own, noisy - 1)),
    "a person keeps every group": (People.kept, lambda real, *given: real(*given) | True),
    "the groups are renumbered wrongly": (
        Summary.of_groups,
        lambda real, summary, positions: real(summary, range(len(positions))),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(oracle, monkeypatch, fault):
    case = Case([(who, by, by % 2) for who in PEOPLE for by in range(who % 2, 4)], min_count=3)
    rng = random.Random(1)
    plant(monkeypatch, *FAULTS[fault])
    with pytest.raises((AssertionError, RuntimeError), match=r"disagree|too low"):  # noqa: PT012
        for _ in range(20):
            case.check(oracle, rng)


def at_size(measure, **asked):
    """Both samplers on 2,000 groups of sizes around the threshold, from the summary on."""
    rng = np.random.default_rng(0)
    by = np.arange(2000).repeat(rng.geometric(1 / 15, 2000))
    request = ModeRequest(column="x", candidates=range(3), by="by", **asked)
    order = order_of(
        request, **{measure: 2 if measure == "epsilon" else 0.1}, neighbors="add-remove"
    )
    source = Source({"by": by, "x": rng.binomial(2, 0.2, len(by))})
    return compare(order, *source.summarise([order.job.filtered_query()]), share=0.2)


@pytest.mark.parametrize("asked", [{"delta": 1e-6}, {"groups": range(2000), "min_count": 20}])
@pytest.mark.parametrize("measure", ["epsilon", "rho"])
def test_the_samplers_agree_on_many_groups(lean_sampler, measure, asked):
    outcomes, aimed = at_size(measure, **asked)
    assert 300 < len(list(filter(None, outcomes))) < 700
    assert aimed > 300


def test_floats_that_are_trusted_too_far_are_caught_among_many_groups(lean_sampler, monkeypatch):
    monkeypatch.setattr(geometric, "MARGIN", -1e-9)
    with pytest.raises(AssertionError, match="disagree"):
        at_size("epsilon", delta=1e-6)
