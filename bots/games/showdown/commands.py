"""Opening, joining and leaving a showdown."""

from collections.abc import Sequence
from dataclasses import replace

from bots.api import (
    JOINABLE,
    PAGE,
    RUNNING,
    Amount,
    Audience,
    Button,
    Call,
    Card,
    Choice,
    Command,
    Data,
    Duration,
    Fields,
    Joined,
    Number,
    Outcome,
    Player,
    Refusal,
    cancel_command,
    leave_command,
    listing,
    msg,
    rows,
    table_receipt,
)
from bots.games.showdown.options import FIGHT, Facing, Hex
from bots.games.showdown.planning import builder_receipt
from bots.games.showdown.setup import setup
from bots.games.showdown.views import fight_view, find_fights
from core.games.showdown import views
from core.games.showdown.moves import MODES, Join, TableOptions
from core.games.showdown.rule_data import GAME, LISTS
from core.games.showdown.views import FightView

PRIVATE_SECONDS = 1800  # Longer than a live table's turn, since nobody is called to a private one.
LINES_SHOWN = 8
SEATS = Number("seats", msg("Gunfighters, from 2 to 4"), GAME["min_players"], GAME["max_players"])
STAKE = Amount("stake", msg("Chips that each pays; none, if left out"), default=0)
TURNS = Number(
    "turns",
    msg("Turns, from 10 to 30; 20 if left out, or 12 in Hearts"),
    GAME["min_max_turns"],
    GAME["max_max_turns"],
)
TIMEOUT = Duration(
    "timeout", msg("Time for each turn, from 5m (1m in Hearts) to 30d; 2d, if left out"), most=None
)
MODE = Choice("mode", msg("How the game is played; classic, if left out"), MODES, by_name=True)
START = [Hex("hex", msg("The hex that you start in")), Facing("facing", msg("N, NE, SE, S, SW or NW"))]


async def new(call: Call) -> Outcome:
    settings = TableOptions(
        seats=call["seats"], turns=call["turns"], timeout=call["timeout"], mode=call["mode"]
    )
    return await call.open_table("showdown", call["stake"], **_without_none({**settings, **_start(call)}))


async def join(call: Call) -> Outcome:
    return await call.play("join", **_without_none(_start(call)))


async def practice(call: Call) -> Outcome:
    options = TableOptions(
        seats=call["seats"] or GAME["min_players"], timeout=PRIVATE_SECONDS, mode=call["mode"]
    )
    return await call.open_table(
        "showdown", bots=options["seats"] - 1, private=True, **_without_none(options)
    )


async def tutorial(call: Call) -> Outcome:
    options = TableOptions(
        tutorial=True, turns=GAME["min_max_turns"], timeout=PRIVATE_SECONDS, mode=call["mode"]
    )
    return await call.open_table("showdown", bots=1, private=True, **options)


def _start(call: Call) -> Join:
    return Join(hex=call["hex"], facing=call["facing"])


def _without_none(options: Fields) -> Data:
    """Drop the options that the player left out, so that the rules use their defaults."""
    return {name: value for name, value in options.items() if value is not None}


def rematch_options(call: Call, options: Data, rivals: Sequence[str]) -> Data:
    """The old table's options, less where its host chose to start."""
    return {name: value for name, value in options.items() if name not in Join.__optional_keys__}


async def confirm_surrender(call: Call) -> Card:
    view = await fight_view(call, call["match"], as_player=True)
    if view["phase"] != "planning":
        raise Refusal("wrong_phase", "finished" if view["phase"] == "cancelled" else view["phase"])
    if "ownSeat" not in view:
        raise Refusal("not_seated")
    if view["players"][view["ownSeat"]]["status"] != "alive":
        raise Refusal("out_of_fight")
    sure = Button(msg("Yes, surrender"), "showdown surrender", call.carried(), replaces=True, style="danger")
    back = Button(msg("No, fight on"), "showdown plan", call.carried(), replaces=True)
    stake = [msg("Your stake stays in the pot.")] if view["stake"] else []
    return Card([Joined([msg("Surrender? You are out for good."), *stake], " ")], buttons=[[sure, back]])


async def surrender_receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    return Card([msg("You surrendered.")], quiet=True).about(await fight_view(call, outcome.ref.id))


async def games(call: Call) -> Card:
    player = call["player"] or call.player

    async def page(boards: Sequence[str], size: int, of: str = "") -> list[FightView]:
        return await find_fights(call, boards, of, size, call["page"])

    found = {
        "open": await page(["open"], LISTS["limit"]),
        "live": await page(["live"], LISTS["limit"]),
        "ended": await page(["ended"], LISTS["ended_limit"]),
        "mine": await page([*RUNNING, "ended"], LISTS["limit"], player),
    }
    newest = {view["id"]: view for name in ("mine", "open", "live", "ended") for view in found[name]}
    lines, buttons = listing(call, list(newest.values())[:LINES_SHOWN])
    data = {"addr": player} | {name: list(map(views.summary, each)) for name, each in found.items()}
    return Card(lines or [msg("There are none on this page.")], msg("Showdowns"), rows(buttons), data=data)


NEW = Command(
    "showdown new",
    msg("Open a gunfight"),
    new,
    [SEATS, STAKE, TURNS, TIMEOUT, *START, MODE],
    receipt=table_receipt,
)
COMMANDS = [
    NEW,
    Command(
        "showdown tutorial",
        msg("Learn to aim, shoot and move, in private"),
        tutorial,
        [replace(MODE, description=msg("Which lessons; hearts, if left out"), default="hearts")],
        receipt=builder_receipt,
    ),
    Command(
        "showdown practice",
        msg("Fight house bots in private, for free"),
        practice,
        [SEATS, MODE],
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "showdown join",
        msg("Join a gunfight"),
        join,
        [*START, replace(FIGHT, scopes=JOINABLE)],
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "showdown surrender",
        msg("Give up a fight that is under way"),
        lambda call: call.play("surrender"),
        [FIGHT],
        receipt=surrender_receipt,
        in_menu=False,
    ),
    leave_command("showdown"),
    cancel_command("showdown"),
    Command(
        "showdown games",
        msg("List showdowns, yours first"),
        games,
        [Player("player", msg("Whose to put first")), PAGE],
        audience=Audience.ASIDE,
        in_menu=False,
    ),
    Command(
        "showdown setup",
        msg("Set up a gunfight"),
        setup,
        [TIMEOUT, SEATS, MODE],
        audience=Audience.ASIDE,
        hidden=True,
    ),
    # The setup's last step. Its answer takes the setup's place, even where the whole chat sees that.
    replace(NEW, name="showdown open", audience=Audience.ASIDE, hidden=True),
    Command("showdown give_up", msg("Confirm a surrender"), confirm_surrender, [FIGHT], hidden=True),
]
