"""Arrow's arrays often come in pieces that are too small to be worth a batch each."""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from .batches import BATCH_BYTES


def gathered(pieces: Iterable[list[Any]], batch_rows: int) -> Iterator[list[Any]]:
    """Pieces of some columns, joined until they fill half a batch, since joining copies them."""
    held: list[list[Any]] = []
    rows = size = 0
    for piece in pieces:
        held.append(piece)
        rows += len(piece[0])
        size += sum(column.get_total_buffer_size() for column in piece)
        if 2 * rows >= batch_rows or size >= BATCH_BYTES:
            yield list(map(pa.chunked_array, zip(*held, strict=True)))
            held, rows, size = [], 0, 0
    if held:
        yield list(map(pa.chunked_array, zip(*held, strict=True)))
