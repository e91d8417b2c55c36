"""How a player hears that it is their turn."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Choice
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.engine.journal import Outcome
from core.machines.machine import Move
from core.players.reminders import Notify, NotifyChanged
from core.players.state import member_ref

MODES = {
    "channel": msg("I will mention you in the match's channel when it is your turn."),
    "dm": msg("I will tell you in a private chat when it is your turn, or in the channel if I can't."),
    "off": msg("I will not tell you when it is your turn. Deadlines still run."),
}


async def notify(call: Call) -> Outcome:
    private_channel = await call.private_channel() if call["mode"] == "dm" else ""
    move = Move("notify", args=Notify(mode=call["mode"], private_channel=private_channel))
    return await call.submit(member_ref(call.hall, call.player), move)


async def receipt(call: Call, outcome: Outcome) -> Card:
    mode = outcome.events[0].read(NotifyChanged)["mode"]
    return Card([MODES[mode]], data={"notify": mode})


COMMAND = Command(
    "notify",
    msg("Choose how you hear that it is your turn"),
    notify,
    [Choice("mode", msg("Where I should tell you"), list(MODES), required=True)],
    receipt=receipt,
    when_barred=True,
)
