"""Opening, joining and leaving pots, practice and duels."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    ANY,
    MINE,
    ROUND,
    RUNNING,
    Amount,
    Button,
    Call,
    Card,
    Choice,
    Code,
    Command,
    Data,
    Duration,
    Luck,
    Match,
    Number,
    Outcome,
    Phrase,
    Player,
    Scope,
    Text,
    chips,
    has_room,
    msg,
    require_within_limit,
    table_receipt,
    typed,
)
from bots.games.shootout import kicking, words
from bots.games.shootout.views import shootout_view
from core.games.shootout.config import Config
from core.games.shootout.house import HOUSES
from core.games.shootout.moves import TableOptions, TopUp
from core.games.shootout.odds import best_play_chance
from core.games.shootout.pot import MIN_FEE, MIN_POT
from core.games.shootout.views import ShootoutView

PRACTICE_SECONDS = 600
MENU = [
    Button(msg("Practise kicks"), "shootout practice", {"winby": 1}, style="primary"),
    Button(msg("Penalty duel"), "shootout duel"),
    Button(msg("Start a pot"), "shootout new"),
]
WIN_BY = Number("winby", msg("The margin to win by, from 1 to 3; 2, if left out"), 1, 3)
TIMEOUT = Duration("timeout", msg("Time for each kick or round, from 30s to 55h; 2m, if left out"), most=None)


def _may_join(view: ShootoutView, player: str) -> bool:
    invited = view["invited"] if view["mode"] == "duel" else None
    return has_room(view, player) and (invited is None or invited["addr"] == player)


def _is_pot(view: ShootoutView, player: str) -> bool:
    return view["mode"] == "pot"


def _has_no_attempts(view: ShootoutView, player: str) -> bool:
    return view["mode"] == "duel" or not view["attempts"]


def _scopes(where: Callable[[ShootoutView, str], bool], *boards: str) -> list[Scope]:
    """Where to look for a match that was not named: in this channel, then in the whole hall."""
    return [Scope(boards or RUNNING, here=here, where=where) for here in (True, False)]


async def new(call: Call) -> Outcome:
    options = TableOptions(mode="pot", pot=call["pot"]) | _timeout_option(call)
    options |= await _house_options(call, call["config"] or "", "pro")
    return await call.open_table("shootout", call["fee"], **options)


async def practice(call: Call) -> Outcome:
    options = TableOptions(house=call["house"]) | await _house_options(call, "", call["house"])
    options |= TableOptions(mode="practice", timeout=PRACTICE_SECONDS)
    return await call.open_table("shootout", private=True, **options)


async def duel(call: Call) -> Outcome:
    options = TableOptions(mode="duel")
    if call["player"] is not None:
        options["player"] = call["player"]
    return await call.open_table("shootout", call["stake"], **options | _timeout_option(call))


def _timeout_option(call: Call) -> TableOptions:
    return {} if call["timeout"] is None else {"timeout": call["timeout"]}


async def _house_options(call: Call, config: str, house: str) -> TableOptions:
    """The options of a match against the house.

    They include the chance of winning, so that every card shows the same one without working it out.
    """
    config += f",winBy={call['winby']}" if call["winby"] else ""
    parsed = Config.parse(config)
    work, is_usual = partial(best_play_chance, parsed, house), parsed == Config(parsed.win_by)

    async def prepare() -> Callable[[], float]:
        return work

    # Each new set of constants takes thousands of trial kicks. The usual ones are worked out only once.
    chance = await (asyncio.to_thread(work) if is_usual else call.compute(prepare, key=(parsed, house)))
    is_exact = house == "pro" and is_usual  # Any other is good to about a point.
    return {
        "config": config,
        "chance": round(1000 * chance) if is_exact else 10 * max(1, round(100 * chance)),
    }


async def top_up(call: Call) -> Outcome:
    return await call.play("topup", **TopUp(amount=call["amount"], is_new=await call.is_new_wallet()))


async def receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    view = await shootout_view(call, outcome.ref.id)
    match = Code(view["id"])
    lines: dict[str, list[Text]] = {
        "open": [msg("Your pot {match} is open.", match=match), words.CREATORS_LOSE],
        "topup": [
            msg(
                "Thank you. Pot {match} holds {chips}. A top-up buys no share of it.",
                match=match,
                chips=chips(view["pot"]),
            )
        ],
        "watch": [msg("I will tell you when {match} is free.", match=match)],
        "cancel": [msg("You cancelled {match}, and what was in it went back.", match=match)],
    }
    return Card(lines[outcome.move], quiet=outcome.move == "cancel").about(view)


def rematch_options(call: Call, old: Data, rivals: Sequence[str]) -> Data | Card:
    """The options for a rematch's table, or a card that first asks for a new pot."""
    options = typed(TableOptions, old)
    if options["mode"] == "pot":
        require_within_limit(call, options["pot"])
        if not call["agreed"]:  # The button named only the fee.
            return _pot_offer(call["match"], options["pot"])
    # A duel's other seat is kept for the old opponent.
    return {**old, **TableOptions(player=rivals[0])} if options["mode"] == "duel" and rivals else old


def _pot_offer(match: str, pot: int) -> Card:
    ask = msg("A rematch needs a new pot, and nobody has put one up. It takes {chips}.", chips=chips(pot))
    label = msg("Put up {pot}", pot=pot)
    button = Button(label, "shootout rematch", {"match": match, "agreed": 1}, replaces=True, style="primary")
    return Card([ask, words.CREATORS_LOSE], buttons=[[button]], private=True)


async def rematch_receipt(call: Call, outcome: Outcome) -> Card:
    """The answer to a Rematch press, which is that of the command that the press stood for."""
    assert outcome.ref is not None
    mode = (await shootout_view(call, outcome.ref.id))["mode"]
    if outcome.move == "join" or mode == "practice":
        return await kicking.receipt(call, outcome)
    return await (receipt if mode == "pot" else table_receipt)(call, outcome)


SHOOTOUT = Match(game="shootout")
A_POT = replace(SHOOTOUT, scopes=[*_scopes(_is_pot), *ANY])
COMMANDS = [
    Command(
        "shootout new",
        msg("Put up a pot for others to try to win"),
        new,
        [
            Amount(
                "pot", msg("Chips that you put up. Most creators lose some"), least=MIN_POT, required=True
            ),
            Amount(
                "fee",
                msg("Chips that each attempt adds to the pot"),
                least=MIN_FEE,
                required=True,
                share_of=None,
            ),
            WIN_BY,
            TIMEOUT,
            Phrase("config", msg("Other constants, like goalWidth=6800"), longest=300),
        ],
        receipt=receipt,
    ),
    Command(
        "shootout practice",
        msg("Take on the house in private, for no chips"),
        practice,
        [Choice("house", msg("The rookie guesses; the pro plays well"), HOUSES, default="rookie"), WIN_BY],
        receipt=kicking.receipt,
        in_menu=False,
    ),
    Command(
        "shootout duel",
        msg("Challenge a player, or anyone, to penalties"),
        duel,
        [
            Player("player", msg("Who may accept; anyone, if left out"), others=True),
            Amount("stake", msg("Chips that each pays"), default=0),
            TIMEOUT,
        ],
        receipt=table_receipt,
    ),
    Command(
        "shootout join",
        msg("Pay a pot's fee and take on the house, or accept a duel"),
        lambda call: call.play("join"),
        [
            Luck("luck", msg("Any word, to stir into the draw")),
            replace(SHOOTOUT, scopes=[*_scopes(_may_join, "open"), *ANY]),
            ROUND,
        ],
        receipt=kicking.receipt,
        in_menu=False,
    ),
    Command(
        "shootout topup",
        msg("Add chips to a pot, for no share of it"),
        top_up,
        [Amount("amount", msg("How many chips to add"), least=1, required=True), A_POT],
        receipt=receipt,
        in_menu=False,
    ),
    Command(
        "shootout watch",
        msg("Be told when a busy pot is free"),
        lambda call: call.play("watch"),
        [replace(SHOOTOUT, scopes=[*_scopes(_is_pot, "live"), *_scopes(_is_pot)])],
        receipt=receipt,
        in_menu=False,
    ),
    Command(
        "shootout cancel",
        msg("Cancel your pot or duel before anyone has joined"),
        lambda call: call.play("cancel"),
        [
            replace(
                SHOOTOUT,
                scopes=[Scope(("open",), mine=True, where=_has_no_attempts), *MINE],
            )
        ],
        receipt=receipt,
        in_menu=False,
        only_for=msg("the host"),
    ),
]
