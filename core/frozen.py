"""Immutable dataclasses that are quick to make and to copy. A move makes hundreds of them.

`dataclass(frozen=True)` guards each field as it is set, which took a fifth of a move's time. Here it is mypy
that refuses a change.
"""

import dataclasses
from collections.abc import Callable
from functools import cache
from inspect import Parameter, signature
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

__all__ = ["frozen", "replace"]

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def frozen(declared: type[T]) -> type[T]:
    """Use it as `dataclass(frozen=True, slots=True)`."""
    made: Any = dataclasses.dataclass(slots=True, unsafe_hash="__hash__" not in vars(declared))(declared)
    made.__dataclass_params__.frozen = True  # So that a game's own frozen dataclass can extend one.
    return made  # type: ignore[no-any-return]


@cache
def _layout(kind: Any) -> tuple[Callable[[Any], tuple[Any, ...]], dict[str, int]] | None:
    """How to read all of a class's fields, and the place of each, if it can be made from them in order."""
    names = tuple(each.name for each in dataclasses.fields(kind))
    taken = [(name, each.kind) for name, each in signature(kind).parameters.items()]
    if len(names) < 2 or taken != [(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names]:
        return None
    return attrgetter(*names), {name: place for place, name in enumerate(names)}


if TYPE_CHECKING:  # mypy checks the changes only for the library's own function.
    from dataclasses import replace
else:

    def replace(old: T, /, **changes: Any) -> T:
        """A copy of any dataclass, with these fields changed."""
        if (layout := _layout(type(old))) is None:
            return dataclasses.replace(old, **changes)
        fields_of, places = layout
        values = [*fields_of(old)]
        for name in changes:
            values[places[name]] = changes[name]
        return type(old)(*values)
