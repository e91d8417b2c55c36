"""The "Play on the board" button, which a chat's cards get wherever the site has a public address."""

from bots.dispatch.mini_apps import launch_target
from bots.dispatch.platform import EVERYWHERE
from bots.dispatch.services import Services
from bots.presentation.cards import ROW_LENGTH, Button, Card
from bots.presentation.text import msg
from core.frozen import replace


def board_button(services: Services, platform: str, channel: str, match: str | None) -> Button:
    """It opens the platform's Mini App if there is one, and otherwise asks for a private link."""
    mini_app = services.mini_apps.get(platform)
    url = mini_app.link(launch_target(channel, match)) if mini_app and channel else ""
    return Button(msg("Play on the board"), "web", {"match": match} if match else {}, url=url)


def with_board_button(services: Services, card: Card, platform: str, channel: str) -> Card:
    """The card with that button, if it `offers_board` and has room. `channel` is any of its hall's."""
    rows = [list(row) for row in card.buttons if row]
    if not (card.offers_board and rows and services.settings.public_url):
        return card
    if len(rows) < EVERYWHERE.button_rows:
        rows.append([])
    shortest = min(reversed(rows), key=len)
    if len(shortest) < ROW_LENGTH:
        shortest.append(board_button(services, platform, channel, card.match))
    return replace(card, buttons=rows)
