"""Badges: on profiles, inside the results that earn them, and as a list."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import Feature, Membership
from bots.dispatch.services import Services
from bots.features.badges.names import NAMES
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Joined, Text, Who, msg, nmsg
from core.badges.earning import SUBSCRIPTIONS
from core.badges.machine import BADGES, BadgesMachine, BadgesView, Earned
from core.machines.machine import Data, typed


async def _earned(services: Services, hall: str, player: str) -> dict[str, Earned]:
    view = await services.engine.view(hall, BADGES.ref(hall, player))
    earned = typed(BadgesView, view)["badges"] if view else {}
    return {badge: earned[badge] for badge in NAMES if badge in earned}


async def _on_profile(services: Services, hall: str, player: str) -> list[Text]:
    earned = await _earned(services, hall, player)
    return [Bold(msg("Badges")), Joined([NAMES[badge].label for badge in earned], " · ")] if earned else []


async def _in_result(services: Services, hall: str, result: str, players: Sequence[str]) -> list[Text]:
    lines: list[Text] = []
    for player in players:
        earned = await _earned(services, hall, player)
        if new := [NAMES[badge].label for badge, each in earned.items() if each["result"] == result]:
            values: dict[str, Text] = {"player": Who(player), "badges": Joined(new)}
            lines.append(
                nmsg(
                    "New badge for {player}: {badges}",
                    "New badges for {player}: {badges}",
                    len(new),
                    **values,
                )
            )
    return lines


async def _show(call: Call) -> Card:
    earned = await _earned(call.services, call.hall, call.player)
    lines = [
        Joined([Bold(badge.label) if name in earned else Joined(["🔒", badge.name], " "), badge.how], " · ")
        for name, badge in NAMES.items()
    ]
    title = msg("Your badges: {earned} of {all}", earned=len(earned), all=len(NAMES))
    return Card(lines, title, data={"items": list(earned)})


async def _export(call: Call, member: Membership) -> Data:
    return {"badges": await _earned(call.services, member.hall, member.player)}


FEATURE = Feature(
    name="badges",
    machines=[BadgesMachine()],
    subscriptions=SUBSCRIPTIONS,
    commands=[Command("badges", msg("See your badges, and how to earn the rest"), _show, in_menu=False)],
    profile_lines=_on_profile,
    result_lines=_in_result,
    export=_export,
)
