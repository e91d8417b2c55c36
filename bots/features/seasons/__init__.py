"""Seasons: boards that start afresh, champions, and the hall of fame."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Commands, usage_lines
from bots.dispatch.feature import Feature, HelpTopic, Membership, RefusalWording
from bots.dispatch.notices import News
from bots.features.seasons import ending, settings, showing
from bots.gamekit.game_feature import games_in
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Text, msg
from core.machines.machine import Data, typed
from core.seasons.hall_of_fame import PastSeasonMachine
from core.seasons.machine import SEASONS, SeasonsMachine
from core.seasons.scoring import SUBSCRIPTIONS
from core.seasons.standings import STANDING, StandingMachine, StandingView

REFUSALS: RefusalWording = {
    "not_allowed.seasons_off": lambda d: msg(
        "Seasons are off in this hall. A manager can start them with {command}.",
        command=Code("/admin set season"),
    ),
    "too_late.season_over": lambda d: msg("That season is over already."),
    "wrong_phase.season_ending": lambda d: msg("A season is just ending. Try again in a moment."),
    "bad_option.season_prizes": lambda d: msg(
        "Give up to three amounts, largest first, like {example}, or write none.",
        example=Code("1000 500 250"),
    ),
}


def _help(commands: Commands) -> Card:
    lines: list[Text] = [
        msg("A season has boards of its own: points in each game, winnings at tables, and cup points."),
        msg("Only the first three matches a day between the same people count."),
        msg("A managers' cup of four or more gives a point for each entrant placed below you."),
        msg("Whoever leads a board at the end is a champion, with a title and a place in the hall of fame."),
        "",
        *usage_lines([commands["season"], commands["admin season"]]),
    ]
    return Card(lines, msg("Seasons"), [[Button(msg("This season"), "season")]])


async def _export(call: Call, member: Membership) -> Data:
    view = await call.services.engine.view(member.hall, STANDING.ref(member.hall, member.player))
    return {"seasons": typed(StandingView, view)["seasons"] if view else {}}


FEATURE = Feature(
    name="seasons",
    machines=[SeasonsMachine(), StandingMachine(), PastSeasonMachine()],
    subscriptions=SUBSCRIPTIONS,
    errands={SEASONS: ending.count},
    commands=[ending.COMMAND],
    commands_for=lambda features: showing.commands(games_in(features)),
    settings=[settings.PERIOD, settings.PRIZES, settings.CHAMPION_ROLE],
    on_setting=settings.on_setting,
    refusals=REFUSALS,
    news=[News(SEASONS, ending.ended_card)],
    log_lines={ending.CLOSED: ending.log_line},
    ledger_lines={"season_prize": lambda posting: msg("a season's prize")},
    help={"seasons": HelpTopic(msg("Seasons"), _help)},
    export=_export,
    on_pairing=settings.on_pairing,
)
