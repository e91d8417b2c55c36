"""/season: the running season, a past one, and the hall of fame."""

from collections.abc import Mapping, Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Choice, Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons
from bots.dispatch.requests import Audience
from bots.features.seasons import boards
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Text, msg
from core.machines.refusals import Refusal
from core.seasons.hall_of_fame import Place

PODIUM = 3
MOST_BUTTONS = 16
FAME_BUTTON = Button(msg("Hall of fame"), "fame", replaces=True)


async def season(call: Call) -> Card:
    services, board, games = call.services, call["game"], call.services[Games]
    seasons = await boards.seasons_of(services, call.hall)
    number = call["season"] or seasons["number"]
    if not seasons["beganAt"]:
        raise Refusal("not_allowed", "seasons_off")
    if number > seasons["number"]:
        raise Refusal("out_of_range", option="season", least=1, most=seasons["number"])
    record, own = await boards.record_of(services, call.hall, number), None
    if record:
        leaders, lines = record["boards"], [boards.dates_line(record)]
    elif number < seasons["number"]:
        raise Refusal("wrong_phase", "season_ending")
    elif board:
        ranking = await boards.ranking(services, call.hall, number, board, call.player)
        leaders, own = (
            {board: [boards.place_of(each) for each in ranking.leaders]},
            ranking.own and boards.place_of(ranking.own),
        )
        lines = [boards.status_line(seasons)]
    else:
        leaders, lines = await boards.leaders(services, call.hall, number), [boards.status_line(seasons)]
    shown = (
        {board: leaders.get(board, [])} if board else {name: top[:PODIUM] for name, top in leaders.items()}
    )
    lines += _board_lines(call, shown) or ["", msg("Nobody has scored.")]
    if own and own not in shown[board]:
        lines += ["…", Bold(boards.place_line(own))]
    if record and not board and (prizes := boards.prize_lines(record)):
        lines += ["", *prizes]
    others = [
        Button(_label(name, games), "season", {"game": name, "season": number}, replaces=True)
        for name in boards.board_names(games)[-MOST_BUTTONS:]
        if name != board
    ]
    last = [FAME_BUTTON] if seasons["number"] > 1 else []
    if seasons["isOn"] and not record and await call.is_manager():
        last.append(Button(msg("End it now"), "admin season"))
    return Card(
        lines,
        msg("🏆 {board}", board=boards.season_title(number)),
        [*rows(others), last],
        data={"season": number, "boards": shown, "items": shown.get(board, []), "you": own},
        page=boards.season_page(call.hall, number),
    )


def _board_lines(call: Call, shown: Mapping[str, Sequence[Place]]) -> list[Text]:
    lines: list[Text] = []
    for board, places in shown.items():
        rows_of_board = [
            Bold(boards.place_line(each)) if each["addr"] == call.player else boards.place_line(each)
            for each in places
        ]
        lines += [
            "",
            Bold(boards.board_title(board, call.services[Games])),
            *(rows_of_board or [msg("Nobody yet.")]),
        ]
    return lines


def _label(board: str, games: Games) -> Text:
    return games[board].title if board in games else boards.board_title(board, games)


async def fame(call: Call) -> Card:
    records, more = await boards.past_seasons(call.services, call.hall, call["page"], PAGE_SIZE)
    buttons = [
        Button(boards.season_title(each["number"]), "season", {"season": each["number"]}, replaces=True)
        for each in records
    ]
    turns = [*page_buttons(call, PAGE_SIZE + more), Button(msg("This season"), "season", replaces=True)]
    return Card(
        [boards.fame_card(each, call.hall).summary for each in records] or [msg("No season has ended yet.")],
        msg("🏛️ Hall of fame"),
        [*rows(buttons), turns],
        page=f"/hall/{call.hall}/seasons",
    )


def commands(games: Games) -> list[Command]:
    options = [
        Choice("game", msg("The board to show"), boards.board_names(games)),
        Number("season", msg("A season's number"), least=1),
    ]
    return [
        Command(
            "season",
            msg("See the season's leaders, and the hall of fame"),
            season,
            options,
            audience=Audience.ASIDE,
            in_menu=False,
        ),
        Command("fame", msg("See the hall of fame"), fame, [PAGE], audience=Audience.ASIDE, hidden=True),
    ]
