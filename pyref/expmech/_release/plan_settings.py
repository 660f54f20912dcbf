"""A plan's text, such as "mode:candidates=20", as a request. A public list is given by its size."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from .._errors import ParameterError
from .._jobs.catalogue import REQUESTS
from .._jobs.counts import LabelsRequest
from .._jobs.own_scores import SelectRequest
from .._jobs.quantile.quantile_request import equal_parts
from .._jobs.request import Request
from .._numbers import exact, integer
from .._public import MAX_CANDIDATES, rounded

PLANNED = REQUESTS | {SelectRequest.name: SelectRequest}
#: The fields that a plan writes otherwise than by their names, or not at all.
_SPELLINGS = frozendict(
    column=(),
    where=(),
    by=(),
    match=(),
    bounds=("low", "high", "range"),
    q=("q", "parts"),
    prices=("prices", "highest"),
    mechanism=("method",),
)


def _whole(text: str, name: str) -> int:
    """A count, written as text such as 20 or 1e6."""
    number = exact(text, name)
    if number.denominator != 1:
        raise ParameterError(f"{name} must be a whole number")
    return integer(number.numerator, name, 1, MAX_CANDIDATES)


def _positive(text: str, name: str) -> float:
    if (number := rounded(text, name)) <= 0:
        raise ParameterError(f"{name} must be positive")
    return number


def _flag(text: str, name: str) -> bool:
    if text.lower() not in ("true", "false"):
        raise ParameterError(f"{name} must be true or false")
    return text.lower() == "true"


def _levels(text: str, name: str) -> str | list[str]:
    """Several q are joined by +, as commas part the settings."""
    return texts if len(texts := re.split(r"(?<=[\d.])\+", text)) > 1 else text


#: How each setting is read. Any other stays text.
_READERS: dict[str, Callable[[str, str], Any]] = {
    **dict.fromkeys(("candidates", "options"), lambda *given: range(_whole(*given))),
    "groups": lambda text, name: None if text == "unlisted" else range(_whole(text, name)),
    **dict.fromkeys(
        ("k", "max_items", "max_rows", "max_groups", "min_count", "parts", "prices"), _whole
    ),
    **dict.fromkeys(("highest", "range"), _positive),
    "ordered": _flag,
    "withhold": _flag,
    "q": _levels,
}


def _settings(kind: type[Request]) -> dict[str, tuple[str, ...]]:
    keys = sorted(kind.takes(), key=lambda key: key in Request.takes())
    return {key: _SPELLINGS.get(key, (key,)) for key in keys}


def usage(kind: type[Request]) -> str:
    """How a job is written in a plan."""
    parts = (
        f"{name}=…" if kind.takes()[key] and len(names) == 1 else f"[{name}=…]"
        for key, names in _settings(kind).items()
        for name in names
    )
    return f"{kind.name}:{','.join(parts)}"


def _fields(given: dict[str, Any], finds_labels: bool) -> dict[str, Any]:
    """The settings, with the fields that some of them spell."""
    spelt: dict[str, Any] = {}
    if ends := sorted(given.keys() & set(_SPELLINGS["bounds"])):
        if ends not in (["range"], ["high", "low"]):
            raise ParameterError("give both low and high, or else range")
        spelt["bounds"] = given.get("low", 0), given[ends[0]]
    if "parts" in given:
        if "q" in given:
            raise ParameterError("give either q, such as 0.9 or 0.1+0.9, or parts, such as 4")
        spelt["q"] = equal_parts(given["parts"])
    if "prices" in given:
        if "highest" not in given:
            raise ParameterError("prices needs highest: the highest price")
        spelt["prices"] = np.linspace(given["highest"], given["highest"] / 2, given["prices"])
    if "groups" in given:
        spelt["by"] = "group"
    elif "min_count" in given:
        raise ParameterError("min_count needs groups=…, such as groups=50 or groups=unlisted")
    if "method" in given or (finds_labels and "delta" in given):  # found labels have one method
        spelt["mechanism"] = given.get("method", "auto")
    return given | spelt


def planned_request(kind: type[Request], texts: dict[str, str], mechanism: str) -> Request | None:
    """The request that some settings stand for; None if one is unknown, or one is lacking."""
    if texts.keys() - {name for names in _settings(kind).values() for name in names}:
        return None
    given = {
        key: _READERS[key](text, key) if key in _READERS else text for key, text in texts.items()
    }
    finds_labels = issubclass(kind, LabelsRequest) and "candidates" not in given
    fields = {"mechanism": mechanism} | _fields(given, finds_labels)
    lacking = any(required and key not in fields for key, required in kind.takes().items())
    return None if lacking else kind.among(fields)
