"""A hall's running season, its past ones, and the hall of fame."""

from aiohttp import web

from bots.features.seasons import boards
from bots.gamekit.plugin import Games
from bots.platforms.web.hall_pages import ON_A_PAGE
from bots.platforms.web.responses import page
from bots.platforms.web.spectator import ID, Spectator, query_number
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.seasons.standings import board_query
from core.store.reads import Ranked

routes = web.RouteTableDef()


@routes.get(f"/hall/{{hall:{ID}}}/seasons")
async def hall_of_fame(request: web.Request) -> web.Response:
    spectator, page_number = await Spectator.of(request), query_number(request, "page")
    services, hall = spectator.services, spectator.hall
    seasons = await boards.seasons_of(services, hall)
    records, more = await boards.past_seasons(services, hall, page_number, ON_A_PAGE)
    cards = [boards.fame_card(each, hall) for each in records]
    if seasons["beganAt"] and page_number == 1:
        cards.insert(0, Card([msg("This season")], page=boards.season_page(hall, seasons["number"])))
    words = await spectator.words(*cards)
    return page(
        request,
        "section.html",
        spectator,
        words,
        title=msg("Hall of fame"),
        cards=cards,
        at=page_number,
        more=more,
    )


@routes.get(f"/hall/{{hall:{ID}}}/season/{{number:[1-9][0-9]{{0,5}}}}")
async def season(request: web.Request) -> web.Response:
    spectator, number = await Spectator.of(request), int(request.match_info["number"])
    services, hall = spectator.services, spectator.hall
    seasons = await boards.seasons_of(services, hall)
    if record := await boards.record_of(services, hall, number):
        lines = [boards.dates_line(record), *boards.prize_lines(record)]
        leaders = {
            board: [Ranked(each["rank"], each["addr"], each["score"]) for each in places]
            for board, places in record["boards"].items()
        }
    elif seasons["beganAt"] and number == seasons["number"]:
        lines = [boards.status_line(seasons)]
        leaders = {
            board: list(
                (await services.store.read(board_query(hall, number, board, "", boards.LEADERS))).leaders
            )
            for board in boards.board_names(services[Games])
        }
    else:
        raise web.HTTPNotFound
    card = Card(lines, names=[each.player for ranked in leaders.values() for each in ranked])
    return page(
        request,
        "season.html",
        spectator,
        await spectator.words(card),
        title=boards.season_title(number),
        card=card,
        boards=[
            (boards.board_title(board, services[Games]), ranked)
            for board, ranked in leaders.items()
            if ranked
        ],
    )
