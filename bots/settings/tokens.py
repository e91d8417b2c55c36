"""Bot tokens as people paste them, and what they paste instead."""

import re
from typing import Literal, TypeAlias

from bots.settings.envfile import unwrapped

PlatformTitle: TypeAlias = Literal["Discord", "Telegram"]

TELEGRAM_SHAPE = re.compile(r"[0-9]+:[\w-]+", re.ASCII)
DISCORD_SHAPE = re.compile(r"[\w-]+\.[\w-]+\.[\w-]{20,}", re.ASCII)
# As in @BotFather's message, or in an address of the Bot API.
TELEGRAM_WITHIN = re.compile(r"[0-9]{5,}:[\w-]{30,}", re.ASCII)
LABEL = re.compile(r"(?:export\s+|set\s+|\$env:)?\w*token\s*[=:]|authorization:|bot\s|bot(?=[0-9]+:)", re.I)
LOOKALIKES: dict[PlatformTitle, dict[str, str]] = {
    "Discord": {
        r"[0-9]{17,20}": "the application's ID",
        r"[0-9a-f]{64}": "the application's public key",
        r"[\w-]{32}": "the client secret from the OAuth2 page",
        r"https?://.*": "a link",
    },
    "Telegram": {
        r"[0-9a-f]{32}": "an api_hash from my.telegram.org",
        r"@\w+|\w+bot|(https://)?t\.me/.*": "the bot's name",
        r"[0-9]+:?|:?[\w-]{35}": "only one half of it",
    },
}


def bare_token(pasted: str) -> str:
    text = unwrapped(pasted)
    while label := LABEL.match(text):
        text = unwrapped(text[label.end() :])
    return within[0] if (within := TELEGRAM_WITHIN.search(text)) else text


def platform_of(token: str) -> PlatformTitle | None:
    if TELEGRAM_SHAPE.fullmatch(token):
        return "Telegram"
    return "Discord" if DISCORD_SHAPE.fullmatch(token) else None


def why_not_a_token(platform: PlatformTitle, text: str) -> str | None:
    """What can be told without asking the platform, so that no other secret is sent to it."""
    if owner := platform_of(text):
        return None if owner == platform else f"looks like a {owner} token"
    for shape, what in LOOKALIKES[platform].items():
        if re.fullmatch(shape, text, re.IGNORECASE):
            return f"looks like {what}, not the bot's token"
    if platform == "Telegram":
        return "must look like 123456:ABC-DEF, as @BotFather gives it"
    # Discord does not promise a shape, so it is left to judge the rest.
    return None if re.fullmatch(r"[!-~]+", text) else "has a space or another character that no token has"
