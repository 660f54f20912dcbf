"""`where`, through each interface."""

import csv
import json

import pytest

import expmech
from expmech import DataError, ParameterError, ParameterTypeError, PrivateTable
from expmech._jobs.catalogue import REQUESTS

from .streams import never

WHERE = {"state": ["CA", "NY"], "age": "[18, 65)"}
#: Those who pass have x = 1 and y = 0. More people fail, and they have x = 0 and y = 1.
ROWS = [{"state": " ca", "age": 30, "x": 1, "y": 0}] * 40
ROWS += [
    {"state": s, "age": a, "x": 0, "y": 1} for s, a in [("CA", 65), ("TX", 30), (None, 30)]
] * 30
JOBS = {
    "mode": ({"column": "x", "candidates": [0, 1]}, 1),
    "most_common": ({"column": "x", "k": 1, "candidates": [0, 1]}, [1]),
    "counts": ({"column": "x", "candidates": [0, 1]}, {0: 0, 1: 40}),
    "median": ({"column": "x", "candidates": [0, 1]}, 1),
    "quantile": ({"column": "x", "q": 0.4, "candidates": [0, 1]}, 1),
    "sum": ({"column": "x", "bounds": (0, 1)}, pytest.approx(40, abs=0.01)),
    "mean": ({"column": "x", "bounds": (0, 2)}, pytest.approx(1, abs=0.01)),
    "count": ({}, 40),
    "auction_price": ({"column": "age", "prices": [30, 65]}, 30),
    "best_option": ({"options": ["x", "y"], "bounds": (0, 1)}, "x"),
}


@pytest.fixture
def file(tmp_path):
    with (path := tmp_path / "t.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([list(ROWS[0]), *(row.values() for row in ROWS)])
    return path


@pytest.mark.parametrize("job", REQUESTS)
def test_every_job_reads_only_the_rows_that_pass(job):
    asked, expected = JOBS[job]
    table = PrivateTable(ROWS, one_row_each=True, epsilon=10**5)
    release = getattr(table, job)(**asked, where=WHERE, epsilon=10**5)
    assert (release.value, release.guarantee.theorems[-1]) == (expected, "ExpMech.Costs.filter")
    assert getattr(expmech, job)(ROWS, **asked, where=WHERE, epsilon=10**5) == expected


def test_a_dropped_row_does_not_use_up_its_persons_share():
    rows = [{"id": i, "x": x} for i in range(30) for x in "abc"]
    asked = {"column": "x", "person": "id", "candidates": list("abc"), "max_items": 1}
    assert expmech.counts(rows, **asked, where={"x": "b"}, epsilon=999) == {"a": 0, "b": 30, "c": 0}


@pytest.mark.parametrize(
    ("where", "error", "message"),
    [
        ("state == 'CA'", ParameterTypeError, "must be a dict"),
        ({"age": lambda age: age > 18}, ParameterTypeError, "must be a dict"),
        ({"age": {"min": 18}}, ParameterTypeError, "must be a dict"),
        ({"age": slice(18, 65)}, ParameterTypeError, "must be a dict"),
        ({"state": []}, ParameterError, "must not be empty"),
        ({"state": None}, ParameterError, "blank"),
        ({"state": ["CA", "ca"]}, ParameterError, "where 'state' 'CA' and 'ca' are the same"),
        ({"state": {"CA"}}, ParameterTypeError, "seems to come from the data"),
        ({"age": ["[0, 18]", "[18, 65]"]}, ParameterError, "where 'age': .* overlap"),
        ({"sate": ["CA"]}, DataError, "'sate' is not in the table"),
    ],
)
def test_a_bad_filter_spends_nothing(where, error, message):
    table = PrivateTable(
        {"state": ["CA"], "age": [3]}, one_row_each=True, epsilon=1, random_bytes=never
    )
    with pytest.raises(error, match=message):
        table.median("age", where=where, epsilon=1)
    assert table.spent == 0


def test_a_name_stands_for_its_filter_too():
    table = PrivateTable(ROWS, one_row_each=True, epsilon=9)
    asked = {"candidates": [0, 1], "epsilon": 1, "name": "n"}
    table.mode("x", **asked, where=WHERE)
    assert table.mode("x", **asked, where=dict(reversed(WHERE.items()))).replayed
    for other in (None, {"state": ["CA", "NY"]}, WHERE | {"state": ["CA"]}):
        with pytest.raises(ParameterError, match=r"other parameters \(where"):
            table.mode("x", **asked, where=other)


def test_inspect_shows_a_label_that_matches_nothing():
    seen = expmech.inspect("median", ROWS, column="x", where=WHERE | {"state": ["CA", "Texas"]})
    assert (seen.cells, seen.rows_dropped) == (40, 90)
    assert seen.unused_where == {"state": ["Texas"], "age": []}
    assert seen.unmatched_where == {"state": {"TX": 30}, "age": {"65": 30}}
    assert "labels of where that no one has, in state: 1\n  Texas" in str(seen)
    assert json.loads(json.dumps(seen.to_dict()))["unused_where"]["state"] == ["Texas"]


def test_the_command(run, file):
    command = "counts", file, "--column", "x", "--candidates", "0,1", "--epsilon", 999
    assert run(*command, "--where", "state=CA,NY", "--where", "age=[18,65)")[1] == "0\t0\n1\t40\n"
    for wrong in (["age>=18"], ["age"], ["state==CA"], ["state=CA", "state=NY"]):
        code, _, message = run(*command, *(f"--where={each}" for each in wrong))
        assert code == 2
        assert "--where" in message


def test_a_release_file_and_its_rehearsal(run, file):
    (plan := file.with_name("plan.toml")).write_text("""
        [data]
        path = "t.csv"
        one_row_each = true
        [budget]
        epsilon = 999
        ledger = "t.ledger"
        [[statistic]]
        name = "x"
        job = "median"
        column = "x"
        where = { state = ["CA", "NY"], age = ["[18, 65)"] }
    """)
    assert "which is 1 " in run("release", plan, "--rehearse", file)[1]
    assert run("release", plan)[0] == 0
    assert '"x","",1' in plan.with_suffix(".answers.csv").read_text("utf-8")
    assert "`where 'state'`: `CA`, `NY`" in plan.with_suffix(".statement.md").read_text("utf-8")
