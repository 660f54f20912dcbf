"""People, and the bounding of what each contributes. Every rule looks at one person's rows alone.

A fixed public hash of the person's id makes every choice among their rows. So what a person keeps
depends neither on the order of the rows, nor on other people, nor on the form of the data.
"""

import re
from collections.abc import Callable, Hashable, Iterable
from hashlib import blake2b
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..._arrays import Integers
from ..cells.rules import person_id
from ..cells.segments import Codes, Segment, Values, as_objects, factorize, take
from .totals import stable_order, starts_of

type Hashes = NDArray[np.uint64]
_is_integer = re.compile(r"0|-?[1-9][0-9]{0,19}").fullmatch


def _hash(text: str) -> int:
    """A whole number modulo 2⁶⁴, which an array of ids gives at no cost; or else BLAKE2b."""
    if _is_integer(text):
        return int(text) % 2**64
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest())


def hashes(texts: Iterable[str]) -> Hashes:
    """The hash of each id or label."""
    return np.fromiter(map(_hash, texts), np.uint64)


def _mixed(words: Hashes) -> Hashes:
    """The output function of SplitMix64, in which every bit of a word moves every other."""
    words = words + np.uint64(0x9E3779B97F4A7C15)
    words = (words ^ (words >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    words = (words ^ (words >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return words ^ (words >> np.uint64(31))


class Hashed:
    """So many numbered labels or groups. The hash of each is worked out once, if it is needed."""

    def __init__(self, size: int, text_of: Callable[[int], str]) -> None:
        self.size, self._text_of = size, text_of
        self._known, self._hashes = np.zeros(size, bool), np.empty(size, np.uint64)

    def of(self, items: Integers) -> Hashes:
        """The hash of each of some."""
        new, _ = factorize(items[~self._known.take(items)])
        self._hashes[new] = _mixed(hashes(map(self._text_of, new.tolist())))
        self._known[new] = True
        return self._hashes.take(items)


class People:
    """The person of each row, numbered from 0, or -1 for a row without one."""

    def __init__(self, forms: Values, codes: Codes) -> None:
        """From the distinct normal forms of the ids, and the code of each row."""
        self._ids, self.of_row = forms, codes.astype(np.int64, copy=False)

    @classmethod
    def of(cls, ids: Segment) -> Self:
        """The people of some stored ids."""
        values, codes = ids.ids()
        if not isinstance(values, list) and values.dtype.kind != "f":
            return cls(values, codes)  # integers are their own forms
        numbered: dict[Hashable, int] = {None: -1}
        forms = map(person_id, as_objects(values))
        people = [numbered.setdefault(form, len(numbered) - 1) for form in forms]
        return cls(list(numbered)[1:], take(np.array(people, np.int64), codes, -1))

    def of_rows(self, rows: Integers) -> Self:
        """The people of some of the rows, under the same numbers."""
        return type(self)(self._ids, self.of_row[rows])

    def _hashes(self, people: Integers) -> Hashes:
        if not isinstance(self._ids, list):
            return self._ids.take(people).astype(np.uint64)
        distinct, codes = factorize(people)
        return hashes(str(self._ids[i]) for i in distinct.tolist()).take(codes)

    def offsets(self, people: Integers) -> Hashes:
        """For each of some people, the hash that decides where their units lie."""
        return _mixed(_mixed(self._hashes(people)))

    def kept(
        self,
        owners: Integers,
        people: Integers,
        items: Integers,
        limit: int,
        hashed: Hashed,
    ) -> NDArray[np.bool_]:
        """Which pairs of an owner and an item stay: each owner's first `limit`, by the hash.

        Preferring items with more rows would count against those that many people have once.
        An owner is a person, or a person in a group. The pairs are distinct and sorted.
        """
        keep = np.ones(len(owners), bool)
        sizes = np.diff(starts_of(owners), append=len(owners))
        if not len(sizes) or limit >= int(sizes.max()):
            return keep
        over = np.flatnonzero((sizes > limit).repeat(sizes))
        sizes = sizes[sizes > limit]
        labels = hashed.of(items[over])
        ties = _mixed(_mixed(self._hashes(people[over])) + labels) >> np.uint64(32)
        # Stable sorts, from the least key to the greatest. Equal hashes keep the items' order.
        order = stable_order(ties.astype(np.int64))
        order = order[stable_order(owners[over[order]])]
        ranks = np.arange(len(over)) - (sizes.cumsum() - sizes).repeat(sizes)
        keep[over[order[ranks >= limit]]] = False
        return keep
