"""The HTTP server, and the handle that tests hold."""

import asyncio
import time
from dataclasses import dataclass, field

from aiohttp import web

from .chats import Group
from .ephemeral import IGNORES, SUPPORTS
from .errors import ApiError, Violation, violation
from .faults import Fault, Faults
from .methods import Methods
from .spec import load_spec
from .users import User
from .wire import read_request
from .world import World

MAX_REQUEST_BYTES = 64 * 2**20


@dataclass
class Call:
    method: str
    params: dict
    attachments: dict = field(repr=False)
    # None while a long poll waits, and for good if its connection drops.
    status: int | None = None
    answer: object = field(default=None, repr=False, compare=False)
    at: float = field(default_factory=time.perf_counter, repr=False, compare=False)


class TelegramServer:
    """Use as an async context manager, and act on it from the event loop that entered it."""

    def __init__(self, now=time.time, leeway=0, ephemeral=SUPPORTS):
        self._world = World(now, ephemeral)
        self._methods = Methods(self._world, leeway)
        self.webhook = self._world.webhook
        self._faults = Faults(now)
        self._spec = load_spec()
        self._holds = {}
        self._runner = None
        self.username = self._world.bot["username"]
        self.token = f"{self._world.bot['id']}:loopback-test-token_not-a-real-one0"
        self.base_url = None
        self.calls = []
        self.violations = []

    async def __aenter__(self):
        app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        app.router.add_route("*", "/bot{token}/{method}", self._handle)
        app.router.add_get(f"/file/bot{self.token}/{{path}}", self._download)
        # Cancellation is how a long poll learns that its client has died.
        self._runner = web.AppRunner(app, handler_cancellation=True, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        host, port = self._runner.addresses[0]
        self.base_url = f"http://{host}:{port}/bot"
        return self

    async def __aexit__(self, *exception):
        self._world.updates.close()
        await self.webhook.close()
        await self._runner.cleanup()

    @property
    def menus(self):
        """By scope and language."""
        return self._world.menus

    def treat_ephemerals(self, behaviour):
        """Change what is done with them from now on, as when the server is replaced."""
        self._world.ephemeral = behaviour

    @property
    def unconfirmed(self):
        return self._world.updates.unconfirmed

    def group(self, title, forum=False, supergroup=True, bot_is_admin=False):
        return Group(self._world, title, forum=forum, supergroup=supergroup, bot_is_admin=bot_is_admin)

    def user(self, first_name, username=None, language_code="en"):
        return User(self._world, first_name, username, language_code)

    def redeliver(self, update):
        """Have the next getUpdates return this update again, whatever its offset."""
        self._world.updates.redeliver(update)

    def fail(self, method, status, description, *, chat=None, retry_after=None, times=1, after=False):
        """Refuse the next `times` calls (None: all) of a method or of "*", in one chat or in any.

        `chat` is a chat or its id. With `retry_after`, each refusal starts a ban of that length.
        With no status, the connection drops. The call is carried out first only if it fails `after`.
        """
        if method != "*" and method not in self._methods.handlers:
            raise ValueError(f"{method!r} is not served, so this fault would never fire")
        fault = Fault(method, status, description, getattr(chat, "id", chat), retry_after, times, after)
        self._faults.add(fault)
        return fault

    def hold(self, method, chat=None):
        """Carry out such calls, but answer only once the returned event is set."""
        return self._holds.setdefault((method, getattr(chat, "id", chat)), asyncio.Event())

    def clear_faults(self):
        """Forget the injected faults and lift the bans they started."""
        self._faults.clear()

    async def _download(self, request):
        return web.Response(body=self._world.files.downloadable(request.match_info["path"]).data)

    async def _handle(self, request):
        call = Call(request.match_info["method"], *await read_request(request))
        self.calls.append(call)
        try:
            result = call.answer = await self._serve(request.match_info["token"], call)
        except ApiError as error:
            if error.status is None:
                request.transport.abort()
                return web.Response()
            if isinstance(error, Violation):
                self.violations.append(f"{call.method}: {error}")
            call.status, body = error.status, error.to_json()
        except Exception as error:
            # The bot would retry a bare 500 in silence, and the test would never say why.
            self.violations.append(f"{call.method}: the server could not handle this call: {error!r}")
            call.status = 500
            raise
        else:
            call.status, body = 200, {"ok": True, "result": result}
        return web.json_response(body, status=call.status)

    async def _serve(self, token, call):
        if token != self.token:
            raise ApiError(401, "Unauthorized")
        handler = self._methods.handlers.get(call.method)
        if handler is None or (self._world.ephemeral == IGNORES and "Ephemeral" in call.method):
            raise Violation(404, "Not Found", "an unknown method, or one that this server does not serve")
        if self._spec and (problems := self._spec.check_request(call.method, call.params)):
            raise violation("; ".join(problems))
        chat = call.params.get("chat_id")
        late_error = self._faults.check(call.method, chat)
        result = await handler(call)
        if held := self._holds.get((call.method, chat)) or self._holds.get((call.method, None)):
            await held.wait()
        if late_error:
            raise late_error
        return result
