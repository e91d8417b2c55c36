"""The front page, help, and a hall's lobby, lists and leaderboards."""

from collections.abc import Sequence
from typing import NamedTuple

from aiohttp import web

from bots.dispatch.feature import Features
from bots.features.menu.commands import help_card, help_topics
from bots.features.seasons.boards import seasons_of
from bots.features.tournaments.cards import tournament_card
from bots.gamekit.news import match_card
from bots.gamekit.plugin import Games
from bots.platforms.web.responses import browser_words, hall_title, page
from bots.platforms.web.spectator import ID, SERVICES, Spectator, query_number
from bots.presentation.cards import Card
from bots.presentation.text import Joined, Text, When, Who, msg
from core.matches.views import MatchView, is_running
from core.store.reads import Best, Listed, PublicHalls, Ranked, Richest

IN_A_SECTION, ON_A_PAGE, LEADERS, EDITIONS = 8, 25, 10, 3
SECTIONS = {
    "live": msg("Under way"),
    "open": msg("Open tables"),
    "ended": msg("Ended"),
    "tournaments": msg("Tournaments"),
}
routes = web.RouteTableDef()


class _Section(NamedTuple):
    """One list in a hall's lobby. If it is cut short, `more` names the page that has the rest."""

    heading: Text
    cards: list[Card]
    more: str | None


@routes.get("/")
async def front(request: web.Request) -> web.Response:
    services, page_number = request.app[SERVICES], query_number(request, "page")
    found = await services.store.read(PublicHalls((page_number - 1) * ON_A_PAGE, ON_A_PAGE + 1))
    halls = {
        hall: hall_title(Spectator(services, hall, await services.settings_of(hall)))
        for hall in found[:ON_A_PAGE]
    }
    values = {"halls": halls, "games": services[Games], "at": page_number, "more": len(found) > ON_A_PAGE}
    return page(request, "front.html", None, browser_words(request), title=msg("Playhall"), **values)


@routes.get("/help")
@routes.get("/help/{topic:[a-z0-9_]{1,64}}")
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
    games = spectator.services[Games]
    cups, more = await _links(spectator, "tournaments", IN_A_SECTION)
    sections = [_Section(SECTIONS["tournaments"], cups, "tournaments" if more else None)]
    pots: list[MatchView] = []
    for name in ("live", "open"):
        views, _ = await spectator.matches([name], ON_A_PAGE, cups=False)
        own_pots = [view for view in views if games[view["game"]].is_pot(view)]
        rest = [view for view in views if view not in own_pots][:IN_A_SECTION]
        sections.append(await _match_section(spectator, name, rest, elsewhere=len(own_pots)))
        pots += own_pots
    pots.sort(key=lambda view: -view["pot"])
    sections.append(_Section(msg("Pots"), _match_links(spectator, pots), None))
    sections += await _contests(spectator)
    ended, _ = await spectator.matches(["ended"], IN_A_SECTION, cups=False)
    sections.append(await _match_section(spectator, "ended", ended))
    sections = [each for each in sections if each.cards or each.more]
    richest = (await spectator.services.store.read(Richest(spectator.hall, "", LEADERS))).leaders
    words = await spectator.words(
        _card_naming(richest), *(card for _, cards, _ in sections for card in cards)
    )
    return page(
        request,
        "lobby.html",
        spectator,
        words,
        title=hall_title(spectator),
        sections=sections,
        richest=richest,
    )


@routes.get(f"/hall/{{hall:{ID}}}/{{section:{'|'.join(SECTIONS)}}}")
async def section_page(request: web.Request) -> web.Response:
    spectator = await Spectator.of(request)
    name, page_number = request.match_info["section"], query_number(request, "page")
    cards, more = await _links(spectator, name, ON_A_PAGE, page_number)
    return page(
        request,
        "section.html",
        spectator,
        await spectator.words(*cards),
        title=SECTIONS[name],
        cards=cards,
        at=page_number,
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
    words = await spectator.words(*(_card_naming(ranked) for _, ranked in boards))
    has_seasons = bool((await seasons_of(spectator.services, hall))["beganAt"])
    return page(
        request,
        "leaders.html",
        spectator,
        words,
        title=msg("Leaderboards"),
        boards=[(heading, ranked) for heading, ranked in boards if ranked],
        has_seasons=has_seasons,
    )


async def _links(
    spectator: Spectator, section: str, size: int, page_number: int = 1
) -> tuple[list[Card], bool]:
    """A page of one of the lobby's lists, and whether another page follows."""
    if section == "tournaments":
        cups, more = await spectator.tournaments(size, page_number)
        return [_link(tournament_card(view, spectator.services[Games])) for view in cups], more
    matches, more = await spectator.matches([section], size, page_number)
    return _match_links(spectator, matches), more


async def _match_section(
    spectator: Spectator, name: str, views: Sequence[MatchView], elsewhere: int = 0
) -> _Section:
    """A list in the lobby. It leads to its own page if that has more, such as tournaments' tables."""
    beyond = Listed(spectator.hall, [name], offset=len(views) + elsewhere, limit=1)
    has_more = bool(await spectator.services.store.read(beyond))
    return _Section(SECTIONS[name], _match_links(spectator, views), name if has_more else None)


async def _contests(spectator: Spectator) -> list[_Section]:
    """The latest editions of each contest that the hall has played."""
    sections = []
    for contest in (each for game in spectator.services[Games].values() for each in game.contests):
        refs = await spectator.services.store.read(Listed(spectator.hall, [contest.machine], limit=EDITIONS))
        cards = [Card([contest.edition(ref)], page=contest.page(ref)) for ref in refs]
        sections += [_Section(contest.title, cards, None)] if cards else []
    return sections


def _match_links(spectator: Spectator, views: Sequence[MatchView]) -> list[Card]:
    games = spectator.services[Games]
    return [_link(match_card(view, games[view["game"]]), *_who_and_when(view)) for view in views]


def _who_and_when(view: MatchView) -> list[Text]:
    """What the summary of an ended match leaves out."""
    if is_running(view):
        return []
    players = Joined([Who(seat["addr"]) for seat in view["players"] if seat["addr"]])
    return [Joined([players, When(view["updatedAt"])], " · ")]


def _link(card: Card, *details: Text) -> Card:
    """A card cut down to its summary and its page, so that only their names are looked up."""
    return Card([card.summary, *details], page=card.page)


def _card_naming(ranked: Sequence[Ranked]) -> Card:
    """An empty card, only so that these players' names are looked up."""
    return Card([], names=[each.player for each in ranked])
