"""What all games share: finding, showing, claiming and checking matches, and announcing them."""

from bots.dispatch.feature import Feature, HelpTopic
from bots.dispatch.notices import News
from bots.dispatch.options import Duration, Number, Switch
from bots.features.matches import (
    chatter,
    commands,
    departures,
    fairness,
    notices,
    refusals,
    returning_games,
    sharing,
)
from bots.presentation.text import Code, msg
from core.matches.largest_pots import LeadersMachine
from core.matches.missing import missing_game
from core.matches.sharing import SHARE, ShareMachine

FEATURE = Feature(
    name="matches",
    stand_ins={"match": missing_game},
    machines=[LeadersMachine(), ShareMachine()],
    on_start=returning_games.give_time_back,
    commands=[*commands.COMMANDS, sharing.COMMAND],
    settings=[
        Switch("house_bots", msg("Whether house bots play at free tables")),
        Duration("lobby_expiry", msg("How long a table waits for players"), least=10),
        Number("max_matches", msg("Matches that a player may have running"), 1, 1000),
    ],
    refusals=refusals.REFUSALS,
    news=[News("match", notices.news_card, plan=chatter.plan), News(SHARE, sharing.shared_card)],
    live_cards={"match": notices.live_card},
    ledger_lines={
        "stake": lambda posting: msg("staked in {match}", match=Code(posting.party)),
        "fee": lambda posting: msg("entry to {match}", match=Code(posting.party)),
        "topup": lambda posting: msg("added to {match}", match=Code(posting.party)),
        "refund": lambda posting: msg("refunded from {match}", match=Code(posting.party)),
        "prize": lambda posting: msg("won in {match}", match=Code(posting.party)),
    },
    help={"fairness": HelpTopic(msg("Fairness"), fairness.help_card)},
    belongings=departures.matches_of,
    on_erasure=departures.abandon,
    on_linking=departures.cancel_pots,
)
