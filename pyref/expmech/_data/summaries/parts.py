"""Many people's rows, split into parts so that each part has all the rows of its people.

A hash of an id's normal form gives its bucket, and a part is some consecutive buckets. What is
stored of a row is its meaning: its id's form, its numbers, and a code for each of its labels.
"""

import math
import threading
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..._arrays import Floats, Integers
from ..cells.ids import TEXT, IdForms, Ids
from ..cells.rules import label, label_text, spell
from ..cells.segments import Codes, as_objects, factorize, take
from ..readers.batches import Field
from .intervals import IntervalLabels
from .meanings import Labels, LabelView, Meanings
from .people import People
from .queries import Label, Match
from .spill import Pile, Spill

BUCKETS = 256
#: 2⁶⁴ over the golden ratio. The top bits of its product with a word depend on all of the word's.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
#: A part of so many bytes is summed up within the processor's cache.
PART_BYTES = 1 << 22
#: Python sees each group once in every part. So a part has this many bytes for each combination
#: of labels, if it may.
_BYTES_A_LABEL = 1 << 11


def _buckets(words: Integers) -> NDArray[np.uint8]:
    hashed = words.view(np.uint64) * _GOLDEN
    hashed >>= np.uint64(56)
    return hashed.astype(np.uint8)


def _by_bucket(buckets: NDArray[np.uint8]) -> tuple[Integers, Integers]:
    """The order that sorts by bucket; and where each bucket starts, and then the last one ends."""
    counts = np.bincount(buckets, minlength=BUCKETS)
    return buckets.argsort(kind="stable"), np.append(0, counts.cumsum())


def _narrowed(keys: Integers) -> NDArray[np.signedinteger[Any]]:
    """The keys in as few bytes as hold them all. They are then quicker to shuffle and to store."""
    return keys.astype(np.min_scalar_type(min(keys.min(), ~keys.max())), copy=False)


def _texts_by_bucket(
    ids: Ids, buckets: NDArray[np.uint8]
) -> tuple[Integers, Integers, NDArray[np.uint8], Integers]:
    """The texts of some rows' ids, sorted by bucket.

    It gives the rows' keys to them, where each starts, their bytes, and each bucket's first.
    """
    keys, is_text = ids.keys, np.flatnonzero(ids.kinds == TEXT)
    used, codes = factorize(keys[is_text])
    bucket_of = np.empty(len(used), np.uint8)
    bucket_of[codes] = buckets[is_text]
    order, starts = _by_bucket(bucket_of)
    if not len(used):
        return keys, np.zeros(1, np.int64), np.empty(0, np.uint8), starts
    keys, positions = keys.copy(), np.empty(len(used), np.int64)
    positions[order] = np.arange(len(used))
    keys[is_text] = positions.take(codes)
    _, ends, data = ids.texts.take(used[order]).buffers()
    offsets = np.frombuffer(ends, np.int64, len(used) + 1)
    return keys, offsets, np.frombuffer(data, np.uint8, offsets[-1]), starts


class _Vocabulary:
    """A code for each cell of one column of labels.

    If only some `listed` forms matter, each has one code, and other cells have none.
    """

    def __init__(self, view: LabelView, listed: Collection[Label] | None) -> None:
        self._view, self._is_open, self.forms = view, listed is None, list(listed or ())
        self._texts = list(map(label_text, self.forms))
        self._codes: dict[Any, int] = {form: i for i, form in enumerate(self.forms)}
        self.dtype = np.int32 if self._is_open else np.min_scalar_type(-1 - len(self.forms))

    def _code(self, key: Hashable, text: str, form: Label | None) -> int:
        if form is None:
            return -1
        if (code := self._codes.setdefault(key, len(self.forms))) == len(self.forms):
            self._texts.append(text)
            self.forms.append(form)
        return code

    def _code_of_text(self, text: str, match: Match) -> int:
        code = self._codes.get(text)
        return self._code(text, text, label(text, match)) if code is None else code

    def codes(self, batch: Meanings) -> Codes:
        """The code of each row."""
        field, match, intervals = self._view
        found: Integers | list[int]
        if not self._is_open:
            column = batch.matches(field, match, intervals)
            found, codes = column.positions(self._codes), column.codes
        elif intervals is None:  # a cell's spelling then decides its form
            values, codes = batch.distinct(field)
            found = [self._code_of_text(text, match) for text in map(spell, as_objects(values))]
        else:
            values, forms, codes = batch.labels(field, match, intervals)
            found = [self._code(key, *key) for key in zip(map(spell, values), forms, strict=True)]
        return take(np.array(found, self.dtype), codes, -1)

    def labels(self, codes: Codes) -> Labels:
        """The column that some rows make. It has every cell of the table, unless they are more."""
        if len(self.forms) <= len(codes):
            return Labels(self._texts, self.forms, codes)
        present, codes = factorize(codes)
        return Labels(
            [None if code < 0 else self._texts[code] for code in present.tolist()],
            [None if code < 0 else self.forms[code] for code in present.tolist()],
            codes,
        )


class _Part(Meanings):
    """Each of its columns is read when it is first needed."""

    def __init__(self, parts: Parts, buckets: range, people: People) -> None:
        self.rows, self.counts, self.has_people = len(people.of_row), None, True
        self.people, self._groups = people, {}
        self._read_labels = cache(partial(parts.labels, buckets))
        self._read_numbers = cache(partial(parts.numbers, buckets))

    def labels(self, field: Field, match: Match, intervals: IntervalLabels | None) -> Labels:
        return self._read_labels((field, match, intervals))

    matches = labels

    def numbers(self, field: Field) -> list[Floats]:
        return [self._read_numbers(field)]


class Parts:
    """Batches go in, and parts come out. `labels` has the forms that matter, or None if all do."""

    def __init__(
        self,
        spill: Spill,
        labels: Mapping[LabelView, Collection[Label] | None],
        numbers: Sequence[Field],
    ) -> None:
        self._forms, self._lock = IdForms(), threading.Lock()
        self._kinds, self._keys = Pile(spill, np.int8), Pile(spill, np.int64)
        #: Of the ids that are text. A row's key is then the position of its own in the run.
        self._lengths, self._characters = Pile(spill, np.int64), Pile(spill, np.uint8)
        self._numbers = {f: Pile(spill, (np.float64, (len(f.names),))) for f in numbers}
        self._vocabularies = {view: _Vocabulary(view, listed) for view, listed in labels.items()}
        self._codes = {view: Pile(spill, each.dtype) for view, each in self._vocabularies.items()}

    def add(self, batch: Meanings) -> None:
        """Take in a batch. Several threads may at once."""
        assert batch.ids is not None
        ids = self._forms.of(batch.ids)
        buckets = _buckets(ids.words())
        order, starts = _by_bucket(buckets)
        keys, offsets, characters, first_texts = _texts_by_bucket(ids, buckets)
        columns: dict[Pile, NDArray[Any]] = {
            self._kinds: ids.kinds.take(order) if ids.kinds.any() else ids.kinds,
            self._keys: _narrowed(keys).take(order),
        }
        for field, pile in self._numbers.items():
            first, *others = blocks = batch.numbers(field)
            columns[pile] = (np.hstack(blocks) if others else first).take(order, axis=0)
        with self._lock:  # so a label gets one code, and the piles have their runs in one order
            for view, vocabulary in self._vocabularies.items():
                columns[self._codes[view]] = vocabulary.codes(batch).take(order)
            for pile, column in columns.items():
                pile.add(column, starts)
            self._lengths.add(np.diff(offsets), first_texts)
            self._characters.add(characters, offsets[first_texts])

    @cached_property
    def _bytes_before(self) -> Integers:
        piles = [self._kinds, self._keys, self._lengths, self._characters]
        piles += [*self._numbers.values(), *self._codes.values()]
        before: Integers = np.sum([pile.bytes_before() for pile in piles], axis=0)
        return before

    @property
    def label_count(self) -> int:
        """How many different cells the columns of labels have, once every batch is in."""
        return sum(len(each.forms) for each in self._vocabularies.values())

    def size(self, buckets: range) -> int:
        """The bytes that some buckets take, once every batch is in."""
        return int(self._bytes_before[buckets.stop] - self._bytes_before[buckets.start])

    def ranges(self, most_bytes: int) -> Iterator[range]:
        """The buckets of each part that has rows. Only a single bucket may pass `most_bytes`."""
        combined = math.prod(len(each.forms) + 1 for each in self._vocabularies.values())
        size, start = min(max(PART_BYTES, combined * _BYTES_A_LABEL), most_bytes), 0
        for stop in range(1, BUCKETS + 1):
            if stop == BUCKETS or self.size(range(start, stop + 1)) > size:
                if self.size(range(start, stop)):
                    yield range(start, stop)
                start = stop

    def _ids(self, buckets: range) -> Ids:
        ids = Ids(self._kinds.read(buckets), self._keys.read(buckets))
        first, last = self._lengths.before(buckets.start), self._lengths.before(buckets.stop)
        if (first == last).all():
            return ids
        in_run = self._keys.before(buckets.stop) - self._keys.before(buckets.start)
        shifts = ((last - first).cumsum() - last).repeat(in_run)
        np.add(ids.keys, shifts, out=ids.keys, where=ids.kinds == TEXT)
        offsets = np.append(0, self._lengths.read(buckets).cumsum())
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self._characters.read(buckets))]
        texts = pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers)
        return ids._replace(texts=texts)

    def labels(self, buckets: range, view: LabelView) -> Labels:
        """A column of labels, in some buckets."""
        return self._vocabularies[view].labels(self._codes[view].read(buckets))

    def numbers(self, buckets: range, field: Field) -> Floats:
        """A field of numbers, in some buckets."""
        return self._numbers[field].read(buckets)

    def part(self, buckets: range) -> Callable[[], Meanings]:
        """What makes a batch of some buckets' rows, with no column read yet. Any thread may ask."""
        return partial(_Part, self, buckets, People(*self._forms.numbered(self._ids(buckets))))
