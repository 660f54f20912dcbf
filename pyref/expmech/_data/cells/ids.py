"""The ids of many rows in their normal form, as arrays that can be hashed, stored and read again.

`rules.person_id` defines the form. Each shortcut here takes only values whose form is plain to see,
and leaves the rest to it.
"""

import re
import threading
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..._arrays import Integers
from .arrow_buffers import encoded, stored_numbers
from .arrow_segments import arrow_segment
from .rules import MISSING, person_id
from .segments import Codes, Segment, Values, as_objects, factorize, take

#: A form is a whole number that int64 holds, any other text, or a tuple or another Python object.
NUMBER, TEXT, OBJECT, NOBODY = range(4)
_NO_TEXTS = pa.nulls(0, pa.large_binary())
_NUMERAL = r"^(0|-?[1-9][0-9]*)(\.0+)?$"
_is_integer = re.compile(r"0|-?[1-9][0-9]{0,18}").fullmatch


class Ids(NamedTuple):
    """Each id's kind, and its key: the number itself, or where its text or its object is kept."""

    kinds: NDArray[np.int8]
    keys: Integers
    #: In UTF-8. One may be there more than once.
    texts: Any = _NO_TEXTS

    def words(self) -> Integers:
        """A number for each id, which is the same for equal ones. Rows without one are spread."""
        if not self.kinds.any():
            return self.keys
        words = np.where(self.kinds == NOBODY, np.arange(len(self.keys)), self.keys)
        checksums = np.fromiter(map(crc32, self.texts.to_pylist()), np.int64, len(self.texts))
        words[self.kinds == TEXT] = checksums.take(self.keys[self.kinds == TEXT])
        return words


def _numbers(keys: Integers) -> Ids:
    return Ids(np.zeros(len(keys), np.int8), keys)


def _holds(test: Any) -> NDArray[np.bool_]:
    return stored_numbers(pa.chunked_array([test]), np.bool_)[0]


def _own_forms(texts: Any) -> NDArray[np.bool_]:
    """Which texts are printable ASCII with no space at an end, and neither numerals nor missing."""
    own = _holds(pc.ascii_is_printable(texts))
    for doubtful in (
        pc.starts_with(texts, " "),
        pc.ends_with(texts, " "),
        pc.match_substring_regex(texts, _NUMERAL),
        pc.is_in(texts, pa.array(MISSING, texts.type)),
    ):
        own &= ~_holds(doubtful)
    return own


def _as_array(cells: list[Any]) -> Any:
    """Python's integers, or its texts, as an array if one can hold them."""
    types = set(map(type, cells))
    with suppress(OverflowError, UnicodeError):
        if types == {int}:
            return np.array(cells, np.int64)
        if types == {str}:
            return pa.array(cells, pa.large_string())
    return cells


class IdForms:
    """Puts the ids of one table in normal form. Those that are objects stay here, in memory."""

    def __init__(self) -> None:
        self._objects: list[Hashable] = []
        self._keys: dict[Hashable, int] = {}
        self._lock = threading.Lock()

    def of(self, segment: Segment) -> Ids:
        """The id of each row. Any thread may ask."""
        values, codes = segment.id_values()
        values = _as_array(values) if isinstance(values, list) else values
        if isinstance(values, list):
            ids = self._by_rule(values)
        elif isinstance(values, np.ndarray):
            ids = self._of_numbers(values)
        else:
            ids = self._of_texts(values)
        if codes is None:
            return ids
        return Ids(take(ids.kinds, codes, NOBODY), take(ids.keys, codes, 0), ids.texts)

    def _key_of(self, form: Hashable) -> int:
        with self._lock:
            if (key := self._keys.setdefault(form, len(self._objects))) == len(self._objects):
                self._objects.append(form)
        return key

    def _by_rule(self, cells: list[Any]) -> Ids:
        kinds, keys = [], []
        texts: list[bytes] = []
        for form in map(person_id, cells):
            if form is None:
                kind, key = NOBODY, 0
            elif not isinstance(form, str):
                kind, key = OBJECT, self._key_of(form)
            elif _is_integer(form) and -(2**63) <= int(form) < 2**63:
                kind, key = NUMBER, int(form)
            else:
                kind, key = TEXT, len(texts)
                texts.append(form.encode(errors="surrogatepass"))
            kinds.append(kind)
            keys.append(key)
        return Ids(
            np.array(kinds, np.int8), np.array(keys, np.int64), pa.array(texts, pa.large_binary())
        )

    def _mended(self, ids: Ids, wrong: NDArray[np.bool_], values: Any) -> Ids:
        """The ids of some values, with those that are `wrong` put right by the rule."""
        if not wrong.any():
            return ids
        stored: Values
        if isinstance(values, np.ndarray):
            stored, codes = factorize(values[wrong])
        else:
            stored, codes = arrow_segment(values.filter(wrong)).ids()
        if isinstance(stored, np.ndarray) and stored.dtype.kind == "i":
            right = _numbers(stored)
        else:
            right = self._by_rule(as_objects(stored))
        ids.kinds[wrong] = right.kinds.take(codes)
        ids.keys[wrong] = (right.keys + len(ids.texts) * (right.kinds == TEXT)).take(codes)
        return ids._replace(texts=pa.concat_arrays([ids.texts, right.texts]))

    @np.errstate(all="ignore")
    def _of_numbers(self, values: NDArray[Any]) -> Ids:
        if np.can_cast(values.dtype, np.int64):
            return _numbers(values.astype(np.int64, copy=False))
        keys = values.astype(np.int64)
        fits = values < 2**63 if values.dtype.kind == "u" else (keys == values) & (values < 2**63)
        return self._mended(_numbers(keys), ~fits, values)

    def _of_texts(self, texts: Any) -> Ids:
        as_bytes = texts.cast(pa.large_binary())
        ids = Ids(np.full(len(texts), TEXT, np.int8), np.arange(len(texts)), as_bytes)
        return self._mended(ids, ~_own_forms(texts), texts)

    def numbered(self, ids: Ids) -> tuple[Values, Codes]:
        """Some forms, and for each id the position of its own, which equal ids share."""
        if not ids.kinds.any():
            return factorize(ids.keys)
        is_number, is_text, is_object = (ids.kinds == kind for kind in (NUMBER, TEXT, OBJECT))
        codes = np.full(len(ids.keys), -1)
        numbers, codes[is_number] = factorize(ids.keys[is_number])
        if not (is_text.any() or is_object.any()):
            return numbers, codes
        forms = numbers.tolist()
        texts, found = encoded(pa.chunked_array([ids.texts]))
        codes[is_text] = len(forms) + found.take(ids.keys[is_text])
        forms += [text.decode(errors="surrogatepass") for text in texts.to_pylist()]
        objects, places = factorize(ids.keys[is_object])
        codes[is_object] = len(forms) + places
        return forms + [self._objects[key] for key in objects.tolist()], codes
