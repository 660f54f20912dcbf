"""From all the batches of some people to their summaries, on one machine."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
lazy from concurrent.futures import ThreadPoolExecutor
lazy from queue import SimpleQueue

lazy import pyarrow as pa

from .answering import Answer, Inspected, add_all, answers_to, fields_of, labels_of
from .meanings import LabelView, Meanings
from .queries import Label, Query, Summary
from .summary_sum import added
lazy from .parts import Parts
lazy from .spill import Spill

#: More threads would only wait for memory, and for Python's lock.
_MOST_THREADS = 4
#: So many batches are split while the next is read.
_BATCHES_AT_ONCE = 2
#: Each thread numbers the labels for itself, in Python, so with more than this there is one.
_MANY_LABELS = 1 << 15
#: The parts that are summed up at one time have at most so many bytes, unless there is just one.
_BYTES_AT_ONCE = 1 << 26


@dataclass(frozen=True)
class Inquiry:
    """What is asked at one reading of the data. Like a query, it is public."""

    queries: Sequence[Query]
    #: Whether each summary is to have a `reading`. `bounds` are for its `clamped`.
    inspects: bool = False
    bounds: tuple[float, float] | None = None

    def _answers(self) -> list[Answer]:
        if self.inspects:
            return [Inspected(query, self.bounds) for query in self.queries]
        return answers_to(self.queries)

    def of_rows(self, batches: Iterator[Meanings]) -> list[Summary]:
        """The summaries of batches that share no one, as when each row is a person."""
        answers = self._answers()
        add_all(answers, batches)
        return [answer.summary() for answer in answers]

    def of_people(self, batches: Iterator[Meanings], threads: int | None = None) -> list[Summary]:
        """The summaries of batches among which a person's rows may lie anywhere."""
        first = list(islice(batches, 2))
        if len(first) < 2:
            return self.of_rows(iter(first))
        threads = threads or min(os.process_cpu_count() or 1, _MOST_THREADS)
        numbers = [field for query in self.queries for field in fields_of(query) if field.numeric]
        with closing(Spill()) as spill:
            parts = Parts(spill, self._labels(), list(dict.fromkeys(numbers)))
            splitters = min(threads, _BATCHES_AT_ONCE)
            with ThreadPoolExecutor(splitters) as pool:  # only the caller's thread reads the data
                list(pool.map(parts.add, chain(_emptied(first), batches), buffersize=splitters))
            workers = self._answered(parts, threads if parts.label_count <= _MANY_LABELS else 1)
        summaries = [[answer.summary() for answer in answers] for answers in _emptied(workers)]
        return added(_emptied(summaries)) if len(summaries) > 1 else summaries[0]

    def _labels(self) -> dict[LabelView, set[Label] | None]:
        """Each way in which labels are read, and the forms that matter, or None if all do."""
        found: dict[LabelView, set[Label] | None] = {}
        for view, listed in chain.from_iterable(map(labels_of, self.queries)):
            if self.inspects or listed is None:
                found[view] = None
            elif (known := found.setdefault(view, set())) is not None:
                known.update(listed)
        return found

    def _answered(self, parts: Parts, threads: int) -> list[list[Answer]]:
        """Each thread's answers, when every part has gone to one of them."""
        workers, share = [self._answers() for _ in range(threads)], _BYTES_AT_ONCE // threads
        idle: SimpleQueue[list[Answer]] = SimpleQueue()
        for answers in workers:
            idle.put(answers)

        def add(buckets: range) -> None:
            part, answers = parts.part(buckets)(), idle.get()
            try:
                for answer in answers:
                    answer.add(part)
            finally:
                idle.put(answers)

        ranges = list(parts.ranges(share))
        for large in (each for each in ranges if parts.size(each) > share):
            pa.default_memory_pool().release_unused()
            fresh = parts.part(large)
            for answer in workers[0]:  # what one query has worked out is not kept for the next
                answer.add(fresh())
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(add, (each for each in ranges if parts.size(each) <= share)))
        return workers


def _emptied[Item](items: list[Item]) -> Iterable[Item]:
    """The items of a list, which lets go of each."""
    while items:
        yield items.pop(0)
