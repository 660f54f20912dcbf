"""How many people name each label, plus noise."""

from dataclasses import dataclass
from typing import Any

from .._data.summaries.queries import Label
from .._errors import ParameterError
from .._numbers import integer
from .._public import MAX_CANDIDATES, public_list
from .job import Job
from .labels import check_keys, normal_forms
from .noisy_counts import Found, Listed
from .request import Request, derived
from .row_counts import RowCounts
from .scope import Scope
from .sums.requests import Counted, CountRequest, checked_cap


@dataclass(frozen=True, kw_only=True)
class LabelsRequest(Request):
    """What the requests share that count labels: those of a public list, or else the data's."""

    meanings = frozendict(
        candidates="The labels. They must be public: never take them from the data. Without them, "
        "the common labels are found in the data, for `delta`.",
        delta="The δ to spend on finding labels, or groups, or half on each. Keep it far below 1 "
        "over the number of people.",
        max_items="With `person`, the most labels that a person counts for; with `by`, in each "
        "group. Fewer means less noise. Required without `candidates`.",
    )

    column: Any = None
    candidates: Any = None
    max_items: int | None = None
    labels: list[Label] = derived()

    def check(self) -> None:
        if self.max_items is not None:
            self._keep(max_items=integer(self.max_items, "max_items", 1, MAX_CANDIDATES))
        if self.candidates is not None:
            self._keep(candidates=public_list(self.candidates, "candidates"))
            self._keep(labels=normal_forms(self.candidates, self.match, "candidates"))

    @property
    def finds_labels(self) -> bool:
        return self.candidates is None

    def listed_labels(self) -> list[Label]:
        return [] if self.finds_labels else self.labels

    def counts(self, scope: Scope) -> Listed | Found:
        """The noisy counts of its labels."""
        most = self.max_items if scope.unit == "person" else 1
        if self.candidates is not None:
            scope.check_size(size := len(self.candidates))
            return Listed(
                scope=scope,
                mechanism="noisy-counts",
                theorem="ExpMech.listedCounts_costs",
                column=self.column,
                match=self.match,
                max_items=min(most or size, size),
                candidates=self.candidates,
                labels=self.labels,
            )
        if most is None:
            raise ParameterError(
                "without candidates, person needs max_items: "
                "the most labels that one person counts for"
            )
        return Found(
            scope=scope,
            mechanism="threshold",
            theorem="ExpMech.foundCounts_costs",
            delta=self.delta,
            column=self.column,
            match=self.match,
            max_items=most,
        )


@dataclass(frozen=True, kw_only=True)
class CountsRequest(LabelsRequest):
    """How many people are in each category, with noise."""

    name = "counts"
    meanings = LabelsRequest.meanings | {
        "of": CountRequest.meanings["of"],
        "max_rows": "For counts of rows with `person`, where it is required: the most that one "
        "person adds to all the labels together; with `by`, in each group.",
    }

    of: Counted = "people"
    max_rows: int | None = None

    def check(self) -> None:
        super().check()
        check_keys(self.candidates or (), "candidates")
        self._keep(max_rows=checked_cap(self.of, self.max_rows))
        if self.of == "rows" and self.max_items is not None:
            raise ParameterError("counts of rows are limited by max_rows, and take no max_items")

    def within(self, scope: Scope) -> Job:
        if self.of == "people" or scope.unit == "row":
            return self.counts(scope)
        if self.candidates is None or self.max_rows is None:
            raise ParameterError(
                "with person, counts of rows need candidates and max_rows. To find the labels or "
                "the cap privately, use count with of='rows' and by"
            )
        listed: dict[str, Any] = vars(self.counts(scope)) | {"theorem": "ExpMech.rowCounts_costs"}
        return RowCounts(**listed, max_rows=self.max_rows)

    def parameters(self, job: Job) -> dict[str, Any]:
        """Counts of people are stored as they were before there were counts of rows."""
        return super().parameters(job) | ({"of": None} if self.of == "people" else {})
