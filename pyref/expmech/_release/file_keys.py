"""The keys of a release file, as strict models: a misspelt key must not become a default."""

from dataclasses import fields
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from .._data.readers.files import TableFile
from .._errors import ParameterError, ParameterTypeError
from .._jobs.request import Request

# A description ends the sentence "<key> must be …".
Text = Annotated[str, Field(pattern=r"^[^\x00]+$", description="text in quotes, and not empty")]
Amount = Annotated[int | float | str, Field(description="a number")]
Section = Annotated[dict[str, Any], Field(description="a table of keys")]
ColumnNames = Annotated[str | list[str], Field(description="a column's name, or a list of names")]
Groupings = Annotated[
    dict[str, dict[str, Any]], Field(description="named sections, such as [grouping.regions]")
]
Statistics = Annotated[
    list[dict[str, Any]],
    Field(min_length=1, description="a list: begin each statistic with the line [[statistic]]"),
]

#: The ways in which a statistic asks for its part of the total.
AIMS = ("share", "error", "epsilon", "rho")
#: The public lists of labels that may be in files of their own.
LISTS = ("candidates", "groups", "options")
#: The keys of [data] that say how to read the file.
READING = tuple(each.name for each in fields(TableFile) if each.name not in ("path", "content"))
#: The default of a key that may be left out. `checked` gives only the keys that are there.
ABSENT: Any = None


class Keys(BaseModel):
    """No value is converted, and no other key is allowed. `Any` is left to what takes the key."""

    model_config = ConfigDict(strict=True, extra="forbid")


class FileKeys(Keys):
    """The whole file."""

    data: Section
    budget: Section
    statistic: Statistics
    grouping: Groupings = ABSENT
    output: Section = ABSENT


class DataKeys(Keys):
    """[data]"""

    path: Text
    person: Text = ABSENT
    one_row_each: Annotated[bool, Field(description="true or false")] = ABSENT
    encoding: Text = ABSENT
    separator: Text = ABSENT
    decimal: Text = ABSENT
    quotes: Text = ABSENT
    header_line: Annotated[int, Field(description="a whole number")] = ABSENT
    sheet: Text = ABSENT


class BudgetKeys(Keys):
    """[budget]"""

    epsilon: Amount = ABSENT
    delta: Amount = ABSENT
    rho: Amount = ABSENT
    neighbors: Text = ABSENT
    ledger: Text
    spend: Amount = ABSENT


class OutputKeys(Keys):
    """[output]"""

    answers: Text = ABSENT
    table: Text = ABSENT
    statement: Text = ABSENT
    beta: Amount = ABSENT


#: [grouping.NAME]: keys that every job takes. Each statistic that names it checks their values.
_SHARED: dict[str, Any] = dict.fromkeys([*Request.takes(), "groups_file"], (Any, ABSENT))
GroupingKeys = create_model("GroupingKeys", __base__=Keys, **_SHARED)


@cache
def statistic_keys(kind: type[Request]) -> type[Keys]:
    """[[statistic]]: the request's fields, which it checks itself, and how it is paid for."""
    own = kind.takes()
    keys: dict[str, Any] = {"name": Text, "job": Text} | dict.fromkeys(own, (Any, ABSENT))
    keys |= {"by": (ColumnNames, ABSENT), "grouping": (Text, ABSENT)}
    keys |= {"column": Text} if "column" in own else {}
    keys |= {f"{key}_file": (Text, ABSENT) for key in LISTS if key in own}
    keys |= dict.fromkeys(AIMS, (Amount, ABSENT))
    return create_model(kind.name, __base__=Keys, **keys)


def checked(model: type[Keys], section: dict[str, Any]) -> dict[str, Any]:
    """A copy of the section, if it fits the model. An error names the key and the cause."""
    try:
        model.model_validate(section)
    except ValidationError as error:
        # An unknown key comes first, since it is often a required one misspelt.
        fault = max(error.errors(), key=lambda fault: fault["type"] == "extra_forbidden")
        key, known = str(fault["loc"][0]), model.model_fields
        if key not in known:
            raise ParameterError(f"{key!r} is not one of its keys: {', '.join(known)}") from None
        if key not in section:
            raise ParameterError(f"{key} is required") from None
        raise ParameterTypeError(f"{key} must be {known[key].description}") from None
    return dict(section)
