"""What is kept for a while about a player's private answers. Workers share it, and it may be lost."""

import secrets
from typing import TypeVar

from bots.dispatch.services import Services
from bots.platforms.telegram.asker import Asker
from bots.platforms.telegram.sender import PLATFORM
from bots.presentation.messages import Message
from core.engine.journal import from_json, to_json
from core.frozen import frozen
from core.store.directory import Person, Place

T = TypeVar("T")

HELD_PREFIX = "held-"
HELD_SECONDS = 3600
# Asking the same again between these two means that no answer was seen. Sooner, it is a double tap.
DOUBLE_TAP_SECONDS, MISSED_SECONDS = 2, 60


@frozen
class Asking:
    """A form that waits for the next message that only the bot sees, and where its button was."""

    button: str
    place: Place | None
    channel: str | None
    prompt: int | None = None  # The ephemeral message that asks.


@frozen
class Private:
    """An answer for one player. It was `missed` if they have had it as an ephemeral message, in vain."""

    message: Message
    asking: Asking | None = None
    needs_own_chat: bool = False
    missed: bool = False


class Held:
    """A deep link only opens an answer that is held for its player, so a link passed around does nothing."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._live = services.live

    async def hold(self, person: Person, answer: Private) -> str:
        token = HELD_PREFIX + secrets.token_hex(8)
        await self._remember(f"{token}:{person.id}", answer)
        return token

    async def answer(self, person: Person, token: str) -> Private | None:
        return await self._recall(Private, f"{token}:{person.id}")

    async def start_asking(self, person: Person, asking: Asking) -> None:
        await self._remember(f"asking:{person.id}", asking)

    async def asking(self, person: Person) -> Asking | None:
        return await self._recall(Asking, f"asking:{person.id}")

    async def stop_asking(self, person: Person) -> None:
        await self._live.forget(f"{PLATFORM}:asking:{person.id}")

    async def note_answered(self, asker: Asker) -> None:
        """Note an ephemeral answer. Telegram may drop one, and does not say so."""
        await self._stamp(_last_key(asker), self._services.vault.mark(asker.said))

    async def missed_last_answer(self, asker: Asker) -> bool:
        """Whether this request repeats their last, which was answered ephemerally. Ask once for each."""
        age, said = await self._read_stamp(_last_key(asker))
        if said:
            await self._live.forget(_last_key(asker))
        return DOUBLE_TAP_SECONDS <= age < MISSED_SECONDS and said == self._services.vault.mark(asker.said)

    async def prefer_own_chat(self, person: Person) -> None:
        """Spare a player whose app shows no ephemeral messages from pressing everything twice."""
        await self._stamp(_preference_key(person))

    async def prefers_own_chat(self, person: Person) -> bool:
        age, _ = await self._read_stamp(_preference_key(person))
        return age < HELD_SECONDS

    async def forget_preference(self, person: Person) -> None:
        await self._live.forget(_preference_key(person))

    async def _stamp(self, key: str, text: str = "") -> None:
        await self._live.remember(key, f"{self._services.clock.now()} {text}".encode(), HELD_SECONDS)

    async def _read_stamp(self, key: str) -> tuple[float, str]:
        """Its age in seconds, and its text."""
        at, _, text = (await self._live.recall(key) or b"0").decode().partition(" ")
        return self._services.clock.now() - float(at), text

    async def _remember(self, key: str, value: Private | Asking) -> None:
        blob = self._services.vault.pack(to_json(type(value), value), key)
        await self._live.remember(f"{PLATFORM}:{key}", blob, HELD_SECONDS)

    async def _recall(self, kind: type[T], key: str) -> T | None:
        blob = await self._live.recall(f"{PLATFORM}:{key}")
        return from_json(kind, self._services.vault.unpack(blob, key)) if blob else None


def _last_key(asker: Asker) -> str:
    return f"{PLATFORM}:{asker.place.chat}:{asker.person.id}:answered"


def _preference_key(person: Person) -> str:
    return f"{PLATFORM}:own_chat:{person.id}"
