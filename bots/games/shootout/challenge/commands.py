"""Facing today's keeper, and looking back at an earlier one."""

from dataclasses import dataclass
from datetime import date

from bots.api import Call, Card, Choice, Command, Move, Number, Option, Outcome, Refusal, digest, msg, typed
from bots.games.shootout.challenge import cards
from bots.games.shootout.challenge.days import calendar_of, day_view, running_day
from core.games.shootout.challenge.calendar import new_day
from core.games.shootout.challenge.day import KICKS
from core.games.shootout.challenge.habits import SIDES
from core.games.shootout.challenge.refs import CALENDAR, calendar_ref, day_ref
from core.games.shootout.challenge.views import DayView, Kicked, TakeKick


@dataclass(frozen=True)
class Date(Option):
    async def read(self, text: str, call: Call) -> str:
        try:
            return date.fromisoformat(text).isoformat()
        except ValueError:
            raise Refusal("bad_option", "day") from None


async def challenge(call: Call) -> Card | Outcome:
    """Show the day that is named, or else today, which the first to ask for it opens."""
    if call["day"] and (view := await day_view(call, call["day"])):
        return cards.own_card(view)
    calendar = await calendar_of(call, call.hall)
    today = new_day(call.now, call.settings.timezone, calendar["day"])
    is_running = call.now < calendar["endsAt"]
    if call["day"] and (is_running or call["day"] != today["day"]):
        raise Refusal("no_such_day", day=call["day"])
    call.require_game_on("shootout")
    if is_running:
        return await _latest_card(call)
    move = Move("open", args=today, creates=CALENDAR, secret=call.new_secret())
    return await call.submit(calendar_ref(call.hall), move)


async def _latest_card(call: Call, outcome: Outcome | None = None) -> Card:
    view = await day_view(call, (await calendar_of(call, call.hall))["day"] or "")
    if view is None:  # The request has come again, after the hall joined another.
        raise Refusal("too_late", "challenge")
    return cards.own_card(view)


async def shoot(call: Call) -> Outcome:
    view = await running_day(call, call.hall, call.player)
    if view is None or cards.keeper_mark(view) != call["keeper"]:
        raise Refusal("too_late", "challenge")
    if not view["own"]:  # As with a match, what has begun may be finished.
        call.require_game_on("shootout")
    args = TakeKick(side=call["side"], at=call["at"], nonce=digest(call.token), channel=call.table_channel)
    return await call.submit(day_ref(call.hall, view["day"]), Move("kick", args=args))


async def kick_receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    kicked, seen = outcome.events[0].read(Kicked), await call.view(outcome.ref)
    if seen is None:
        raise Refusal("too_late", "challenge")
    view = typed(DayView, seen)
    return cards.own_card(view, kicked["kick"] if kicked["number"] == len(view["own"]) else None)


COMMANDS = [
    Command(
        "shootout challenge",
        msg("Read the hall's keeper of the day, and take five kicks at him"),
        challenge,
        [Date("day", msg("An earlier day to look back on, like 2027-01-15"))],
        receipt=_latest_card,
    ),
    Command(
        "shootout shoot",
        msg("Shoot at the keeper of the day"),
        shoot,
        [
            Choice("side", msg("Where to shoot"), SIDES, required=True),
            Number("at", msg("The kick that a button was made for"), 0, KICKS - 1),
            Option("keeper", msg("The keeper that a button was made for")),
        ],
        receipt=kick_receipt,
        hidden=True,
    ),
]
