"""JSON for tools. docs/web.md describes each route."""

from aiohttp import web

from bots.gamekit.lookups import RUNNING
from bots.gamekit.plugin import Games
from bots.platforms.web.responses import json_response
from bots.platforms.web.spectator import ID, SERVICES, Spectator, Watched, number
from core.machines.machine import View
from core.store.reads import PersonalDataOf

LIST_SIZE, ENDED_SIZE, TURNS_A_PAGE, TABLES_A_PAGE = 50, 10, 50, 500
routes = web.RouteTableDef()


@routes.get(f"/json/game/{{id:{ID}}}")
async def game(request: web.Request) -> web.Response:
    match = await Watched.at(request)
    return json_response(request, await match.spectator.named(match.view), match.view["rev"])


@routes.get(f"/json/rev/{{id:{ID}}}")
async def rev(request: web.Request) -> web.Response:
    latest = (await Watched.at(request)).view["rev"]
    return json_response(request, latest, latest)


@routes.get(f"/json/history/{{id:{ID}}}")
async def history(request: web.Request) -> web.Response:
    match, page = await Watched.at(request), number(request, "page")
    view, last = match.view, page * TURNS_A_PAGE
    data = {
        "id": view["id"],
        "turn": _current_turn(view),
        "phase": view["phase"],
        "players": [{key: seat[key] for key in ("addr", "char") if key in seat} for seat in view["players"]],
        "turns": await match.records(last - TURNS_A_PAGE + 1, min(last, match.rounds)),
        "nextPage": page + 1 if match.rounds > last else None,
    }
    return json_response(request, data, view["rev"])


@routes.get(f"/json/history/{{id:{ID}}}/{{turn:[0-9]{{1,9}}}}")
async def turn(request: web.Request) -> web.Response:
    match = await Watched.at(request)
    [record] = await match.records(match.turn(request), match.turn(request))
    return json_response(request, record)  # It never changes, so neither does its tag.


@routes.get(f"/json/plan/{{id:{ID}}}/{{player:{ID}}}")
async def plan(request: web.Request) -> web.Response:
    match = await Watched.at(request)
    view, player = match.view, request.match_info["player"].lower()
    seat = next((each for each in view["players"] if each["addr"] == player), None)
    if seat is None:
        raise web.HTTPNotFound
    sealed = {
        "id": view["id"],
        "turn": _current_turn(view),
        "seat": seat["seat"],
        "revealed": False,
        "plan": "",
    }
    return json_response(request, sealed | match.game.plan(view, seat), view["rev"])


@routes.get(f"/json/games/{{player:{ID}}}")
async def games(request: web.Request) -> web.Response:
    player, page = request.match_info["player"].lower(), number(request, "page")
    spectator, name = await _whereabouts(request, player)
    installed, only = spectator.services[Games], request.query.get("game")
    if only is not None and only not in installed:
        raise web.HTTPNotFound
    found = {
        "open": await spectator.listed(["open"], LIST_SIZE, page, game=only),
        "live": await spectator.listed(["live"], LIST_SIZE, page, game=only),
        "ended": await spectator.listed(["ended"], ENDED_SIZE, page, game=only),
        "mine": await spectator.listed([*RUNNING, "ended"], LIST_SIZE, page, player, only),
    }
    lists = {
        key: [installed[view["game"]].summary(view) for view in views] for key, (views, _) in found.items()
    }
    following = page + 1 if any(more for _, more in found.values()) else None
    data = {
        "addr": player,
        "name": name,
        "hall": spectator.hall,
        **await spectator.named(lists),
        "nextPage": following,
    }
    return json_response(request, data)


@routes.get(f"/json/tournament/{{id:{ID}}}")
async def tournament(request: web.Request) -> web.Response:
    spectator, stored = await Spectator.at(request, "tournament")
    view, page = spectator.services.codec.snapshot(stored).view(None), number(request, "page")
    last = page * TABLES_A_PAGE
    paged = {
        "tables": view["tables"][last - TABLES_A_PAGE : last],
        "nextPage": page + 1 if len(view["tables"]) > last else None,
    }
    return json_response(request, await spectator.named(view | paged), stored.rev)


@routes.get(f"/json/tournament/{{id:{ID}}}/rev")
async def tournament_rev(request: web.Request) -> web.Response:
    _, stored = await Spectator.at(request, "tournament")
    return json_response(request, stored.rev, stored.rev)


def _current_turn(view: View) -> int:
    return int(view.get("turn") or view["round"] or 0)


async def _whereabouts(request: web.Request, player: str) -> tuple[Spectator, str]:
    """The hall that is asked for, or else the first public one of theirs, and their name there."""
    services, asked = request.app[SERVICES], request.query.get("hall", "").lower()
    for each in (await services.store.read(PersonalDataOf(player))).names:
        if each["player"] == player and asked in ("", each["hall"]):
            settings = await services.settings_of(each["hall"])
            if settings.public:
                return Spectator(services, each["hall"], settings), each["name"]
    raise web.HTTPNotFound
