"""The daily challenge, as a feature that Shootout's plug-in brings."""

from dataclasses import replace

from bots.api import Card, QuickStart, msg, typed
from bots.api.extras import Contest, Destination, Feature, HelpTopic, Ref
from bots.games.shootout.challenge import cards, commands, departures, words
from core.games.shootout.challenge.calendar import CalendarMachine
from core.games.shootout.challenge.day import DayMachine
from core.games.shootout.challenge.refs import DAY
from core.games.shootout.challenge.views import DayView


async def _live_card(to: Destination, ref: Ref) -> Card:
    card = cards.scores_card(typed(DayView, await to.view(ref)))
    return replace(card, page=CONTEST.page(ref))


CONTEST = Contest(cards.CONTEST, words.TITLE, DAY, cards.day_card)
QUICK_START = QuickStart(msg("Spot today's keeper's habit, and take five kicks at him."), cards.TODAYS_KEEPER)
FEATURE = Feature(
    name="shootout",
    machines=[CalendarMachine(), DayMachine()],
    commands=commands.COMMANDS,
    refusals=words.REFUSALS,
    remedies=dict.fromkeys(
        ("too_late.challenge", "wrong_turn.challenge"), (words.TODAY, "shootout challenge")
    ),
    live_cards={DAY: _live_card},
    help={cards.HELP: HelpTopic(words.TITLE, lambda known: cards.help_card())},
    export=departures.export,
    on_erasure=departures.on_erasure,
    on_linking=departures.on_linking,
    on_pairing=departures.on_pairing,
)
