"""/title: choosing which title to wear."""

from collections.abc import Sequence
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Phrase
from bots.features.shop.items import inventory
from bots.presentation.cards import Button, Card, rows
from bots.presentation.locales import languages
from bots.presentation.text import Bold, Joined, Text, When, Words, msg
from bots.presentation.titles import title_text
from core.engine.journal import Outcome
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.roles.holdings import FOR_GOOD
from core.shop.inventories import INVENTORY, Title, Wear
from core.store.directory import name_key

NO_TITLE = "none"
TITLES_SHOWN = 16  # Older ones can be typed.


def _text(title: Title) -> Text:
    return title_text(title["name"], title["season"])


@dataclass(frozen=True)
class TitleOption(Phrase):
    """One of the caller's titles, by name or by `#` and its key, or `none`. Its value is the key, or ""."""

    completes = True

    async def read(self, text: str, call: Call) -> str:
        for key, title in (await inventory(call.services, call.hall, call.player))["titles"].items():
            names = {name_key(Words(language).plain(_text(title))) for language in languages()}
            if text == self.carry(key) or name_key(text) in {name_key(title["name"]), *names}:
                return key
        if text.lower() not in (NO_TITLE, self.carry("")):
            raise Refusal("no_such_title")
        return ""

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        titles = (await inventory(call.services, call.hall, call.player))["titles"]
        return [(_text(title), self.carry(key)) for key, title in reversed(titles.items())]

    def carry(self, value: str) -> str:
        return f"#{value}"


async def title(call: Call) -> Card | Outcome:
    if call["item"] is None:
        return await titles_card(call)
    move = Move("wear", args=Wear(key=call["item"]), creates=INVENTORY.kind)
    return await call.submit(INVENTORY.ref(call.hall, call.player), move)


async def titles_card(call: Call, _outcome: Outcome | None = None) -> Card:
    owned = await inventory(call.services, call.hall, call.player)
    titles, worn = owned["titles"], owned["wearing"]
    shown = list(reversed(titles))[:TITLES_SHOWN]
    lines: list[Text] = [
        msg("You wear {title}.", title=Bold(_text(titles[worn]))) if worn else msg("You wear no title.")
    ]
    lines += [_line(titles[key]) for key in shown] or [
        msg("Titles come from the shop, and from winning a season.")
    ]
    choices = [
        Button(_text(titles[key]), "title", {"item": f"#{key}"}, replaces=True)
        for key in shown
        if key != worn
    ]
    others = [Button(msg("No title"), "title", {"item": "#"}, replaces=True)] if worn else []
    others.append(Button(msg("Shop"), "shop", replaces=True))
    data = {"items": [{"id": key, **each} for key, each in titles.items()], "wearing": worn or None}
    return Card(lines, msg("Your titles"), [*rows(choices), others], data=data)


def _line(title: Title) -> Text:
    until = [msg("until {when}", when=When(title["until"]))] if title["until"] < FOR_GOOD else []
    return Joined([Joined(["•", _text(title)], " "), *until], " · ")


COMMAND = Command(
    "title",
    msg("Choose the title beside your name"),
    title,
    [TitleOption("item", msg("The title to wear, or none"))],
    receipt=titles_card,
    in_menu=False,
)
