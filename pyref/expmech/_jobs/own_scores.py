"""`select` as a job, so that a plan can hold a draw on scores that the caller computes."""

from dataclasses import dataclass
from typing import Any, NoReturn

from .._data.summaries.queries import Tally
from .._errors import ParameterError
from .._numbers import positive
from .._public import rounded
from .._sampling.problem import Vector
from .._selection.costs import MechanismChoice, resolved
from .choice import Choice
from .request import Request
from .scope import Scope


@dataclass(frozen=True, kw_only=True)
class SelectRequest(Request):
    """A draw among some candidates, by scores of this sensitivity."""

    name = "select"

    candidates: range
    sensitivity: Any
    mechanism: MechanismChoice = "auto"

    def check(self) -> None:
        self._keep(sensitivity=positive(rounded(self.sensitivity, "sensitivity"), "sensitivity"))
        if self.by is not None:
            raise ParameterError("select has no groups: its sensitivity is for all its scores")

    def within(self, scope: Scope) -> OwnScores:
        return OwnScores(
            request=self,
            scope=scope,
            mechanism=resolved(self.mechanism, scope.measure),
            theorem="ExpMech.topK_guarantee",
            sensitivity=1,
            monotone=False,
            score_unit=self.sensitivity,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class OwnScores(Choice):
    """Its scores are the caller's, so it asks nothing of a table."""

    error_unit = "score points"

    request: SelectRequest

    def query(self) -> NoReturn:
        raise ParameterError("select reads no table: call expmech.select with your own scores")

    def oracle_job(self) -> NoReturn:
        self.query()

    def choices(self) -> range:
        return self.request.candidates

    def integer_scores(self, tally: Tally) -> Vector:
        return tally.dense(self.size())
