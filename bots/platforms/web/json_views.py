"""The site's JSON routes, for other programs. docs/web.md describes each."""

from collections.abc import Sequence
from typing import TypedDict

from aiohttp import web

from bots.gamekit.lookups import RUNNING
from bots.gamekit.plugin import Games
from bots.platforms.web.json_shapes import CupPage, History, HistoryPlayer, MatchLists, Plan, PlayersGames
from bots.platforms.web.responses import json_response
from bots.platforms.web.spectator import ID, SERVICES, PublicMatch, Spectator, public_tournament, query_number
from core.machines.machine import Fields, typed
from core.matches.views import MatchView, SeatView
from core.store.reads import PersonalDataOf

LIST_SIZE, ENDED_SIZE, TURNS_A_PAGE, TABLES_A_PAGE = 50, 10, 50, 500
NOT_SEATED = -1
routes = web.RouteTableDef()


class _WithTurn(TypedDict, total=False):
    """What a game's view may add, if it numbers its turns apart from its rounds."""

    turn: int


class _NameRow(TypedDict):
    """One of `PersonalData.names`."""

    player: str
    hall: str
    name: str


@routes.get(f"/json/game/{{id:{ID}}}")
async def game(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    return json_response(request, await match.spectator.named(match.view), match.view["rev"])


@routes.get(f"/json/rev/{{id:{ID}}}")
async def rev(request: web.Request) -> web.Response:
    latest = (await PublicMatch.at(request)).view["rev"]
    return json_response(request, latest, latest)


@routes.get(f"/json/history/{{id:{ID}}}")
async def history(request: web.Request) -> web.Response:
    match, page = await PublicMatch.at(request), query_number(request, "page")
    view, last = match.view, page * TURNS_A_PAGE
    data: History = {
        "id": view["id"],
        "turn": _current_turn(view),
        "phase": view["phase"],
        "players": [_history_player(seat) for seat in view["players"]],
        "turns": await match.records(last - TURNS_A_PAGE + 1, min(last, match.rounds)),
        "nextPage": page + 1 if match.rounds > last else None,
    }
    return json_response(request, data, view["rev"])


@routes.get(f"/json/history/{{id:{ID}}}/{{turn:[0-9]{{1,9}}}}")
async def turn(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    [record] = await match.records(match.turn(request), match.turn(request))
    return json_response(request, record)  # It never changes, so neither does its tag.


@routes.get(f"/json/plan/{{id:{ID}}}/{{player:{ID}}}")
async def plan(request: web.Request) -> web.Response:
    match = await PublicMatch.at(request)
    view, player = match.view, request.match_info["player"].lower()
    seat = next((each for each in view["players"] if each["addr"] == player), None)
    blank: Plan = {
        "id": view["id"],
        "turn": _current_turn(view),
        "seat": seat["seat"] if seat else NOT_SEATED,
        "committed": False,
        "revealed": False,
        "plan": "",
    }
    return json_response(request, {**blank, **(match.game.plan(view, seat) if seat else {})}, view["rev"])


@routes.get(f"/json/games/{{player:{ID}}}")
async def games(request: web.Request) -> web.Response:
    player, page = request.match_info["player"].lower(), query_number(request, "page")
    spectator, name = await _public_hall_of(request, player)
    installed, only = spectator.services[Games], request.query.get("game")
    if only is not None and only not in installed:
        raise web.HTTPNotFound
    more_follow: list[bool] = []

    async def summaries(boards: Sequence[str], size: int, of_player: str = "") -> list[Fields]:
        views, more = await spectator.matches(boards, size, page, of_player, only)
        more_follow.append(more)
        return [installed[view["game"]].summary(view) for view in views]

    lists: MatchLists = {
        "open": await summaries(["open"], LIST_SIZE),
        "live": await summaries(["live"], LIST_SIZE),
        "ended": await summaries(["ended"], ENDED_SIZE),
        "mine": await summaries([*RUNNING, "ended"], LIST_SIZE, player),
    }
    lists = await spectator.named(lists)
    data: PlayersGames = {
        "addr": player,
        "name": name,
        "hall": spectator.hall,
        **lists,
        "nextPage": page + 1 if any(more_follow) else None,
    }
    return json_response(request, data)


@routes.get(f"/json/tournament/{{id:{ID}}}")
async def tournament(request: web.Request) -> web.Response:
    spectator, view = await public_tournament(request)
    page = query_number(request, "page")
    last = page * TABLES_A_PAGE
    paged: CupPage = {
        **view,
        "tables": view["tables"][last - TABLES_A_PAGE : last],
        "nextPage": page + 1 if len(view["tables"]) > last else None,
    }
    return json_response(request, await spectator.named(paged), view["rev"])


@routes.get(f"/json/tournament/{{id:{ID}}}/rev")
async def tournament_rev(request: web.Request) -> web.Response:
    _, stored = await Spectator.at(request, "tournament")
    return json_response(request, stored.rev, stored.rev)


def _current_turn(view: MatchView) -> int:
    return int(typed(_WithTurn, view).get("turn") or view["round"] or 0)


def _history_player(seat: SeatView) -> HistoryPlayer:
    own = typed(HistoryPlayer, seat)
    return {"addr": own["addr"], "char": own["char"]} if "char" in own else {"addr": own["addr"]}


async def _public_hall_of(request: web.Request, player: str) -> tuple[Spectator, str]:
    """The hall that is asked for, or else the first public one of theirs, and their name there."""
    services, asked = request.app[SERVICES], request.query.get("hall", "").lower()
    for row in (await services.store.read(PersonalDataOf(player))).names:
        each = typed(_NameRow, row)
        if each["player"] == player and asked in ("", each["hall"]):
            settings = await services.settings_of(each["hall"])
            if settings.public:
                return Spectator(services, each["hall"], settings), each["name"]
    raise web.HTTPNotFound
