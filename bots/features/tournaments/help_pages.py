"""The help on tournaments: one page for those who play, and one for those who run them."""

from dataclasses import replace

from bots.dispatch.commands import Access, Command, Commands, usage_lines
from bots.dispatch.feature import HelpTopic
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Code, Text, msg

PLAYING, ORGANISING = msg("Tournaments"), msg("Running tournaments")
EXAMPLES = (
    (msg("One evening"), "/tournament new game:shootout start:friday 19:00 repeat:weekly"),
    (msg("Drop in any time"), "/tournament new game:rocket format:arena lasts:30m teams:Red,Blue"),
    (msg("A season"), "/tournament new game:showdown format:roundrobin every:7d"),
)


def _is_for_players(command: Command) -> bool:
    return command.access is Access.EVERYONE and command.only_for is None


def _playing(known: Commands) -> Card:
    own = [each for each in known.in_group("tournament") if _is_for_players(each)]
    about = msg(
        "A tournament seats you, takes its results from the games and pays its prizes. Just press Join."
    )
    more = Button(ORGANISING, "help", {"topic": "organising"})
    return Card([about, *usage_lines([*own, known["away"]])], PLAYING, [[more]])


def _organising(known: Commands) -> Card:
    own = [each for each in known.in_group("tournament") if not _is_for_players(each)]
    lines: list[Text] = [
        msg("{purpose}: {example}", purpose=purpose, example=Code(example)) for purpose, example in EXAMPLES
    ]
    new = Button(msg("New tournament"), "tournament new")
    setting_up = usage_lines([each for each in own if not each.only_for])
    running = usage_lines([replace(each, only_for=None) for each in own if each.only_for])
    return Card(
        [*lines, *setting_up, Bold(msg("For its organiser and managers:")), *running], ORGANISING, [[new]]
    )


TOPICS = {"tournament": HelpTopic(PLAYING, _playing), "organising": HelpTopic(ORGANISING, _organising)}
