"""Immutable dataclasses that are quick to make and to copy. A move makes hundreds of them.

`dataclass(frozen=True)` guards each field as it is set, which took a fifth of a move's time. Here it is mypy
that refuses a change.
"""

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

__all__ = ["frozen", "replace"]

T = TypeVar("T")
_FIELDS_OF: dict[type, Callable[[Any], tuple[Any, ...]]] = {}


@dataclass_transform(frozen_default=True, field_specifiers=(dataclasses.field,))
def frozen(declared: type[T]) -> type[T]:
    """Use it as `dataclass(frozen=True, slots=True)`."""
    made: Any = dataclasses.dataclass(slots=True, unsafe_hash="__hash__" not in vars(declared))(declared)
    made.__dataclass_params__.frozen = True  # So that a game's own frozen dataclass can extend one.
    names = made.__match_args__
    if len(names) == len(dataclasses.fields(made)) > 1 and not hasattr(made, "__post_init__"):
        _FIELDS_OF[made] = attrgetter(*names)
    return made  # type: ignore[no-any-return]


if TYPE_CHECKING:  # mypy checks the changes only for the library's own function.
    from dataclasses import replace
else:

    def replace(old: T, /, **changes: Any) -> T:
        """A copy of any dataclass, with these fields changed."""
        if (fields_of := _FIELDS_OF.get(type(old))) is None:
            return dataclasses.replace(old, **changes)
        new = type(old)(*fields_of(old))
        for name in changes:
            setattr(new, name, changes[name])
        return new
