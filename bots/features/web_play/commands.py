"""/web, which gives a player a private link that signs one browser in, and signing every browser out."""

from dataclasses import dataclass, field

from bots.dispatch.board_button import board_button
from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.features.web_play.tokens import new_token, stored_id
from bots.gamekit.lookups import Match
from bots.presentation.cards import Button, Card
from bots.presentation.locales import spoken
from bots.presentation.text import Lasting, Link, Sentence, Text, msg
from core.frozen import replace
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.refusals import Refusal
from core.store.reads import Places
from core.store.web_sessions import EndSessions, IssueLink, WebSession
from core.store.writes import EnrolPlace

LINK_SECONDS = 600
PLAY_PATH = "/play"


@dataclass(frozen=True)
class OpenedMatch(Match):
    """The match that the page opens at. Left out, the page picks whatever waits for the player."""

    description: Sentence = field(default_factory=lambda: msg("The match to open"))

    async def read(self, text: str, call: Call) -> str:
        return (await call.table_view(await super().read(text, call)))["id"]

    async def missing(self, call: Call) -> str:
        return ""


async def web(call: Call) -> Card:
    services, match = call.services, call["match"]
    if not services.settings.public_url:
        raise Refusal("not_allowed", "no_site")
    token, language = new_token(services.vault), spoken(call.request.language, "")
    link = WebSession(
        stored_id(services.vault, token),
        call.player,
        call.hall,
        await _channel_for_tables(call),
        language,
        call.now,
        call.now + LINK_SECONDS,
        is_link=True,
    )
    await services.store.run(IssueLink(link))
    # A browser never sends what follows the #, so no proxy's log and no link preview gets the token.
    url = f"{services.settings.public_url}{PLAY_PATH}{f'?match={match}' if match else ''}#{token}"
    lines: list[Text] = [
        Link(url),
        msg(
            "This link signs one browser in as you. It works once, for {time}. Don't pass it on.",
            time=Lasting(LINK_SECONDS),
        ),
    ]
    in_chat = board_button(services, call.request.platform.name, call.visit.channel, match)
    buttons = [
        [replace(in_chat, style="primary")] if in_chat.url else [],
        [Button(msg("Sign out everywhere"), "sign_out", replaces=True)],
    ]
    return Card(lines, msg("Play on the board"), buttons, data={"url": url})


async def _channel_for_tables(call: Call) -> str:
    """Where the session's tables will be posted. A tournament table's own room would not last."""
    channel = call.table_channel
    place = (await call.read(Places([channel])))[channel]
    home = place.side_of if place.home is None else place.home
    if home is None:
        return channel
    fresh = replace(call.visit, channel=call.services.entropy.id(CHANNEL_ID_LENGTH))
    return (await call.services.store.run(EnrolPlace(replace(place, room=home, home=None), fresh))).channel


async def sign_out(call: Call) -> Card:
    await call.services.store.run(EndSessions(player=call.player))
    return Card([msg("Every browser is signed out, and your links no longer work.")])


COMMANDS = [
    Command("web", msg("Play in a browser"), web, [OpenedMatch()], chat_only=True),
    Command("sign_out", msg("Sign out everywhere"), sign_out, hidden=True, personal=True),
]
