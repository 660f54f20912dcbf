"""Dates, times and durations as whole nanoseconds, and the one spelling of each."""

import datetime as dt
import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

#: A `datetime` has no zone, an `instant` has one, and a `time` is a time of day.
type Clock = Literal["datetime", "instant", "time", "duration"]

_SECOND = 10**9
_DAY = 86_400 * _SECOND
NANOSECONDS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": _SECOND, "m": 60 * _SECOND}
NANOSECONDS |= {"h": 3600 * _SECOND, "D": _DAY, "W": 7 * _DAY}
_EPOCH = dt.date(1970, 1, 1).toordinal()
#: The nanoseconds of the years 1 to 9999. A date outside them means nothing.
DATES = range((1 - _EPOCH) * _DAY, (dt.date.max.toordinal() + 1 - _EPOCH) * _DAY)

_TIME = r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9})0*)?)?"
_ZONE = r"(?: ?(z|utc|([+-])(\d\d)(?::?(\d\d))?))?"
_time = re.compile(rf"(?=\d\d){_TIME}", re.ASCII).fullmatch
_time_after_date = re.compile(rf"[ t]{_TIME}{_ZONE}", re.ASCII).fullmatch
_NAMES = "january february march april may june july august september october november december"
MONTHS = {form: i for i, name in enumerate(_NAMES.split(), 1) for form in (name, name[:3])}
#: The ways to write a date that leave no doubt which number is the month. 1/2/2024 is not one.
_DATES = [
    re.compile(pattern, re.ASCII).match
    for pattern in (
        r"(?P<year>\d{4})([-/])(?P<month>\d\d)\2(?P<day>\d\d)",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d{4})",
        r"(?P<day>\d\d?)[ -](?P<month>[a-z]+)[ -](?P<year>\d{4})",
        r"(?P<month>[a-z]+) (?P<day>\d\d?),? (?P<year>\d{4})",
    )
]
_duration = re.compile(rf"(-?\d{{1,15}}) days?,? \+?{_TIME}", re.ASCII).fullmatch


@dataclass(frozen=True)
class Moment:
    """Nanoseconds since 1970 (in UTC, for an instant), since midnight, or in all."""

    clock: Clock
    nanoseconds: int

    def __str__(self) -> str:
        """The spelling, which is empty for a date outside the years 1 to 9999."""
        days, rest = divmod(self.nanoseconds, _DAY)
        seconds, part = divmod(rest, _SECOND)
        time = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        time += f".{part:09}".rstrip("0") if part else ""
        if self.clock == "time":
            return time.removesuffix(":00")
        if self.clock == "duration":
            return f"{days} days {time}" if rest else f"{days} days"
        if self.nanoseconds not in DATES:
            return ""
        date = dt.date.fromordinal(days + _EPOCH).isoformat()
        if self.clock == "instant":
            return f"{date} {time}+00:00"
        return f"{date} {time}" if rest else date


TEMPORAL = (Moment, dt.date, dt.time, dt.timedelta, np.datetime64, np.timedelta64)


def _nanoseconds(hours: int, minutes: int, seconds: int, part: int = 0) -> int:
    return ((hours * 60 + minutes) * 60 + seconds) * _SECOND + part


def _elapsed(span: dt.timedelta) -> int:
    return span.days * _DAY + span.seconds * _SECOND + span.microseconds * 1000


def _from_numpy(cell: Any, zoned: bool) -> Moment | None:
    """Python's integers do the scaling, since NumPy's would overflow."""
    if np.isnat(cell):
        return None
    unit, multiple = np.datetime_data(cell.dtype)
    ticks = int(cell.astype(np.int64)) * multiple
    if isinstance(cell, np.timedelta64):
        return Moment("duration", ticks * NANOSECONDS[unit]) if unit in NANOSECONDS else None
    if unit in NANOSECONDS:
        return Moment("instant" if zoned else "datetime", ticks * NANOSECONDS[unit])
    years, month = divmod(ticks * (12 if unit == "Y" else 1), 12)
    if unit not in ("Y", "M") or not dt.MINYEAR <= 1970 + years <= dt.MAXYEAR:
        return None
    return moment(dt.date(1970 + years, month + 1, 1))


def moment(cell: Any) -> Moment | None:
    """The moment in a cell of one of the `TEMPORAL` types, if it holds one."""
    if isinstance(cell, Moment):
        return cell
    if isinstance(cell, np.generic):
        return _from_numpy(cell, zoned=False)
    if hasattr(cell, "asm8"):  # the types of pandas keep nanoseconds, and instants in UTC
        return _from_numpy(cell.asm8, zoned=getattr(cell, "tzinfo", None) is not None)
    if isinstance(cell, dt.timedelta):
        return Moment("duration", _elapsed(cell))
    if not isinstance(cell, dt.datetime | dt.time):
        return Moment("datetime", (cell.toordinal() - _EPOCH) * _DAY)
    time = _nanoseconds(cell.hour, cell.minute, cell.second, cell.microsecond * 1000)
    if isinstance(cell, dt.time):
        return Moment("time", time)
    local, offset = (cell.toordinal() - _EPOCH) * _DAY + time, cell.utcoffset()
    if offset is None:
        return Moment("datetime", local)
    return Moment("instant", local - _elapsed(offset))


def _written_time(fields: tuple[str, ...]) -> int:
    hours, minutes, seconds, part = fields
    return _nanoseconds(int(hours), int(minutes), int(seconds or 0), int(part.ljust(9, "0")))


def written_moment(text: str) -> Moment | None:
    """The moment that folded text spells, if it spells one."""
    if found := _time(text):
        return Moment("time", _written_time(found.groups("")))
    if found := _duration(text):
        return Moment("duration", int(found[1]) * _DAY + _written_time(found.groups("")[1:]))
    if not (date := next(filter(None, (match(text) for match in _DATES)), None)):
        return None
    try:
        month = MONTHS.get(date["month"]) or int(date["month"])
        midnight = (dt.date(int(date["year"]), month, int(date["day"])).toordinal() - _EPOCH) * _DAY
    except ValueError:
        return None
    if not (found := _time_after_date(text, date.end())):
        return Moment("datetime", midnight) if date.end() == len(text) else None
    local = midnight + _written_time(found.groups("")[:4])
    zone, sign, hours, minutes = found.groups("")[4:]
    offset = _nanoseconds(int(hours or 0), int(minutes or 0), 0) * (-1 if sign == "-" else 1)
    return Moment("instant" if zone else "datetime", local - offset)
