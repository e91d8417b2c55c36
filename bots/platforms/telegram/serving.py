"""Serves Telegram by webhook if one is set, and otherwise by polling."""

from bots.app import App
from bots.platforms.telegram.connecting import make_bot
from bots.platforms.telegram.poller import Poller
from bots.platforms.telegram.webhook import Webhook
from bots.settings.model import Settings, revealed


async def serve_telegram(app: App, settings: Settings) -> None:
    """Runs until cancelled."""
    bot = make_bot(revealed(settings.telegram_token) or "", settings.telegram_base_url)
    url = settings.telegram_webhook_url
    receiver = Webhook(app, bot, str(url)) if url else Poller(app, bot)
    try:
        if isinstance(receiver, Webhook):
            await receiver.listen(settings.telegram_webhook or "")
        await receiver.run()
    finally:
        await receiver.close()
