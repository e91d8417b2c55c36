"""The settings of seasons, and the moves that follow from changing them."""

import re
from dataclasses import dataclass
from typing import Any

from bots.dispatch.call import Call
from bots.dispatch.options import Amount, Choice, Phrase
from bots.dispatch.role_offers import NO_ROLE, RoleToGive, offer_of
from bots.dispatch.setting_groups import SettingGroup
from bots.dispatch.unclear import Unclear
from bots.features.seasons.boards import seasons_of
from bots.presentation.text import msg
from core.halls.settings import HallSettings
from core.machines import ledger
from core.machines.machine import Due, Fields, Move
from core.machines.refusals import Refusal
from core.seasons.calendar import MONTHS, OFF, ZONES_APART_SECONDS, next_end
from core.seasons.machine import SEASONS, ChampionRole, Schedule, seasons_ref

MOST_PRIZES = 3
# A comma parts amounts, unless `000` follows. `1,500` would be a rising pair, and so is refused.
_APART = re.compile(r"[,;/]?\s+|[;/]|,(?!000)")


@dataclass(frozen=True)
class Prizes(Phrase):
    """Amounts for the first places, none larger than the one before. Its value has them apart by spaces."""

    async def read(self, text: str, call: Call) -> str:
        if text.lower() == "none":
            return ""
        parts = _APART.split(await super().read(text, call))
        amount = Amount(self.name, self.description, most=ledger.MAX_AMOUNT, share_of=None)
        try:
            prizes = [await amount.read(part, call) for part in parts]
        except (Refusal, Unclear):
            prizes = []
        has_leading_zero = any(re.match("0[0-9]", part) for part in parts)  # As in `1 000`.
        if not 0 < len(prizes) <= MOST_PRIZES or prizes != sorted(prizes, reverse=True) or has_leading_zero:
            raise Refusal("bad_option", "season_prizes")
        return " ".join(str(each) for each in prizes if each)


PERIOD = Choice(
    "season",
    msg("How often the season's boards start afresh"),
    [OFF, *MONTHS],
    default=OFF,
    group=SettingGroup.COMMUNITY,
)
PRIZES = Prizes(
    "season_prizes",
    msg("What the house pays the first three on each of a season's boards"),
    default="",
    group=SettingGroup.COMMUNITY,
)
CHAMPION_ROLE = RoleToGive(
    "champion_role",
    msg("The role that the last season's champions hold"),
    default=NO_ROLE,
    group=SettingGroup.COMMUNITY,
)


def period_in(settings: HallSettings) -> str:
    return str(settings.value(PERIOD.name, OFF))


def prizes_in(settings: HallSettings) -> list[int]:
    return [int(each) for each in settings.value(PRIZES.name, "").split()]


async def on_setting(call: Call, name: str, value: Any) -> list[Due]:
    now, period = call.services.clock.now(), period_in(call.settings)
    if name == PERIOD.name and value != period:
        schedule = Schedule(ends_at=next_end(value, call.settings.timezone, now), channel=call.visit.channel)
        return [to_seasons(call.hall, "schedule", schedule)]
    if name == "timezone" and (ends_at := (await seasons_of(call.services, call.hall))["endsAt"]):
        there = next_end(period, value, ends_at - ZONES_APART_SECONDS)
        return [to_seasons(call.hall, "schedule", Schedule(ends_at=there))] if there > now else []
    if name == CHAMPION_ROLE.name:
        offer = None if value == NO_ROLE else await offer_of(call, value)
        role = ChampionRole(chat=call.visit.chat, offer=offer, channel=call.visit.channel)
        return [to_seasons(call.hall, "set_role", role)]
    return []


async def on_pairing(call: Call, host: str) -> list[Due]:
    """The chat's own seasons stop, and its role for champions goes with it, as its other roles do."""
    seasons = await seasons_of(call.services, call.hall)
    roles = [
        to_seasons(host, "set_role", role)
        for chat, role in seasons["roles"].items()
        if chat == call.visit.chat
    ]
    return [to_seasons(call.hall, "retire", {}), *roles] if seasons["beganAt"] or roles else []


def to_seasons(hall: str, name: str, args: Fields) -> Due:
    return Due(Move(name, args=args, creates=SEASONS), to=seasons_ref(hall), hall=hall)
