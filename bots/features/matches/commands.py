"""Commands that work on a match of any game."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Choice, Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.dispatch.player_option import Player
from bots.dispatch.requests import Audience
from bots.features.matches.fairness import verify
from bots.features.matches.my_games import everywhere
from bots.gamekit.lists import listing, summaries, views_of
from bots.gamekit.lookups import CURRENT, RECENT, RUNNING, Match
from bots.gamekit.news import match_card
from bots.gamekit.own_cards import own_card
from bots.gamekit.plugin import Games
from bots.gamekit.recaps import with_recap
from bots.gamekit.receipts import table_receipt
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Who, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.machines.refusals import Refusal
from core.matches.views import MatchView
from core.store.reads import Listed

LISTS = {"open": ("open",), "live": ("live",), "ended": ("ended",), "mine": (*RUNNING, "ended")}
TURN = Number("turn", msg("One turn or round to look at"))


async def games(call: Call) -> Card:
    if call.request.place is None and not call.given("which", "player"):
        return await everywhere(call)
    if not call.hall:
        raise Refusal("not_allowed", "no_hall")
    which = call["which"] or ("mine" if call["player"] else None)
    player = call["player"] or (call.player if which == "mine" else "")
    found = await call.read(
        Listed(call.hall, LISTS[which] if which else RUNNING, player, **page_window(call))
    )
    views = await views_of(call, found[:PAGE_SIZE])
    lines, buttons = listing(call, views)
    for index, view in enumerate(views):
        if player and player in view["awaited"]:
            lines[index] = Joined(["👉", lines[index]], " ")
    labels = {"open": msg("Open"), "live": msg("Live"), "ended": msg("Ended"), "mine": msg("Mine")}
    titles = {"open": msg("Open tables"), "live": msg("Matches under way"), "ended": msg("Ended matches")}
    title = (
        msg("Matches of {player}", player=Who(player))
        if player
        else titles.get(which or "", msg("Matches in this hall"))
    )
    tabs = [Button(label, "games", {"which": name}, replaces=True) for name, label in labels.items()]
    return Card(
        lines or [msg("There are none. Start one with {play}.", play=Code("/play"))],
        title=title,
        buttons=[*rows(buttons), page_buttons(call, len(found)), tabs],
        data={"items": summaries(call, views)},
    )


async def show(call: Call) -> Card:
    if call["turn"] is not None:
        return await replay(call)
    view = await call.table_view(call["match"])
    if not view["channel"]:
        return await own_card(call, view)
    card = match_card(view, call.services[Games][view["game"]])
    return await with_recap(call.services, call.settings, view, card)


async def replay(call: Call) -> Card:
    """A past round, the latest by default. A game with nothing to step through shows its result."""
    view = await call.table_view(call["match"])
    game = call.services[Games][view["game"]]
    latest = game.rounds_played(view)
    number = latest if call["turn"] is None else call["turn"]
    if not 1 <= number <= latest:
        raise Refusal("turn_not_resolved", "" if latest > 0 else "none", latest=latest)
    if game.replay is None:
        return game.card(view).about(view)
    events = await call.past_events(view["id"], number, moves=1)
    card = game.replay(events, view, number)
    buttons = [_step_buttons(view, number, latest), *card.buttons]
    return replace(card, buttons=buttons, match=view["id"], private=not view["channel"])


def _step_buttons(view: MatchView, number: int, latest: int) -> list[Button]:
    steps = [(msg("◀ Earlier"), number - 1), (msg("Later ▶"), number + 1)]
    return [
        Button(label, "replay", {"match": view["id"], "turn": turn}, replaces=True)
        for label, turn in steps
        if 1 <= turn <= latest
    ]


async def claim(call: Call) -> Outcome:
    return await call.claim()


async def seat_bot(call: Call) -> Outcome:
    call.require_house_bots()
    return await call.play("bot")


COMMANDS = [
    Command(
        "games",
        msg("List tables and matches"),
        games,
        [
            Choice("which", msg("Which ones to list"), list(LISTS)),
            Player("player", msg("Only this player's")),
            PAGE,
        ],
        audience=Audience.ASIDE,
        needs_hall=False,
        when_barred=True,
    ),
    Command(
        "show",
        msg("Show a match's card again"),
        show,
        [Match(scopes=CURRENT), TURN],
        audience=Audience.PUBLIC,
    ),
    Command(
        "replay",
        msg("Step through a match's past turns"),
        replay,
        [Match(scopes=RECENT), TURN],
        audience=Audience.ASIDE,
        in_menu=False,
    ),
    Command(
        "claim",
        msg("Claim a deadline that has passed"),
        claim,
        [Match()],
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "bot",
        msg("Seat a house bot at your free table"),
        seat_bot,
        [Match()],
        only_for=msg("the host"),
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "verify",
        msg("Check that a match was fair, and get its record"),
        verify,
        [Match(scopes=RECENT), TURN],
        when_barred=True,
        audience=Audience.ASIDE,
    ),
]
