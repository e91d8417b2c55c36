"""Sharing one hall between several servers and groups."""

from collections.abc import Callable

from bots.dispatch.feature import Feature
from bots.dispatch.notices import News
from bots.dispatch.platform import platform_title
from bots.features.pairing import commands
from bots.presentation.cards import Button, Card
from bots.presentation.text import Text, Who, msg
from core.halls.guests import AboutPlatform
from core.halls.pairing import PairingMachine
from core.machines.machine import Event


def _platform(event: Event) -> str:
    return platform_title(event.read(AboutPlatform)["platform"])


def _told(line: Text) -> Card:
    return Card([line], buttons=[[Button(msg("Play"), "play")]])


NEWS: dict[str, Callable[[Event], Card]] = {
    "paired": lambda event: _told(
        msg(
            "🤝 A {platform} chat has joined this hall. You now share tables and cups.",
            platform=_platform(event),
        )
    ),
    "joined_hall": lambda event: _told(
        msg("🤝 This chat has joined another's hall, with all its chips. You now share tables and cups.")
    ),
    "parted": lambda event: _told(
        msg("👋 A {platform} chat has left this hall. Every wallet stays here.", platform=_platform(event))
    ),
    "left_hall": lambda event: _told(
        msg("👋 This chat has left the hall that it had joined, and starts afresh in its own.")
    ),
}

FEATURE = Feature(
    name="pairing",
    machines=[PairingMachine()],
    commands=commands.COMMANDS,
    refusals=commands.REFUSALS,
    news=[News.plain("hall", NEWS)],
    log_lines={
        "paired": lambda entry: msg(
            "{by} let a {platform} chat join the hall.", by=Who(entry.by), platform=_platform(entry.events[0])
        ),
        "parted": lambda entry: msg(
            "{by} unpaired a {platform} chat.", by=Who(entry.by), platform=_platform(entry.events[0])
        ),
        "joined_hall": lambda entry: NEWS["joined_hall"](entry.events[0]).summary,
    },
    ledger_lines={"paired": lambda posting: msg("carried over when chats were paired")},
)
