"""Answers on standard output, and progress on a terminal."""

import json
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from .._privacy.guarantee import Guarantee
from .._release.order import Release, plain
from .._release.shape import Shape
from .._text import printable

WITHHELD = (
    "the answer is withheld, since there seem to be too few people for it at this budget. "
    "The budget is spent all the same"
)
NO_GROUPS = "no group seems large enough to be found at this budget, which is spent all the same"


@contextmanager
def progress(activity: str) -> Iterator[None]:
    """After a second, show a spinner and the time gone. It shows no count: counts are private."""
    done = threading.Event()

    def show() -> None:
        if sys.stderr.isatty() and not done.wait(1):
            columns = SpinnerColumn(), TextColumn(activity, markup=False), TimeElapsedColumn()
            with Progress(*columns, console=Console(stderr=True), transient=True) as display:
                display.add_task("", total=None)
                done.wait()

    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def bounds_text(job: str, bounds: tuple[float, float]) -> str:
    """What to say of the bounds that a job has found."""
    low, high = (f"{bound:,.15g}" for bound in bounds)
    if job == "count":
        return f"the cap on a person's rows, found privately, is {high}"
    return f"the bounds on a person's own {job}, found privately, are {low} and {high}"


def print_json(value: Any) -> None:
    """One JSON document."""
    print(json.dumps(value, indent=2))


def print_release(
    answer: Any, as_json: bool, guarantee: Guarantee, interval: Any = None, **facts: str
) -> None:
    """The answer, an item to a line, with tabs before a count or an interval; or else JSON."""
    if as_json:
        promise = guarantee.to_dict() | {"mechanism": facts.pop("mechanism")}
        around = {} if interval is None else {"interval": interval}
        print_json(plain({"answer": answer, **around, **facts, "guarantee": promise}))
        return
    if answer is None or answer == []:
        print(f"expmech: {WITHHELD}", file=sys.stderr)
        return
    for line in _lines(answer, interval):
        print(*map(printable, line), sep="\t")


def _lines(answer: Any, interval: Any) -> Iterable[Iterable[Any]]:
    if isinstance(answer, dict):
        return answer.items()
    items, intervals = (answer, interval) if isinstance(answer, list) else ([answer], [interval])
    return ([item, *(intervals[i] if interval else ())] for i, item in enumerate(items))


def print_groups(shape: Shape, release: Release, as_json: bool, **facts: str) -> None:
    """Each group's lines, after its labels. A withheld answer is empty. Or else JSON."""
    groups = list(shape.groups(release.value, release.interval))
    if as_json:
        answers = [dict(zip(("group", "value", "interval"), each, strict=True)) for each in groups]
        print_release(answers, as_json, release.guarantee, **facts)
        return
    if not groups:
        print(f"expmech: {NO_GROUPS}", file=sys.stderr)
    for labels, value, interval in groups:
        for line in [[""]] if value in (None, [], {}) else _lines(value, interval):
            print(*map(printable, [*labels.values(), *line]), sep="\t")
