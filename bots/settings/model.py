"""Settings, from the environment or a `.env` file in the working folder. `make docs` lists them."""

import os
import re
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import AnyHttpUrl, AnyWebsocketUrl, Field, SecretStr, ValidationError, field_validator
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings, EnvSettingsSource, PydanticBaseSettingsSource, SettingsConfigDict

from bots.settings.envfile import EnvFile, EnvFileUnusable, read_env_file, unwrapped
from bots.settings.tokens import bare_token, why_not_a_token
from core.frozen import frozen

PUBLIC_RELAYS = (
    "https://api.drand.sh/",
    "https://api2.drand.sh/",
    "https://drand.cloudflare.com/",
    "https://api3.drand.sh/",
)


class BadSettings(Exception):
    """The message names the setting and says what to do."""


def _optional(description: str, *, unset: str = "", **rules: Any) -> Any:
    """A setting that may be left out. `unset` is what happens without it."""
    return Field(default=None, description=description, json_schema_extra={"unset": unset}, **rules)


class _Environment(EnvSettingsSource):
    """The environment's variables, without the quotes around them. One that is then empty is not set."""

    def prepare_field_value(
        self, field_name: str, field: FieldInfo, value: Any, value_is_complex: bool
    ) -> Any:
        return unwrapped(value or "") or None


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PLAYHALL_", env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    discord_token: SecretStr | None = _optional(
        "The Discord bot's [token](running.md#tokens). Set either token, or both",
        validation_alias="DISCORD_TOKEN",
    )
    telegram_token: SecretStr | None = _optional(
        "The Telegram bot's [token](running.md#tokens)", validation_alias="TELEGRAM_TOKEN"
    )
    data: Path | None = _optional(
        "The folder for the SQLite record and its key. `--data DIR` overrides it",
        unset="`playhall/data` in the user's data folder (`~/.local/share` on Linux)",
    )
    database_url: SecretStr | None = _optional("`postgresql://user:password@host/database`", unset="SQLite")
    key: SecretStr | None = _optional(
        "The store's [key](running.md#the-stores-and-the-key), as 64 hex digits. PostgreSQL requires it",
        unset="`secret.key` in the data folder",
    )
    daily_backups: bool = Field(
        default=True,
        description="Whether to [back up](operating.md#daily-backups) the SQLite store each day, and keep "
        "the last seven. `off` stops that",
    )
    redis_url: SecretStr | None = _optional("`redis://host:6379/0`", unset="In the process")

    telegram_webhook_url: AnyHttpUrl | None = _optional(
        "The public `https` address that Telegram is given for its [webhook](workers.md#telegram)",
        unset="Polling",
    )
    telegram_webhook: str | None = _optional(
        "`HOST:PORT` where this worker listens for the webhook. Set both or neither"
    )
    discord_shard_count: int | None = _optional(
        "The number of [shards](workers.md#discord), the same on every worker",
        unset="What Discord advises",
        ge=1,
        le=10_000,
    )
    discord_shards: str | None = _optional("This worker's shards, such as `0,1`", unset="All")

    web: str | None = _optional("`HOST:PORT` for the [web site](web.md)", unset="Off")
    public_url: str | None = _optional(
        "Where visitors reach the site, like `https://games.example.org`. Cards then offer "
        "[the board](browser.md), and a public hall's link to their pages"
    )
    web_proxies: int = Field(
        default=0,
        ge=0,
        le=9,
        description="How many of your own proxies stand before the site, each adding to `X-Forwarded-For`",
    )
    monitor: str | None = _optional(
        "`HOST:PORT` for [health and metrics](web.md#health-and-metrics)", unset="Off"
    )

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = Field(
        default="INFO", description="The least that is [logged](operating.md#logs), to standard error"
    )
    log_format: Literal["text", "json"] | None = _optional(
        "How log entries are written", unset="`text` at a terminal, else `json`"
    )
    request_limit: int = Field(
        default=30, ge=0, description="Commands and presses by one account in 10 seconds; 0 for no limit"
    )
    drawing_process: bool = Field(
        default=False,
        description="Draw pictures in a second process, so that a busy bot answers sooner. "
        "It takes [more memory](operating.md#memory)",
    )
    beacon_url: AnyHttpUrl = Field(
        default=AnyHttpUrl(PUBLIC_RELAYS[0]),
        description="The drand relay that opens [timelocked plans](showdown.md#sealing-a-plan-yourself). "
        'Needs the extra `timelock`: `pip install ".[timelock]"`',
    )
    beacon_spare_urls: tuple[AnyHttpUrl, ...] | None = _optional(
        "Relays to ask in turn when that one fails or gives a wrong signature, with commas between",
        unset="drand's other public relays; none if `PLAYHALL_BEACON_URL` names a relay of your own",
    )
    discord_api_url: AnyHttpUrl | None = _optional(
        "A proxy or a test server for Discord's API", unset="The real service"
    )
    discord_gateway_url: AnyWebsocketUrl | None = _optional(
        "A proxy or a test server for Discord's gateway", unset="The real service"
    )
    telegram_api_url: AnyHttpUrl | None = _optional(
        "A proxy, a local Bot API server or a test server", unset="The real service"
    )

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """`read_settings` passes in what `.env` holds: the library's own source takes only one encoding."""
        return init_settings, _Environment(settings_cls)

    @field_validator("discord_token", "telegram_token", mode="before")
    @classmethod
    def _bare(cls, token: Any) -> Any:
        return (bare_token(token) or None) if isinstance(token, str) else token

    @field_validator("beacon_spare_urls", mode="before")
    @classmethod
    def _listed(cls, urls: Any) -> Any:
        return urls.replace(",", " ").split() if isinstance(urls, str) else urls

    @field_validator("data")
    @classmethod
    def _a_folder_here(cls, path: Path | None) -> Path | None:
        if path and os.name != "nt" and re.match(r"[A-Za-z]:/|.*\\", str(path)) and not os.path.lexists(path):
            raise ValueError("it is a Windows path, and this is not Windows. Write it like /srv/playhall")
        return path

    @field_validator("discord_shards")
    @classmethod
    def _numbers(cls, text: str | None) -> str | None:
        if text and not re.fullmatch(r"[0-9]{1,5}( *, *[0-9]{1,5})*", text):
            raise ValueError("it must be shard numbers with commas between, like 0,1")
        return text

    @field_validator("web", "monitor", "telegram_webhook")
    @classmethod
    def _an_address(cls, text: str | None) -> str | None:
        if text is not None:
            host_and_port(text)
        return text

    @field_validator("public_url")
    @classmethod
    def _an_origin(cls, text: str | None) -> str | None:
        if text and not re.fullmatch(r"https?://([A-Za-z0-9.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?/?", text):
            raise ValueError("it must look like https://games.example.org, with no path")
        return text and text.rstrip("/")

    @field_validator("log_level", mode="before")
    @classmethod
    def _upper_case(cls, level: Any) -> Any:
        return level.upper() if isinstance(level, str) else level

    @field_validator("log_format", mode="before")
    @classmethod
    def _lower_case(cls, name: Any) -> Any:
        return name.lower() if isinstance(name, str) else name

    @property
    def beacon_relays(self) -> list[str]:
        """The drand relays to ask, in order."""
        first = str(self.beacon_url)
        spares = self.beacon_spare_urls or (PUBLIC_RELAYS if first in PUBLIC_RELAYS else ())
        return list(dict.fromkeys([first, *map(str, spares)]))

    @property
    def telegram_base_url(self) -> str | None:
        """What comes before the token in a call's address. None for the real service."""
        api = self.telegram_api_url
        return f"{str(api).rstrip('/').removesuffix('/bot')}/bot" if api else None

    @property
    def folder(self) -> Path:
        return self.data.expanduser() if self.data else user_data_path("playhall") / "data"

    @property
    def is_backed_up_daily(self) -> bool:
        return self.daily_backups and not self.database_url

    @property
    def secrets(self) -> list[str]:
        """What must never reach a log."""
        held = (self.discord_token, self.telegram_token, self.key, self.database_url, self.redis_url)
        whole = [text for secret in held if (text := revealed(secret))]
        # A library may quote a token escaped, or an address in its own way.
        parts = [
            found[1] for text in whole if (found := re.search(r"(?:^[0-9]+|//[^:/@]*):([^@]{8,})", text))
        ]
        return [*whole, *parts]

    def for_practice(self, folder: Path) -> "Settings":
        return self.model_copy(update={"data": folder, "database_url": None, "key": None})


# Each setting's variable, and its field.
FIELDS = {
    str(field.validation_alias or f"PLAYHALL_{name.upper()}"): name
    for name, field in Settings.model_fields.items()
}
TOKENS = ("DISCORD_TOKEN", "TELEGRAM_TOKEN")


@frozen
class Reading:
    """The settings as far as they can be read. One that has a fault is left at its default."""

    settings: Settings
    faults: dict[str, str]  # By variable.
    file: EnvFile
    environment: dict[str, str]


def host_and_port(address: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:([A-Za-z0-9.-]+)|\[([0-9a-fA-F:]+)\]):([0-9]{1,5})", address)
    if found is None or int(found[3]) > 65535:
        raise ValueError("it must be HOST:PORT, like 127.0.0.1:8080")
    return found[1] or found[2], int(found[3])


def revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value().strip() if secret else None


def practice_folder() -> Path:
    return user_data_path("playhall") / "practice"


def load_settings(data: Path | None = None) -> Settings:
    reading = read_settings(data)
    if reading.faults:
        raise BadSettings("\n".join(reading.faults.values()))
    return reading.settings


def read_settings(data: Path | None = None) -> Reading:
    """Raises only if `.env` cannot be read at all."""
    try:
        file = read_env_file()
    except EnvFileUnusable as error:
        raise BadSettings(str(error)) from None
    environment = {name.upper(): text for name, value in os.environ.items() if (text := unwrapped(value))}
    saved = {name: unwrapped(value) for name, value in file.values.items() if name not in environment}
    faults = {
        each.name: f"Line {each.line} of .env must look like {each.name}=value. Is a quote left open?"
        for each in file.statements
        if each.value is None and each.name in FIELDS and each.name and each.name not in environment
    }
    if data:
        faults.pop("PLAYHALL_DATA", None)
    try:
        settings = _validated(saved, faults, data)
    except ValidationError as error:
        for each in error.errors():
            name = f"PLAYHALL_{str(each['loc'][0]).upper()}"
            faults[name] = f"{name}: {each['msg'].removeprefix('Value error, ')}."
        settings = _validated(saved, faults, data)
    if (token := revealed(settings.telegram_token)) and (reason := why_not_a_token("Telegram", token)):
        faults["TELEGRAM_TOKEN"] = f"TELEGRAM_TOKEN {reason}."
        settings = settings.model_copy(update={"telegram_token": None})
    return Reading(settings, faults, file, environment)


def _validated(saved: dict[str, str], faults: dict[str, str], data: Path | None) -> Settings:
    """The settings in the environment and those `saved`. One with a fault takes its default."""
    values: dict[str, Any] = {}
    for name, field in FIELDS.items():
        argument = name if name in TOKENS else field
        if name in faults or (data and field == "data"):
            values[argument] = Settings.model_fields[field].default
        elif saved.get(name):
            values[argument] = saved[name]
    settings = Settings(**values)
    return settings.model_copy(update={"data": data}) if data else settings
