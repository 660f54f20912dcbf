"""How a job read its data. Nothing here is private, and nothing here draws."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from .._data.source import Source
from .._data.summaries.queries import Condition, LabelCounts, Reading
from .._errors import DataTypeError, ParameterTypeError
from .._jobs.catalogue import request_named
from .._jobs.labels import Groups
from .._jobs.request import Request
from .._privacy.guarantee import Neighbors
from .._text import printable
from .direct import job_on, request_on
from .order import plain

type Scored = list[tuple[Any, Fraction]]

WARNING = (
    "NOT PRIVATE: for the data's holder only. Do not release this, or choose candidates by it."
)
_SHOWN = 10


@dataclass
class Inspection(Reading):
    """What a job read. Not private.

    Attributes:
        scores: Each candidate with its exact score, in the job's own units. Of a grid with over
            1,000 points, only those that hold a value. With `by`, a dict of such lists, for the
            groups that have anyone.
        facts: What the job says of itself, such as the resolution of its grid.
        cells: The cells that were read.
        skipped: The missing, oversized and unusable ones.
        clamped: The numbers outside the grid or the bounds.
        unmatched: The cells that name no candidate, with their counts.
        people: The number of people; None without `person`, as are the next two.
        repeated_people: Those who have several rows.
        rows_without_person: The rows that have no usable id.
        multiline_records: The records of a text file that span lines; None for other data.
        unmatched_groups: For each column of `by`, the cells that name no group, with their counts.
        empty_groups: The groups in which no one counts.
        group_sizes: With `min_count` or without `groups`, each group's number of people.
        rows_dropped: The rows that fail `where`, which no count above includes; None without it.
        unmatched_where: For each column of `where`, the cells that name none of its labels.
        unused_where: For each column of `where`, the labels that no one has.
    """

    scores: Any = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    unmatched_groups: dict[Any, dict[str, int]] = field(default_factory=dict)
    empty_groups: list[Any] = field(default_factory=list)
    group_sizes: dict[Any, int] = field(default_factory=dict)
    unmatched_where: dict[Any, dict[str, int]] = field(default_factory=dict)
    unused_where: dict[Any, list[Any]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        """The same facts, for JSON."""
        counts = {key: value for key, value in vars(self).items() if key != "facts"}
        facts = {"warning": WARNING, **self.facts, **counts, "scores": _by_name(self.scores)}
        return {key: plain(value) for key, value in facts.items()}

    def _filter_lines(self) -> Iterator[str]:
        if self.rows_dropped is not None:
            yield f"rows dropped by where: {self.rows_dropped}"
        for column, cells in self.unmatched_where.items():
            yield from _unmatched(f"matching no label of where, in {printable(column)}", cells)
            if unused := self.unused_where[column]:
                yield f"labels of where that no one has, in {printable(column)}: {len(unused)}"
                yield from (f"  {printable(label)}" for label in unused[:_SHOWN])

    def __str__(self) -> str:
        lines = [
            WARNING,
            *(f"{name}: {fact}" for name, fact in self.facts.items()),
            *self._filter_lines(),
            f"cells read: {self.cells}",
            f"skipped as missing or unusable: {self.skipped}",
        ]
        if self.multiline_records is not None:
            lines.append(f"records that span lines: {self.multiline_records}")
        if self.clamped:
            lines.append(f"clamped to the bounds: {self.clamped}")
        lines += _unmatched("matching no candidate", self.unmatched)
        for column, cells in self.unmatched_groups.items():
            lines += _unmatched(f"matching no group, in {printable(column)}", cells)
        if self.empty_groups:
            lines.append(f"groups with no one: {len(self.empty_groups)}")
            lines += [f"  {printable(group)}" for group in self.empty_groups[:_SHOWN]]
        if sizes := sorted(self.group_sizes.values()):
            lines.append(
                f"groups: {len(sizes)}, of from {sizes[0]} to {sizes[-1]} people; "
                f"half have {sizes[len(sizes) // 2]} or more"
            )
        if self.people is not None:
            lines.append(f"people: {self.people}, of whom {self.repeated_people} have several rows")
            lines.append(f"rows without a person: {self.rows_without_person}")
        if not isinstance(self.scores, dict):
            return "\n".join([*lines, "highest scores:", *_highest(self.scores, _SHOWN)])
        lines.append(f"the highest score in each group, for up to {_SHOWN} groups:")
        for group, scores in islice(self.scores.items(), _SHOWN):
            lines += [f"  {printable(group)}:{best[1:]}" for best in _highest(scores, 1)]
        return "\n".join(lines)


def _by_name(scores: Scored | dict[Any, Scored]) -> dict[Any, Any]:
    if isinstance(scores, dict):
        return {group: _by_name(own) for group, own in scores.items()}
    return {str(candidate): str(score) for candidate, score in scores}


def _highest(scores: Scored, count: int) -> Iterator[str]:
    for candidate, score in heapq.nlargest(count, scores, key=lambda pair: pair[1]):
        yield f"  {printable(candidate)}: {float(score):.10g}"


def _unmatched(title: str, cells: dict[str, int]) -> Iterator[str]:
    if cells:
        yield f"{title}: {sum(cells.values())}"
        yield from (f"  {text!r}: {n}" for text, n in Counter(cells).most_common(_SHOWN))


def _unmatched_groups(
    groups: Groups, where: tuple[Condition, ...], source: Source
) -> dict[Any, dict[str, int]]:
    if groups.keys is None:
        return {}
    found = {}
    for column, labels in zip(groups.columns, zip(*groups.keys, strict=True), strict=True):
        query = LabelCounts(column, list(dict.fromkeys(labels)), groups.match)
        found[column] = source.inspect(replace(query, where=where))[1].unmatched
    return found


def _add_filter(seen: Inspection, request: Request, source: Source) -> None:
    """Each condition is looked at by itself, on all the rows."""
    for each in request.conditions:
        summary, reading = source.inspect(LabelCounts(each.column, each.labels, each.match))
        counts = zip(
            request.where[each.column], summary.tallies[0].dense(len(each.labels)), strict=True
        )
        seen.unmatched_where[each.column] = reading.unmatched
        seen.unused_where[each.column] = [label for label, count in counts if not count]


def inspect_request(request: Request, source: Source, neighbors: Neighbors) -> Inspection:
    """Read a request's data, and count what became of it."""
    job = job_on(source, request, neighbors, "epsilon")
    groups = job.scope.groups
    if (groups is not None or request.where) and not source.rereadable:
        raise DataTypeError("to inspect groups or where, give a list, a frame or a stored file")
    summary, reading = source.inspect(job.filtered_query(), job.bounds())
    seen = Inspection(**vars(reading), facts=job.facts())
    _add_filter(seen, request, source)
    if groups is None:
        return replace(seen, scores=job.scores(summary))
    names = groups.names if summary.keys is None else list(map(groups.name_of, summary.keys))
    if summary.sizes is not None:
        seen.group_sizes = dict(zip(names, summary.sizes.tolist(), strict=True))
    tallies = dict(zip(names, summary.tallies, strict=True))
    held = {group: tally for group, tally in tallies.items() if len(tally.index)}
    return replace(
        seen,
        scores={g: job.scores(replace(summary, tallies=[tally])) for g, tally in held.items()},
        unmatched_groups=_unmatched_groups(groups, request.conditions, source),
        empty_groups=[group for group in tallies if group not in held],
    )


def inspect(
    job: str | Callable[..., Any], data: Any, /, *args: Any, **arguments: Any
) -> Inspection:
    """Show how `job(data, ...)` would read its data. NOT PRIVATE; it draws nothing.

    Args:
        job: A job's function, such as `expmech.mode`, or its name.
        data: The data, as the job takes it.
        *args: The job's other positional arguments.
        **arguments: The job's keyword arguments, with those of groups as for a table. Its
            `epsilon` or `rho` may be left out.
    """
    kind = request_named(getattr(job, "__name__", job))
    positional = [each.name for each in fields(kind) if not each.kw_only]
    known = [*kind.takes(), "person", "neighbors", "epsilon", "rho", "random_bytes", "name"]
    if unknown := [key for key in arguments if key not in known or key in positional[: len(args)]]:
        raise ParameterTypeError(f"{kind.name} takes no {unknown[0]}, or was given it twice")
    if len(args) > len(positional):
        raise ParameterTypeError(f"give the arguments of {kind.name} by their names")
    source = Source(data, arguments.get("person"))
    request = request_on(source, kind, arguments | dict(zip(positional, args, strict=False)))
    return inspect_request(request, source, arguments.get("neighbors", "replace"))
