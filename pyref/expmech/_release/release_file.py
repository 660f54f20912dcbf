"""A release file: the data, the total and the statistics, in TOML. `docs/release-file.md` has it.

It knows no job: a statistic's keys are the fields of its request.
"""

import os
import tomllib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from .._data.readers.files import TableFile, read_list
from .._data.source import Source
from .._data.summaries.queries import BinCounts
from .._errors import BudgetError, ParameterError
from .._jobs.catalogue import request_named
from .._jobs.job import check_answers
from .._numbers import as_written, chance, positive
from .._privacy.guarantee import Guarantee
from .._privacy.ledger import read_ledger
from .._privacy.questions import Question, is_of_0_2
from . import file_keys as keys
from .curator import Curator, Sampler, identity, sampler_of
from .order import Order, Release
from .sharing import Statistic, orders_for, within


@dataclass(frozen=True)
class ReleaseFile:
    """A release that has passed every check that needs no row."""

    orders: list[Order]
    #: The names whose answers are in the ledger already.
    answered: set[str | None]
    #: Those of them that version 0.2.0 answered.
    of_0_2: set[str | None]
    #: The names that get no answer: it was lost after its charge, or else a replay finds none.
    missing: list[str]
    #: What drew, or will draw, the answer to each name.
    samplers: dict[str | None, Sampler]
    guarantee: Guarantee
    #: What the ledger will have left afterwards, in the total's measure.
    left: Fraction
    #: The chance that an error bound fails.
    beta: Fraction
    answers: Path
    #: The wide table, if one is asked for.
    table: Path | None
    statement: Path
    #: The files that an output must never replace.
    inputs: list[Path]
    #: The data, or its stand-in.
    source: Source
    #: Read the data once, unless every answer is stored; then charge and draw the new ones.
    run: Callable[[], list[Release]]


def _only(section: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in section.items() if key in names}


def _load(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeError:
        raise ParameterError("it is not UTF-8 text: save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ParameterError(f"it is not TOML: {error}") from None


def _statistic(
    section: dict[str, Any], curator: Curator, locate: Callable[[str], Path]
) -> Statistic:
    if "job" not in section:
        raise ParameterError('job is required, such as job = "median"')
    kind = request_named(section["job"])
    given = keys.checked(keys.statistic_keys(kind), section)
    for key in keys.LISTS:
        if file := given.get(f"{key}_file"):
            if key in given:
                raise ParameterError(f"give either {key} or {key}_file")
            given[key] = read_list(locate(file))
    request = curator.as_stored(kind.among(given), given["name"])
    (aim, size), *others = (_only(given, keys.AIMS) or {"share": 1}).items()
    if others:
        raise ParameterError(f"give at most one of {', '.join(keys.AIMS)}")
    job = curator.job(request, "epsilon" if aim == "epsilon" else curator.measure, given["name"])
    if "candidates_file" in given and isinstance(job.query(), BinCounts):
        raise ParameterError("candidates_file is for labels: write numbers as candidates = […]")
    return Statistic(given["name"], request, job, aim, positive(as_written(size, aim), aim))


def _with_grouping(section: dict[str, Any], groupings: dict[str, Any]) -> dict[str, Any]:
    """A statistic's keys, with those of the grouping that it names."""
    if (name := section.get("grouping")) is None:
        return section
    if not isinstance(name, str) or name not in groupings:
        raise ParameterError(f"there is no section [grouping.{name}]")
    with within(f"[grouping.{name}]"):
        shared = keys.checked(keys.GroupingKeys, groupings[name])
    if twice := [key for key in shared if key in section]:
        raise ParameterError(f"{twice[0]} is given both here and in [grouping.{name}]")
    return section | shared


def _statistics(
    document: dict[str, Any], curator: Curator, locate: Callable[[str], Path]
) -> list[Statistic]:
    found: dict[str, Statistic] = {}
    for number, section in enumerate(document["statistic"], 1):
        with within(f"statistic {number}"):
            whole = _with_grouping(section, document.get("grouping", {}))
            statistic = _statistic(whole, curator, locate)
            if found.setdefault(statistic.name, statistic) is not statistic:
                raise ParameterError(f"the name {statistic.name!r} is used twice")
    check_answers(statistic.job for statistic in found.values())
    return list(found.values())


def _seen_from(ledger: Path, path: Path) -> str:
    """How a ledger names a release file. It stays the same when both are moved together."""
    folder, file = (os.path.splitdrive(os.path.realpath(p))[1] for p in (ledger.parent, path))
    return Path(os.path.relpath(file, folder)).as_posix()


def read_release_file(
    file: str | os.PathLike[str],
    replay: bool = False,
    stand_in: str | None = None,
    sampler: Sampler = "python",
) -> ReleaseFile:
    """Check a release file against its ledger and the data's header. Nothing is written.

    With `replay` it has the stored answers alone, whatever became of the data's file. A `stand_in`
    takes that file's place, for a rehearsal.
    """
    # Beside the file itself, so that a link to it finds the same ledger.
    path = Path(os.path.realpath(file))
    with within(os.fspath(file)):
        return _read(path, keys.checked(keys.FileKeys, _load(path)), replay, stand_in, sampler)


def _read(
    path: Path, document: dict[str, Any], replay: bool, stand_in: str | None, sampler: Sampler
) -> ReleaseFile:
    inputs = [path]

    def locate(name: str) -> Path:
        inputs.append(path.parent / name)
        return inputs[-1]

    with within("[data]"):
        data = keys.checked(keys.DataKeys, document["data"])
        file = TableFile(
            locate(data["path"]) if stand_in is None else stand_in, **_only(data, keys.READING)
        )
    with within("[budget]"):
        budget = keys.checked(keys.BudgetKeys, document["budget"])
    with within("[output]"):
        output = keys.checked(keys.OutputKeys, document.get("output", {}))
        beta = chance(as_written(output.get("beta", 0.05), "beta"), "beta")

    # A ledger fixes the total for good, so none is made until everything has been checked.
    ledger, spend = locate(budget.pop("ledger")), budget.pop("spend", None)
    begun = ledger.exists() and ledger.stat().st_size > 0
    opened = partial(
        Curator, file, **_only(data, ("person", "one_row_each")), **budget, sampler=sampler
    )
    curator = opened(ledger=ledger if begun else None)
    total = curator.terms.total
    if (spend := total if spend is None else positive(as_written(spend, "spend"), "spend")) > total:
        raise ParameterError("spend must be at most the total")

    statistics = _statistics(document, curator, locate)
    names = [statistic.name for statistic in statistics]
    origin: Question = {"release_file": _seen_from(ledger, path)}
    if not replay and stand_in is None:
        origin["file"] = {**(identity(file) or {}), "path": data["path"]}
    charges = [
        entry
        for entry in (read_ledger(ledger)[2] if begun else [])
        if entry.name in names or entry.parameters.get("release_file") == origin["release_file"]
    ]
    unanswered = [n for n in names if not any(e.answered and e.name == n for e in charges)]
    interrupted = [n for n in unanswered if any(entry.name == n for entry in charges)]
    if replay and unanswered == names:
        raise ParameterError("the ledger has no answer to replay under any of its names")

    missing = unanswered if replay else []
    while True:
        try:
            wanted = [statistic for statistic in statistics if statistic.name not in missing]
            orders = orders_for(wanted, curator, charges, spend, beta)
            stored, spent = curator.budget.quote([order.claim(origin) for order in orders])
            break
        except BudgetError:  # one that cannot be paid for twice must not hold back the others
            if not interrupted:
                raise
            missing = [*missing, interrupted.pop()]
    new = [order for order, answer in zip(orders, stored, strict=True) if answer is None]
    if new:
        curator.source.check([order.job.filtered_query() for order in new])
        curator.check_sampler(new)
    return ReleaseFile(
        orders,
        {order.name for order in orders if order not in new},
        {entry.name for entry in charges if entry.answered and is_of_0_2(entry.parameters)},
        missing,
        {
            order.name: sampler if answer is None else sampler_of(answer)
            for order, answer in zip(orders, stored, strict=True)
        },
        curator.guarantee,
        total - spent.amount,
        beta,
        path.parent / output.get("answers", f"{path.stem}.answers.csv"),
        path.parent / output["table"] if "table" in output else None,
        path.parent / output.get("statement", f"{path.stem}.statement.md"),
        inputs,
        curator.source,
        lambda: opened(ledger=ledger).release_all(orders, origin),
    )
