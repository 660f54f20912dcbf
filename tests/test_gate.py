"""Groups with no public list, and `min_count`, through each interface."""

import csv
import json
import random

import pytest

import expmech
from expmech import ParameterError, PrivateTable, TableFile
from expmech._jobs import gated
from expmech._jobs.catalogue import REQUESTS

from .streams import never
from .test_where import JOBS

#: In each town, the rows that `test_where` lets pass. One person in Hull has 50 of them.
TOWNS = {"York": 40, "10": 40, "9": 40, "Bath": 5}
ROWS = [
    {"id": f"{town}{i}", "town": town, "sex": "f", "age": 30, "x": 1, "y": 0}
    for town, size in TOWNS.items()
    for i in range(size)
] + [{"id": "alone", "town": "Hull", "sex": "f", "age": 30, "x": 1, "y": 0}] * 50
HUGE = 10**7


def table_of(rows=ROWS, sampler="python", **total):
    seeded = {"random_bytes": random.Random(0).randbytes} if sampler == "python" else {}
    return PrivateTable(rows, person="id", delta=1e-3, sampler=sampler, **seeded, **total)


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("sampler", ["python", "lean"])
@pytest.mark.parametrize("job", REQUESTS)
def test_every_job_answers_for_the_groups_that_pass(lean_sampler, job, measure, sampler):
    asked, answer = JOBS[job]
    release = getattr(table_of(sampler=sampler, **{measure: 3 * HUGE}), job)
    asked = asked | {"by": "town", "max_groups": 2, measure: HUGE}
    found = release(**asked, delta=1e-6, min_count=20)
    assert list(found.value.items()) == [("9", answer), ("10", answer), ("york", answer)]
    assert (getattr(found.guarantee, measure), float(found.guarantee.delta)) == (HUGE, 1e-6)
    listed = release(**asked, groups=["York", "Bath", "Hull", "Rye"], min_count=20)
    assert listed.value == {"York": answer, "Bath": None, "Hull": None, "Rye": None}
    assert release(**asked, delta=1e-6, where={"age": 99}).value == {}


def test_a_found_group_is_named_by_its_normal_form():
    table, asked = table_of(epsilon=9 * HUGE), {"max_groups": 1, "epsilon": HUGE, "delta": 1e-6}
    assert list(table.median("x", by="town", **asked).value) == ["9", "10", "bath", "york"]
    assert list(table.median("x", by="town", match="exact", **asked).value)[2:] == ["Bath", "York"]
    assert list(table.median("x", by=["sex"], **asked).value) == [("f",)]
    found = table.median("x", by=["sex", "town"], confidence=0.9, **asked)
    assert (
        list(found.value) == list(found.interval) == [("f", t) for t in ("9", "10", "bath", "york")]
    )


def test_a_count_of_people_is_the_gate_itself_at_the_whole_budget():
    def planned(groups):
        return expmech.plan([f"count:groups={groups}"], neighbors="add-remove", rho=0.125)[0]

    found = planned("unlisted,delta=1e-6")
    assert (
        "is at least 11. The noise is discrete Gaussian, with a standard deviation of 2."
        in found.facts["sizes"]
    )
    assert found.error <= planned("9").error
    table = table_of(rho=1)
    sizes = table.count(by="town", groups=["York", "Rye"], min_count=9, max_groups=1, rho=0.5).value
    assert (abs(sizes["York"] - 40) < 7, sizes["Rye"]) == (True, None)


def test_labels_and_groups_that_are_both_found_share_delta():
    table = table_of(rho=2 * HUGE)
    asked = {"by": "town", "max_groups": 1, "max_items": 1, "rho": HUGE, "delta": 2e-6}
    assert table.counts("sex", **asked).value["bath"] == {"f": 5}
    assert table.most_common("sex", 2, **asked).value["bath"] == ["f"]
    assert float(table.spent_delta) == 4e-6
    job = REQUESTS["counts"].among(asked).job(unit="person")
    assert float(job.job.delta) == float(job.gate(1).delta) == 1e-6


def test_the_gate_takes_less_where_min_count_is_plain_to_see():
    def share(**asked):
        return float(REQUESTS["median"](by="town", **asked).job("add-remove").gate(1).allowance)

    shares = [share(groups=["a"], min_count=least) for least in (50, 70, 140, 300)]
    assert shares == [1 / 3, 1 / 5, 1 / 10, 1 / 20]
    assert [share(delta=1e-6, min_count=least) for least in (None, 260)] == [1 / 3, 1 / 10]


def test_too_many_groups_are_cut_to_the_greatest_and_raise_no_error(monkeypatch):
    rows = [{"id": (g, i), "g": f"{g:03}", "x": "a"} for g in range(14) for i in range(2 + g)]
    asked = {"by": "g", "candidates": ["a"], "max_groups": 1, "epsilon": HUGE, "delta": 1e-6}
    monkeypatch.setattr(gated, "MAX_ANSWER_BYTES", 1000)
    assert list(table_of(rows, epsilon=HUGE).counts("x", **asked).value) == [
        f"{g:03}" for g in range(4, 14)
    ]
    long = [row | {"g": row["g"] + "z" * 400} for row in rows]
    assert [g[:3] for g in table_of(long, epsilon=HUGE).counts("x", **asked).value] == [
        "012",
        "013",
    ]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"by": "town"}, "by needs groups.* or else delta"),
        ({"by": "town", "delta": 0}, "delta"),
        ({"by": "town", "delta": 1e-301}, "delta must be at least"),
        ({"by": "town", "delta": 1e-6, "max_groups": None}, "needs max_groups"),
        ({"by": "town", "delta": 1e-6, "groups": ["York"]}, "list or delta, and not both"),
        ({"by": "town", "delta": 1e-6, "epsilon": 1e-9}, "too small"),
        ({"by": "town", "groups": ["York"], "min_count": 0}, "min_count"),
        ({"min_count": 5, "max_groups": None}, "need by"),
        ({"delta": 1e-6, "max_groups": None}, "with by, for finding groups"),
    ],
)
def test_a_bad_request_spends_nothing(asked, message):
    table = PrivateTable(ROWS, person="id", epsilon=1, delta=1e-3, random_bytes=never)
    with pytest.raises(ParameterError, match=message):
        table.median("x", **{"epsilon": 1, "max_groups": 1} | asked)
    assert table.spent == 0


@pytest.fixture
def file(tmp_path):
    with (path := tmp_path / "t.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([list(ROWS[0]), *(row.values() for row in ROWS)])
    return path


def test_a_replay_needs_no_data(file):
    def release(**changed):
        terms = {"epsilon": 999, "delta": 1e-6}
        table = PrivateTable(TableFile(file), person="id", ledger=file.with_name("l"), **terms)
        return table.median("x", by=["town", "sex"], max_groups=1, name="n", **terms, **changed)

    first = release()
    file.unlink()
    assert (release().replayed, release().value) == (True, first.value)
    assert ("york", "f") in first.value
    with pytest.raises(ParameterError, match=r"other parameters \(min_count"):
        release(min_count=5)


def test_inspect_shows_every_group_and_its_people():
    seen = expmech.inspect(
        "median", ROWS, column="x", person="id", by="town", max_groups=1, delta=1e-6
    )
    assert seen.group_sizes == {"10": 40, "9": 40, "bath": 5, "hull": 1, "york": 40}
    assert list(seen.scores) == list(seen.group_sizes)
    assert "groups: 5, of from 1 to 40 people" in str(seen)


def test_a_plan_has_the_threshold_and_the_error_of_what_is_left():
    def planned(settings, **total):
        return expmech.plan([f"counts:candidates=3,{settings}"], neighbors="add-remove", **total)[0]

    found = planned("groups=unlisted,delta=1e-6", epsilon=3)
    assert found.error == planned("groups=9", epsilon=2).error
    assert "is at least 15." in found.facts["sizes"]  # e^-14/(1 + 1/e) < 1e-6 < e^-13/(1 + 1/e)
    assert "is at least 20." in planned("groups=9,min_count=20", rho=1).facts["sizes"]
    assert planned("groups=unlisted,delta=1e-6,error=10").error <= 10


def test_the_commands(run, file):
    command = "counts", file, "--column", "x", "--candidates", 1, "--person", "id", "--by", "town"
    command += "--max-groups", 1, "--epsilon", 999
    assert (
        run(*command, "--delta", 1e-6, "--min-count", 9)[1] == "9\t1\t40\n10\t1\t40\nyork\t1\t40\n"
    )
    assert run(*command, "--groups", "York,Hull", "--min-count", 9)[1] == "York\t1\t40\nHull\t\n"
    code, printed, note = run(*command, "--delta", 1e-6, "--min-count", 99)
    assert (code, printed, "no group" in note) == (0, "", True)
    document = json.loads(run(*command, "--by", "sex", "--delta", 1e-6, "--json")[1])
    assert document["answer"][2]["group"] == {"town": "bath", "sex": "f"}
    assert document["answer"][2]["value"] == {"1": 5}


def test_a_release_file_and_its_rehearsal(run, file):
    (plan := file.with_name("plan.toml")).write_text("""
        data = { path = "t.csv", person = "id" }
        budget = { rho = 9999, delta = 1e-6, ledger = "t.ledger" }
        [[statistic]]
        name = "found"
        job = "quantile"
        column = "age"
        q = [0.25, 0.75]
        by = "town"
        max_groups = 1
        delta = 1e-6
        min_count = 20
        [[statistic]]
        name = "listed"
        job = "counts"
        column = "sex"
        candidates = ["f"]
        by = "town"
        groups = ["York", "Bath"]
        max_groups = 1
        min_count = 20
    """)
    assert run("release", plan)[0] == 0
    answers = plan.with_suffix(".answers.csv").read_text("utf-8").replace('"', "").splitlines()
    assert answers[5:] == [
        *("found,york,0.25,30,,", "found,york,0.75,30,,"),
        *("listed,York,f,40,,", "listed,Bath,,,,"),
    ]
    statement = plan.with_suffix(".statement.md").read_text("utf-8")
    assert "found in the data" in statement
    assert "is at least 20." in statement
    assert "york" not in statement
    plan.write_text(
        plan.read_text().replace("t.ledger", "new.ledger").replace("[0.25, 0.75]", "0.5")
    )
    words = " ".join(run("release", plan, "--rehearse", file)[1].split())
    assert "2 groups of 1 to 9 people 100.0%" in words
    assert "3 groups of 30 to 59 people 0.0% 0 (0.0%) 0" in words
