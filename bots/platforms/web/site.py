"""The site's routes, and what guards every one of them."""

import asyncio
import logging
import math
import secrets
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from bots.dispatch.services import Services
from bots.platforms.web import (
    contest_pages,
    hall_pages,
    json_views,
    match_pages,
    profile_pages,
    records,
    season_pages,
    tournament_pages,
)
from bots.platforms.web.responses import cacheable, error_response
from bots.platforms.web.spectator import SERVICES, PageError
from bots.platforms.web.throttle import Throttle, Throttled
from bots.presentation.text import msg
from core.store.port import StorageDown

log = logging.getLogger(__name__)

# Else a crawler that ignores a 429 asks again at once, and refusing it takes all of the process's time.
REFUSAL_HELD_SECONDS = 1
STATIC = Path(__file__).parent / "static"
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",  # So that an erased name does not live on in a search engine.
    "Cache-Control": "no-cache",  # So that a hall that turns private is gone at once.
    "Vary": "Accept-Language",
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "If-None-Match",
    "Access-Control-Max-Age": "7200",
    "Access-Control-Expose-Headers": "ETag, Retry-After",
}


def make_site(services: Services, throttle: Throttle | None = None) -> web.Application:
    """The public site: every route, behind the throttle and the security headers."""
    limiter = throttle or Throttle()
    files = {path.name: (path.read_bytes(), TYPES[path.suffix]) for path in STATIC.iterdir()}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            async with limiter.admit(_client(request, services.settings.web_proxies)) as turn:
                request[records.TURN] = turn
                response = await _answer_or_error(request, handler)
        except Throttled as limit:
            await asyncio.sleep(REFUSAL_HELD_SECONDS)
            wait = max(1, math.ceil(limit.seconds))
            response = error_response(
                request, PageError(429, "slow_down", msg("That is too fast. Please wait a moment."))
            )
            response.headers["Retry-After"] = str(wait)
        response.headers.update(HEADERS)
        services.metrics.web_requests.labels(response.status).inc()
        return response

    async def static(request: web.Request) -> web.Response:
        if request.match_info["name"] not in files:
            raise web.HTTPNotFound
        return cacheable(request, *files[request.match_info["name"]])

    drop_slash = web.normalize_path_middleware(append_slash=False, remove_slash=True)
    site = web.Application(middlewares=[guard, drop_slash], client_max_size=1024)
    site[SERVICES] = services
    for module in (
        hall_pages,
        profile_pages,
        match_pages,
        season_pages,
        tournament_pages,
        contest_pages,
        json_views,
    ):
        site.add_routes(module.routes)
    site.add_routes([web.get("/static/{name}", static)])
    return site


async def _answer_or_error(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The handler's answer, or an error page for whatever it raised."""
    try:
        return await handler(request)
    except Throttled:
        raise
    except PageError as problem:
        return error_response(request, problem)
    except web.HTTPMethodNotAllowed:
        if request.method == "OPTIONS":  # A browser asks this before a tool's page may send If-None-Match.
            return web.Response(status=204)
        response = error_response(request, PageError(405, "read_only", msg("This site can only be read.")))
        response.headers["Allow"] = "GET, HEAD, OPTIONS"
        return response
    except web.HTTPPermanentRedirect as moved:
        return web.Response(status=moved.status, headers={"Location": moved.headers["Location"]})
    except web.HTTPNotFound:
        text = msg("There is nothing here. A hall appears only once its managers make it public.")
        return error_response(request, PageError(404, "not_found", text))
    except StorageDown:
        return error_response(
            request, PageError(503, "try_again", msg("The records cannot be reached just now."))
        )
    except Exception:
        error_id = secrets.token_hex(4)
        log.exception("Error %s", error_id)
        text = msg("Something went wrong. Please tell the site's operator this id: {id}", id=error_id)
        return error_response(request, PageError(500, "internal_error", text))


def _client(request: web.Request, proxies: int) -> str:
    """The client's address, for throttling.

    Each proxy of ours adds one to X-Forwarded-For. Any before those are whatever the client chose to send.
    """
    hops = [
        hop.strip() for header in request.headers.getall("X-Forwarded-For", ()) for hop in header.split(",")
    ]
    return hops[-proxies] if 0 < proxies <= len(hops) else request.remote or ""
