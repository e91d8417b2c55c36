"""Signs in someone whose chat app has opened the page as a Mini App."""

import secrets

from yarl import URL

from bots.app import App
from bots.dispatch.mini_apps import Launch, MiniApp, channel_and_match
from bots.dispatch.requests import Request, Slash
from bots.dispatch.sending import PlatformError
from bots.platforms.web.play.limits import PlayerLimit
from bots.platforms.web.play.sessions import Sessions, as_member
from bots.platforms.web.play.shapes import SignIn
from bots.platforms.web.spectator import PageError
from bots.presentation.text import Code, msg
from core.store.directory import Channel, Place
from core.store.order import Attendee, NoteAttendance, Unheard
from core.store.reads import HomeChannel, Places, PlayerOf

FRESH_SECONDS = 600  # Launch data has no lifetime of its own.
SKEW_SECONDS = 60
SESSION_SECONDS = 86400  # Each launch begins another.


async def launch(app: App, sessions: Sessions, limit: PlayerLimit, data: str) -> SignIn:
    """It sends /web for them and spends the link, so a launch meets every rule that the command does."""
    mini_app, launched = _verified(app, data)
    person = launched.person
    limit.take(person.account)
    channel, match = channel_and_match(launched.target)
    request = Request(
        f"launch:{secrets.token_hex(16)}",
        app.announcer.platform(person.platform),
        person,
        await _own_place(app, mini_app, launched, channel),
        as_member,
        language=launched.language,
    )
    answer = (await app.dispatcher.handle(request, Slash("web", {}))).message
    if answer.refusal:
        raise PageError(503 if answer.refusal == "try_again" else 403, answer.refusal, answer.text)
    link = await sessions.link(URL(answer.data["url"]).fragment)
    return SignIn(token=await sessions.spend(link, SESSION_SECONDS), match=match)


def _verified(app: App, data: str) -> tuple[MiniApp, Launch]:
    if not app.services.mini_apps:
        raise _unreachable()
    for mini_app in app.services.mini_apps.values():
        launched = mini_app.launch(data)
        if launched and -SKEW_SECONDS <= app.services.clock.now() - launched.at <= FRESH_SECONDS:
            return mini_app, launched
    text = msg(
        "I cannot sign you in from this launch. Close the page and open it again, or send {web} for a link.",
        web=Code("/web"),
    )
    raise PageError(401, "bad_launch", text)


async def _own_place(app: App, mini_app: MiniApp, launched: Launch, channel: str) -> Place:
    """Where they play in the hall of that channel. Anyone can name any, so they must be in its chat."""
    store, person, now = app.services.store, launched.person, int(app.services.clock.now())
    home = await store.read(HomeChannel(person, channel or None))
    place = home.place if home else (await store.read(Places([channel]))).get(channel)
    if place and place.platform == person.platform and not place.is_private:
        who = Attendee(place, person.id)
        try:
            is_member = await mini_app.is_member(who)
        except PlatformError:
            raise _unreachable() from None
        if is_member or (is_member is None and home and await _was_last_seen_in(app, home, launched)):
            return place
        if is_member is False:
            await store.run(NoteAttendance({who: False}, now))
    text = msg("I have not seen you in this hall's chat. Send {web} there first.", web=Code("/web"))
    raise PageError(403, "not_in_chat", text)


async def _was_last_seen_in(app: App, home: Channel, launched: Launch) -> bool:
    """Whether they have played in that chat, and have not been seen to leave it."""
    store, now = app.services.store, int(app.services.clock.now())
    player = await store.read(PlayerOf(launched.person))
    present = await store.read(Unheard(home.hall, [player or ""], now + SKEW_SECONDS))
    return any(
        (each.place.platform, each.place.chat) == (home.place.platform, home.place.chat) for each in present
    )


def _unreachable() -> PageError:
    return PageError(503, "try_again", msg("I cannot reach the chat just now. Please try again in a moment."))
