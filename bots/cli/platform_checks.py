"""What doctor asks of Discord and Telegram. None of it disturbs a running bot."""

from collections.abc import Iterator
from datetime import UTC, datetime

from yarl import URL

from bots.cli import platform_queries as platforms
from bots.cli.platform_queries import PORTAL, DiscordBot, NoVerdict, TelegramBot, TokenRefused, WebhookInfo
from bots.cli.terminal import command
from bots.features.web_play.commands import PLAY_PATH
from bots.settings.model import Settings
from bots.settings.tokens import PlatformTitle
from core.store.findings import Finding, Verdict

MOST_SERVERS_NAMED = 10


def check_platform(platform: PlatformTitle, settings: Settings, token: str) -> Iterator[Finding]:
    try:
        yield from (_discord if platform == "Discord" else _telegram)(settings, token)
    except TokenRefused:
        source = f"press Reset Token on the Bot page at {PORTAL}"
        if platform == "Telegram":
            source = "send /token to @BotFather"
        fix = f"For one that works, {source}. Then give it to {command('setup')}."
        yield Finding(Verdict.FAILED, platform, f"{platform} refuses {platform.upper()}_TOKEN.", fix)
    except NoVerdict as error:
        yield Finding(Verdict.FAILED, platform, f"Cannot reach {platform} ({error.reason}).", error.fix)


def obstacles(bot: DiscordBot | TelegramBot) -> Iterator[Finding]:
    """What its owner has set on the platform that keeps players from it."""
    if isinstance(bot, TelegramBot):
        if not bot.can_join_groups:
            fix = "Send /setjoingroups to @BotFather, and choose Enable."
            yield Finding(Verdict.FAILED, "Telegram", f"{bot.title} cannot be added to groups.", fix)
        return
    if bot.interactions_endpoint_url:
        text = (
            f"Discord sends every command to {_site(bot.interactions_endpoint_url)}, so Playhall gets none."
        )
        fix = f"Clear Interactions Endpoint URL at {PORTAL}/{bot.id}/information and save."
        yield Finding(Verdict.FAILED, "Discord", text, fix)
    if bot.bot_require_code_grant:
        fix = f"Turn off Requires OAuth2 Code Grant at {PORTAL}/{bot.id}/bot and save."
        yield Finding(Verdict.FAILED, "Discord", "The invite link cannot add the bot to a server.", fix)


def mini_app(origin: str, bot: TelegramBot) -> Finding:
    """Whether "Play on the board" opens inside Telegram. Only the bot's owner can set that, in BotFather."""
    subject, address = "Mini App", origin + PLAY_PATH
    if not origin.startswith("https:"):
        text = "Telegram opens only an https address as a Mini App, and PLAYHALL_PUBLIC_URL is not one."
        return Finding(Verdict.WARNING, subject, text, "Put a proxy with TLS before the site, and name that.")
    if bot.has_main_web_app:
        return Finding(
            Verdict.OK, subject, f"{bot.title} has one. Its address in BotFather must be {address}"
        )
    text = f"{bot.title} has no Mini App, so its players get a link to the board instead."
    fix = (
        f"Send /mybots to @BotFather, and choose {bot.title}, Bot Settings, Configure Mini App, "
        f"Enable Mini App. Give it {address} and then restart Playhall."
    )
    return Finding(Verdict.WARNING, subject, text, fix)


def _discord(settings: Settings, token: str) -> Iterator[Finding]:
    bot = platforms.discord_bot(settings, token)
    yield Finding(Verdict.OK, "Discord", f"The token works. Invite {bot.title} with {bot.invite}")
    yield from obstacles(bot)
    servers = platforms.discord_servers(settings, token)
    short = [server for server in servers if server.lacking]
    if not servers:
        yield Finding(Verdict.WARNING, "Discord", "The bot is in no server yet.", "Open the invite link.")
    elif not short:
        text = f"The bot's roles have the permissions it needs (servers checked: {len(servers):,})."
        yield Finding(Verdict.OK, "Discord", text)
    else:
        # Only a warning: a channel may grant what the roles do not, and the server may be someone else's.
        named = [f'In "{each.name}" the bot lacks {", ".join(each.lacking)}.' for each in short]
        if more := len(named[MOST_SERVERS_NAMED:]):
            named[MOST_SERVERS_NAMED:] = [f"It lacks some in {more:,} more."]
        fix = "A manager there can open the invite link again, or allow them in the channels where it plays."
        yield Finding(Verdict.WARNING, "Discord", " ".join(named), fix)


def _telegram(settings: Settings, token: str) -> Iterator[Finding]:
    bot = platforms.telegram_bot(settings, token)
    yield Finding(Verdict.OK, "Telegram", f"The token works. Invite {bot.title} with {bot.invite}")
    yield from obstacles(bot)
    if settings.public_url:
        yield mini_app(settings.public_url, bot)
    yield _webhook(settings, platforms.telegram_webhook(settings, token))


def _webhook(settings: Settings, info: WebhookInfo) -> Finding:
    subject, ours = "Webhook", str(settings.telegram_webhook_url or "")
    if not info.url:
        text = (
            "Telegram has none yet. Playhall sets it at start." if ours else "None is set, so polling works."
        )
        return Finding(Verdict.OK, subject, text)
    last_error = ""
    if info.last_error_date:
        moment = datetime.fromtimestamp(info.last_error_date, UTC)
        last_error = f" Its last error, at {moment:%Y-%m-%d %H:%M} UTC: {info.last_error_message}."
    if not ours:
        base = URL(settings.telegram_base_url or platforms.TELEGRAM_BASE_URL).with_user(None)
        text = f"Telegram sends updates to {_site(info.url)}, so Playhall cannot poll."
        fix = (
            "If another program uses this bot, give Playhall its own. If not, open "
            f"{base}TOKEN/deleteWebhook with your token for TOKEN, or set PLAYHALL_TELEGRAM_WEBHOOK_URL."
        )
    elif info.url != ours:
        text = f"Telegram sends updates to {_site(info.url)}, which is not PLAYHALL_TELEGRAM_WEBHOOK_URL."
        fix = "Stop any other program that uses this bot, then restart Playhall, which sets its own."
    elif last_error and info.pending_update_count:
        text = f"Telegram cannot deliver to it (updates waiting: {info.pending_update_count:,})."
        fix = f"Start Playhall, and have your proxy pass that address on to {settings.telegram_webhook}."
    else:
        return Finding(
            Verdict.OK, subject, f"Telegram has this Playhall's, and no update is stuck.{last_error}"
        )
    return Finding(Verdict.FAILED, subject, text + last_error, fix)


def _site(address: str) -> str:
    """Programs often put a token or another secret in the rest of it."""
    try:
        return f"an address at {URL(address if '//' in address else f'//{address}').host}"
    except ValueError:
        return "another address"
