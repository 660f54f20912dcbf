"""Summaries of a frame of Spark. The executors make them and add them up, and the driver gets one.

Spark only moves stored values about. An executor hashes each id's normal form, Spark brings the
rows of one hash to one task, and that task sums them up as one machine would.
"""

import pickle
import re
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from compression import zstd
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
lazy from pyspark.sql.functions import lit, xxhash64

from .. import __version__
from .._errors import ClusterError, Error
from .cells.arrow_segments import arrow_segment
from .cells.ids import IdForms
from .readers.batches import Field, Places, batch_rows, used
from .readers.engines import Spark, batch_from
from .readers.pieces import gathered
from .summaries.inquiry import Inquiry
from .summaries.meanings import Meanings
from .summaries.queries import Label, Match, Summary, Tally
from .summaries.summary_sum import added

#: What a task does: from Arrow's record batches to others.
type Task = Callable[[Iterator[Any]], Iterable[Any]]

#: Two ids of such a type are one person only if they are equal, so Spark can hash them itself.
_INTEGERS = ("byte", "short", "integer", "long")
_SUMMARIES = "summaries binary"
#: Spark wraps a task's error in its own text. Ours is between these marks.
_OPENING, _CLOSING = "<<expmech: ", ">>"


def _packed(summaries: list[Summary]) -> bytes:
    """A total then takes about a byte, where in its arrays it takes sixteen."""
    flat = []
    for summary in summaries:
        _, items, totals = summary.entries()
        lengths = [len(tally.index) for tally in summary.tallies]
        flat.append((replace(summary, tallies=[]), lengths, np.diff(items, prepend=0), totals))
    return zstd.compress(pickle.dumps(flat))


def _one_cell(summaries: list[Summary]) -> Any:
    return pa.record_batch({"summaries": pa.array([_packed(summaries)], pa.binary())})


def _unpacked(cell: bytes) -> list[Summary]:
    summaries = []
    for summary, lengths, steps, totals in pickle.loads(zstd.decompress(cell)):
        items, ends = steps.cumsum(), pairwise(np.cumsum([0, *lengths]).tolist())
        summaries.append(
            replace(summary, tallies=[Tally(items[a:b], totals[a:b]) for a, b in ends])
        )
    return summaries


def _with_words(column: int, pieces: Iterator[Any]) -> Iterator[Any]:
    """The rows, each with a number that is the same for all the rows of its person."""
    for piece in pieces:
        words = IdForms().of(arrow_segment(piece.column(column))).words()
        yield piece.append_column("word", pa.array(words))


def _summarised(
    inquiry: Inquiry, places: Places, person: Field | None, pieces: Iterator[Any]
) -> Iterator[Any]:
    """The summaries of some people, from all their rows."""
    remembered: dict[Match, dict[str, Label | None]] = {}
    columns = gathered((piece.columns for piece in pieces if len(piece)), batch_rows(places))
    batches = (
        Meanings(batch, None if person is None else batch.segments[person][0], ".", remembered)
        for batch in map(partial(batch_from, places), columns)
    )
    yield _one_cell(inquiry.of_rows(batches) if person is None else inquiry.of_people(batches, 1))


def _summed(pieces: Iterator[Any]) -> Iterator[Any]:
    yield _one_cell(added(_unpacked(cell.as_py()) for piece in pieces for cell in piece.column(0)))


def told(error: Exception) -> str:
    """What the driver may hear of an error. Only our own messages are sure to quote no cell."""
    if isinstance(error, Error):
        return f"on an executor, {error}"
    place = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"an executor failed with {type(error).__name__}, at line {place.lineno} of "
        f"{place.filename}. Its message is left out, since it may quote a cell. Nothing was spent"
    )


def _shipped(task: Task) -> Task:
    """The task, as a function that an executor can unpickle even if it lacks expmech."""
    pickled, version, opening, closing = pickle.dumps(task), __version__, _OPENING, _CLOSING

    def run(pieces: Iterator[Any]) -> Iterator[Any]:
        from importlib import import_module

        try:
            cluster = import_module("expmech._data.cluster")
        except ImportError:
            cluster = None
        if cluster is None or cluster.__version__ != version:
            message = (
                f"Spark's executors need expmech {version}, with its dependencies: install it for "
                "the Python that they run, which PYSPARK_PYTHON names. Nothing was spent"
            )
        else:
            try:
                yield from pickle.loads(pickled)(pieces)
                return
            except Exception as error:
                message = cluster.told(error)
        raise RuntimeError(opening + message + closing)  # out here, it has no other as its cause

    return run


def _mapped(frame: Any, task: Task, schema: Any) -> Any:
    """What a task makes of each partition."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PySpark .* pandas")  # which no task uses
        return frame.mapInArrow(_shipped(task), schema)


def _by_person(frame: Any, column: int) -> Any:
    """The frame, with all the rows of a person in one partition."""
    if frame.schema[column].dataType.typeName() in _INTEGERS:
        # Not by the id itself. After a join on it, Spark would skip this shuffle as needless, and
        # might yet split a person among tasks to share out that join.
        return frame.repartition(xxhash64(frame[column], lit("expmech")))
    schema = frame.selectExpr("*", "0L AS word").schema.toNullable()
    hashed = _mapped(frame, partial(_with_words, column), schema)
    return hashed.repartition("word").drop("word")


def summarise_on_executors(
    reader: Spark, inquiry: Inquiry, fields: Sequence[Field], person: Field | None
) -> list[Summary]:
    """The summaries of a frame. Of its data, nothing else reaches the driver."""
    places, frame = reader.rows(fields, person is not None)
    if person is not None:
        frame = _by_person(frame, used(places).index(places[person][0]))
    parts = _mapped(frame, partial(_summarised, inquiry, places, person), _SUMMARIES)
    # With the summaries of no one, some task runs even if there is no row.
    nobody = lit(_packed(inquiry.of_rows(iter(()))))
    parts = parts.union(frame.sparkSession.range(1, numPartitions=1).select(nobody))
    try:
        ((cell,),) = _mapped(parts.repartition(1), _summed, _SUMMARIES).collect()
    except Exception as error:
        if ours := re.search(f"{_OPENING}(.*?){_CLOSING}", str(error)):
            raise ClusterError(ours[1]) from None
        raise
    return _unpacked(bytes(cell))
