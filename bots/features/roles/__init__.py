"""Giving and taking the chat roles that the shop sells and that champions hold."""

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, Membership
from bots.dispatch.notices import News
from bots.dispatch.role_offers import FAULTS
from bots.features.roles import tasks
from bots.presentation.cards import Card
from bots.presentation.text import Joined, RoleTag, Text, Who, chips, msg
from core.machines.machine import Data, Event
from core.roles.holdings import ROLES, Failed
from core.roles.machine import FAILED, TASK, RolesMachine


def _failure(event: Event, *, ping: bool = False) -> list[Text]:
    failed = event.read(Failed)
    role, player = RoleTag(failed["role"]), Who(failed["player"], ping and bool(failed["name"]))
    if failed["task"] == "take":
        what = msg(
            "I could not take {role} back from {player}, and will keep trying.", role=role, player=player
        )
    elif failed["name"]:
        what = msg(
            "I could not give {player} the role of {item}. Refunded: {chips}.",
            player=player,
            item=failed["name"],
            chips=chips(failed["refund"]),
        )
    else:
        what = msg("I could not give the champion {player} {role}.", player=player, role=role)
    return [Joined(["⚠️", what], " "), FAULTS[failed["fault"]]]


async def _export(call: Call, member: Membership) -> Data:
    held = await tasks.holdings(call.services, member.hall, member.player)
    return {
        "roles": [
            {"role": each["offer"]["role"], "until": each["until"], "season": each["season"]}
            for each in held.values()
        ]
    }


FEATURE = Feature(
    name="roles",
    machines=[RolesMachine()],
    subscriptions=[ROLES.following_members()],
    news=[
        News.task(ROLES.kind, TASK, tasks.carry_out),
        News.plain(ROLES.kind, {FAILED: lambda event: Card([Joined(_failure(event, ping=True), " ")])}),
    ],
    log_lines={FAILED: lambda entry: Joined(_failure(entry.events[0]), " ")},
    refusals={
        "not_allowed.role": lambda d: Joined([msg("I can't give that role."), FAULTS[d["fault"]]], " "),
        "not_allowed.no_roles": lambda d: msg(
            "There are no roles on this platform. A title works everywhere."
        ),
        "wrong_phase.role_on_its_way": lambda d: msg("You have just bought that role, and it is on its way."),
    },
    export=_export,
    on_erasure=tasks.keep_accounts,
)
