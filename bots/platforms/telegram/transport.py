"""Carries python-telegram-bot's calls over aiohttp, which takes far less CPU than the library's own httpx."""

import ssl
from functools import cache
from typing import Any
from urllib.parse import urlencode
from urllib.request import getproxies, proxy_bypass

import aiohttp
import httpx
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData
from yarl import URL

# The library's own defaults.
CONNECTIONS, IDLE_SECONDS = 256, 5
POOL_SECONDS, CONNECT_SECONDS, READ_SECONDS, WRITE_SECONDS, UPLOAD_SECONDS = 1, 5, 5, 5, 20
FORM = "application/x-www-form-urlencoded"


class CallFailed(NetworkError):
    """No answer came. It names only the kind of error, since aiohttp's words may quote the token."""

    def __init__(self, kind: str, *, was_sent: bool) -> None:
        super().__init__(kind)
        self.was_sent = was_sent  # The request went out whole, so Telegram may have carried it out.


def make_request() -> BaseRequest:
    """For a `Bot`'s `request` and its `get_updates_request`. One can serve as both."""
    return _AiohttpRequest()


class _AiohttpRequest(BaseRequest):
    def __init__(self) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._proxy_for = cache(_proxy_for)

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        if self._session is None:
            trusted: ssl.SSLContext = httpx.create_ssl_context()  # The certificates that `doctor` tries.
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(
                    ssl=trusted, limit=CONNECTIONS, keepalive_timeout=IDLE_SECONDS
                ),
                headers={"User-Agent": self.USER_AGENT},
                cookie_jar=aiohttp.DummyCookieJar(),
            )

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = BaseRequest.DEFAULT_NONE,
        write_timeout: Any = BaseRequest.DEFAULT_NONE,
        connect_timeout: Any = BaseRequest.DEFAULT_NONE,
        pool_timeout: Any = BaseRequest.DEFAULT_NONE,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise CallFailed("NotConnected", was_sent=False)
        body, sent = _body(request_data) if request_data else None, aiohttp.UploadTracker()
        read = _given(read_timeout, READ_SECONDS)
        write = _given(
            write_timeout, UPLOAD_SECONDS if request_data and request_data.contains_files else WRITE_SECONDS
        )
        connect = _sum(_given(pool_timeout, POOL_SECONDS), _given(connect_timeout, CONNECT_SECONDS))
        # aiohttp cannot time the writing alone. A download goes on for as long as it makes progress.
        total = None if body is None else _sum(connect, write, read)
        try:
            address = URL(url)
            async with self._session.request(
                method,
                address,
                data=body,
                proxy=self._proxy_for(address.scheme, address.host_port_subcomponent or ""),
                timeout=aiohttp.ClientTimeout(total=total, connect=connect, sock_read=read),
                allow_redirects=False,
                upload_tracker=sent,
            ) as response:
                return response.status, await response.read()
        except (aiohttp.ClientError, OSError, ValueError) as error:
            was_sent = body is not None and 0 < sent.bytes_written == body.size
            raise CallFailed(type(error).__name__, was_sent=was_sent) from None


def _body(data: RequestData) -> aiohttp.Payload:
    if not data.contains_files:
        return aiohttp.BytesPayload(urlencode(data.json_parameters).encode(), content_type=FORM)
    form = aiohttp.FormData(data.json_parameters, quote_fields=False)
    for name, (filename, content, kind) in data.multipart_data.items():
        form.add_field(name, content, filename=filename, content_type=kind)
    return form()


def _proxy_for(scheme: str, host: str) -> str | None:
    """The environment's proxy. aiohttp's `trust_env` would look it up in a thread for every call."""
    proxies = getproxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _given(seconds: Any, default: float) -> float | None:
    """None is no limit. Anything else but a number is the library's mark for a value left out."""
    return seconds if seconds is None or isinstance(seconds, int | float) else default


def _sum(*limits: float | None) -> float | None:
    return None if None in limits else sum(filter(None, limits))
