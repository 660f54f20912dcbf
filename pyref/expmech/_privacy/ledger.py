"""A budget in a SQLite file, which processes can share. `docs/ledger.md` gives the format."""

import json
import os
import re
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from .._errors import Error, LedgerError, ParameterTypeError
from .budget import Book, Budget, Claim, Cost, Spent, Stored, Terms
from .questions import Question, to_json

APPLICATION_ID = int.from_bytes(b"EXPM")
#: A ledger has format 1, which version 0.2.0 reads, until it holds what only format 2 can: a total
#: in ρ and δ, or a charge that has no ε.
VERSION = 2
#: The column of ε may not be null, so a charge that has no ε holds this.
_NO_EPSILON = "inf"
#: How long to wait for other processes. Each holds the file from its charge to its stored answer.
WAIT_SECONDS = 120
_TRY_SECONDS = 0.05

#: Held while this process has a connection, so that a fork waits for it to close. A child that
#: inherited one would take its lock for that of a thread which never finishes.
_CONNECTED = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_CONNECTED.acquire,
        after_in_parent=_CONNECTED.release,
        after_in_child=_CONNECTED.release,
    )

_SCHEMA = (
    f"PRAGMA application_id = {APPLICATION_ID}",
    "PRAGMA user_version = 1",
    """CREATE TABLE budget (
        epsilon TEXT, delta TEXT NOT NULL, rho TEXT, unit TEXT NOT NULL, neighbors TEXT NOT NULL,
        spent TEXT NOT NULL, spent_delta TEXT NOT NULL)""",
    """CREATE TABLE releases (
        id INTEGER PRIMARY KEY, name TEXT, epsilon TEXT NOT NULL, delta TEXT NOT NULL, rho TEXT,
        parameters TEXT NOT NULL, answer TEXT)""",
    "CREATE INDEX names ON releases (name)",
)


@dataclass(frozen=True)
class Entry:
    """One charge. `answered` is false if the release was stopped before its answer was stored."""

    name: str | None
    cost: Cost
    parameters: Question
    answered: bool
    answer: Any


def rational_text(number: Fraction | None) -> str | None:
    """`n/d`. It goes through `Decimal`, since `str` and `int` refuse very long integers."""
    return None if number is None else "{}/{}".format(*map(Decimal, number.as_integer_ratio()))


def _rational(text: Any) -> Fraction:
    if not isinstance(text, str) or not re.fullmatch("[0-9]+/[1-9][0-9]*", text):
        raise sqlite3.DatabaseError("it is damaged: a cost is not a rational")
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


def _optional_rational(text: Any) -> Fraction | None:
    return None if text is None else _rational(text)


def _cost(epsilon: Any, delta: Any, rho: Any) -> Cost:
    finite = None if epsilon == _NO_EPSILON else _rational(epsilon)
    return Cost(finite, _rational(delta), _optional_rational(rho))


def _json(text: Any) -> Any:
    try:
        return json.loads(text)
    except ValueError, TypeError:
        raise sqlite3.DatabaseError("it is damaged: a release is not JSON") from None


def _begin(address: str, begin: str, stack: ExitStack) -> sqlite3.Connection:
    stack.enter_context(_CONNECTED)
    db = sqlite3.connect(address, timeout=_TRY_SECONDS, isolation_level=None, uri=True)
    stack.callback(db.close)
    db.execute("PRAGMA synchronous = EXTRA")  # a commit must outlast a power cut,
    db.execute("PRAGMA fullfsync = ON")  # and on macOS it does only with this
    db.execute(begin)
    db.execute("PRAGMA schema_version")  # a reader takes its lock at its first reading
    return db


@contextmanager
def _transaction(
    path: Path, mode: str, begin: str = "BEGIN EXCLUSIVE"
) -> Iterator[sqlite3.Connection]:
    """A connection that has its lock. Faults become a `LedgerError`; what is uncommitted is undone.

    It waits in short tries, since SQLite's own waiting is deaf to Ctrl-C.
    """
    deadline = time.monotonic() + WAIT_SECONDS
    try:
        while True:
            with ExitStack() as stack:
                try:
                    db = _begin(f"{path.as_uri()}?mode={mode}", begin, stack)
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() >= deadline:
                        raise
                else:
                    yield db
                    return
            time.sleep(_TRY_SECONDS)
    except sqlite3.Error as error:
        raise LedgerError(f"cannot use the ledger {path}: {error}") from None
    except UnicodeError:
        raise LedgerError(f"cannot use the ledger {path}: some text is not UTF-8") from None


class _FileBook:
    """The ledger, within a transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        if db.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise sqlite3.DatabaseError("it is not a ledger of expmech")
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if not 1 <= version <= VERSION:
            raise sqlite3.DatabaseError(
                f"its format is {version}, and this expmech reads {VERSION}: upgrade expmech"
            )
        rows = db.execute(
            "SELECT epsilon, delta, rho, unit, neighbors, spent, spent_delta FROM budget"
        ).fetchall()
        if len(rows) != 1:
            raise sqlite3.DatabaseError("it is damaged: it does not have one total")
        ((epsilon, delta, rho, unit, neighbors, spent, spent_delta),) = rows
        total = _optional_rational(epsilon), _rational(delta), _optional_rational(rho)
        try:
            self.terms = Terms(*total, str(unit), neighbors)
        except Error as error:
            raise sqlite3.DatabaseError(f"it is damaged: {error}") from None
        self.spent = Spent(_rational(spent), _rational(spent_delta))

    def verify(self) -> None:
        """Check the file's structure, and that its charges add up to what it says is spent."""
        if self._db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("it is damaged: it fails SQLite's integrity check")
        costs = [
            _cost(*row) for row in self._db.execute("SELECT epsilon, delta, rho FROM releases")
        ]
        try:
            adds_up = self.terms.charge(Spent(), costs) == self.spent
        except Error:
            adds_up = False
        if not adds_up:
            raise sqlite3.DatabaseError("it is damaged: its charges do not add up")

    def entries(self) -> list[Entry]:
        """Every charge, in order."""
        rows = self._db.execute(
            "SELECT name, epsilon, delta, rho, parameters, answer FROM releases ORDER BY id"
        )
        return [
            Entry(name, _cost(*cost), _json(asked), answer is not None, _json(answer or "null"))
            for name, *cost, asked, answer in rows
        ]

    def find(self, name: str) -> Stored | None:
        query = "SELECT parameters, answer FROM releases WHERE name = ? ORDER BY id DESC LIMIT 1"
        if (row := self._db.execute(query, (name,)).fetchone()) is None:
            return None
        stored = Stored(*row)
        _json(stored.question)
        if stored.answer is not None:
            _json(stored.answer)
        return stored

    def write_charge(self, claim: Claim, spent: Spent) -> None:
        name, question, cost = claim
        epsilon, delta, rho = map(rational_text, (cost.epsilon, cost.delta, cost.rho))
        if epsilon is None:
            self._db.execute(f"PRAGMA user_version = {VERSION}")
        self._db.execute(
            "INSERT INTO releases (name, epsilon, delta, rho, parameters) VALUES (?, ?, ?, ?, ?)",
            (name, epsilon or _NO_EPSILON, delta, rho, to_json(question)),
        )
        self._db.execute(
            "UPDATE budget SET spent = ?, spent_delta = ?", tuple(map(rational_text, spent))
        )
        # Keep the lock past the commit. The system frees it if this process dies.
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        self._db.execute("COMMIT")
        self.spent = spent

    def write_answer(self, answer: Any) -> None:
        self._db.execute(  # outside a transaction, so it commits
            "UPDATE releases SET answer = ? WHERE id = last_insert_rowid()", (json.dumps(answer),)
        )


class Ledger(Budget):
    """It holds no state but a path, so copies and forks of it share one count."""

    def __init__(self, terms: Terms, path: str | os.PathLike[str]) -> None:
        super().__init__(terms)
        if not isinstance(path, str | os.PathLike):
            raise ParameterTypeError(f"ledger must be a path, not {type(path).__name__}")
        self.path = Path(path).absolute()
        with _transaction(self.path, "rwc") as db:
            if self.path.stat().st_size == 0:
                self._create(db)
            self._book(db).verify()
            db.execute("UPDATE budget SET unit = unit || ' '")  # can it be written? Never committed

    def _create(self, db: sqlite3.Connection) -> None:
        for statement in _SCHEMA:
            db.execute(statement)
        terms = self.terms
        if terms.rho and terms.delta:
            db.execute(f"PRAGMA user_version = {VERSION}")
        total = map(rational_text, (terms.epsilon, terms.delta, terms.rho))
        row = *total, terms.unit, terms.neighbors, *map(rational_text, Spent())
        db.execute("INSERT INTO budget VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keep the lock past the commit
        db.execute("COMMIT")
        db.execute("BEGIN EXCLUSIVE")

    def _book(self, db: sqlite3.Connection) -> _FileBook:
        book = _FileBook(db)
        if book.terms != self.terms:
            raise sqlite3.DatabaseError(f"its total is {book.terms}, not {self.terms}")
        return book

    @contextmanager
    def _hold(self) -> Iterator[Book]:
        with _transaction(self.path, "rw") as db:  # a ledger that has vanished is not made again
            yield self._book(db)


def read_ledger(path: str | os.PathLike[str]) -> tuple[Terms, Spent, list[Entry]]:
    """All that an existing ledger holds. The file may be read-only."""
    if not os.path.exists(path):
        raise LedgerError(f"cannot use the ledger {path}: there is no such file")
    # "rw" lets SQLite undo the half-written transaction of a killed process.
    with _transaction(Path(path).absolute(), "rw", "BEGIN") as db:
        book = _FileBook(db)
        book.verify()
        return book.terms, book.spent, book.entries()
