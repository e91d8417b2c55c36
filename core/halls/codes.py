"""Short-lived codes that are shown in one chat and entered in another. Only a keyed hash is stored."""

import re

from core.engine.vault import Vault
from core.machines.chance import Draws
from core.machines.ids import spell
from core.machines.machine import Ref
from core.machines.refusals import Refusal

CODE_SECONDS = 600
CODE_LENGTH = 10  # About 49 bits.
REF_LENGTH = 20


def new_code(vault: Vault, request_key: str) -> str:
    """A code for people to type.

    It follows from the request, so that a repeated one is shown the same code.
    """
    letters = spell(Draws(vault.mark(f"code|{request_key}")), CODE_LENGTH).upper()
    return f"{letters[: CODE_LENGTH // 2]}-{letters[CODE_LENGTH // 2 :]}"


def code_ref(vault: Vault, kind: str, code: str) -> Ref:
    """Case, spaces and any kind of dash are ignored."""
    return Ref(kind, vault.mark(f"{kind}|{re.sub('[^a-z0-9]', '', code.lower())}")[:REF_LENGTH])


def no_such_code() -> Refusal:
    """One answer for the unknown, the expired and the used, so that a guess learns nothing."""
    return Refusal("no_such_code")
