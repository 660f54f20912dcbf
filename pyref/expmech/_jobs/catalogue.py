"""Every job's request, by its name."""

from collections.abc import Mapping

from .._errors import ParameterError
from .auction_price import AuctionPriceRequest
from .best_option import BestOptionRequest
from .counts import CountsRequest
from .mode import ModeRequest
from .most_common import MostCommonRequest
from .quantile.quantile_request import MedianRequest, QuantileRequest
from .request import Request
from .sums.requests import CountRequest, MeanRequest, SumRequest

_ALL: list[type[Request]] = [
    ModeRequest,
    MostCommonRequest,
    CountsRequest,
    CountRequest,
    SumRequest,
    MeanRequest,
    QuantileRequest,
    MedianRequest,
    AuctionPriceRequest,
    BestOptionRequest,
]
REQUESTS = frozendict((kind.name, kind) for kind in _ALL)
#: Shorter names, for the command line and for `plan`.
SHORT_NAMES = frozendict(top="most_common", auction="auction_price", best="best_option")


def request_named(name: object, kinds: Mapping[str, type[Request]] = REQUESTS) -> type[Request]:
    """The kind of request that has this name, written with underscores or with hyphens."""
    text = str(name).replace("-", "_")
    if (kind := kinds.get(SHORT_NAMES.get(text, text))) is None:
        raise ParameterError(f"job {name!r} must be one of {', '.join(kinds)}")
    return kind
