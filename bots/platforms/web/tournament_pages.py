"""A tournament's whole bracket, or its standings and one round's tables."""

from itertools import groupby

from aiohttp import web

from bots.features.tournaments.cards import stage_name, tournament_card
from bots.gamekit.plugin import Games
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, Spectator, number
from bots.presentation.cards import Card
from bots.presentation.text import Text, msg
from core.machines.machine import View
from core.tournaments import brackets

BRACKETS = {
    "main": msg("Bracket"),
    "upper": msg("Upper bracket"),
    "lower": msg("Lower bracket"),
    "final": msg("Final"),
}
routes = web.RouteTableDef()


@routes.get(f"/tournament/{{id:{ID}}}")
async def tournament(request: web.Request) -> web.Response:
    spectator, card = await _card(request)
    view = card.data
    trees = _trees(view) if view["format"] in ("knockout", "double") and view["tables"] else []
    rounds = 0 if trees else max((table["round"] for table in view["tables"]), default=0)
    shown = number(request, "round", rounds) if rounds and "round" in request.query else rounds
    return page(
        request,
        "tournament.html",
        spectator,
        await spectator.words(card),
        title=card.title,
        about=card.summary,
        preview=card.picture and f"{card.page}/picture.png?rev={view['rev']}",
        card=card,
        view=view,
        rev=view["rev"],
        trees=trees,
        rounds=rounds,
        shown=shown,
        tables=[table for table in view["tables"] if table["round"] == shown],
        seeds={each["addr"]: each["seed"] for each in view["entrants"]},
    )


@routes.get(f"/tournament/{{id:{ID}}}/picture.png")
async def poster(request: web.Request) -> web.Response:
    spectator, card = await _card(request)
    return await picture(request, spectator, card, card.data["rev"])


async def _card(request: web.Request) -> tuple[Spectator, Card]:
    spectator, stored = await Spectator.at(request, "tournament")
    services = spectator.services
    return spectator, tournament_card(services.codec.snapshot(stored).view(None), services[Games])


def _trees(view: View) -> list[tuple[Text, list[tuple[Text, list[View]]]]]:
    """Each bracket's rounds, with a table in every slot, drawn yet or not."""
    empty: View = {"match": None, "players": [], "winners": [], "open": False}
    plan = brackets.slots(view["format"] == "double", len(view["entrants"]))
    slots: dict[str, View] = {
        slot.key: empty | {"bracket": slot.bracket, "round": slot.round} for slot in plan
    }
    slots |= {table["key"]: table for table in view["tables"]}
    return [
        (
            BRACKETS[bracket],
            [
                (stage_name(bracket, stage), list(tables))
                for stage, tables in groupby(own, lambda table: int(table["round"]))
            ],
        )
        for bracket, own in groupby(slots.values(), lambda table: str(table["bracket"]))
    ]
