"""A game's board: what a signed-in player taps in the browser. `board_types.d.ts` has the script's side."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bots.dispatch.call import Call

SCRIPT, STYLES = "board.js", "board.css"


@dataclass(frozen=True)
class Board:
    """How a game is played in the browser.

    The site serves `folder`, which holds `board.js`, `board.css` and any modules that they import.
    `describe` is given a player's `Call` and their own view of a match, in any status and whether or not they
    are seated. It returns all that the script draws: JSON values, among which any `Text` may stand, to be
    worded for that player. So a script needs no rules and no sentences. `describe` must change nothing.
    """

    folder: Path
    describe: Callable[[Call, Any], Awaitable[Mapping[str, object]]]
