"""A stored answer is given again only for the same question about the same file."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from expmech import ParameterError, PrivateTable, TableFile
from expmech._jobs.noisy_counts import Found
from expmech._privacy.budget import Claim, Cost
from expmech._privacy.ledger import Ledger, read_ledger
from tools.toolchain import ROOT

from .budgets import in_processes
from .streams import never

OF_0_2 = Path(__file__).parent / "samples" / "release-0.2.0"
PLAN = """
[data]
path = "january.csv"
one_row_each = true
[budget]
epsilon = 100
spend = 50
ledger = "spent.db"
[[statistic]]
name = "pet"
job = "mode"
column = "pet"
candidates = ["cat", "dog"]
"""
FOUND = """
[[statistic]]
name = "found"
job = "counts"
column = "pet"
delta = 1e-6
"""


@pytest.fixture
def release(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for month, pet in (("january", "cat"), ("february", "dog")):
        Path(f"{month}.csv").write_text("pet,town\n" + f"{pet},Ely\n" * 30)

    def release(text, *options):
        Path("plan.toml").write_text(text)
        return run("release", "plan.toml", *options)

    return release


def answers():
    return Path("plan.answers.csv").read_text("utf-8-sig")


def spent():
    return read_ledger("spent.db")[1].amount


def touch(path):
    os.utime(path, ns=(1, os.stat(path).st_mtime_ns + 10**10))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("january", "february", "path"),
        ("january", "./january", "path"),
        ("[budget]", 'encoding = "latin-1"\n[budget]', "encoding"),
        ("", "", "its modification time"),
    ],
)
def test_other_data_gets_no_old_answer(release, old, new, cause):
    release(PLAN)
    first = answers()
    Path("plan.answers.csv").unlink()
    if not old:
        touch("january.csv")
    changed = PLAN.replace(old, new)
    for options in ([], ["--dry-run"]):
        code, out, err = release(changed, *options)
        assert (code, out) == (2, "")
        assert all(part in err for part in (cause, "a new name", "--replay"))
    assert not Path("plan.answers.csv").exists()
    assert (release(changed, "--replay")[0], answers(), spent()) == (0, first, 50)


def test_a_table_on_a_changed_file_gives_no_old_answer(release):
    def ask():
        table = PrivateTable(
            TableFile("january.csv"), one_row_each=True, epsilon=9, ledger="spent.db"
        )
        return table.mode("pet", candidates=["cat", "dog"], epsilon=1, name="pet")

    assert [ask().replayed, ask().replayed] == [False, True]
    touch("january.csv")
    with pytest.raises(ParameterError, match="modification time"):
        ask()


def test_nothing_shows_the_time_of_the_file(release, run):
    os.utime("january.csv", ns=(1, 1234567890 * 10**9))
    shown = release(PLAN + '[output]\nanswers = "a.json"')[1]
    shown += run("ledger", "spent.db")[1] + run("ledger", "spent.db", "--json")[1]
    shown += Path("plan.statement.md").read_text("utf-8") + Path("a.json").read_text("utf-8")
    assert "january.csv" in shown
    assert "1234567890" not in shown


def test_a_replay_never_draws(release):
    assert "no answer to replay" in release(PLAN, "--replay")[2]
    release(PLAN)
    more = PLAN.replace("spend = 50", "") + PLAN[PLAN.index("[[") :].replace('= "pet"', '= "b"', 1)
    code, _, err = release(more, "--replay")
    assert (code, spent()) == (1, 50)
    assert "no answer for 'b'" in err
    assert '"cat"' in answers()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"candidates": ["1.0"]}, {"candidates": [1.0]}),
        ({"candidates": ["True"]}, {"candidates": [True]}),
        ({"column": 0}, {"column": "0"}),
    ],
)
def test_a_value_and_its_text_are_two_questions(first, second):
    table = PrivateTable([{0: "1.0", "0": 1.0}], one_row_each=True, epsilon=2)
    asked = {"column": 0, "candidates": ["a"], "match": "exact", "epsilon": 1, "name": "x"}
    table.mode(**asked | first)
    with pytest.raises(ParameterError, match="other parameters"):
        table.mode(**asked | second)


def test_spend_covers_a_renamed_statistic(release):
    release(PLAN)
    code, _, err = release(PLAN.replace('name = "pet"', 'name = "pets"'))
    assert (code, spent()) == (2, 50)
    assert "past charges take epsilon 50 of the 50" in err


def test_those_who_race_for_one_name_all_get_its_answer(tmp_path):
    def ask(table):
        return table.mode(candidates=range(50), epsilon=1, name="once").value

    for _ in range(100):
        table = PrivateTable([1], one_row_each=True, epsilon=1)
        with ThreadPoolExecutor(4) as pool:
            assert len(set(pool.map(ask, [table] * 4))) == 1
    table = PrivateTable([1], one_row_each=True, epsilon=1, ledger=tmp_path / "spent.db")
    (answer,) = set(in_processes(lambda: ask(table), 6))
    assert (answer, table.spent) == (ask(table), 1)


def test_a_lost_answer_holds_back_no_other(release, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    text = PLAN.replace("spend = 50", "delta = 1e-6") + FOUND
    with monkeypatch.context() as patch:
        patch.setattr(Found, "outcomes", killed)
        assert release(text)[0] == 130
    code, _, err = release(text)
    assert (code, spent()) == (1, 100)
    assert "no answer for 'found'" in err
    assert '"cat"' in answers()
    assert "These have no answer: `found`" in Path("plan.statement.md").read_text("utf-8")


@pytest.mark.parametrize("options", [[], ["--replay"]])
def test_a_release_of_0_2_replays_for_nothing(run, tmp_path, options):
    folder = Path(shutil.copytree(OF_0_2, tmp_path / "moved"))
    shutil.copy(ROOT / "examples/data/visits.csv", folder)
    code, out, err = run("release", folder / "plan.toml", *options)
    assert (code, err, out.count("paid before")) == (0, "", 10)
    assert (folder / "visits.ledger").read_bytes() == (OF_0_2 / "visits.ledger").read_bytes()
    then, now = (json.loads((f / "answers.json").read_text()) for f in (OF_0_2, folder))
    for old, new in zip(then["statistics"], now["statistics"], strict=True):
        for key in ("name", "mechanism", "answers"):
            assert new[key] == old[key]
        assert new["guarantee"]["exact"] == old["guarantee"]["exact"]
    said = (folder / "plan.statement.md").read_text("utf-8")
    assert said.count("Drawn by: expmech 0.2.0, which withheld no answer") == 10
    assert all(fact in said for fact in ("`per_person`: `median`", "median of their ratings"))
    assert not any(word in said for word in ("spread", "## Withheld", "`withhold`: `True`"))


def test_counts_of_0_2_under_rho_replay_as_the_geometric_noise_that_they_are(run, tmp_path):
    sample = OF_0_2.with_name("release-0.2.0-rho")
    folder = Path(shutil.copytree(sample, tmp_path / "moved"))
    shutil.copy(ROOT / "examples/data/visits.csv", folder)
    code, out, err = run("release", folder / "plan.toml")
    assert (code, err, out.count("paid before")) == (0, "", 4)
    then, now = (json.loads((f / "answers.json").read_text()) for f in (sample, folder))
    for old, new in zip(then["statistics"], now["statistics"], strict=True):
        assert (new["answers"], new["error"]) == (old["answers"], old["error"])
        assert new["guarantee"]["exact"] == old["guarantee"]["exact"]
    said = (folder / "plan.statement.md").read_text("utf-8")
    assert (said.count("two-sided geometric"), said.count("Gaussian")) == (3, 0)

    def ask():  # the old ledger takes a charge that has no ε
        table = PrivateTable([], person="patient", rho=4, ledger=folder / "visits.ledger")
        return table.counts("diagnosis", candidates=["flu"], rho=1, name="new")

    first, again = ask(), ask()
    assert (again.value, again.replayed, again.guarantee.epsilon) == (first.value, True, None)


def test_a_table_replays_an_answer_of_0_2(tmp_path):
    ledger = shutil.copy(OF_0_2 / "visits.ledger", tmp_path)
    terms = {"person": "patient", "epsilon": 12, "delta": 1e-6, "ledger": ledger}
    table = PrivateTable([], **terms, random_bytes=never)
    (old, *_) = json.loads((OF_0_2 / "answers.json").read_text())["statistics"]
    epsilon = Fraction(old["guarantee"]["exact"]["epsilon"])
    again = table.median("age", epsilon=epsilon, name="median")
    assert (again.value, again.replayed) == (old["answers"][0]["value"], True)
    with pytest.raises(ParameterError, match=r"other parameters \(per_person\)"):
        table.median("age", per_person="mean", epsilon=epsilon, name="median")


def test_an_answer_of_0_2_replays_for_labels_that_are_now_refused(tmp_path):
    """That version compared them as text. Its question is written here as it stored it."""
    bands, ledger = ["[0, 18]", "[18, 65]"], tmp_path / "spent.db"
    opened = PrivateTable([], one_row_each=True, epsilon=2, ledger=ledger)
    asked = {"job": "mode", "column": "age", "candidates": bands, "match": "loose"}
    asked |= {"by": ["then"], "groups": bands, "max_groups": 1, "group_match": "loose"}
    asked |= {"mechanism": "permute-and-flip", "epsilon": "1", "delta": "0"}
    claim = Claim("band", asked, Cost(Fraction(1), Fraction(0), None))
    Ledger(opened._curator.terms, ledger).release(claim, lambda _: {"outcomes": [1, 0]})
    mode = partial(opened.mode, "age", candidates=bands, by="then", groups=bands, epsilon=1)
    assert mode(name="band").value == dict(zip(bands, bands[::-1], strict=True))
    with pytest.raises(ParameterError, match="overlap"):
        mode(name="new")
    assert opened.spent == 1


def test_grouped_quantiles_from_before_0_3_replay_at_the_cost_that_they_had(tmp_path):
    ledger = shutil.copy(OF_0_2.with_name("grouped-quantiles.ledger"), tmp_path)
    table = PrivateTable([], one_row_each=True, rho=1, ledger=ledger)
    ask = partial(table.quantile, 1, bounds=(0, 100), step=1, by=0, groups=["a", "b"])
    quartiles = ask([0.25, 0.5, 0.75], rho=0.25, name="quartiles")
    assert (quartiles.value, quartiles.replayed) == ({"a": [40, 40, 40], "b": None}, True)
    assert float(quartiles.guarantee.epsilon) == pytest.approx(3.754053347)
    old, new = (ask(0.25, epsilon=1, name=name) for name in ("lower", "new"))
    assert (old.replayed, old.guarantee.rho) == (True, Fraction(1, 8))
    assert (new.replayed, new.guarantee.rho) == (False, Fraction(1, 16))
