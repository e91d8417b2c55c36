"""The calls that the page makes. Each is a POST of JSON, with the session's token in `Authorization`."""

from aiohttp import web

from bots.app import App
from bots.platforms.web.play import acts, launching
from bots.platforms.web.play.limits import PlayerLimit
from bots.platforms.web.play.screens import Look
from bots.platforms.web.play.sessions import Sessions, Visitor
from bots.platforms.web.play.shapes import ActBody, Answer, LaunchBody, Screen, ScreenBody, SignIn, SignInBody
from bots.platforms.web.play.watching import Watcher
from bots.platforms.web.responses import browser_words
from bots.presentation.text import Who, Words, msg
from core.store.web_sessions import EndSessions, SignedIn


class Api:
    def __init__(self, app: App, limit: PlayerLimit) -> None:
        self.watcher = Watcher(app.services.store)
        self._app = app
        self._limit = limit
        self._sessions = Sessions(app, limit)

    async def sign_in(self, request: web.Request) -> SignIn:
        """Spend a link, once a person has pressed a button: some link previews run scripts.

        A browser that is theirs already is not asked.
        """
        body = SignInBody.model_validate_json(await request.read())
        link, own = await self._sessions.link(body.link), await self._sessions.find(_token(request))
        if body.confirmed or (own and not own.session.is_link and own.visit.player == link.visit.player):
            return SignIn(token=await self._sessions.spend(link))
        player, reader = link.visit.player, Words(_language(request, link))
        words = await self._app.services.wording.words({player}, link.visit.hall, "", reader)
        return SignIn(question=words.plain(msg("Play as {player}", player=Who(player))))

    async def launch(self, request: web.Request) -> SignIn:
        body = LaunchBody.model_validate_json(await request.read())
        return await launching.launch(self._app, self._sessions, self._limit, body.data)

    async def sign_out(self, request: web.Request) -> None:
        if own := await self._sessions.find(_token(request)):
            await self._app.services.store.run(EndSessions(own.session.id))

    async def screen(self, request: web.Request) -> Screen | None:
        """The screen, once it differs from the one `seen`. None if it still does not after a while."""
        visitor, body = await self._visitor(request), ScreenBody.model_validate_json(await request.read())
        look = await Look.at(visitor, body.match)
        if body.first and not look.match and (urgent := await look.most_urgent()):
            look = await Look.at(visitor, urgent)
        if look.tag == body.seen:
            await self.watcher.wait(visitor.signed_in.session.id, look.marks)
            if request.transport is None:  # The page gives up its request at each tap.
                return None
            look = await Look.at(await self._visitor(request), body.match)  # The session may have ended.
        if look.tag == body.seen:
            return None
        with self._limit.timing(visitor.signed_in.visit.player):
            return await look.screen()

    async def act(self, request: web.Request) -> Answer:
        return await acts.act(await self._visitor(request), ActBody.model_validate_json(await request.read()))

    async def _visitor(self, request: web.Request) -> Visitor:
        signed_in = await self._sessions.session(_token(request))
        return Visitor(self._app, signed_in, _language(request, signed_in))


def _token(request: web.Request) -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _language(request: web.Request, signed_in: SignedIn) -> str:
    return signed_in.session.language or browser_words(request, otherwise="").language
