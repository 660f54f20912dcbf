"""Public labels that are intervals, such as "[18, 65)". A cell matches the one that it is in."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..._errors import ParameterError
from ..cells.moments import DATES
from ..cells.rules import Ends, Label, fold, interval_ends, label_text, number, on_line
from ..cells.segments import NumberArray, Objects, Segment, Ticks, take

_AS_TEXT = "To compare these labels only as text, add one that has no digit, such as 'other'"
#: How people write the first and the last of some bands.
_OPEN_ENDED = [
    (re.compile(pattern).fullmatch, interval)
    for pattern, interval in {
        r"(.+)\+": "[{}, inf]",
        r"(?:>=|≥)(.+)": "[{}, inf]",
        r">(.+)": "({}, inf]",
        r"(?:<=|≤)(.+)": "[-inf, {}]",
        r"<(.+)": "[-inf, {})",
    }.items()
]
_has_digit = re.compile(r"[0-9]").search
#: An interval begins with one of these, or else ends with a plus.
_OPENINGS = "([（［<>≤≥"
_is_half_open = re.compile(r"\[.*,.*\)|\(.*,.*\]").fullmatch


def _open_ended(form: Label) -> Ends | None:
    for matches, interval in _OPEN_ENDED:
        if end := matches(fold(label_text(form))):
            return interval_ends(interval.format(end[1].strip()))
    return None


def _point(form: Label) -> Ends | None:
    """A label that is one number, or one date."""
    if not math.isnan(value := number(form)):
        return Ends("number", value, value)
    return (place := on_line(form)) and Ends(place[0], place[1], place[1])


def _fault(ends: dict[Label, Ends | None]) -> str | None:
    """Why a cell could not tell which of these labels it has, if that is so."""
    read = {form: each for form, each in ends.items() if each}
    for form, each in ends.items():
        if each is None:
            return (
                f"{form!r} is not read as an interval: write it as [18, 65), [65, inf) or "
                "[2024-01-01, 2024-02-01)"
            )
        if each.least > each.greatest:
            return f"the interval {form} holds no number"
    for first, second in pairwise(sorted(read, key=read.__getitem__)):
        if read[first].line != read[second].line:
            return f"{first} and {second} are not of one kind: numbers, dates, times or durations"
        if read[first].greatest >= read[second].least:
            return (
                f"{first} and {second} overlap. Leave a shared end out of one, as in [0, 10) and "
                "[10, 20)"
            )
    return None


def _are_bands(labels: Collection[Label]) -> bool:
    """Whether labels without brackets share out a line, as "<18" and "65+" do, or 1, 2 and "3+"."""
    return _fault({form: _open_ended(form) or _point(form) for form in labels}) is None


class IntervalLabels:
    """Disjoint intervals, of numbers or of one kind of moment."""

    def __init__(self, ends: dict[Label, Ends], alone: bool) -> None:
        """They are `alone` if their list has no other label."""
        forms = sorted(ends, key=ends.__getitem__)
        self.in_order, self.alone = forms, alone
        self.forms, self.line = frozenset(forms), ends[forms[0]].line
        self._dtype = np.float64 if self.line == "number" else object  # nanoseconds pass 2⁶³
        # A cell below them all has the position -1, where nothing is at most NaN.
        self._least = np.array([ends[form].least for form in forms], self._dtype)
        self._greatest = np.array([*(ends[form].greatest for form in forms), math.nan], self._dtype)
        self._sorted = np.array([*forms, None], object)

    @classmethod
    def of(cls, labels: Collection[Label], name: str = "labels") -> Self | None:
        """The intervals among some normal forms; None if all are to be compared as text.

        A label such as "65+" or "<18" is one beside an interval in brackets, or among bands.
        """
        marked = [f for f in labels if (text := label_text(f))[0] in _OPENINGS or text[-1] == "+"]
        bracketed = any(interval_ends(form) or _is_half_open(label_text(form)) for form in marked)
        if not (bracketed or (any(map(_open_ended, marked)) and _are_bands(labels))):
            return None
        ends = {form: each for form in labels if (each := interval_ends(form) or _open_ended(form))}
        others = [form for form in labels if form not in ends]
        points = {form: _point(form) for form in others if _has_digit(label_text(form))}
        if (fault := _fault({**ends, **points})) is None:
            return cls(ends, not others) if ends else None
        if len(points) < len(others):
            return None
        raise ParameterError(f"{name}: {fault}. {_AS_TEXT}")

    @np.errstate(invalid="ignore")  # a signalling NaN
    def _places(self, positions: NDArray[Any]) -> Integers:
        places = self._least.searchsorted(positions, "right") - 1
        held: Integers = np.where(positions <= self._greatest[places], places, -1)
        return held

    def holding(self, cells: list[Any], decimal: str) -> Sequence[Label | None]:
        """For each cell, the interval that holds it, or None."""
        if self.line == "number":
            places = self._places(Objects(cells).numbers(decimal))
        else:  # no NaN may stand for the others: among objects, it would mislead the search
            found = enumerate(map(on_line, cells))
            moments = {i: each[1] for i, each in found if each and each[0] == self.line}
            places = np.full(len(cells), -1)
            places[list(moments)] = self._places(np.array(list(moments.values()), object))
        held: list[Label | None] = self._sorted[places].tolist()
        return held

    def at_once(self, segment: Segment) -> Integers | None:
        """Each row's place `in_order`, or -1; if no cell need be looked at by itself."""
        if isinstance(segment, NumberArray) and self.line == "number":
            return self._places(segment.numbers("."))
        if not (isinstance(segment, Ticks) and self.line == "datetime"):
            return None
        if segment.clock not in ("datetime", "instant"):
            return None
        # Each interval runs from the first tick that it holds, up to the first that lies above it.
        ends = zip(self._least, self._greatest + 1, strict=False)
        moments = (min(max(end, DATES.start), DATES.stop) for pair in ends for end in pair)
        firsts = [-(-moment // segment.unit) for moment in moments]
        passed = np.array([max(tick, -(2**63)) for tick in firsts if tick < 2**63], np.int64)
        ticks, codes = segment.raw.distinct()
        count = passed.searchsorted(np.asarray(ticks, np.int64), "right")
        return take(np.where(count % 2, count // 2, -1), codes, -1)

    def lowered(self, numbers: Floats) -> Floats:
        """Each number that an interval of numbers holds, as the least in that interval."""
        places = self._places(numbers)
        return np.where(places < 0, numbers, self._least[places])
