"""`expmech release`: one file, checked whole, paid for once."""

import csv
import json
import os
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import expmech
from expmech._data.source import Source
from expmech._jobs.mode import Mode
from expmech._privacy.ledger import read_ledger
from expmech._release.statement import rounded_up
from tools.toolchain import ROOT

HEAD = """
[data]
path = "people.csv"
one_row_each = true
[budget]
epsilon = 300
ledger = "spent.db"
"""
AGE = """
[[statistic]]
name = "age"
job = "median"
column = "age"
bounds = [-50, 100]
"""
PET = """
[[statistic]]
name = "pet"
job = "mode"
column = "pet"
candidates = ["cat", "dog"]
by = ["town", "sex"]
groups = {town = ["Ayr", "Ely"], sex = ["f"]}
share = 2
"""
PLAN = HEAD + AGE + PET
TABLE = '[output]\ntable = "wide.csv"\n'


@pytest.fixture
def release(run, tmp_path, monkeypatch, seeded):
    """Run a plan from another folder, on data whose answers are plain."""
    rows = "-7,cat,Ayr,f\n" * 30 + "-7,dog,Ely,f\n" * 30
    (tmp_path / "people.csv").write_text("age,pet,town,sex\n" + rows)
    monkeypatch.chdir(tmp_path.parent)

    def release(text, *options):
        (tmp_path / "plan.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return run("release", tmp_path / "plan.toml", *options)

    return release


@pytest.fixture
def readings(monkeypatch):
    """The number of queries in each reading of the data."""
    counts, summarise = [], Source.summarise

    def counted(source, queries):
        counts.extend([len(queries)] if queries else [])
        return summarise(source, queries)

    monkeypatch.setattr(Source, "summarise", counted)
    return counts


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != "plan.toml"}


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def costs(folder, measure="epsilon"):
    return [(e.name, getattr(e.cost, measure)) for e in read_ledger(folder / "spent.db")[2]]


def test_one_reading_and_then_none(release, tmp_path, readings):
    assert release(PLAN)[::2] == (0, "")
    assert rows(tmp_path / "plan.answers.csv") == [
        ["statistic", "by_town", "by_sex", "item", "value", "low", "high"],
        ["age", "", "", "", "-7", "", ""],
        ["pet", "Ayr", "f", "", "cat", "", ""],
        ["pet", "Ely", "f", "", "dog", "", ""],
    ]
    assert costs(tmp_path) == [("age", 100), ("pet", 200)]
    said = (tmp_path / "plan.statement.md").read_text("utf-8")
    for fact in ("**ε = 300**", "ledger_isPrivate", "grouped_guarantee", "people in each group"):
        assert fact in said
    for name in ("people.csv", "plan.statement.md"):
        before = files(tmp_path)
        (tmp_path / name).unlink()
        code, out, _ = release(PLAN)
        assert (code, out.count("paid before")) == (0, 2)
    assert (files(tmp_path), readings) == (before, [2])


def test_a_dry_run_reads_no_row_and_writes_nothing(release, tmp_path, readings):
    before = files(tmp_path)
    code, out, _ = release(PLAN.replace("share = 2", "error = 1"), "--dry-run")
    assert (code, files(tmp_path), readings) == (0, before, [])
    assert "pet: permute-and-flip; epsilon 8.189; error at most 1 people in each group" in out


def test_json_under_a_total_in_rho(release, tmp_path):
    text = PLAN.replace("epsilon = 300", "rho = 3000") + '[output]\nanswers = "a.JSON"'
    for _ in range(2):
        assert release(text)[::2] == (0, "")
    document = json.loads((tmp_path / "a.JSON").read_text())
    assert document["guarantee"]["rho"] == 3000
    assert document["statistics"][1]["answers"][1] == {
        "group": {"town": "Ely", "sex": "f"},
        "value": "dog",
        "interval": None,
    }
    assert costs(tmp_path, "rho") == [("age", 1000), ("pet", 2000)]
    assert "δ = 1e-06" in (tmp_path / "plan.statement.md").read_text("utf-8")


def test_a_file_as_notepad_saves_it(release):
    assert release(PLAN.replace("\n", "\r\n").encode("utf-8-sig"))[::2] == (0, "")
    assert "save it as UTF-8" in release(PLAN.encode("utf-16"))[2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[budget]", "[budget", "not TOML"),
        ('ledger = "spent.db"', "", "[budget]: ledger is required"),
        ('"spent.db"', '"missing/spent.db"', "cannot use the ledger"),
        ('"spent.db"', '"people.csv"', "not a database"),
        ("one_row_each = true", "", "say whom the table protects"),
        ("one_row_each = true", 'person = "id"', "statistic 2: by needs max_groups"),
        ("epsilon = 300", "epsilon = 300\nneighbours = 'replace'", "'neighbours' is not one of"),
        ("epsilon = 300", "epsilon = 300\nspend = 301", "spend must be at most"),
        ("epsilon = 300", "epsilon = inf", "finite"),
        ('"people.csv"', "3", "path must be text"),
        ('"people.csv"', '"absent.csv"', "absent.csv"),
        ('column = "pet"', 'column = "pets"', "pets"),
        ('column = "pet"', "", "column is required"),
        ('job = "mode"', 'job = "variance"', "must be one of"),
        ('job = "mode"', 'job = "top"', "k is required"),
        ('job = "median"', 'job = "median"\nq = 0.1', "'q' is not one of"),
        ('name = "pet"', 'name = "age"', "used twice"),
        ('name = "pet"', 'name = "a\\nb"', "one line"),
        ('by = ["town", "sex"]', 'by = [["town"]]', "by must be"),
        ("share = 2", "share = 0", "share must be positive"),
        ("share = 2", "share = 2\nerror = 1", "at most one of"),
        ("share = 2", "epsilon = 300", "too little for 'age'"),
        ("share = 2", "error = 0.001", "too little for 'age'"),
        ("share = 2", "rho = 1", "give epsilon, not rho"),
        ("share = 2", 'candidates_file = "pets.txt"', "either candidates or candidates_file"),
        ("share = 2", '[output]\nanswers = "a.xlsx"', "must end in .csv or .json"),
        ("share = 2", '[output]\nanswers = "missing/a.csv"', "is missing"),
        ("share = 2", '[output]\nanswers = "./people.csv"', "another file of this release"),
        ("share = 2", '[output]\nanswers = "link.csv"', "another file of this release"),
        ("share = 2", '[output]\nstatement = "notes.md"', "would be lost"),
        ('"spent.db"', '"plan.answers.csv"', "another file of this release"),
    ],
)
def test_a_bad_file_changes_nothing(release, tmp_path, readings, old, new, message):
    os.link(tmp_path / "people.csv", tmp_path / "link.csv")
    (tmp_path / "notes.md").write_text("# My notes")
    before = files(tmp_path)
    code, out, err = release(PLAN.replace(old, new))
    assert (code, out, readings) == (2, "", [])
    assert message in err
    assert files(tmp_path) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epsilon = 300", "epsilon = 400", "its total is epsilon 300"),
        ("[-50, 100]", "[0, 100]", "other parameters (bounds)"),
        ("share = 2", "epsilon = 1", "other parameters (epsilon)"),
        ('name = "pet"', 'name = "pets"', "too little for 'pets'"),
    ],
)
def test_a_changed_file_spends_nothing(release, tmp_path, old, new, message):
    release(PLAN)
    before = files(tmp_path)
    for options in (["--dry-run"], []):
        assert message in release(PLAN.replace(old, new), *options)[2]
    assert files(tmp_path) == before


def test_spend_leaves_room_for_a_later_statistic(release, tmp_path):
    assert "leaves epsilon 240" in release(HEAD + "spend = 60" + AGE)[1]
    assert "too little for 'pet'" in release(HEAD + "spend = 60" + AGE + PET)[2]
    assert release(PLAN)[0] == 0
    assert costs(tmp_path) == [("age", 60), ("pet", 240)]


def test_an_interrupted_run_goes_on_with_what_is_left(release, tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    text = PLAN + AGE.replace('name = "age"', 'name = "again"')
    with monkeypatch.context() as patch:
        patch.setattr(Mode, "outcomes", interrupted)
        assert release(text)[0] == 130
    assert release(text)[::2] == (0, "")
    assert costs(tmp_path) == [("age", 75), ("pet", 150), ("pet", 50), ("again", 25)]


def test_an_output_that_fails_loses_no_answer(release, tmp_path, monkeypatch, readings):
    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        assert "safe in the ledger" in release(PLAN)[2]
    assert set(files(tmp_path)) == {"people.csv", "spent.db"}
    assert (release(PLAN)[0], readings) == (0, [2])
    assert len(rows(tmp_path / "plan.answers.csv")) == 4


def test_labels_stay_text(release, tmp_path):
    formulas = ["=1+1", " @SUM(A1)", "-2+3", "+a", "＝b"]
    others = ["a;=1", "c\n=1", "<img src=x>", "`` [a](b) `", "www.example.com *b* |"]
    labels = json.dumps(formulas + others, ensure_ascii=False)
    statistic = f"name = '=<b>'\njob = 'top'\nk = 10\ncolumn = 'pet'\ncandidates = {labels}"
    assert release(f"{HEAD}[[statistic]]\n{statistic}")[::2] == (0, "")
    _, *table = rows(tmp_path / "plan.answers.csv")
    assert [row[:2] for row in table] == [["'=<b>", str(rank)] for rank in range(1, 11)]
    safe = {"a;'=1", r"c\n=1", *others[2:], *(f"'{formula}" for formula in formulas)}
    assert {row[2] for row in table} == safe
    blocks = MarkdownIt().parse((tmp_path / "plan.statement.md").read_text("utf-8"))
    spans = [span for block in blocks for span in block.children or []]
    kinds = {"text", "softbreak", "code_inline", "strong_open", "strong_close"}
    assert {span.type for span in spans} == kinds
    assert {"=<b>", *others[2:]} <= {span.content for span in spans if span.type == "code_inline"}


def test_the_surveys_plan(run, tmp_path, seeded):
    shutil.copytree(ROOT / "examples/data", tmp_path / "data")
    plan = shutil.copy(ROOT / "examples/survey_plan.toml", tmp_path)
    assert run("release", plan)[::2] == (0, "")
    table = rows(tmp_path / "survey_plan.answers.csv")
    assert len(table) == 8
    assert 35 < int(table[1][3]) < 55
    assert read_ledger(tmp_path / "survey.ledger")[1].amount == Fraction(2)


def test_answers_of_several_parts(release, tmp_path):
    statistics = """
        [[statistic]]
        name = "quartiles"
        job = "quantile"
        column = "age"
        q = [0.75, 0.25]
        candidates = [-9, -8, -7, -6, -5]
        confidence = 0.9
        by = "town"
        groups_file = "towns.txt"
        [[statistic]]
        name = "counts"
        job = "counts"
        column = "pet"
        candidates = ["dog", "hen"]
        [[statistic]]
        name = "found"
        job = "most_common"
        column = "sex"
        k = 1
        delta = 1e-6
    """
    (tmp_path / "towns.txt").write_text("Ely\n")
    assert release(HEAD + "delta = 1e-6" + statistics)[::2] == (0, "")
    _, *table = rows(tmp_path / "plan.answers.csv")
    assert [row[:4] for row in table] == [
        ["quartiles", "Ely", "0.75", "-7"],
        ["quartiles", "Ely", "0.25", "-7"],
        ["counts", "", "dog", "30"],
        ["counts", "", "hen", "0"],
        ["found", "", "1", "f"],
    ]
    assert all(-9 <= float(low) <= -7 <= float(high) <= -5 for *_, low, high in table[:2])
    assert costs(tmp_path, "delta")[2] == ("found", Fraction(1, 10**6))


def test_no_label_reverses_the_text(release, tmp_path):
    assert release(PLAN.replace('"Ely"]', '"Ely\\u202e"]'))[0] == 0
    for name in ("plan.answers.csv", "plan.statement.md"):
        text = (tmp_path / name).read_text("utf-8")
        assert "\u202e" not in text
        assert r"Ely\u202e" in text


def test_a_median_is_called_one(release, run, tmp_path):
    release(HEAD + AGE)
    assert "Method: `median`" in (tmp_path / "plan.statement.md").read_text("utf-8")
    assert "(median of age)" in run("ledger", tmp_path / "spent.db")[1]


def test_the_dry_run_and_the_statement_say_how_a_bound_is_meant(release, tmp_path):
    deciles = AGE.replace('"median"', '"quantile"\nq = [0.1, 0.5, 0.9]')
    text = HEAD + deciles + 'by = "town"\ngroups = ["Ayr", "Ely"]'
    dry_run = release(text, "--dry-run")[1]
    release(text)
    for printed in (dry_run, (tmp_path / "plan.statement.md").read_text("utf-8")):
        assert "after each value is rounded to the grid, and clamped" in printed
        assert "one step further off" in printed
        assert "some point of the answer's bin" in printed


def test_plan_gives_the_dry_runs_error_for_groups(release):
    quartiles = AGE.replace('"median"', '"quantile"\nq = [0.25, 0.5, 0.75]')
    out = release(HEAD + quartiles + 'by = "town"\ngroups = ["Ayr", "Ely"]', "--dry-run")[1]
    (line,) = expmech.plan(["quantile:parts=4,low=-50,high=100,groups=2,method=auto"], epsilon=300)
    assert f"at most {rounded_up(line.error)} ranks in each group" in out


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_a_withheld_answer_is_empty_and_explained(release, tmp_path, suffix):
    jobs = {
        "median": 'column = "age"\nconfidence = 0.9',
        "quantile": 'column = "age"\nq = [0.25, 0.75]',
        "mode": 'column = "pet"\ncandidates = ["cat", "dog"]',
        "most_common": 'column = "pet"\ncandidates = ["cat", "dog"]\nk = 2',
    }
    text = HEAD + f'[output]\nanswers = "a.{suffix}"\n'
    for job, keys in jobs.items():
        text += f'[[statistic]]\nname = "{job}"\njob = "{job}"\n{keys}\n'
        text += 'by = "town"\ngroups = ["Rye", "Ely"]\n'
    for _ in ("drawn", "replayed"):
        assert release(text)[::2] == (0, "")
    assert "## Withheld answers" in (tmp_path / "plan.statement.md").read_text("utf-8")
    if suffix == "json":
        statistics = json.loads((tmp_path / "a.json").read_text())["statistics"]
        assert [[each["value"] for each in s["answers"]] for s in statistics] == [
            [None, -7],
            [None, [-7, -7]],
            [None, "dog"],
            [[], ["dog"]],
        ]
    else:
        assert [row[2:] for row in rows(tmp_path / "a.csv") if row[1] == "Rye"] == [
            [item, "", "", ""] for item in ("", "0.25", "0.75", "", "")
        ]


def test_the_wide_table_joins_groups_however_they_are_spelt(release, tmp_path):
    more = PET.replace('name = "pet"', 'name = "=n"').replace('"mode"', '"counts"')
    more = more.replace('["town", "sex"]', '["sex", "town"]').replace('"Ayr"', '"AYR", "Rye"')
    assert release(PLAN + more + TABLE)[::2] == (0, "")
    assert rows(tmp_path / "wide.csv") == [
        ["town", "sex", "age", "pet", "'=n cat", "'=n dog"],
        ["(all)", "(all)", "-7", "", "", ""],
        ["Ayr", "f", "", "cat", "30", "0"],
        ["Ely", "f", "", "dog", "0", "30"],
        ["Rye", "f", "", "", "0", "0"],
    ]


def test_the_table_replaces_only_an_earlier_table(release, tmp_path):
    plan = HEAD + "spend = 100\n" + AGE + TABLE
    assert release(plan)[0] == 0
    assert release(plan.replace("= 100\n", "= 300\n") + PET)[0] == 0
    assert rows(tmp_path / "wide.csv")[0] == ["town", "sex", "age", "pet"]
    (tmp_path / "mine.csv").write_text('\ufeff"town","sex"\n"age"\n', "utf-8")
    before = files(tmp_path)
    for name, cause in [
        ("mine.csv", "would be lost"),
        ("people.csv", "another file"),
        ("plan.answers.csv", "another file"),
        ("wide.xlsx", "must end in .csv"),
    ]:
        code, _, err = release(plan.replace("wide.csv", name))
        assert (code, cause in err, files(tmp_path)) == (2, True, before)


def test_the_statement_opens_without_a_symbol(release, tmp_path):
    assert release(PLAN.replace("300", "1"))[0] == 0
    opening, rest = (tmp_path / "plan.statement.md").read_text("utf-8").split("## The guarantee")
    assert opening.isascii()
    assert "at most 74 times in 100" in opening
    assert "ε = 1" in rest


def test_a_grouping_stands_for_its_keys(release, tmp_path):
    keys = PET[PET.index("by =") : PET.index("share")]
    shared = HEAD + "[grouping.towns]\n" + keys + AGE + PET.replace(keys, 'grouping = "towns"\n')
    for old, new, cause in [
        ('"towns"', '"twons"', "there is no section [grouping.twons]"),
        ("share = 2", 'by = "sex"', "by is given both here and in [grouping.towns]"),
        ("by =", 'column = "age"\nby =', "[grouping.towns]: 'column' is not one of its keys"),
        ("[grouping.towns]", "[grouping]", "grouping must be named sections"),
    ]:
        code, _, err = release(shared.replace(old, new))
        assert (code, cause in err) == (2, True), err
    assert release(PLAN)[0] == 0
    before = files(tmp_path)
    assert (release(shared)[0], files(tmp_path)) == (0, before)


def test_bounds_that_were_found_come_with_the_answers(release, tmp_path):
    assert release(HEAD + '[[statistic]]\nname = "total"\njob = "sum"\ncolumn = "age"')[0] == 0
    _, (*start, low, high), (_, _, total, *_) = rows(tmp_path / "plan.answers.csv")
    assert start == ["total", "bounds", ""]
    assert float(low) <= -7 <= float(high)
    assert float(total) == pytest.approx(-420, abs=5)
