"""The question that a stored answer belongs to, and whether another is the same.

A question is a dict of public parameters. Two keys say where it was asked: `file` identifies the
data's file, or is None for other data; `release_file` names the release file that paid, if any.
A third, `version`, says what answered it.
"""

import json
from fractions import Fraction
from typing import Any

import numpy as np

from .._errors import ParameterError

type Question = dict[str, Any]

#: What version 0.2.0 did, where it had no parameter.
DEFAULTS_OF_0_2 = frozendict[str, Any](withhold=False, per_person="median")


def _tagged(value: Any) -> Any:
    """A value that JSON lacks. It keeps its type's name, so that it never equals its own text."""
    if isinstance(value, Fraction):
        return str(value)
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    return {type(value).__name__: str(value)}


def to_json(value: Any) -> str:
    """As a ledger stores it. `1`, `1.0`, `True` and `"1"` all differ."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=_tagged)


def _to_text(value: Any) -> Any:
    """As version 0.2.0 stored it, without types."""
    return list(map(str, value)) if isinstance(value, list | tuple) else str(value)


def is_of_0_2(stored: Question) -> bool:
    """Whether version 0.2.0 stored it. That version did not record the file."""
    return "file" not in stored


def is_before_0_3(stored: Question) -> bool:
    """Whether a version before 0.3.0 stored it. Those did not record themselves."""
    return "version" not in stored


def _with_median(question: Question) -> Question:
    if question.get("job") != "quantile" or str(question.get("q")) != "1/2":
        return question
    return {key: value for key, value in question.items() if key != "q"} | {"job": "median"}


def shown(stored: Question) -> Question:
    """A question for a listing. A file's modification time is outside the guarantee."""
    if file := stored.get("file"):
        stored = stored | {"file": {key: file[key] for key in file if key != "modified"}}
    return _with_median(stored)


def _other_file(stored: Question | None, asked: Question | None) -> list[str]:
    """How two files differ. One that is gone has no time, and no new rows to be mistaken for."""
    if stored is None or asked is None:
        return [] if stored is asked else ["the kind of data"]
    keys = (stored.keys() | asked.keys()) - ({"modified"} if asked["modified"] is None else set())
    changed = [key for key in sorted(keys) if stored.get(key) != asked.get(key)]
    return ["its modification time" if key == "modified" else key for key in changed]


def check_same(name: str, stored: Question, asked: Question) -> None:
    """Refuse another question, or another file. If either has no `file`, any file will do."""
    stored, asked = _with_median(stored), _with_median(asked)
    written = to_json
    if is_of_0_2(stored):
        written = _to_text
        stored = {key: then for key, then in DEFAULTS_OF_0_2.items() if key in asked} | stored
    keys = sorted((stored.keys() | asked.keys()) - {"file", "release_file", "version"})
    if changed := [key for key in keys if written(stored.get(key)) != written(asked.get(key))]:
        raise ParameterError(
            f"the name {name!r} belongs to a release with other parameters "
            f"({', '.join(changed)}): restore them, or choose a new name"
        )
    if "file" in stored.keys() & asked.keys() and (
        changed := _other_file(stored["file"], asked["file"])
    ):
        raise ParameterError(
            f"the name {name!r} belongs to an answer from another file, or from this one before "
            f"it changed ({', '.join(changed)}). To pay for a new answer, choose a new name. For "
            "the stored one, use `expmech release --replay`, or `expmech ledger --json`"
        )
