"""Making one player of a person's Discord and Telegram accounts."""

from bots.dispatch.feature import Feature
from bots.features.linking import commands
from bots.presentation.text import msg
from core.players.linking import LinkMachine

FEATURE = Feature(
    name="linking",
    machines=[LinkMachine()],
    commands=commands.COMMANDS,
    refusals=commands.REFUSALS,
    ledger_lines={"linked": lambda posting: msg("from your linked account")},
)
