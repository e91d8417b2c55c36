"""The front page, help, and a hall's lobby, lists, leaderboards and profiles."""

from collections.abc import Sequence

from aiohttp import web

from bots.dispatch.feature import Features
from bots.features.menu.commands import help_card, help_topics
from bots.features.profiles.profile import profile_card
from bots.features.tournaments.cards import tournament_card
from bots.features.tournaments.options import BOARDS
from bots.gamekit.lookups import RUNNING
from bots.gamekit.news import match_card
from bots.gamekit.plugin import Games
from bots.platforms.web.responses import browser_words, hall_title, page, picture
from bots.platforms.web.spectator import ID, SERVICES, Spectator, number
from bots.presentation.cards import Card
from bots.presentation.text import Joined, Text, Who, msg
from core.machines.machine import View
from core.players.state import member_ref
from core.store.reads import Best, Names, PublicHalls, Ranked, Richest

ON_A_SHELF, ON_A_PAGE, LEADERS = 8, 25, 10
SHELVES = {
    "live": msg("Under way"),
    "open": msg("Open tables"),
    "ended": msg("Ended"),
    "tournaments": msg("Tournaments"),
}
routes = web.RouteTableDef()


@routes.get("/")
async def front(request: web.Request) -> web.Response:
    services, at = request.app[SERVICES], number(request, "page")
    found = await services.store.read(PublicHalls((at - 1) * ON_A_PAGE, ON_A_PAGE + 1))
    halls = {
        hall: hall_title(Spectator(services, hall, await services.settings_of(hall)))
        for hall in found[:ON_A_PAGE]
    }
    values = {"halls": halls, "games": services[Games], "at": at, "more": len(found) > ON_A_PAGE}
    return page(request, "front.html", None, browser_words(request), title=msg("Playhall"), **values)


@routes.get("/help")
@routes.get(f"/help/{{topic:{ID}}}")
async def help_page(request: web.Request) -> web.Response:
    services, topic = request.app[SERVICES], request.match_info.get("topic")
    topics = {name: each.title for name, each in help_topics(services[Features]).items()}
    if topic and topic not in topics:
        raise web.HTTPNotFound
    card = help_card(services, topic)
    return page(
        request,
        "help.html",
        None,
        browser_words(request),
        title=card.title,
        about=card.summary,
        card=card,
        topics=topics,
        topic=topic,
    )


@routes.get(f"/hall/{{hall:{ID}}}")
async def lobby(request: web.Request) -> web.Response:
    spectator = await Spectator.of(request)
    games, shelves, pots = spectator.services[Games], [], []
    for name, heading in SHELVES.items():
        views, more = await _listed(spectator, name, ON_A_PAGE if name in RUNNING else ON_A_SHELF)
        held = [view for view in views if name in RUNNING and games[view["game"]].is_pot(view)]
        rest = [view for view in views if view not in held]
        pots += held
        cards = _cards(spectator, name, rest[:ON_A_SHELF])
        shelves.append((heading, cards, name if more or len(rest) > ON_A_SHELF else None))
    shelves.insert(
        2, (msg("Pots"), _cards(spectator, "open", sorted(pots, key=lambda view: -view["pot"])), None)
    )
    richest = (await spectator.services.store.read(Richest(spectator.hall, "", LEADERS))).leaders
    words = await spectator.words(_naming(richest), *(card for _, cards, _ in shelves for card in cards))
    return page(
        request, "lobby.html", spectator, words, title=hall_title(spectator), shelves=shelves, richest=richest
    )


@routes.get(f"/hall/{{hall:{ID}}}/{{shelf:{'|'.join(SHELVES)}}}")
async def shelf(request: web.Request) -> web.Response:
    spectator, name, at = await Spectator.of(request), request.match_info["shelf"], number(request, "page")
    views, more = await _listed(spectator, name, ON_A_PAGE, at)
    cards = _cards(spectator, name, views)
    return page(
        request,
        "shelf.html",
        spectator,
        await spectator.words(*cards),
        title=SHELVES[name],
        cards=cards,
        at=at,
        more=more,
    )


@routes.get(f"/hall/{{hall:{ID}}}/leaders")
async def leaders(request: web.Request) -> web.Response:
    spectator = await Spectator.of(request)
    read, hall = spectator.services.store.read, spectator.hall
    boards: list[tuple[Text, Sequence[Ranked]]] = [
        (msg("Chips"), (await read(Richest(hall, "", LEADERS))).leaders)
    ]
    for game in spectator.services[Games].values():
        for by, measure in (("rating", msg("Rating")), ("points", game.points_name)):
            ranking = await read(Best(hall, by, game.name, "", LEADERS))
            boards.append((msg("{game}: {measure}", game=game.title, measure=measure), ranking.leaders))
    words = await spectator.words(*(_naming(ranked) for _, ranked in boards))
    return page(request, "leaders.html", spectator, words, title=msg("Leaderboards"), boards=boards)


@routes.get(f"/hall/{{hall:{ID}}}/player/{{player:{ID}}}")
async def profile(request: web.Request) -> web.Response:
    spectator, card, rev = await _profile(request)
    player, at = card.data["addr"], number(request, "page")
    views, more = await spectator.listed([*RUNNING, "ended"], ON_A_PAGE, at, player)
    matches = _cards(spectator, "ended", views)
    return page(
        request,
        "profile.html",
        spectator,
        await spectator.words(card, *matches),
        title=Who(player),
        about=Joined([line for line in card.lines if line], " · "),
        preview=card.picture and f"{card.page}/picture.png?rev={rev}",
        card=card,
        matches=matches,
        at=at,
        more=more,
    )


@routes.get(f"/hall/{{hall:{ID}}}/player/{{player:{ID}}}/picture.png")
async def chart(request: web.Request) -> web.Response:
    return await picture(request, *await _profile(request))


async def _profile(request: web.Request) -> tuple[Spectator, Card, int]:
    spectator, player = await Spectator.of(request), request.match_info["player"].lower()
    member = await spectator.view(member_ref(spectator.hall, player))
    if member is None or not await spectator.services.store.read(Names(spectator.hall, [player], "")):
        raise web.HTTPNotFound  # Or they have been erased.
    return spectator, profile_card(member, spectator.hall, spectator.services[Games]), member["rev"]


async def _listed(spectator: Spectator, name: str, size: int, at: int = 1) -> tuple[list[View], bool]:
    return await spectator.listed(BOARDS if name == "tournaments" else [name], size, at)


def _cards(spectator: Spectator, name: str, views: Sequence[View]) -> list[Card]:
    """Cut down to their one line, so that only its names are looked up."""
    games = spectator.services[Games]
    cards = (
        tournament_card(view, games) if name == "tournaments" else match_card(view, games[view["game"]])
        for view in views
    )
    return [Card([card.summary], page=card.page) for card in cards]


def _naming(ranked: Sequence[Ranked]) -> Card:
    return Card([], names=[each.player for each in ranked])
