"""The help on tournaments."""

from bots.dispatch.commands import Commands, usage_lines
from bots.dispatch.feature import HelpTopic
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Text, msg

TITLE = msg("Tournaments")
EXAMPLES = (
    (msg("One evening"), "/tournament new game:shootout start:7pm"),
    (msg("Drop in any time"), "/tournament new game:rocket format:arena"),
    (msg("A season"), "/tournament new game:showdown format:roundrobin every:7d"),
)


def _card(known: Commands) -> Card:
    lines: list[Text] = [
        msg("A tournament seats you, takes its results from the games and pays its prizes. Just press Join."),
        *(msg("{purpose}: {example}", purpose=purpose, example=Code(line)) for purpose, line in EXAMPLES),
        *usage_lines([*known.in_group("tournament"), known["away"]]),
    ]
    return Card(lines, TITLE, [[Button(msg("New tournament"), "tournament new")]])


TOPIC = HelpTopic(TITLE, _card)
