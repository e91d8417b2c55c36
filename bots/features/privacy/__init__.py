"""A person's say over what is held on them: /mydata and /forgetme."""

from bots.dispatch.feature import Feature
from bots.features.privacy import commands
from core.players.erasure import ErasureMachine

FEATURE = Feature(
    name="privacy", machines=[ErasureMachine()], commands=commands.COMMANDS, refusals=commands.REFUSALS
)
