"""The candidate that most people name."""

from dataclasses import dataclass
from typing import Any

from .._data.summaries.queries import Label, LabelCounts, Tally
from .._public import public_list
from .._sampling.problem import Vector
from .._selection.costs import MechanismChoice, resolved
from .choice import Choice
from .labels import normal_forms
from .request import Request, derived
from .scope import Scope
from .withholding import withholds


@dataclass(frozen=True, kw_only=True)
class ModeRequest(Request):
    """The most common of some public categories."""

    name = "mode"

    column: Any = None
    candidates: Any
    withhold: bool | None = None
    mechanism: MechanismChoice = "auto"
    labels: list[Label] = derived()

    def check(self) -> None:
        self._keep(withhold=withholds(self.withhold, self.by is not None))
        self._keep(candidates=public_list(self.candidates, "candidates"))
        self._keep(labels=normal_forms(self.candidates, self.match, "candidates"))

    def listed_labels(self) -> list[Label]:
        return self.labels

    def within(self, scope: Scope) -> Mode:
        scope.check_size(len(self.candidates))
        return Mode(
            request=self,
            scope=scope,
            mechanism=resolved(self.mechanism, scope.measure),
            theorem="ExpMech.modeOrNone_guarantee" if self.withhold else "ExpMech.mode_guarantee",
            withhold=bool(self.withhold),
            sensitivity=1,
            monotone=scope.adds_or_removes,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Mode(Choice):
    """The score is the number of people who name a candidate. Lean: `Oracle.modeScore`."""

    error_unit = "people"

    request: ModeRequest

    def query(self) -> LabelCounts:
        asked = self.request
        return LabelCounts(asked.column, asked.labels, asked.match, grouping=self.scope.grouping)

    def settled(self) -> dict[str, Any]:
        return {"match": self.request.match}

    def choices(self) -> Any:
        return self.request.candidates

    def integer_scores(self, tally: Tally) -> Vector:
        return tally.dense(self.size())

    def oracle_job(self) -> tuple[str, dict[str, Any]]:
        """`Oracle.Fast.mode_sameLaw` is its theorem."""
        return "mode", {"candidates": self.size()}
