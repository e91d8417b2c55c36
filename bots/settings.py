"""Settings, from the environment or a `.env` file in the working folder."""

import re
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_data_path
from pydantic import AnyHttpUrl, AnyWebsocketUrl, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class BadSettings(Exception):
    """The message names the setting and says what to do."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PLAYHALL_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias="DISCORD_TOKEN")
    telegram_token: SecretStr | None = Field(default=None, validation_alias="TELEGRAM_TOKEN")
    data: Path | None = None
    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    key: SecretStr | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    log_format: Literal["text", "json"] | None = None
    request_limit: int = Field(default=30, ge=0)
    beacon_url: AnyHttpUrl = AnyHttpUrl("https://api.drand.sh")
    discord_api_url: AnyHttpUrl | None = None
    discord_gateway_url: AnyWebsocketUrl | None = None
    telegram_api_url: AnyHttpUrl | None = None
    telegram_webhook_url: AnyHttpUrl | None = None
    telegram_webhook: str | None = None
    discord_shard_count: int | None = Field(default=None, ge=1, le=10_000)
    discord_shards: str | None = None

    web: str | None = None
    public_url: str | None = None
    web_proxies: int = Field(default=0, ge=0, le=9)
    monitor: str | None = None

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
    def _any_case(cls, level: Any) -> Any:
        return level.strip().upper() if isinstance(level, str) else level

    @property
    def folder(self) -> Path:
        return self.data.expanduser() if self.data else user_data_path("playhall") / "data"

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
    try:
        settings = Settings()
    except ValidationError as error:
        faults = (
            f"PLAYHALL_{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()
        )
        raise BadSettings("\n".join(faults)) from None
    except (OSError, UnicodeError) as error:
        raise BadSettings(f"Cannot read .env, which must be saved as UTF-8: {error}") from None
    token = revealed(settings.telegram_token)
    if token and not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
        raise BadSettings("TELEGRAM_TOKEN must look like 123456:ABC-DEF, as @BotFather gives it.")
    return settings.model_copy(update={"data": data}) if data else settings
