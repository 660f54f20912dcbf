"""The command that carries out a release file."""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from .._errors import ParameterError
from .._text import printable, shortened
from ._output import bounds_text, progress
lazy from .._release import answer_files, statement
lazy from .._release.release_file import ReleaseFile, read_release_file
lazy from .._release.statement import error_text, rounded_up
lazy from ._rehearsal import print_rehearsal


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _begins(opening: str, start: bytes) -> bool:
    return start.startswith(opening.encode())


def _check_output(path: Path, is_earlier: Callable[[bytes], bool], others: list[Path]) -> None:
    """Refuse a path that cannot be written, or that holds anything but an earlier output."""
    if any(_same_file(path, other) for other in others):
        raise ParameterError(f"the output {path} is also another file of this release")
    if path.exists():
        if not path.is_file():
            raise ParameterError(f"the output {path} is not a regular file")
        with path.open("rb") as file:
            if (start := file.read(2**16)) and not is_earlier(start):
                raise ParameterError(
                    f"{path} is not an earlier output, and would be lost: move it, "
                    "or name another file under [output]"
                )
    if not os.access(Path(os.path.realpath(path)).parent, os.W_OK | os.X_OK):
        raise ParameterError(f"the folder of the output {path} is missing, or cannot be written")


def _write(path: Path, text: str) -> None:
    """Replace a file whole, or not at all."""
    target = Path(os.path.realpath(path))
    try:
        with tempfile.TemporaryDirectory(dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_text(text, "utf-8", newline="")
            draft.replace(target)
    except OSError as error:
        raise OSError(
            f"cannot write {path}: {error.strerror}. The answers are safe in the ledger, "
            "and running this again writes them for nothing"
        ) from None


def _print_costs(plan: ReleaseFile, stored: set[str | None]) -> None:
    measure = "epsilon" if plan.guarantee.rho is None else "rho"
    for order in plan.orders:
        cost = f"{measure} {rounded_up(getattr(order.cost, measure))}"
        cost += f", delta {rounded_up(order.cost.delta)}" if order.cost.delta else ""
        cost += ", paid before" if order.name in stored else ""
        error = error_text(order, plan.beta)
        print(f"{printable(order.name)}: {order.job.mechanism}; {cost}; error at most {error}")
    print(f"Each bound fails with a chance of at most {rounded_up(plan.beta)}.")
    for name, proviso in dict.fromkeys(p for o in plan.orders for p in o.job.provisos().items()):
        print(f"{name.capitalize()}: {proviso}.")
    print(f"This leaves {measure} {shortened(plan.left, 4, up=False)} in the ledger.")


def _stop_if_missing(plan: ReleaseFile, replay: bool) -> None:
    if plan.missing:
        why = "a run was stopped after the charge, and too little is left to pay again"
        why = "the ledger holds none" if replay else why
        names = printable(", ".join(map(repr, plan.missing)))
        print(f"expmech: there is no answer for {names}: {why}", file=sys.stderr)
        raise Exit(1)


def release(
    file: Annotated[str, Argument(help="A release file, in TOML.")],
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show costs and errors. Read no row, and write nothing.")
    ] = False,
    replay: Annotated[
        bool, Option("--replay", help="Write the stored answers, whatever became of the data.")
    ] = False,
    rehearse: Annotated[
        str | None,
        Option(help="A file of public or made-up data, on which to show the likely errors."),
    ] = None,
    sampler: Annotated[
        Literal["python", "lean"],
        Option(help="lean draws by the proved program, which `expmech oracle build` makes."),
    ] = "python",
) -> None:
    """Release many statistics under one budget. Running it again spends nothing."""
    if rehearse is not None and (dry_run or replay):
        raise ParameterError("--rehearse goes with neither --dry-run nor --replay")
    plan = read_release_file(file, replay, rehearse, sampler)
    if rehearse is not None:
        print_rehearsal(plan, rehearse)
        return
    formats = {
        ".csv": (answer_files.CSV_OPENING, answer_files.answers_csv),
        ".json": (answer_files.JSON_OPENING, answer_files.answers_json),
    }
    if plan.answers.suffix.lower() not in formats or plan.statement.suffix.lower() != ".md":
        raise ParameterError("[output]: answers must end in .csv or .json, and statement in .md")
    opening, render = formats[plan.answers.suffix.lower()]
    _check_output(plan.answers, partial(_begins, opening), [*plan.inputs, plan.statement])
    _check_output(plan.statement, partial(_begins, statement.OPENING), plan.inputs)
    outputs = {plan.answers: render}
    if plan.table is not None:
        if plan.table.suffix.lower() != ".csv":
            raise ParameterError("[output]: table must end in .csv")
        others = [*plan.inputs, plan.answers, plan.statement]
        _check_output(plan.table, partial(answer_files.is_table, plan), others)
        outputs[plan.table] = answer_files.table_csv
    promise = statement.statement(plan)  # before anything is spent, since it asks for every bound
    if dry_run:
        _print_costs(plan, plan.answered)
        print("This was a dry run: nothing was spent or written.")
        _stop_if_missing(plan, replay)
        return
    with progress("Reading and drawing"):
        releases = plan.run()
    for path, text_of in outputs.items():
        _write(path, text_of(plan, releases))
    _write(plan.statement, promise)
    _print_costs(plan, {s.name for s, r in zip(plan.orders, releases, strict=True) if r.replayed})
    for order, drawn in zip(plan.orders, releases, strict=True):
        if drawn.bounds is not None:
            print(f"{printable(order.name)}: {bounds_text(order.request.name, drawn.bounds)}.")
    print(f"Wrote {', '.join(map(printable, outputs))} and {printable(plan.statement)}.")
    _stop_if_missing(plan, replay)
