"""`playhall setup`: asks for each token, checks it, saves it, and gives the invite links."""

from collections.abc import Callable
from dataclasses import dataclass

from bots.cli import platform_queries as platforms
from bots.cli.platform_checks import mini_app, obstacles
from bots.cli.platform_queries import PORTAL, DiscordBot, NoVerdict, TelegramBot, TokenRefused
from bots.cli.terminal import ask_secret, command, say
from bots.platforms.discord.joining import PERMISSIONS, invite_link
from bots.settings.envfile import ENV_FILE, EnvFileUnusable, require_writable, write_setting
from bots.settings.model import TOKENS, BadSettings, Reading, Settings
from bots.settings.tokens import PlatformTitle, bare_token, platform_of, why_not_a_token
from core.store.findings import exposure

STEPS: dict[PlatformTitle, tuple[str, ...]] = {
    "Discord": (
        f"Open {PORTAL} and press New Application, or choose the one you have.",
        "On its Bot page, press Reset Token and copy the token. No privileged intent is needed.",
    ),
    "Telegram": (
        "Open https://t.me/BotFather and send /newbot, or /token for a bot you have.",
        "Copy the token from its answer. It looks like 123456:ABC-DEF.",
    ),
}
ASK: dict[PlatformTitle, Callable[[Settings, str], DiscordBot | TelegramBot]] = {
    "Discord": platforms.discord_bot,
    "Telegram": platforms.telegram_bot,
}
INDENT = "  "


@dataclass
class _Token:
    platform: PlatformTitle
    name: str
    saved: str  # What .env holds.
    overriding: str  # What the environment holds.
    bot: DiscordBot | TelegramBot | None = None
    is_new: bool = False
    is_refused: bool = False  # The last one offered, or else the current one.
    is_usable: bool = False  # Accepted, or at least not refused.


def set_up(reading: Reading) -> bool:
    """False if a token was refused, and no other was given."""
    # With a bad API address, for one, a token would go to the wrong server.
    if faults := [fault for name, fault in reading.faults.items() if name not in TOKENS]:
        raise BadSettings("\n".join([*faults, f"Put that right, then run {command('setup')} again."]))
    try:
        require_writable()  # Before anyone fetches a token that is shown only once.
        return _Setup(reading).run()
    except EnvFileUnusable as error:
        raise BadSettings(str(error)) from None


class _Setup:
    def __init__(self, reading: Reading) -> None:
        self._settings = reading.settings
        self._tokens = {
            platform: _Token(
                platform,
                name,
                bare_token(reading.file.values.get(name, "")),
                bare_token(reading.environment.get(name, "")),
                is_refused=name in reading.faults,
            )
            for platform, name in zip(STEPS, TOKENS, strict=True)
        }
        self._faults = reading.faults

    def run(self) -> bool:
        say("Playhall needs a bot on Discord, on Telegram, or on both. A token is a bot's password.")
        say(f"Each is checked, and then saved in {ENV_FILE.absolute()}.")
        for token in self._tokens.values():
            if not token.is_new:
                self._introduce(token)
                self._ask_for(token)
        self._conclude()
        return not any(token.is_refused for token in self._tokens.values())

    def _introduce(self, token: _Token) -> None:
        say()
        say(token.platform)
        if current := token.overriding or token.saved:
            where = "the environment" if token.overriding else ".env"
            self._check(token, current, f"The token in {where}")
        elif token.is_refused:
            say(self._faults[token.name], label=INDENT)
        if token.is_usable:
            say("Only if you want to replace it:", label=INDENT)
        for number, step in enumerate(STEPS[token.platform], start=1):
            say(step, label=f"{INDENT}{number}. ")

    def _ask_for(self, token: _Token) -> None:
        enter = "keep the current one" if token.overriding or token.saved else f"skip {token.platform}"
        while not token.is_new:
            pasted = bare_token(ask_secret(f"{INDENT}Paste the token (hidden), or press Enter to {enter}: "))
            if not pasted:
                return
            owner = self._tokens[platform_of(pasted) or token.platform]
            if owner is not token:
                say(f"That is a {owner.platform} token, so it goes to {owner.platform}.", label=INDENT)
            if self._check(owner, pasted, "That"):
                self._save(owner, pasted)
            if owner is not token:
                say(f"Now the one for {token.platform}.", label=INDENT)

    def _check(self, token: _Token, text: str, subject: str) -> bool:
        """False if it is certain not to work."""
        token.is_refused = True
        if reason := why_not_a_token(token.platform, text):
            say(f"{subject} {reason}.", label=INDENT)
            return False
        try:
            token.bot = ASK[token.platform](self._settings, text)
            say(f"{subject} works: the bot is {token.bot.title}.", label=INDENT)
        except TokenRefused:
            why = "It may be cut short, or a newer one may have replaced it."
            say(f"{subject} was refused by {token.platform}. {why}", label=INDENT)
            return False
        except NoVerdict as error:
            token.bot = None
            say(f"{subject} is unchecked: cannot reach {token.platform} ({error.reason}).", label=INDENT)
            say(error.fix, label=INDENT)
        token.is_refused, token.is_usable = False, True
        return True

    def _save(self, token: _Token, text: str) -> None:
        """Write an answer to `.env` at once, so that Ctrl-C at the next question loses nothing."""
        heading = None
        if platform_of(token.saved) not in (None, token.platform):
            heading = "Was in the wrong place"
        elif token.bot is None and token.saved not in ("", text):
            heading = "Replaced by an unchecked token"
        write_setting(token.name, text, keep_old_as=heading)
        token.saved, token.is_new = text, True
        say("Saved. The old one stays in .env as a comment." if heading else "Saved.", label=INDENT)

    def _conclude(self) -> None:
        tokens = self._tokens.values()
        say()
        if any(token.is_new for token in tokens):
            say("Only you can read .env. Keep it out of chats, screenshots and version control.")
        else:
            say("No token was saved.")
            if any(token.saved for token in tokens) and ENV_FILE.is_file() and exposure("", ENV_FILE):
                say("Other users can read .env. Stop that with: chmod 600 .env", label="Warning: ")
        for token in tokens:
            if token.overriding and token.saved not in ("", token.overriding):
                text = f"{token.name} is also set in the environment, and that one overrides .env."
                say(f"{text} Remove it from your shell or service: unset {token.name}", label="Warning: ")
        for token in tokens:
            if token.bot:
                _invite(token.bot)
                if isinstance(token.bot, TelegramBot):
                    _offer_mini_app(self._settings, token.bot)
            elif token.is_usable:
                say(f"Once {token.platform} can be reached, {command('doctor')} gives its invite link.")
        say()
        if broken := [
            each.name for each in tokens if each.is_refused and not each.is_usable and _is_set(each)
        ]:
            say(f"Playhall will not start with this {' and '.join(broken)}. Run {command('setup')} again.")
        elif any(token.is_usable for token in tokens):
            say(f"Next, start the bot with {command()} from this folder, or restart it if it is running.")
            say(f"Then send /play in your chat. If anything is amiss, run {command('doctor')}.")
        else:
            say(f"Run {command('setup')} again when you have one. Until then, {command()} is for practice.")


def _is_set(token: _Token) -> bool:
    return bool(token.saved or token.overriding)


def _invite(bot: DiscordBot | TelegramBot) -> None:
    say()
    if isinstance(bot, DiscordBot):
        say(f"Add {bot.title} to a Discord server that you manage:")
        say(bot.invite, label=INDENT)
        say(f"It asks only for: {', '.join(platforms.permission_names(PERMISSIONS))}.")
        say("Only if you want it to sell roles or give champions one, use this, which adds Manage Roles:")
        say(invite_link(bot.id, with_roles=True), label=INDENT)
    else:
        say(f"Add {bot.title} to a Telegram group:")
        say(bot.invite, label=INDENT)
        say(
            "It needs no admin rights. As an admin that may delete messages, it removes a secret move "
            f"typed in the group by mistake, and always hears /play without {bot.title} after it. For that:"
        )
        say(f"{bot.invite}&admin=delete_messages", label=INDENT)
    for obstacle in obstacles(bot):
        say(f"{obstacle.text} {obstacle.fix}", label="Warning: ")


def _offer_mini_app(settings: Settings, bot: TelegramBot) -> None:
    if settings.public_url:
        found = mini_app(settings.public_url, bot)
        say(f"{found.text} {found.fix}".strip(), label="Mini App: ")
    else:
        say(
            "For boards to tap inside Telegram, set PLAYHALL_WEB and PLAYHALL_PUBLIC_URL. "
            f"{command('doctor')} then gives the step to take in BotFather."
        )
