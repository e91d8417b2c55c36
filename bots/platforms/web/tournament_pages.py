"""A tournament's whole bracket, or its standings and one round's tables."""

from itertools import groupby

from aiohttp import web

from bots.features.tournaments.cards import tournament_card
from bots.features.tournaments.names import figure, side_names, stage_name
from bots.features.tournaments.standings import current_round
from bots.gamekit.plugin import Games
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, public_tournament, query_number
from bots.presentation.text import Text, When, msg
from core.tournaments import brackets
from core.tournaments.view import CupView, FixtureView

BRACKETS = {
    "main": msg("Bracket"),
    "upper": msg("Upper bracket"),
    "lower": msg("Lower bracket"),
    "final": msg("Final"),
    "third": msg("Third place"),
}
routes = web.RouteTableDef()


@routes.get(f"/tournament/{{id:{ID}}}")
async def tournament(request: web.Request) -> web.Response:
    spectator, view = await public_tournament(request)
    card = tournament_card(view, spectator.services[Games])
    trees = _trees(view) if view["format"] in ("knockout", "double") and view["tables"] else []
    rounds = 0 if trees else max((table["round"] for table in view["tables"]), default=0)
    shown = (
        query_number(request, "round", rounds) if rounds and "round" in request.query else current_round(view)
    )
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
        figure=figure,
        when=When,
        sides=side_names(view),
        side_of={each["addr"]: each["side"] for each in view["entrants"]},
        seeds={each["addr"]: each["seed"] for each in view["entrants"]},
    )


@routes.get(f"/tournament/{{id:{ID}}}/picture.png")
async def poster(request: web.Request) -> web.Response:
    spectator, view = await public_tournament(request)
    return await picture(request, spectator, tournament_card(view, spectator.services[Games]), view["rev"])


def _trees(view: CupView) -> list[tuple[Text, list[tuple[Text, list[FixtureView]]]]]:
    """Each bracket's rounds, with a table in every slot, drawn yet or not."""
    shape = brackets.Shape(len(view["entrants"]), view["format"] == "double", view["third"])
    slots = {
        slot.key: FixtureView(
            key=slot.key,
            round=slot.round,
            bracket=slot.bracket,
            match=None,
            players=[],
            winners=[],
            open=False,
            missing=[],
            opensAt=0,
        )
        for slot in brackets.slots(shape)
    }
    slots |= {table["key"]: table for table in view["tables"]}
    return [
        (
            BRACKETS[bracket],
            [
                (stage_name(bracket, stage), list(tables))
                for stage, tables in groupby(own, lambda table: table["round"])
            ],
        )
        for bracket, own in groupby(slots.values(), lambda table: table["bracket"])
    ]
