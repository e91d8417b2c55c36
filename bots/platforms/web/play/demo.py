"""A practice hall that has no chat, and is played only in the browser."""

import secrets

from bots.app import App
from bots.dispatch.platform import Platform
from bots.dispatch.requests import Request, Slash, person
from bots.dispatch.sending import Posted
from bots.platforms.web.play.sessions import as_member
from bots.presentation.messages import Message
from bots.settings.model import BadSettings
from core.store.directory import Place

DEMO = Platform("demo", has_threads=True, has_attachments=False)
HALL = Place(DEMO.name, "hall")


class NoChat:
    """Takes every notice and shows none, since the page follows matches by itself."""

    platform = DEMO

    async def admit(self, place: Place) -> None:
        """There is no budget."""

    async def send(self, place: Place, message: Message, nonce: str) -> Posted:
        return Posted(nonce)

    async def edit(
        self, place: Place, message_id: str, message: Message, *, had_picture: bool = False
    ) -> Posted:
        return Posted(message_id)

    async def remove(self, place: Place, message_id: str) -> None:
        """Nothing was shown."""

    async def is_buried(self, place: Place, message_id: str) -> bool:
        return False


async def demo_link(app: App, name: str) -> str:
    """What /web would give the practice hall's player of that name."""
    request = Request(f"demo:{secrets.token_hex(16)}", DEMO, person(DEMO.name, name, name), HALL, as_member)
    answer = (await app.dispatcher.handle(request, Slash("web", {}))).message
    if answer.refusal:
        raise BadSettings(answer.text)
    return str(answer.data["url"])
