"""A tournament's whole bracket, or its standings and its rounds' tables."""

from aiohttp import web

from bots.features.tournaments.cards import tournament_card
from bots.features.tournaments.names import figure, side_names
from bots.features.tournaments.standings import current_round
from bots.gamekit.plugin import Games
from bots.platforms.web import bracket_trees
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, public_tournament, query_number
from bots.presentation.text import When
from core.tournaments.view import CupView

MOST_TABLES = 600  # On one page. The largest round robin has fewer.
routes = web.RouteTableDef()


@routes.get(f"/tournament/{{id:{ID}}}")
async def tournament(request: web.Request) -> web.Response:
    spectator, view = await public_tournament(request)
    card = tournament_card(view, spectator.services[Games])
    trees = bracket_trees.trees(view) if view["format"] in ("knockout", "double") and view["tables"] else []
    rounds = 0 if trees else max((table["round"] for table in view["tables"]), default=0)
    shown = _rounds_shown(request, view, rounds)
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
        shown={number: [table for table in view["tables"] if table["round"] == number] for number in shown},
        fits_a_page=len(view["tables"]) <= MOST_TABLES,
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


def _rounds_shown(request: web.Request, view: CupView, rounds: int) -> list[int]:
    """The round that is asked for, or else all of them if one page can hold them."""
    if rounds and "round" in request.query:
        return [query_number(request, "round", rounds)]
    if rounds and (view["format"] == "arena" or len(view["tables"]) > MOST_TABLES):
        return [current_round(view)]
    # Those that have opened come first, the latest at the top.
    return [*range(min(rounds, current_round(view)), 0, -1), *range(current_round(view) + 1, rounds + 1)]
