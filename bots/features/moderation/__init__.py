"""Keeping order: looking into members, bars, voids, reversals, resets and statistics."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Commands, usage_lines
from bots.dispatch.feature import Feature, HelpTopic, Membership
from bots.dispatch.notices import News
from bots.features.moderation import bars, inspecting, resets, reversals, statistics, voiding
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, msg
from core.machines.machine import Data
from core.order.machine import CORRECTIONS, RESET_DONE, CorrectionsMachine

HELPED = ("stats", "player", "reverse", "ban", "unban", "void", "reset", "log")


async def _export(call: Call, membership: Membership) -> Data:
    hall, player = await call.services.hall_view(membership.hall), membership.player
    return {"barred": player in hall["barred"], "barredUntil": hall["barEnds"].get(player)}


def _help(known: Commands) -> Card:
    lines = [
        *usage_lines([known[f"admin {name}"] for name in HELPED]),
        msg("{command} posts each of these acts as it happens.", command=Code("/admin set mod_log")),
    ]
    buttons = [Button(msg("Statistics"), "admin stats"), Button(msg("Look up a member"), "admin player")]
    return Card(lines, msg("Keeping order"), [buttons])


FEATURE = Feature(
    name="moderation",
    machines=[CorrectionsMachine()],
    pending_work=resets.advance_resets,
    commands=[
        voiding.COMMAND,
        *bars.COMMANDS,
        *inspecting.COMMANDS,
        *reversals.COMMANDS,
        resets.COMMAND,
        statistics.COMMAND,
    ],
    refusals={**bars.REFUSALS, **reversals.REFUSALS},
    news=[News.plain(CORRECTIONS, {RESET_DONE: resets.done_card})],
    log_lines={**voiding.LOG_LINES, **bars.LOG_LINES, **reversals.LOG_LINES, **resets.LOG_LINES},
    ledger_lines={
        "reversal": lambda posting: msg("reversed by a manager"),
        "reset": lambda posting: msg("reset by a manager"),
    },
    help={"order": HelpTopic(msg("Keeping order"), _help)},
    export=_export,
)
