"""What a game tells the web site's visitors, who watch and cannot move."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bots.presentation.cards import Card
from bots.presentation.text import Text
from core.machines.machine import Event


@dataclass(frozen=True)
class Spectating:
    """A game's own wording for the site. Each function is given a spectator's view, and may be left out.

    `card` is the match's card without its prompts to players, and `title` names the match's mode. `scores`
    are a finished match's, by seat. `attempt` says how an attempt at a pot ended, from the events of the
    move that ended it.
    """

    card: Callable[[Any], Card] | None = None
    title: Callable[[Any], Text] | None = None
    scores: Callable[[Any], Sequence[int]] | None = None
    attempt: Callable[[Sequence[Event], Any], Text] | None = None
