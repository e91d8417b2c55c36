"""Turns links into sessions, and a session's token into the player that it stands for."""

from dataclasses import dataclass

from cachetools import TTLCache

from bots.app import App
from bots.dispatch.leavers import find_leavers
from bots.dispatch.requests import Request, Role
from bots.features.web_play.tokens import is_genuine, new_token, stored_id
from bots.platforms.web.play.limits import MOST_HOLDERS, PlayerLimit
from bots.platforms.web.spectator import PageError
from bots.presentation.text import Code, msg
from core.store.directory import Place
from core.store.web_sessions import EndSessions, FindSession, SignedIn, SpendLink

SESSION_SECONDS = 7 * 86400
ASK_AFTER_SECONDS = 300  # Discord never says that someone has left a server, so it must be asked.


async def as_member(place: Place) -> Role:
    """Nobody is a manager in a browser."""
    return Role.MEMBER


@dataclass(frozen=True)
class Visitor:
    """A signed-in player. `language` is their chat's or their browser's, or "" for the hall's."""

    app: App
    signed_in: SignedIn
    language: str

    def request(self, key: str = "", *, wants_picture: bool = True) -> Request:
        """A request as from their chat, but which only they see. The browser chooses the `key`."""
        who = self.signed_in
        return Request(
            f"web:{who.visit.player}:{key}",
            self.app.announcer.platform(who.person.platform),
            who.person,
            who.place,
            as_member,
            language=self.language,
            signed_in=who.visit,
            wants_picture=wants_picture,
        )


class Sessions:
    def __init__(self, app: App, limit: PlayerLimit) -> None:
        self._services = app.services
        self._limit = limit
        self._asked_after: TTLCache[tuple[str, str], bool] = TTLCache(
            MOST_HOLDERS, ASK_AFTER_SECONDS, app.services.clock.now
        )

    async def session(self, token: str) -> SignedIn:
        found = await self.find(token)
        if found is None or found.session.is_link:
            text = msg("You are not signed in. Send {web} in your hall's chat for a link.", web=Code("/web"))
            raise PageError(401, "signed_out", text)
        return found

    async def link(self, token: str) -> SignedIn:
        """Whom a link is for. Asking does not spend it."""
        found = await self.find(token)
        if found is None or not found.session.is_link:
            raise _spent()
        return found

    async def spend(self, link: SignedIn, seconds: int = SESSION_SECONDS) -> str:
        """The token of a new session, which lasts so many `seconds`."""
        vault, now = self._services.vault, int(self._services.clock.now())
        token = new_token(vault)
        if not await self._services.store.run(
            SpendLink(link.session.id, stored_id(vault, token), now, now + seconds)
        ):
            raise _spent()
        return token

    async def find(self, token: str) -> SignedIn | None:
        """A session or a link that still holds."""
        services = self._services
        if not is_genuine(services.vault, token):
            return None
        query = FindSession(stored_id(services.vault, token), int(services.clock.now()))
        self._limit.take(query.id)
        found = await services.store.read(query)
        if found is None:
            return None
        hall, player = found.visit.hall, found.visit.player
        if player in (await services.hall_view(hall))["barred"]:  # It was begun as the bar was being made.
            await services.store.run(EndSessions(query.id))
            return None
        if (hall, player) not in self._asked_after:
            self._asked_after[hall, player] = True
            if await find_leavers(services, hall, [player], trusted=ASK_AFTER_SECONDS):
                return await services.store.read(query)
        return found


def _spent() -> PageError:
    text = msg(
        "That link has been used, or has expired. Send {web} in the chat for another.", web=Code("/web")
    )
    return PageError(401, "link_spent", text)
