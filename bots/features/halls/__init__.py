"""A hall itself: its welcome, its settings and its admin log."""

from functools import partial

from bots.dispatch.commands import usage_lines
from bots.dispatch.feature import Feature, HelpTopic
from bots.dispatch.notices import News
from bots.features.halls import admin_log, older_halls, settings, welcome
from bots.presentation.cards import Card
from bots.presentation.text import msg
from core.halls.acts import USED
from core.halls.hall import FirstHallMachine, HallMachine
from core.halls.settings import WELCOMED

FEATURE = Feature(
    name="halls",
    machines=[FirstHallMachine(), HallMachine()],
    on_start=older_halls.keep_defaults,
    commands_for=lambda features: [settings.command(features), admin_log.COMMAND],
    groups={"admin": msg("Run this hall")},
    settings=settings.SETTINGS,
    refusals=settings.REFUSALS,
    export=admin_log.reasons_held,
    news=[News.plain("hall", {WELCOMED: welcome.welcome_card}), admin_log.NEWS],
    log_lines={USED: admin_log.command_line},
    log_lines_for=lambda features: {"setting_changed": partial(settings.log_line, features=features)},
    help={
        "admin": HelpTopic(
            msg("Admin"), lambda known: Card(usage_lines(known.in_group("admin")), msg("Running a hall"))
        )
    },
)
