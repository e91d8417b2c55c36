"""Tournaments: entering and organising them, and their cards, news and pictures."""

from bots.dispatch.commands import usage_lines
from bots.dispatch.feature import Feature, HelpTopic
from bots.dispatch.notices import News
from bots.dispatch.options import RoleId
from bots.dispatch.setting_groups import SettingGroup
from bots.features.tournaments import departures, entering, notices, organising, refusals
from bots.gamekit.game_feature import games_in
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.tournaments.machine import TournamentMachine

FEATURE = Feature(
    name="tournaments",
    machines=[TournamentMachine()],
    commands=entering.COMMANDS,
    commands_for=lambda features: organising.commands(list(games_in(features).values())),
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
    ],
    refusals=refusals.WORDING,
    news=[News("tournament", notices.news_card, together=notices.fitting_one_message)],
    live_cards={"tournament": notices.live_card},
    help={
        "tournament": HelpTopic(
            msg("Tournaments"),
            lambda known: Card(usage_lines(known.in_group("tournament")), msg("Tournaments")),
        )
    },
    belongings=departures.cups_of,
    on_erasure=departures.withdraw,
    on_linking=departures.hand_over,
)
