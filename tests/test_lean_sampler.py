"""`sampler="lean"`: what is refused before the charge, what a death costs, and what is said."""

import json
import os
import sys

import pytest

import expmech
from expmech._jobs.catalogue import REQUESTS
from expmech._oracle import build
from expmech._oracle.process import Oracle
from expmech._privacy.budget import Cost

PETS = {"pet": ["cat"] * 300 + ["dog"] * 100, "age": list(range(20, 60)) * 10}
PLAN = """
data = {path = "pets.csv", one_row_each = true}
budget = {epsilon = 4, ledger = "spent.db"}
output = {answers = "answers.json"}
[[statistic]]
name = "pet"
job = "mode"
column = "pet"
candidates = ["cat", "dog"]
epsilon = 1
"""
LABELS = {"column": "pet", "candidates": ["cat", "dog"]}
#: A call of each job, and a test of its answer.
CALLS = {
    "mode": (LABELS, lambda found: found == "cat"),
    "most_common": (LABELS | {"k": 2}, lambda found: found == ["cat", "dog"]),
    "counts": (LABELS, lambda found: abs(found["dog"] - 100) < 5),
    "count": ({}, lambda found: abs(found - 400) < 5),
    "sum": ({"column": "age"}, lambda found: abs(found - 15800) < 500),
    "mean": ({"column": "age"}, lambda found: abs(found - 39.5) < 1),
    "median": ({"column": "age"}, lambda found: 38 <= found <= 41),
    "quantile": ({"column": "age", "q": [0.25, 0.75]}, lambda found: 28 <= found[0] <= 31),
    "auction_price": ({"column": "age", "prices": [1, 30, 99]}, lambda found: found == 30),
    "best_option": ({"options": ["age"], "bounds": (0, 99)}, lambda found: found == "age"),
}


def table(**more):
    return expmech.PrivateTable(PETS, one_row_each=True, sampler="lean", **{"epsilon": 100} | more)


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Where the oracle would be, in an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    build.program_path().parent.mkdir()
    return build.program_path()


def script(path, text):
    path.write_text(f"#!{sys.executable}\n{text}")
    path.chmod(0o700)


@pytest.mark.parametrize("measure", ["epsilon", "rho"])
@pytest.mark.parametrize("job", REQUESTS)
def test_every_job_is_drawn_without_pythons_randomness(lean_sampler, monkeypatch, job, measure):
    private = table(**{"epsilon": None, measure: 100})
    monkeypatch.setattr(private._curator, "_random_bytes", None)
    arguments, is_right = CALLS[job]
    assert is_right(getattr(private, job)(**arguments, **{measure: 50}).value)
    assert private.spent == 50


def test_each_draw_is_fresh(lean_sampler):
    private = table()
    assert len({private.counts(**LABELS, epsilon=0.001).value["cat"] for _ in range(4)}) > 1


def test_the_oracle_keeps_to_the_charge(lean_sampler, monkeypatch):
    draw = Oracle.draw

    def underpaid(oracle, job, cost, **fields):
        return draw(oracle, job, Cost(cost.epsilon, cost.delta, cost.rho / 2), **fields)

    monkeypatch.setattr(Oracle, "draw", underpaid)
    with pytest.raises(expmech.OracleError, match="costs more"):
        table().mode(**LABELS, epsilon=1)


@pytest.mark.parametrize("state", ["missing", "of other sources", "not a program", "silent"])
def test_without_a_working_oracle_nothing_is_spent(program, state):
    if state == "of other sources":
        script(program.with_name("oracle-" + "0" * 32), "print('{}')")
    elif state == "not a program":
        program.write_bytes(b"\0")
    elif state == "silent":
        script(program, "")
    private = table()
    with pytest.raises(expmech.OracleError, match=r"`expmech oracle build`\. Nothing was spent"):
        private.mode(**LABELS, epsilon=1)
    assert private.spent == 0


def test_a_changed_source_has_another_program(monkeypatch):
    before, sources = build._digest.__wrapped__(), build._sources()
    monkeypatch.setitem(sources, "Oracle/Exp.lean", sources["Oracle/Exp.lean"] + b" ")
    assert build._digest.__wrapped__() != before


@pytest.mark.parametrize("last_words", ["", '{"answer": ['])
def test_a_death_during_a_draw_keeps_the_charge(program, last_words):
    script(program, f"input(); print('{{}}', flush=True); input(); print(end={last_words!r})")
    private = table()
    with pytest.raises(expmech.OracleError, match="the charge stays"):
        private.mode(**LABELS, epsilon=1)
    assert private.spent == 1


def test_wrong_arguments():
    with pytest.raises(expmech.ParameterError, match="'python' or 'lean'"):
        expmech.PrivateTable(PETS, one_row_each=True, epsilon=1, sampler="Lean")
    with pytest.raises(expmech.ParameterError, match="random_bytes"):
        table(random_bytes=bytes)


def test_a_build_without_lean_or_with_a_broken_one_leaves_nothing(program, run, monkeypatch):
    folder = program.parent.parent
    monkeypatch.setenv("PATH", str(folder))
    code, _, err = run("oracle", "build")
    assert (code, "install elan" in err) == (2, True)
    script(folder / "lake", "raise SystemExit(1)")
    code, _, err = run("oracle", "build")
    assert (code, "could not build" in err, os.listdir(program.parent)) == (2, True, [])


def test_the_statement_names_what_drew_each_answer(lean_sampler, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text("pet\n" + "cat\n" * 50)
    (tmp_path / "plan.toml").write_text(PLAN)
    assert run("release", "plan.toml", "--sampler", "lean")[0] == 0
    again = PLAN[PLAN.index("[[") :].replace('name = "pet"', 'name = "again"')
    (tmp_path / "plan.toml").write_text(PLAN + again)
    assert run("release", "plan.toml")[0] == 0
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))  # stored answers need no oracle
    assert run("release", "plan.toml", "--sampler", "lean")[0] == 0
    statistics = json.loads((tmp_path / "answers.json").read_text())["statistics"]
    assert [each["sampler"] for each in statistics] == ["lean", "python"]
    said = (tmp_path / "plan.statement.md").read_text("utf-8")
    assert said.index("Sampler: `lean`") < said.index("Sampler: `python`")
