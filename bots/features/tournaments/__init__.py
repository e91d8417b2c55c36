"""Tournaments: entering and organising them, and their cards, news and pictures."""

from collections.abc import Sequence

from bots.dispatch.access import OPEN_CUPS
from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Feature
from bots.dispatch.notices import News
from bots.dispatch.options import RoleId, Switch
from bots.dispatch.setting_groups import SettingGroup
from bots.features.tournaments import (
    creating,
    departures,
    entering,
    help_page,
    notices,
    organising,
    refusals,
    standings,
    wizard,
)
from bots.gamekit.game_feature import games_in
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.engine.journal import Outcome
from core.tournaments.drafts import DraftMachine
from core.tournaments.machine import FirstTournamentMachine, TournamentMachine


async def _new(call: Call) -> Card | Outcome:
    given = creating.given_terms(call)
    return await (creating.create(call, given) if given else wizard.begin(call))


def _organisers_commands(features: Sequence[Feature]) -> list[Command]:
    plugins = list(games_in(features).values())
    new = Command(
        "tournament new",
        msg("Set up a tournament that runs itself"),
        _new,
        [*creating.term_options(plugins), *creating.named_options(plugins)],
        receipt=organising.receipt,
        access=Access.ORGANISER,
    )
    return [new, wizard.command(plugins), *organising.commands(plugins)]


FEATURE = Feature(
    name="tournaments",
    machines=[FirstTournamentMachine(), TournamentMachine(), DraftMachine()],
    commands=[*entering.COMMANDS, *standings.COMMANDS],
    commands_for=_organisers_commands,
    groups={"tournament": msg("Enter or organise a tournament")},
    settings=[
        RoleId(
            "organiser_role",
            msg("The Discord role that may set up tournaments"),
            group=SettingGroup.TOURNAMENTS,
        ),
        RoleId(
            "cup_role",
            msg("The Discord role that is told of each new tournament"),
            group=SettingGroup.TOURNAMENTS,
        ),
        Switch(
            OPEN_CUPS,
            msg("Whether any member may run one free tournament at a time"),
            default=False,
            group=SettingGroup.TOURNAMENTS,
        ),
    ],
    refusals=refusals.WORDING,
    news=[News("tournament", notices.news_card, together=notices.fitting_one_message)],
    live_cards={"tournament": notices.live_card},
    help={"tournament": help_page.TOPIC},
    belongings=departures.cups_of,
    on_erasure=departures.withdraw,
    on_bar=departures.drop_barred,
    on_linking=departures.hand_over,
)
