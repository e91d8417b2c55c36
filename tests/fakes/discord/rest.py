"""What every REST request goes through: parsing, the token, planned failures, the spec and the record."""

import json
import math
import re
import time
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import partial

from aiohttp import web

from . import spec
from .errors import ApiError, Violation, reject_body
from .messages import Upload
from .routes import Routes

PREFIX = "/api/v10"


@dataclass
class Call:
    method: str
    path: str  # Without the prefix or the query.
    query: dict
    body: dict | list | None = None
    uploads: dict = field(default_factory=dict, repr=False)
    status: int | None = None
    limit_headers: dict = field(default_factory=dict, repr=False)
    answer: dict | list | None = field(default=None, repr=False, compare=False)
    at: float = field(default_factory=time.perf_counter, repr=False, compare=False)


@dataclass
class Failure:
    method: str
    path_glob: str
    status: int | None
    code: int
    times: int
    retry_after: float = 0.01
    is_global: bool = False
    after: bool = False

    def error(self):
        error = ApiError(self.status, self.code, "Planned failure")
        error.retry_after, error.is_global = self.retry_after, self.is_global
        return error


class Rest:
    def __init__(self, server):
        self._server = server
        self.failures = []

    def mount(self, router):
        for method, route, endpoint in Routes(self._server).table():
            router.add_route(method, PREFIX + route, partial(self._serve, route, endpoint))
        router.add_route("*", "/{anything:.*}", partial(self._serve, None, None))

    async def _serve(self, route, endpoint, request):
        call = Call(request.method, request.path.removeprefix(PREFIX), dict(request.query))
        try:
            await _read_body(request, call)
            answer = call.answer = self._answer(route, endpoint, request, call)
        except ConnectionError:  # The bot died while sending, so the request never happened.
            return web.Response(status=400)
        except ApiError as error:
            if error.status is None:
                request.transport.abort()
                return web.Response()
            response = self._refuse(call, error)
        except Exception as error:
            # Not a 500, which discord.py would retry for half a minute.
            response = self._refuse(call, Violation(400, 50035, f"Could not be understood: {error!r}"))
        else:
            response = web.Response(status=204) if answer is None else _json_response(200, answer)
        call.status = response.status
        response.headers.update(call.limit_headers)
        self._server.calls.append(call)
        return response

    def _answer(self, route, endpoint, request, call):
        if route is None:
            raise Violation(404, 0, "Unknown route")
        token_in_path = route.startswith(("/interactions/", "/webhooks/"))
        if not token_in_path and request.headers.get("Authorization") != f"Bot {self._server.token}":
            raise ApiError(401, 0, "401: Unauthorized")
        if not token_in_path:
            channel = request.match_info.get("channel_id")
            call.limit_headers = self._server.rates.spend(f"{call.method} {route}", channel)
        failure = self._next_failure(call)
        token = request.match_info.get("interaction_token") or request.match_info.get("webhook_token")
        if failure and token:
            self._server.interactions[token].has_failed = True
        if failure and not failure.after:
            raise failure.error()
        if call.method in ("POST", "PUT", "PATCH"):
            reject_body(spec.problems(call.method, route, call.body))
        answer = endpoint(call, **request.match_info)
        if failure:
            raise failure.error()
        return answer

    def _next_failure(self, call):
        for each in self.failures:
            if each.times > 0 and each.method == call.method and fnmatchcase(call.path, each.path_glob):
                each.times -= 1
                return each
        return None

    def _refuse(self, call, error):
        if isinstance(error, Violation):
            self._server.violations.append(f"{call.method} {call.path}: {error.code} {error}")
        answer = {"code": error.code, "message": str(error)}
        if error.status == 429:
            answer |= {"retry_after": error.retry_after, "global": error.is_global}
            call.limit_headers = {"Retry-After": str(math.ceil(error.retry_after))}
            call.limit_headers |= {"X-RateLimit-Global": "true"} if error.is_global else {}
        return _json_response(error.status, answer)


async def _read_body(request, call):
    if request.content_type == "multipart/form-data":
        call.body = {}
        async for part in await request.multipart():
            if part.name == "payload_json":
                call.body = json.loads(await part.read())
            else:
                index = int(re.fullmatch(r"files\[(\d+)\]", part.name)[1])
                call.uploads[index] = Upload(part.filename, bytes(await part.read()))
    elif raw := await request.read():
        call.body = json.loads(raw)


def _json_response(status, answer):
    # discord.py parses JSON only if no charset follows, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(status=status, body=json.dumps(answer).encode(), headers=headers)
