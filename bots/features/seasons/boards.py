"""Reads a season's boards, and words a season, for chats and for the site."""

from collections.abc import Mapping, Sequence
from functools import partial

from bots.dispatch.leavers import without_leavers
from bots.dispatch.services import Services
from bots.gamekit.plugin import Games
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Joined, Text, When, Who, chips, msg
from core.machines.machine import typed
from core.seasons.hall_of_fame import Place, SeasonRecord, champions_of, past_season_ref
from core.seasons.machine import SeasonsView, seasons_ref, viewed_seasons
from core.seasons.standings import CHIPS, CUPS, board_query
from core.store.reads import Ranked, Ranking
from core.time_zones import date_in

LEADERS = 10
NAMED_IN_A_LINE = 3


async def seasons_of(services: Services, hall: str) -> SeasonsView:
    return viewed_seasons(await services.engine.view(hall, seasons_ref(hall)))


async def record_of(services: Services, hall: str, number: int) -> SeasonRecord | None:
    view = await services.engine.view(hall, past_season_ref(hall, number))
    return typed(SeasonRecord, view) if view else None


async def past_seasons(
    services: Services, hall: str, page: int, size: int
) -> tuple[list[SeasonRecord], bool]:
    """A page of the hall of fame, newest first, and whether another follows."""
    newest = (await seasons_of(services, hall))["number"] - 1 - (page - 1) * size
    found = [await record_of(services, hall, number) for number in range(newest, max(newest - size, 0), -1)]
    return [each for each in found if each], newest > size


def board_names(games: Games) -> list[str]:
    return [*games, CHIPS, CUPS]


def board_title(board: str, games: Games) -> Text:
    if board in (CHIPS, CUPS):
        return msg("Winnings") if board == CHIPS else msg("Cup points")
    return msg("{game}: {measure}", game=games[board].title, measure=games[board].points_name)


async def ranking(services: Services, hall: str, number: int, board: str, player: str = "") -> Ranking:
    read = partial(services.store.read, board_query(hall, number, board, player, LEADERS))
    return await without_leavers(services, hall, read)


async def leaders(services: Services, hall: str, number: int) -> dict[str, list[Place]]:
    """The top of each board that has anyone on it."""
    found = {board: await ranking(services, hall, number, board) for board in board_names(services[Games])}
    return {board: [place_of(each) for each in top.leaders] for board, top in found.items() if top.leaders}


def place_of(ranked: Ranked) -> Place:
    return Place(rank=ranked.rank, addr=ranked.player, score=ranked.score)


def place_line(place: Place) -> Text:
    return msg(
        "#{rank} {player} · {score}", rank=place["rank"], player=Who(place["addr"]), score=place["score"]
    )


def season_title(number: int) -> Text:
    return msg("Season {number}", number=number)


def status_line(seasons: SeasonsView) -> Text:
    if not seasons["isOn"]:
        return msg("Seasons are off, so nothing is being counted.")
    return (
        msg("It ends: {when}.", when=When(seasons["endsAt"]))
        if seasons["endsAt"]
        else msg("It has just begun.")
    )


def dates_line(record: SeasonRecord) -> Text:
    return msg("From {began} to {ended}", began=When(record["beganAt"]), ended=When(record["endedAt"]))


def champion_lines(boards: Mapping[str, Sequence[Place]], games: Games, *, ping: bool = False) -> list[Text]:
    lines: list[Text] = []
    for board, places in boards.items():
        who = _named([each["addr"] for each in places if each["rank"] == 1], ping)
        lines.append(
            Joined([Joined(["👑", Bold(board_title(board, games))], " "), who, places[0]["score"]], " · ")
        )
    return lines or [msg("Nobody has scored.")]


def prize_lines(record: SeasonRecord) -> list[Text]:
    paid = sorted(record["paid"].items(), key=lambda each: -each[1])
    winners: list[Text] = [Joined([Who(player), chips(amount)], " +") for player, amount in paid[:LEADERS]]
    lines: list[Text] = (
        [msg("Prizes: {winners}", winners=Joined(winners + ["…"] * (len(paid) > LEADERS)))] if paid else []
    )
    if sum(record["paid"].values()) < record["due"]:
        lines.append(
            msg(
                "The house held less than the {chips} due, so the prizes were cut.",
                chips=chips(record["due"]),
            )
        )
    return lines


def fame_card(record: SeasonRecord, hall: str) -> Card:
    """A season's line in the hall of fame."""
    champions = champions_of(record["boards"])
    who = _named(champions) if champions else msg("Nobody has scored.")
    year = date_in("UTC", (record["beganAt"] + record["endedAt"]) / 2).year  # Its ends may be at New Year.
    line = Joined([Bold(season_title(record["number"])), str(year), who], " · ")
    return Card([line], page=season_page(hall, record["number"]))


def season_page(hall: str, number: int) -> str:
    return f"/hall/{hall}/season/{number}"


def _named(players: Sequence[str], ping: bool = False) -> Text:
    names: list[Text] = [Who(player, ping) for player in players[:NAMED_IN_A_LINE]]
    return Joined([*names, f"+{len(players) - len(names)}"] if len(players) > len(names) else names)
