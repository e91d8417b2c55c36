"""Rocket's commands."""

from collections.abc import Awaitable
from dataclasses import replace

from bots.api import (
    JOINABLE,
    ROUND,
    Amount,
    Audience,
    Bold,
    Call,
    Card,
    Choice,
    Command,
    Luck,
    Match,
    Number,
    Outcome,
    Refusal,
    cancel_command,
    is_running,
    is_seated,
    kick_command,
    leave_command,
    msg,
    own_card,
    table_receipt,
    typed,
)
from bots.games.rocket import cards, menu
from core.games.rocket.daring import RISKS
from core.games.rocket.flight import MAX_LOAD, PAYLOAD_WEIGHT, Load
from core.games.rocket.moves import LoadMove, RaceOptions
from core.games.rocket.rules import SEATS
from core.games.rocket.views import RaceView, mission_of

FUEL = Number("fuel", msg("Fuel, from 0 to 100"), 0, MAX_LOAD, secret=True)
PAYLOAD = Number("payload", msg("Payload, from 0 to 100"), 0, MAX_LOAD, secret=True)
LUCK = Luck("luck", msg("Any word, to stir into the draw"))
RISK = Number(
    "risk",
    msg("In a daring race, the load: from 1, the lightest, to 5"),
    RISKS[0],
    RISKS[-1],
    secret=True,
    by_name=True,
)
SCORING = Choice(
    "scoring",
    msg("Daring has five loads, and the heaviest to survive wins. Cargo counts payload twice"),
    list(PAYLOAD_WEIGHT),
    default="classic",
)
RACE = Match(game="rocket")
LOAD_OPTIONS = [FUEL, PAYLOAD, LUCK, RACE, ROUND, RISK]


async def new(call: Call) -> Card | Outcome:
    opening = call.open_table("rocket", call["bid"], **RaceOptions(scoring=call["scoring"]))
    return await _unless_practising(call, opening)


async def practice(call: Call) -> Card | Outcome:
    opening = call.open_table("rocket", bots=SEATS - 1, private=True, **RaceOptions(scoring=call["scoring"]))
    return await _unless_practising(call, opening)


async def _unless_practising(call: Call, sitting: Awaitable[Outcome]) -> Card | Outcome:
    """Take a seat.

    A pilot has one table at a time, so an unfinished practice is brought back to be dealt with.
    """
    try:
        return await sitting
    except Refusal as refusal:
        if (refusal.code, refusal.why) != ("already_seated", "elsewhere"):
            raise
        view = typed(RaceView, await call.match_view(refusal.details["match"]))
        if view["channel"]:
            raise
        card = await own_card(call, view)
        note = Bold(msg("You are still in this practice race. Finish it or cancel it first."))
        return replace(card, lines=[note, *card.lines], refusal=refusal.code)


async def stakes(call: Call) -> Card:
    return menu.stakes_card(call["scoring"], call.settings.max_amount, call.token)


async def pick(call: Call) -> Card | Outcome:
    """Join with a load or, for a pilot who is seated, change it. One button serves both."""
    view = await _own_view(call, call["match"])
    return await _with_load(call, "load" if is_seated(view, call.player) else "join")


async def join(call: Call) -> Card | Outcome:
    return await _with_load(call, "join")


async def preview_load(call: Call) -> Card:
    view = await _own_view(call, call["match"])
    if not is_running(view):
        raise Refusal("match_over")
    if mission_of(view).is_daring:
        raise Refusal("bad_option", "daring")
    load = Load(call["fuel"], call["payload"])
    return cards.load_preview(
        view, call.player, load, call.carried("luck"), launching=bool(call["launching"])
    )


async def _with_load(call: Call, move: str) -> Card | Outcome:
    """Make a move that takes a load, or show the picker if none was given.

    The rules ask for a load last, so nobody picks one for a race that is full or over.
    """
    args = LoadMove()
    if call.given("fuel"):
        args["fuel"] = call["fuel"]
    if call.given("payload"):
        args["payload"] = call["payload"]
    if call.given("risk"):
        args["risk"] = call["risk"]
    try:
        return await _unless_practising(call, call.play(move, **args))
    except Refusal as refusal:
        if refusal.code != "load_needed":
            raise
    view = await _own_view(call, call["match"])
    return cards.load_picker(view, call.player, call.carried("luck"), launching=move == "start")


async def _own_view(call: Call, match: str) -> RaceView:
    return typed(RaceView, await call.match_view(match, as_player=True))


async def load_receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    return cards.sealed_receipt(await _own_view(call, outcome.ref.id), call.player)


NEW = Command(
    "rocket new",
    msg("Open a race"),
    new,
    [Amount("bid", msg("Chips that each pilot pays; none, if left out"), default=0), SCORING],
    receipt=table_receipt,
)
COMMANDS = [
    NEW,
    Command(
        "rocket practice",
        msg("Race three house bots in private, for free"),
        practice,
        [SCORING],
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "rocket join",
        msg("Join a race with a secret load"),
        join,
        [FUEL, PAYLOAD, LUCK, replace(RACE, scopes=JOINABLE), ROUND, RISK],
        receipt=load_receipt,
        in_menu=False,
    ),
    Command(
        "rocket load",
        msg("Set or change your secret load"),
        lambda call: _with_load(call, "load"),
        LOAD_OPTIONS,
        receipt=load_receipt,
        in_menu=False,
    ),
    Command(
        "rocket start",
        msg("Launch your race"),
        lambda call: _with_load(call, "start"),
        LOAD_OPTIONS,
        receipt=load_receipt,
        in_menu=False,
    ),
    leave_command("rocket"),
    kick_command("rocket"),
    cancel_command("rocket"),
    Command(
        "rocket stakes",
        msg("Choose a bid"),
        stakes,
        [replace(SCORING, by_name=True)],
        audience=Audience.ASIDE,
        hidden=True,
    ),
    # For the bid that is chosen. Its answer takes the choice's place, even where the whole chat sees that.
    replace(NEW, name="rocket open", audience=Audience.ASIDE, hidden=True),
    Command("rocket pick", msg("Join or load"), pick, LOAD_OPTIONS, receipt=load_receipt, hidden=True),
    Command(
        "rocket weigh",
        msg("Your own load"),
        preview_load,
        [
            replace(FUEL, required=True),
            replace(PAYLOAD, required=True),
            LUCK,
            RACE,
            ROUND,
            Number("launching", msg("Whether confirming also launches"), 0, 1, hidden=True),
        ],
        hidden=True,
    ),
]
