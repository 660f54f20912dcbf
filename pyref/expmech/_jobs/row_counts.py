"""How many rows have each public label, with noise, where a person may have many rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._data.summaries.queries import LabelCounts, Summary
from .._privacy.budget import Cost
from .._privacy.guarantee import Measure
from .noise import size
from .noisy_counts import Listed, Shown
lazy from .._oracle.process import Oracle


@dataclass(frozen=True, eq=False, kw_only=True)
class RowCounts(Listed):
    """A person adds at most `max_rows` to a group's counts, and perhaps all of it to one."""

    error_unit = "rows"

    max_rows: int

    def moved(self, measure: Measure) -> int:
        added = size(measure, self.max_rows)
        return self.scope.all_groups(added, 2 * added, measure)

    def query(self) -> LabelCounts:
        return replace(super().query(), max_rows=self.max_rows)

    def proved_noisy(self, summary: Summary, cost: Cost, oracle: Oracle) -> Iterator[Shown]:
        noisy = oracle.draw(
            "row_counts",
            cost,
            counts=[self.true_counts(tally) for tally in summary.tallies],
            listed=self.scope.n_groups,
            max_rows=self.max_rows,
            **self.limits(),
        )
        return self._parted(np.array(noisy))

    def settled(self) -> dict[str, Any]:
        return {"match": self.match}

    def provisos(self) -> dict[str, str]:
        return {
            "cap": f"of a person with over {self.max_rows:,} rows, only so many count, spread over "
            "their labels in proportion. The error bound leaves out what that changes"
        }

    def facts(self) -> dict[str, str]:
        return self.provisos()
