"""Which function answers which query or write."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, get_args, get_type_hints

from sqlalchemy import Connection

Handler = TypeVar("Handler", bound=Callable[[Any, Connection], Any])
_HANDLERS: dict[type, Callable[[Any, Connection], Any]] = {}
_GATHERERS: dict[type, Callable[[Any, Connection], Any]] = {}


def handles(function: Handler) -> Handler:
    """Register a function for the type of its first parameter."""
    _HANDLERS[next(iter(get_type_hints(function).values()))] = function
    return function


def handle(request: object, connection: Connection) -> Any:
    if gatherer := _GATHERERS.get(type(request)):
        return gatherer([request], connection)[0]
    return _HANDLERS[type(request)](request, connection)


def gathers(function: Handler) -> Handler:
    """Register a function that answers a sequence of one type of quick read, in order.

    Its statements may each see a later moment than the last.
    """
    _GATHERERS[get_args(next(iter(get_type_hints(function).values())))[0]] = function
    return function


def is_gathered(request: object) -> bool:
    return type(request) in _GATHERERS


def handle_gathered(requests: Sequence[object], connection: Connection) -> list[Any]:
    alike = defaultdict(list)
    for request in requests:
        alike[type(request)].append(request)
    answers = {kind: iter(_GATHERERS[kind](asked, connection)) for kind, asked in alike.items()}
    return [next(answers[type(request)]) for request in requests]
