"""What a match says of each announcement, so that a hall can be told more or less of them."""

from typing import NotRequired, TypedDict

SLOW_SECONDS = 3600  # A clock this long is not being watched, unless its last turn took no more than:
PROMPT_SECONDS = 60
# At a table that is, players get 20 s to act before they are called. A move's time is rounded down.
CALL_AFTER_SECONDS = 21


class About(TypedDict):
    """A notice's `about`."""

    late: bool  # A deadline had passed.
    ends_round: NotRequired[bool]
    stage: NotRequired[str]  # Only for a call: the `stage_of` the match that it calls them to.
    # The players who are called at once, and those who are called later if they have not acted.
    now: NotRequired[list[str]]
    later: NotRequired[list[str]]


def stage_of(status: str, round_number: int | None) -> str:
    """A call is overtaken when this changes."""
    return f"{status} {round_number}"
