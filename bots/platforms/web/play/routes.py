"""The routes under /play, and what guards them in place of the spectators' throttle and headers."""

import asyncio
import logging
import math
import secrets
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bots.app import App
from bots.features.web_play.commands import PLAY_PATH
from bots.gamekit.plugin import Games
from bots.platforms.web.json_shapes import Failure
from bots.platforms.web.play.api import Api
from bots.platforms.web.play.files import page_html, read_files
from bots.platforms.web.play.limits import PlayerLimit
from bots.platforms.web.responses import browser_words, cacheable
from bots.platforms.web.spectator import PageError
from bots.platforms.web.throttle import Throttled
from bots.presentation.text import msg
from core.store.port import StorageDown

log = logging.getLogger(__name__)
ApiCall: TypeAlias = Callable[[web.Request], Awaitable[Mapping[str, object] | None]]

MOST_BODY_BYTES = 16 * 1024
REFUSAL_HELD_SECONDS = 1  # Or a script that ignores a 429 asks again at once.
HEADERS = {
    # Telegram's web clients show a Mini App in a frame.
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors https://web.telegram.org https://*.telegram.org"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
    "Vary": "Accept-Language",
}


def with_play(site: web.Application, app: App, limit: PlayerLimit | None = None) -> web.Application:
    """Add the play page to the spectators' site."""
    api, files = Api(app, limit or PlayerLimit()), read_files(app.services[Games])
    calls: dict[str, ApiCall] = {
        "sign-in": api.sign_in,
        "launch": api.launch,
        "sign-out": api.sign_out,
        "screen": api.screen,
        "act": api.act,
    }

    async def page(request: web.Request) -> web.Response:
        return cacheable(request, page_html(browser_words(request).language), "text/html")

    async def file(request: web.Request) -> web.Response:
        return cacheable(request, *files[request.path])

    async def call(request: web.Request) -> web.Response:
        response = await _answer(request, calls[request.match_info["call"]])
        response.headers["Cache-Control"] = "no-store"
        return response

    @web.middleware
    async def apart(request: web.Request, handler: Handler) -> web.StreamResponse:
        is_file = request.path in files and request.method in ("GET", "HEAD")
        own = file if is_file else request.match_info.handler
        if own not in (page, file, call):
            return await handler(request)
        response = await own(request)
        response.headers.update(HEADERS)
        response.headers.setdefault("Cache-Control", "no-cache")
        app.services.metrics.web_requests.labels(response.status).inc()
        return response

    async def stop_waiting(site: web.Application) -> None:
        api.watcher.close()

    site.middlewares.insert(0, apart)
    site.on_shutdown.append(stop_waiting)
    site.add_routes([web.get(PLAY_PATH, page)])
    site.add_routes([web.route("*", f"{PLAY_PATH}/api/{{call:{'|'.join(calls)}}}", call)])
    return site


async def _answer(request: web.Request, call: ApiCall) -> web.Response:
    try:
        _require_own_page(request)
        result = await call(request.clone(client_max_size=MOST_BODY_BYTES))
        return web.Response(status=204) if result is None else web.json_response(result)
    except PageError as problem:
        return _failure(request, problem)
    except (ValidationError, web.HTTPRequestEntityTooLarge, ConnectionError):
        return _failure(
            request, PageError(400, "bad_request", msg("I cannot read that. It may be too long."))
        )
    except Throttled as limit:
        await asyncio.sleep(REFUSAL_HELD_SECONDS)
        response = _failure(
            request, PageError(429, "slow_down", msg("That is too fast. Please wait a moment."))
        )
        response.headers["Retry-After"] = str(math.ceil(limit.seconds))
        return response
    except StorageDown:
        return _failure(request, PageError(503, "try_again", msg("The records cannot be reached just now.")))
    except Exception:
        error_id = secrets.token_hex(4)
        log.exception("Error %s", error_id)
        text = msg("Something went wrong. Please tell the site's operator this id: {id}", id=error_id)
        return _failure(request, PageError(500, "internal_error", text))


def _require_own_page(request: web.Request) -> None:
    """No cookie is used, so another site has no session to ride on. It cannot even send JSON here."""
    is_json = request.method == "POST" and request.content_type == "application/json"
    if not is_json or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        raise PageError(403, "cross_site", msg("Only the play page itself may ask for that."))


def _failure(request: web.Request, problem: PageError) -> web.Response:
    failure = Failure(refusal=problem.code, message=browser_words(request).plain(problem.text))
    return web.json_response(failure, status=problem.status)
