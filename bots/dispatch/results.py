"""Lets any feature add to the card of a result, so that what it earned needs no message of its own."""

from collections.abc import Sequence

from bots.dispatch.feature import Features
from bots.dispatch.services import Services
from bots.presentation.cards import Card
from core.frozen import replace


async def with_result_lines(
    services: Services, hall: str, result: str, players: Sequence[str], card: Card
) -> Card:
    lines = [
        line
        for each in services[Features]
        if each.result_lines
        for line in await each.result_lines(services, hall, result, players)
    ]
    return replace(card, lines=[*card.lines, *lines]) if lines else card
