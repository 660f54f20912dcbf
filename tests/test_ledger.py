"""The ledger under real processes, kills, and files that cannot be used."""

import itertools
import json
import os
import pickle
import resource
import shutil
import signal
import sqlite3
import sys
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from expmech._errors import BudgetError, LedgerError
from expmech._privacy import ledger
from expmech._privacy.budget import Cost, Terms
from expmech._privacy.ledger import read_ledger
from expmech.cli._ledger import ledger as list_ledger

from .budgets import ONE, TENTH, ZERO, in_processes, open_budget, spend, stored

SAMPLE = Path(__file__).parent / "samples" / "ledger-1.sqlite"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a ledger?#%.sqlite"


@pytest.fixture
def used(path):
    spend(open_budget(ONE, path), "age", {}, TENTH, lambda: 40)
    return path


def edit(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_eight_processes_never_overspend(path):
    def spend_all():
        budget = open_budget(ONE, path)
        for count in itertools.count():
            try:
                spend(budget, None, {}, TENTH, os.getpid)
            except BudgetError:
                return count

    assert sum(in_processes(spend_all, 8)) == 10
    _, spent, entries = read_ledger(path)
    assert (spent.amount, [entry.answered for entry in entries]) == (1, [True] * 10)


def test_processes_that_race_with_one_name_pay_once(path):
    def draw():
        time.sleep(0.1)  # the others arrive while there is a charge and no answer
        return os.getpid()

    whole = Cost(Fraction(1), ZERO, None)
    results = in_processes(lambda: spend(open_budget(ONE, path), "age", {}, whole, draw), 8)
    assert len({answer for answer, _ in results}) == 1
    assert sorted(replayed for _, replayed in results) == [False] + [True] * 7


def test_a_kill_at_any_statement_leaves_no_draw_without_its_charge(tmp_path):
    """Kill a process before each call that it makes to SQLite, from making the file onwards."""
    seen = set()
    for calls in itertools.count():
        path, drawn = tmp_path / f"{calls}.sqlite", tmp_path / f"{calls}.drawn"

        def work(path=path, drawn=drawn, left=itertools.count(calls, -1)):  # noqa: B008
            def kill(frame, event, function):
                owner = getattr(function, "__self__", None)
                if event == "c_call" and isinstance(owner, sqlite3.Connection) and not next(left):
                    os.kill(os.getpid(), signal.SIGKILL)

            sys.setprofile(kill)
            return spend(open_budget(ONE, path), "age", {}, TENTH, lambda: drawn.touch() or 40)

        (result,) = in_processes(work)
        budget = open_budget(ONE, path)
        seen.add((budget.spent * 10, drawn.exists(), stored(budget, "age", {})))
        if not isinstance(result, EOFError):
            break
    assert result == (40, False)
    assert seen == {(0, False, None), (1, True, None), (1, True, 40)}


@pytest.mark.parametrize(
    ("parameters", "answer", "charges"), [("x" * 10**5, 1, 1), ("", "x" * 10**5, 2)], ids=["0", "1"]
)
def test_a_full_disk_gives_no_answer(used, parameters, answer, charges):
    def work():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))
        return spend(open_budget(ONE, used), "x", {"x": parameters}, TENTH, lambda: answer)

    (error,) = in_processes(work)
    assert isinstance(error, LedgerError)
    assert "disk" in str(error)
    assert [entry.answered for entry in read_ledger(used)[2]] == [True, False][:charges]


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_ledger_can_only_be_listed(used, file_mode, folder_mode):
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(used, folder)
        os.chmod(path, file_mode)
        os.chmod(folder, folder_mode)

        def work():
            if os.geteuid() == 0:
                os.seteuid(65534)  # permissions do not bind root
            with pytest.raises(LedgerError, match="readonly"):
                open_budget(ONE, path)
            return read_ledger(path)[1].amount

        assert in_processes(work) == [TENTH.epsilon]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA user_version = 3", "format is 3.*upgrade"),
        ("PRAGMA application_id = 0", "not a ledger"),
        ("DELETE FROM releases", "do not add up"),
        ("UPDATE budget SET spent = '0/1'", "do not add up"),
        ("UPDATE releases SET epsilon = '2/1'", "do not add up"),
        ("UPDATE releases SET epsilon = '-1/10'", "not a rational"),
        ("UPDATE releases SET answer = '[4'", "not JSON"),
        ("UPDATE budget SET neighbors = 'swap'", "damaged"),
        ("DELETE FROM budget", "damaged"),
        ("DROP TABLE releases", "no such table"),
    ],
)
def test_a_changed_ledger_is_refused(used, script, message):
    edit(used, script)
    before = used.read_bytes()
    with pytest.raises(LedgerError, match=message):
        spend(open_budget(ONE, used), "age", {}, TENTH, list)
    assert used.read_bytes() == before


def test_damaged_bytes_never_give_budget_back(used):
    whole = used.read_bytes()
    cut = [whole[:size] for size in (1, 15, 100, 4096, len(whole) - 4096, len(whole) - 9)]
    wiped = [whole[:at] + bytes(4096) + whole[at + 4096 :] for at in range(0, len(whole), 4096)]
    for damaged in (*cut, *wiped, b"age,name\n"):
        used.write_bytes(damaged)
        with pytest.raises(LedgerError):
            open_budget(ONE, used)
        assert used.read_bytes() == damaged


@pytest.mark.parametrize(
    "change",
    [
        {"epsilon": Fraction(2)},
        {"delta": Fraction(1, 9)},
        {"epsilon": None, "rho": Fraction(1)},
        {"unit": "person:id"},
        {"neighbors": "add-remove"},
    ],
)
def test_other_terms_are_refused(used, change):
    with pytest.raises(LedgerError, match="its total is epsilon 1 for each row, with replace"):
        open_budget(replace(ONE, **change), used)


def test_a_copy_shares_the_count_wherever_it_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    budget = open_budget(ONE, ":memory:")
    monkeypatch.chdir(tmp_path.parent)
    spend(pickle.loads(pickle.dumps(budget)), None, {}, TENTH, list)
    assert budget.spent == TENTH.epsilon
    (tmp_path / ":memory:").unlink()
    with pytest.raises(LedgerError, match="unable to open"):
        spend(budget, None, {}, TENTH, list)


def test_a_ledger_that_is_held_too_long(used, monkeypatch):
    monkeypatch.setattr(ledger, "WAIT_SECONDS", 0)
    with closing(sqlite3.connect(used)) as db:
        db.execute("BEGIN EXCLUSIVE")
        with pytest.raises(LedgerError, match="locked"):
            open_budget(ONE, used)


def test_ctrl_c_stops_the_wait(used):
    def wait():
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with closing(sqlite3.connect(used)) as db:
            db.execute("BEGIN EXCLUSIVE")
            signal.setitimer(signal.ITIMER_REAL, 0.2)
            with pytest.raises(KeyboardInterrupt) as stop:
                open_budget(ONE, used)
        return stop.value.__context__  # SQLite's own wait would have ended in its error first

    assert in_processes(wait) == [None]


def test_a_fork_during_a_release_can_release(used, monkeypatch):
    monkeypatch.setattr(ledger, "WAIT_SECONDS", 5)
    budget, drawing = open_budget(ONE, used), threading.Event()

    def draw():
        drawing.set()
        time.sleep(0.3)
        return 1

    thread = threading.Thread(target=spend, args=(budget, None, {}, TENTH, draw))
    thread.start()
    drawing.wait()
    assert in_processes(lambda: spend(budget, None, {}, TENTH, lambda: 2)) == [(2, False)]
    thread.join()
    assert budget.spent == 3 * TENTH.epsilon


def test_a_commit_asks_to_outlast_a_power_cut(used):
    with ledger._transaction(used, "rw") as db:
        assert db.execute("SELECT * FROM pragma_synchronous").fetchone() == (3,)
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_format_1_still_opens(path, capsys):
    shutil.copy(SAMPLE, path)
    list_ledger(str(path))
    assert capsys.readouterr().out.splitlines() == [
        "total: epsilon 1 and delta 0.000001 for each person in the column id, "
        "with replace neighbors",
        "1. age (median of age): epsilon 0.25",
        "2. most_common of diagnosis: epsilon 0.3333333333, delta 5e-7",
        "3. visits (counts of clinic): epsilon 0.1; stopped before it had an answer",
        "spent: epsilon 0.6833333333, delta 5e-7",
        "left: epsilon 0.3166666667, delta 5e-7",
    ]
    budget = open_budget(Terms(Fraction(1), Fraction(1, 10**6), None, "person:id", "replace"), path)
    assert stored(budget, "age", {"job": "median", "column": "age"}) == 44
    spend(budget, "visits", {"job": "counts", "column": "clinic"}, TENTH, lambda: [3, 9])
    list_ledger(str(path), as_json=True)
    listed = json.loads(capsys.readouterr().out)
    assert listed["remaining"] == "13/60"
    assert [entry["answer"] for entry in listed["releases"]] == [44, ["flu"], None, [3, 9]]


def test_listing_makes_no_file_and_sends_no_escapes(path, capsys):
    with pytest.raises(LedgerError, match="no such file"):
        list_ledger(str(path))
    assert not path.exists()
    spend(open_budget(ONE, path), None, {"job": "mode", "column": "\x1b[2J"}, TENTH, list)
    list_ledger(str(path))
    assert r"1. mode of \x1b[2J: epsilon 0.1" in capsys.readouterr().out
