"""A request carried out directly on some data, with no budget to keep count."""

from typing import Any

from .._data.source import Source
from .._jobs.job import Job
from .._jobs.request import Request
from .._privacy.guarantee import Measure, Neighbors, measure_of
from .._sampling.randomness import RandomBytes
from .order import Order, Release


def request_on(source: Source, kind: type[Request], arguments: dict[str, Any]) -> Request:
    """The request among some arguments. Without `options`, they are a matrix's columns."""
    if "options" in kind.takes() and arguments.get("options") is None:
        arguments = arguments | {"options": range(source.width())}
    return kind.among(arguments)


def job_on(source: Source, request: Request, neighbors: Neighbors, measure: Measure) -> Job:
    """The job that protects the source's people, or else its rows."""
    return request.job(neighbors, "person" if source.has_people else "row", measure)


def order_on(
    source: Source, request: Request, epsilon: object, rho: object, neighbors: Neighbors
) -> Order:
    """A request with its cost. Every parameter is checked, and no row is read."""
    job = job_on(source, request, neighbors, measure_of(epsilon, rho))
    return Order(request, job, job.guarantee(epsilon, rho))


def carry_out(order: Order, source: Source, random_bytes: RandomBytes) -> Release:
    """Read the data, then draw."""
    (summary,) = source.summarise([order.job.filtered_query()])
    return order.release(order.outcomes(summary, random_bytes))
