"""Asks a game to describe its board to one player, and words the result."""

import json
import logging
from collections.abc import Iterator, Mapping
from typing import Any

from bots.dispatch.call import Call
from bots.gamekit.plugin import Games
from bots.platforms.web.play.files import board_path
from bots.platforms.web.play.shapes import BoardJson
from bots.presentation.text import Text, Words, players_in
from core.matches.missing import MISSING
from core.matches.views import MatchView
from core.store.port import StorageDown

log = logging.getLogger(__name__)


async def board_json(call: Call, own_view: MatchView, reader: Words) -> BoardJson | None:
    """None if the game has no board or fails to describe it. Its card is then enough to play by."""
    game = call.services[Games][own_view["game"]]
    if game.board is None or MISSING in own_view:
        return None
    try:
        described = await game.board.describe(call, own_view)
        players = {player for text in _texts(described) for player in players_in(text)}
        words = await call.services.wording.words(players, call.hall, "", reader)
        data = _worded(described, words)
        json.dumps(data, allow_nan=False)  # Here, a value that JSON cannot hold spoils only the board.
    except StorageDown:
        raise
    except Exception:
        log.exception("The game %s cannot describe the board of %s", game.name, own_view["id"])
        return None
    return BoardJson(path=board_path(game.name), data=data)


def _texts(value: Any) -> Iterator[Text]:
    if isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)
    elif _needs_wording(value):
        yield value


def _worded(value: Any, words: Words) -> object:
    if isinstance(value, Mapping):
        return {key: _worded(each, words) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_worded(each, words) for each in value]
    return words.plain(value) if _needs_wording(value) else value


def _needs_wording(value: object) -> bool:
    return not isinstance(value, str | int) and isinstance(value, Text)
