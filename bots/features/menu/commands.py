"""The front door: /play and /help."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Audience, Command
from bots.dispatch.options import Choice
from bots.dispatch.services import Services
from bots.features.matches.commands import listed, listing, summaries
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Text, msg
from core.store.reads import Listed

TABLES_SHOWN = 4
MOST_ROWS = ROW_LENGTH = 5  # On Discord.
OTHER_TOPICS = ("tournament", "fairness", "admin")


async def play(call: Call) -> Card:
    games = call.games_on
    views = await listed(call, Listed(call.hall, ("open",), limit=TABLES_SHOWN))
    tables, table_buttons = listing(call, views)
    lines: list[Text] = [msg("{game}: {pitch}", game=Bold(game.title), pitch=game.pitch) for game in games]
    if tables:
        lines += ["", Bold(msg("Open tables")), *tables]
    menus = [game.menu for game in games]
    room = MOST_ROWS - 1 - bool(table_buttons)
    if len(menus) > room:  # A game's help has its menu.
        menus = rows([Button(game.title, "help", {"topic": game.name}) for game in games], ROW_LENGTH)[:room]
    extras = [
        Button(msg("Balance"), "balance"),
        Button(msg("Daily chips"), "daily"),
        Button(msg("Cups"), "tournament list"),
        Button(msg("Help"), "help"),
    ]
    buttons = [row for row in (*menus, table_buttons, extras) if row]
    return Card(
        lines, msg("🎲 Playhall"), buttons, data={"items": summaries(call, views)}, page=f"/hall/{call.hall}"
    )


async def show_help(call: Call) -> Card:
    return help_card(call.services, call["topic"])


def help_topics(services: Services) -> dict[str, Text]:
    titles: dict[str, Text] = {name: game.title for name, game in services.games.items()}
    return titles | {
        "tournament": msg("Tournaments"),
        "fairness": msg("Fairness"),
        "admin": msg("Admin"),
    }


def help_card(services: Services, topic: str | None) -> Card:
    games, commands, topics = services.games, services.commands, help_topics(services)
    buttons = rows(
        [Button(label, "help", {"topic": name}) for name, label in topics.items() if name != topic]
    )
    if topic and topic in games:
        game = games[topic]
        return Card([*game.how_to_play, "", *_usages(commands.in_group(topic))], game.title, [game.menu])
    if topic == "tournament":
        return Card(_usages(commands.in_group(topic)), msg("Tournaments"))
    if topic == "admin":
        return Card(_usages(commands.in_group("admin")), msg("Running a hall"))
    if topic == "fairness":
        return Card(_fairness(), msg("How you know it is fair"))
    lines: list[Text] = [
        msg(
            "Play for chips, which are play money. {play} starts a game, and buttons do the rest.",
            play=Code("/play"),
        ),
        "",
        *_usages(commands.in_group("")),
        "",
        *(msg("{command}: rules and commands", command=Code(f"/help {name}")) for name in games),
    ]
    return Card(lines, msg("Playhall help"), buttons)


def _usages(commands: Sequence[Command]) -> list[Text]:
    return [
        msg("{usage}: {meaning}", usage=Code(command.usage), meaning=command.description)
        for command in commands
    ]


def _fairness() -> list[Text]:
    return [
        msg(
            "Each round's luck is fixed before anyone acts, and its card shows a hash of it: the commitment."
        ),
        msg("The draws mix that secret with all sealed choices, so no player can predict or steer them."),
        msg(
            "Afterwards the secret is published. {verify} replays the match and gives you its record.",
            verify=Code("/verify"),
        ),
        msg("What remains: whoever runs this bot holds its key, so they could peek and, by playing, steer."),
    ]


def commands(games: Sequence[str]) -> list[Command]:
    topic = Choice("topic", msg("A game, or another subject"), [*games, *OTHER_TOPICS])
    return [
        Command("play", msg("Pick a game or join an open table"), play, audience=Audience.ASIDE),
        Command(
            "help", msg("Commands and rules"), show_help, [topic], audience=Audience.ASIDE, needs_hall=False
        ),
    ]
