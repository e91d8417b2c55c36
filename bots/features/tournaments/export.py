"""A tournament as files: all of it in JSON, and its standings for a spreadsheet."""

import csv
import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypedDict

from bots.dispatch.attachments import json_bytes
from bots.dispatch.call import Call
from bots.features.tournaments import cards
from bots.features.tournaments.names import side_names
from bots.features.tournaments.options import tournament_view
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import Words
from bots.presentation.wording import named
from core.engine.journal import Entry, from_json
from core.machines.machine import typed
from core.store.reads import Journal
from core.tournaments.cup import tournament_ref
from core.tournaments.events import Played
from core.tournaments.view import CupView, FixtureView, StandingView

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
SETTLING = ("result", "award", "drop", "leave", "bar")  # The moves that can settle an arena's table.
FIGURES = ("played", "won", "drawn", "lost", "byes", "buchholz", "direct", "sonnebornBerger", "form")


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
        is_arena = view["format"] == "arena"
        journal = await call.read(Journal(tournament_ref(view["id"]), view["rev"])) if is_arena else []
        results = [call.services.codec.entry_json(row) for row in journal if row.move in SETTLING]
        return partial(_files, view, words, results)

    files = await call.compute(prepare, key=(view["id"], view["rev"], words.key))
    return Card([cards.tournament_card(view, call.services[Games]).summary], files=files, data=view)


def _files(view: CupView, words: Words, results: Sequence[bytes]) -> dict[str, bytes]:
    shown, sheet = named(view | {"tables": _all_tables(view, results)}, words), io.StringIO()
    teams = {
        player: name
        for name, side in zip(side_names(view), view["sides"], strict=True)
        for player in side["players"]
    }
    writer = csv.writer(sheet)
    writer.writerow(("place", "name", "points", "prize", "addr", *FIGURES, "team"))
    for row in typed(_NamedCup, shown)["standings"]:
        name, team = _spreadsheet_text(row["name"]), _spreadsheet_text(teams.get(row["addr"], ""))
        writer.writerow(
            (row["place"], name, row["points"], row["prize"], row["addr"], *map(row.get, FIGURES), team)
        )
    return {
        f"tournament-{view['id']}.json": json_bytes(shown),
        # The byte-order mark tells Excel that it is UTF-8.
        f"standings-{view['id']}.csv": sheet.getvalue().encode("utf-8-sig"),
    }


def _all_tables(view: CupView, results: Sequence[bytes]) -> list[FixtureView]:
    """The view's tables and, from an arena's journal, those that its state has let go."""
    events = (event for entry in results for event in from_json(Entry, entry).events)
    played = (event.read(Played) for event in events if event.name == "played")
    earlier = {
        each["key"]: FixtureView(**each, round=1, bracket="main", open=False, opensAt=0) for each in played
    }
    return list((earlier | {table["key"]: table for table in view["tables"]}).values())


def _spreadsheet_text(cell: str) -> str:
    """A cell that a spreadsheet will show as text. It would run a name like `=1+1`."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
