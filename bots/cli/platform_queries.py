"""Asks Discord and Telegram about a bot. Each request only reads, and is made once: the libraries retry."""

import ssl
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import TypeVar

import discord
import httpx
from pydantic import BaseModel, TypeAdapter

from bots.platforms.discord.joining import PERMISSIONS
from bots.platforms.discord.joining import invite_link as discord_invite_link
from bots.platforms.telegram.joining import invite_link as telegram_invite_link
from bots.settings.model import Settings
from bots.settings.tokens import PlatformTitle

Answer = TypeVar("Answer")

TIMEOUT_SECONDS = 10
TELEGRAM_BASE_URL = "https://api.telegram.org/bot"
SERVERS_A_PAGE, MOST_PAGES = 200, 5
PORTAL = "https://discord.com/developers/applications"
# Where Discord's app and discord.py differ.
PERMISSION_NAMES = {"read_messages": "View Channels"}


class TokenRefused(Exception):
    pass


@dataclass
class NoVerdict(Exception):
    """The platform could not be reached, or did not say whether the token works."""

    reason: str
    fix: str


class DiscordBot(BaseModel):
    id: int
    name: str
    bot_require_code_grant: bool = False
    interactions_endpoint_url: str | None = None

    @property
    def title(self) -> str:
        return f'"{self.name}"'

    @property
    def invite(self) -> str:
        return discord_invite_link(self.id)


class DiscordServer(BaseModel):
    id: int
    name: str
    permissions: int

    @property
    def lacking(self) -> list[str]:
        held = discord.Permissions(self.permissions)
        return [] if held.administrator else permission_names(PERMISSIONS & ~held)


class TelegramBot(BaseModel):
    username: str
    can_join_groups: bool = True
    has_main_web_app: bool = False

    @property
    def title(self) -> str:
        return f"@{self.username}"

    @property
    def invite(self) -> str:
        return telegram_invite_link(self.username)


class WebhookInfo(BaseModel):
    url: str
    pending_update_count: int
    last_error_date: int | None = None
    last_error_message: str | None = None


def permission_names(permissions: discord.Permissions) -> list[str]:
    names = (
        PERMISSION_NAMES.get(name) or name.replace("_", " ").title() for name, held in permissions if held
    )
    return [name.replace(" In ", " in ") for name in names]


def discord_bot(settings: Settings, token: str) -> DiscordBot:
    return _ask_discord(settings, token, "/oauth2/applications/@me", DiscordBot)


def discord_servers(settings: Settings, token: str) -> list[DiscordServer]:
    """The first thousand."""
    found: list[DiscordServer] = []
    for _ in range(MOST_PAGES):
        path = f"/users/@me/guilds?limit={SERVERS_A_PAGE}" + (f"&after={found[-1].id}" if found else "")
        page = _ask_discord(settings, token, path, list[DiscordServer])
        found += page
        if len(page) < SERVERS_A_PAGE:
            break
    return found


def telegram_bot(settings: Settings, token: str) -> TelegramBot:
    return _ask_telegram(settings, token, "getMe", TelegramBot)


def telegram_webhook(settings: Settings, token: str) -> WebhookInfo:
    return _ask_telegram(settings, token, "getWebhookInfo", WebhookInfo)


def _ask_discord(settings: Settings, token: str, path: str, kind: type[Answer]) -> Answer:
    base = str(settings.discord_api_url or discord.http.Route.BASE).rstrip("/")
    headers = {"Authorization": f"Bot {token}", "User-Agent": f"DiscordBot (playhall, {version('playhall')})"}
    return _ask("Discord", base + path, kind, headers, is_own_url=bool(settings.discord_api_url))


def _ask_telegram(settings: Settings, token: str, method: str, kind: type[Answer]) -> Answer:
    url = f"{settings.telegram_base_url or TELEGRAM_BASE_URL}{token}/{method}"
    return _ask("Telegram", url, kind, {}, is_own_url=bool(settings.telegram_api_url))


@cache
def _client(platform: PlatformTitle) -> httpx.Client:
    """Connects as the bot will: discord.py uses the system's certificates, and no proxy."""
    fresh = httpx.Limits(max_keepalive_connections=0)  # So there is nothing to close.
    if platform == "Telegram":
        return httpx.Client(timeout=TIMEOUT_SECONDS, limits=fresh)
    certificates = ssl.create_default_context()
    return httpx.Client(timeout=TIMEOUT_SECONDS, limits=fresh, verify=certificates, trust_env=False)


def _ask(
    platform: PlatformTitle, url: str, kind: type[Answer], headers: dict[str, str], *, is_own_url: bool
) -> Answer:
    fix = "Check this machine's connection, proxy and firewall, and try again."
    if is_own_url:
        fix = f"Check PLAYHALL_{platform.upper()}_API_URL, and that its server is running."
    try:
        response = _client(platform).get(url, headers=headers)
    except httpx.TimeoutException:
        raise NoVerdict(f"no answer in {TIMEOUT_SECONDS} seconds", fix) from None
    except httpx.ConnectError as error:
        raise NoVerdict(str(error).rpartition("] ")[2], fix) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:  # Their messages may quote the token.
        raise NoVerdict(f"the request failed with {type(error).__name__}", fix) from None
    status = response.status_code
    if status == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        raise NoVerdict(f"it is busy or down, HTTP {status}", "Try again in a few minutes.")
    try:
        body = response.json()  # First, as a proxy's own 401 says nothing about the token.
        if status == httpx.codes.UNAUTHORIZED:
            raise TokenRefused
        return TypeAdapter(kind).validate_python(body["result"] if platform == "Telegram" else body or [])
    except (ValueError, LookupError, TypeError):
        raise NoVerdict(f"the answer is not what its API gives, HTTP {status}", fix) from None
