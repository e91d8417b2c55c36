"""Which function answers which query or chore."""

from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from sqlalchemy import Connection

Handler = TypeVar("Handler", bound=Callable[[Any, Connection], Any])
_HANDLERS: dict[type, Callable[[Any, Connection], Any]] = {}


def handles(function: Handler) -> Handler:
    """Register a function for the type of its first parameter."""
    _HANDLERS[next(iter(get_type_hints(function).values()))] = function
    return function


def handle(request: object, connection: Connection) -> Any:
    return _HANDLERS[type(request)](request, connection)
