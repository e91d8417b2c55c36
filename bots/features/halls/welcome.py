"""The one card that greets a server or group which has just added the bot."""

from collections.abc import Sequence

from bots.dispatch.services import Services
from bots.presentation.cards import Button, Card, rows
from bots.presentation.locales import languages, native_name, spoken
from bots.presentation.text import Bold, Code, Joined, Text, msg
from core.engine.engine import RequestKeys
from core.halls.settings import Welcome, Welcomed
from core.halls.state import hall_ref
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.machine import Event, Move
from core.store.directory import Place, Visit
from core.store.writes import EnrolPlace

# By each platform's own name for it: what its settings call the permission, and what it is for.
PERMISSIONS: dict[str, tuple[Text, Text]] = {
    "embed_links": (msg("Embed Links"), msg("to lay out cards")),
    "attach_files": (msg("Attach Files"), msg("to show pictures")),
    "read_message_history": (msg("Read Message History"), msg("to bring back a card that has scrolled away")),
    "create_public_threads": (msg("Create Public Threads"), msg("to give each tournament table a thread")),
    "send_messages_in_threads": (msg("Send Messages in Threads"), msg("to play in threads")),
    "can_send_photos": (msg("Send Photos"), msg("to show pictures")),
    "can_send_documents": (msg("Send Files"), msg("to hand out match records")),
    "can_delete_messages": (
        msg("Delete Messages"),
        msg("an optional admin right, to remove a secret move typed here by mistake"),
    ),
}


async def welcome(services: Services, key: str, place: Place, language: str, lacks: Sequence[str]) -> None:
    """Greet a chat. `key` names this joining, so that hearing of it twice posts one card."""
    ids = services.entropy
    visit = await services.store.run(EnrolPlace(place, Visit("", ids.id(), ids.id(CHANNEL_ID_LENGTH))))
    args = Welcome(channel=visit.channel, language=spoken(language), lacks=list(lacks))
    await services.engine.submit(
        visit.hall, hall_ref(visit.hall), Move("welcome", args=args, creates="hall"), RequestKeys(key)
    )


def welcome_card(event: Event) -> Card:
    lines: list[Text] = [
        msg("Games and tournaments for chips, which are play money. Press Play: buttons do the rest."),
        msg("Managers: {command} has the hall's settings.", command=Code("/admin set")),
    ]
    if lacks := [PERMISSIONS[name] for name in event.read(Welcomed)["lacks"]]:
        lines += ["", msg("⚠️ I lack these permissions here:")]
        lines += [Joined([Bold(name), purpose], ": ") for name, purpose in lacks]
    speak = [
        Button(native_name(each), "admin set", {"setting": "language", "value": each}) for each in languages()
    ]
    play = [Button(msg("Play"), "play", style="primary"), Button(msg("Help"), "help")]
    return Card(lines, msg("🎲 Welcome to Playhall"), [play, *rows(speak)])
