"""A tournament as files: all of it in JSON, and its standings for a spreadsheet."""

import csv
import io
from collections.abc import Callable
from functools import partial
from typing import TypedDict

from bots.dispatch.attachments import json_bytes
from bots.dispatch.call import Call
from bots.features.tournaments import cards
from bots.features.tournaments.options import tournament_view
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import Words
from bots.presentation.wording import named
from core.machines.machine import typed
from core.tournaments.view import CupView, StandingView

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class _NamedStanding(StandingView):
    name: str


class _NamedCup(TypedDict):
    """What the spreadsheet needs of a view to which players' names have been added."""

    standings: list[_NamedStanding]


async def export(call: Call) -> Card:
    view = await tournament_view(call, call["tournament"])
    words = await call.services.wording.words(
        {each["addr"] for each in view["entrants"]}, call.hall, "", Words()
    )

    async def prepare() -> Callable[[], dict[str, bytes]]:
        return partial(_files, view, words)

    files = await call.compute(prepare, key=(view["id"], view["rev"], words.key))
    return Card([cards.tournament_card(view, call.services[Games]).summary], files=files, data=view)


def _files(view: CupView, words: Words) -> dict[str, bytes]:
    shown, sheet = named(view, words), io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(("place", "name", "points", "prize", "addr"))
    writer.writerows(
        (row["place"], _spreadsheet_text(row["name"]), row["points"], row["prize"], row["addr"])
        for row in typed(_NamedCup, shown)["standings"]
    )
    return {
        f"tournament-{view['id']}.json": json_bytes(shown),
        # The byte-order mark tells Excel that it is UTF-8.
        f"standings-{view['id']}.csv": sheet.getvalue().encode("utf-8-sig"),
    }


def _spreadsheet_text(cell: str) -> str:
    """A cell that a spreadsheet will show as text. It would run a name like `=1+1`."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
