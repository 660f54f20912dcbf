"""The commands that read private data. Under `inspect` each shows its reading.

`_run` has every option that any job takes. A job's command has those of its request's fields.
"""

import os
import sys
from copy import copy
from dataclasses import fields, replace
from fractions import Fraction
from typing import Annotated, Any, get_args

from typer import Context, Option, Typer
from typer.core import TyperCommand, TyperOption
from typer.main import get_command

from .._data.source import Source
from .._data.summaries.queries import PerPerson
from .._errors import ParameterError
from .._jobs.catalogue import REQUESTS, SHORT_NAMES, request_named
from .._jobs.quantile.quantile_request import GridRequest, equal_parts
from .._jobs.request import Request
from .._jobs.sums.requests import Counted
from .._release.direct import carry_out, order_on
from .._release.inspection import inspect_request
from . import _options as o
from ._output import bounds_text, print_groups, print_json, print_release, progress

_GROUPS = "Groups"
#: The chance with which what is said of the groups may fail, as in a release file by default.
_BETA = Fraction(1, 20)


def _run(
    context: Context,
    file: o.File,
    column: Annotated[str | None, Option(help="The column to read.")] = None,
    k: Annotated[int | None, Option("--k", "-k", help="How many winners.")] = None,
    q: Annotated[
        str | None, Option("--q", "-q", help="From 0 to 1, or a list: 0.1,0.9. Default: 0.5.")
    ] = None,
    parts: Annotated[
        int | None, Option(help="In place of --q: 4 for quartiles, 100 for percentiles.")
    ] = None,
    candidates: o.Candidates = None,
    candidates_file: o.ListFile = None,
    prices: o.Candidates = None,
    prices_file: o.ListFile = None,
    options: Annotated[str | None, Option(help="The columns to choose from, with commas.")] = None,
    options_file: o.ListFile = None,
    bounds: Annotated[str | None, Option(help="The public lowest and highest: 0,120.")] = None,
    step: Annotated[
        str | None, Option(help="The distance between answers. Default: four significant digits.")
    ] = None,
    confidence: Annotated[
        str | None, Option(help="Such as 0.95, to add an interval, within the same budget.")
    ] = None,
    per_person: Annotated[
        PerPerson, Option(help="With --person, what one person's many values come to.")
    ] = "spread",
    withhold: Annotated[
        bool | None,
        Option("--withhold/--no-withhold", help="Give no answer where the people are too few."),
    ] = None,
    delta: Annotated[
        str | None,
        Option(help="In place of --groups or --candidates: the δ to spend on finding them."),
    ] = None,
    max_items: Annotated[
        int | None, Option(help="With --person, the most labels that a person counts for.")
    ] = None,
    of: Annotated[
        Counted, Option(help="What to count. They differ only with --person.")
    ] = "people",
    max_rows: Annotated[
        int | None, Option(help="With --of rows, the most rows that a person counts for.")
    ] = None,
    ordered: Annotated[
        bool, Option("--ordered/--unordered", help="Best first, or as the candidates are listed.")
    ] = True,
    where: Annotated[
        list[str] | None,
        Option(
            help="Use only the rows with these labels: state=CA,NY or age=(17,64]. "
            "Repeat it for several columns."
        ),
    ] = None,
    match: o.Matching = "loose",
    by: Annotated[
        list[str] | None,
        Option(help="A column to group by. Repeat it for several.", rich_help_panel=_GROUPS),
    ] = None,
    groups: Annotated[
        list[str] | None,
        Option(help="For each --by, its public labels, with commas.", rich_help_panel=_GROUPS),
    ] = None,
    groups_file: Annotated[
        list[str] | None, Option(help="The same lists from files.", rich_help_panel=_GROUPS)
    ] = None,
    max_groups: Annotated[
        int | None,
        Option(help="With --person, the most groups that one counts in.", rich_help_panel=_GROUPS),
    ] = None,
    min_count: Annotated[
        int | None,
        Option(
            help="Withhold a group whose noisy number of people is less.", rich_help_panel=_GROUPS
        ),
    ] = None,
    epsilon: o.Epsilon = None,
    rho: o.Rho = None,
    person: o.Person = None,
    neighbors: o.Relation = "replace",
    mechanism: Annotated[str, Option(help="auto is the most accurate.")] = "exponential",
    as_json: o.Json = False,
    encoding: o.Encoding = "utf-8",
    list_encoding: o.ListEncoding = "utf-8",
    separator: o.Separator = None,
    decimal: o.DecimalMark = None,
    quotes: o.Quotes = None,
    header_line: o.HeaderLine = None,
    sheet: o.Sheet = None,
) -> None:
    given = {key: value for key, value in locals().items() if value is not None}
    kind = request_named(context.info_name)
    source = Source(o.table_file(file, given), person)
    request = kind.among(given | _parsed(kind, given, o.Lists(list_encoding, decimal or ".")))
    if context.find_root().invoked_subcommand == "inspect":
        with progress("Reading"):
            seen = inspect_request(request, source, neighbors)
        print_json(seen.to_dict()) if as_json else print(seen)
        return
    order = order_on(source, request, epsilon, rho, neighbors)
    with progress("Reading"):
        release = carry_out(order, source, os.urandom)
    facts: dict[str, Any] = {"mechanism": release.mechanism, **order.job.facts()}
    if release.bounds is not None and as_json:
        facts["bounds"] = release.bounds
    elif release.bounds is not None:
        print(f"expmech: {bounds_text(kind.name, release.bounds)}", file=sys.stderr)
    if confidence is None and not as_json:  # a sum has an interval unasked
        release = replace(release, interval=None)
    if order.shape.by:
        facts |= order.job.facts_at(order.cost.allowance, _BETA)
        print_groups(order.shape, release, as_json, **facts)
        return
    print_release(release.value, as_json, release.guarantee, release.interval, **facts)


def _levels(q: str | None, parts: int | None) -> Any:
    if parts is None:
        return texts if len(texts := o.items("0.5" if q is None else q, "q")) != 1 else texts[0]
    if q is not None:
        raise ParameterError("give --q or --parts, and not both")
    return equal_parts(parts)


def _groups(by: list[str], texts: list[str], paths: list[str], lists: o.Lists) -> dict[str, Any]:
    columns = by if len(by) > 1 else next(iter(by), None)
    if not texts and not paths:
        return {"by": columns, "groups": None}
    if sorted((len(texts), len(paths))) != [0, len(by)]:
        raise ParameterError("give --groups for each --by, or else --groups-file for each")
    labels = [lists.labels(text, None, "groups") for text in texts]
    labels += [lists.labels(None, path, "groups") for path in paths]
    return {"by": columns, "groups": dict(zip(by, labels, strict=True))}


def _where(texts: list[str], lists: o.Lists) -> dict[str, list[str]]:
    where: dict[str, list[str]] = {}
    for column, equals, labels in (text.partition("=") for text in texts):
        if not (column.strip() and equals) or column.endswith(("<", ">", "!")) or labels[:1] == "=":
            raise ParameterError(
                "--where takes a column, =, and its labels or intervals, such as state=CA,NY or "
                "'age=[18,inf)'"
            )
        if column.strip() in where:
            raise ParameterError(f"--where names {column!r} twice: give its labels in one list")
        where[column.strip()] = lists.labels(labels, None, "where")
    return where


def _parsed(kind: type[Request], given: dict[str, Any], lists: o.Lists) -> dict[str, Any]:
    """The fields that are lists, from the options' text."""
    keys, parsed = kind.takes(), dict[str, Any]()
    for key in ("candidates", "prices", "options"):
        text, path = given.get(key), given.get(f"{key}_file")
        if keys.get(key) or (text, path) != (None, None):
            numeric = key == "prices" or issubclass(kind, GridRequest)
            parsed[key] = (lists.numbers if numeric else lists.labels)(text, path, key)
    if "where" in given:
        parsed["where"] = _where(given["where"], lists)
    if "bounds" in given:
        parsed["bounds"] = o.items(given["bounds"], "bounds")
    if "q" in keys:
        parsed["q"] = _levels(given.get("q"), given.get("parts"))
    if any(grouping := [given.get(key, []) for key in ("by", "groups", "groups_file")]):
        parsed |= _groups(grouping[0], grouping[1], grouping[2], lists)
    return parsed


def _field_of(option: str) -> str:
    return "q" if option == "parts" else option.removesuffix("_file")


def _options(kind: type[Request], every: list[Any]) -> list[Any]:
    """The options of a request's fields, and those that belong to no request."""
    of_any = {key for other in REQUESTS.values() for key in other.takes()}
    own = kind.takes()
    options: dict[str, TyperOption] = {
        option.name: copy(option)
        for option in every
        if _field_of(option.name) in own or _field_of(option.name) not in of_any
    }
    for key in options.keys() & {"column", "k", "bounds"}:
        options[key].required = key == "column" or kind.takes()[key]
    for each in fields(kind):
        if each.name == "mechanism":
            options[each.name].help = f"One of {', '.join(get_args(each.type))}."
            if issubclass(kind, GridRequest):
                options[each.name].default = each.default
    return list(options.values())


def job_commands() -> tuple[list[TyperCommand], list[TyperCommand]]:
    """Each job's command under each of its names; and the same for `inspect`."""
    app = Typer(add_completion=False)
    app.command()(_run)
    template = get_command(app)

    def command(name: str) -> TyperCommand:
        kind = request_named(name)
        shorter = (f" For short: {s}." for s, long in SHORT_NAMES.items() if long == name)
        return TyperCommand(
            name.replace("_", "-"),
            callback=template.callback,
            params=_options(kind, template.params),
            help=f"{kind.__doc__}{''.join(shorter)}",
            hidden=name in SHORT_NAMES,
            rich_markup_mode="rich",
        )

    names = [*REQUESTS, *SHORT_NAMES]
    return list(map(command, names)), list(map(command, names))
