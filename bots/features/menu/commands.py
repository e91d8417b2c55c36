"""The front door: /play and /help."""

from collections.abc import Iterable, Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands, usage_lines
from bots.dispatch.feature import Feature, Features, HelpTopic
from bots.dispatch.options import Choice
from bots.dispatch.platform import EVERYWHERE
from bots.dispatch.requests import Audience
from bots.dispatch.services import Services
from bots.gamekit.lists import listed, listing, summaries
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Text, msg
from core.store.reads import Listed

TABLES_SHOWN = 4


async def play(call: Call) -> Card:
    games = sorted(call.services[Games].switched_on(call.settings), key=lambda game: not game.quick_start)
    views = await listed(call, Listed(call.hall, ("open",), limit=TABLES_SHOWN))
    tables, table_buttons = listing(call, views)
    lines = _pitches(call, games)
    if tables:
        lines += ["", Bold(msg("Open tables")), *tables]
    menus: Sequence[Sequence[Button]] = [game.menu_row for game in games]
    room = EVERYWHERE.button_rows - 1 - bool(table_buttons)
    if len(menus) > room:  # A game's help has its menu.
        menus = rows(
            [Button(game.title, "help", {"topic": game.name}) for game in games], EVERYWHERE.buttons_in_row
        )[:room]
    extras = [
        Button(msg("Balance"), "balance"),
        Button(msg("Daily chips"), "daily"),
        Button(msg("Cups"), "tournament list"),
        Button(msg("Help"), "help"),
    ]
    buttons = [list(row) for row in (*menus, table_buttons, extras) if row]
    more = [Button(msg("Find a game"), "lfg"), Button(msg("Shop"), "shop")]
    if len(buttons) < EVERYWHERE.button_rows:
        buttons.insert(-1, more)
    else:  # The shop is also on the balance's card.
        buttons[-1].insert(0, more[0])
    return Card(
        lines,
        msg("🎲 Playhall"),
        buttons,
        data={"items": summaries(call, views)},
        page=f"/hall/{call.hall}",
        offers_board=True,
    )


def _pitches(call: Call, games: Sequence[Plugin]) -> list[Text]:
    """A line for each quick start that this hall is offered, and then one for each game."""
    quick: list[Text] = [
        msg("▶ {game}: {pitch}", game=Bold(button.label), pitch=game.quick_start.pitch)
        for game in games
        if game.quick_start
        for button in game.quick_start.buttons
        if not button.offered_if or button.offered_if(call.settings)
    ]
    whole: list[Text] = [msg("{game}: {pitch}", game=Bold(game.title), pitch=game.pitch) for game in games]
    return (
        [*quick, "", msg("Or play the classics, with the buttons beside those:"), *whole] if quick else whole
    )


async def show_help(call: Call) -> Card:
    return help_card(call.services, call["topic"])


def help_topics(features: Iterable[Feature]) -> dict[str, HelpTopic]:
    return {name: topic for each in features for name, topic in each.help.items()}


def help_card(services: Services, topic: str | None) -> Card:
    games, commands, topics = services[Games], services[Commands], help_topics(services[Features])
    if topic:
        return topics[topic].card(commands)
    buttons = rows([Button(each.title, "help", {"topic": name}) for name, each in topics.items()])
    lines: list[Text] = [
        msg(
            "Play for chips, which are play money. {play} starts a game, and buttons do the rest.",
            play=Code("/play"),
        ),
        "",
        *usage_lines(commands.in_group("")),
        "",
        *(msg("{command}: rules and commands", command=Code(f"/help {name}")) for name in games),
    ]
    return Card(lines, msg("Playhall help"), buttons)


def commands(features: Sequence[Feature]) -> list[Command]:
    topic = Choice("topic", msg("A game, or another subject"), list(help_topics(features)))
    return [
        Command("play", msg("Pick a game or join an open table"), play, audience=Audience.ASIDE),
        Command(
            "help",
            msg("Commands and rules"),
            show_help,
            [topic],
            audience=Audience.ASIDE,
            needs_hall=False,
            when_barred=True,
        ),
    ]
