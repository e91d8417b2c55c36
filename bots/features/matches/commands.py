"""Commands that work on a match of any game."""

import asyncio
import gzip
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bots.dispatch.call import Call
from bots.dispatch.commands import Audience, Command
from bots.dispatch.options import Choice, Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.features.matches.my_games import everywhere
from bots.gamekit.lookups import CURRENT, RECENT, RUNNING, Match, Player
from bots.gamekit.news import match_card
from bots.gamekit.verification import check_record, fairness_lines
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Text, Who, msg
from core.engine.journal import Outcome
from core.machines.machine import Ref, UnknownRules, View
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.store.reads import Listed

LISTS = {"open": ("open",), "live": ("live",), "ended": ("ended",), "mine": (*RUNNING, "ended")}
ROUNDS_SHOWN = 3
GZIP_FROM_BYTES = 8_000_000  # Discord takes 10 MiB a file, and an old pot's record can be larger.
TURN = Number("turn", msg("One turn or round to look at"))


async def listed(call: Call, query: Listed) -> list[View]:
    return await _views(call, await call.read(query))


async def _views(call: Call, refs: Sequence[Ref]) -> list[View]:
    """A match whose rules are no longer installed is left out."""
    views = []
    for ref in refs:
        with suppress(UnknownRules):
            views.append(await call.match_view(ref.id))
    return views


def listing(call: Call, views: list[View]) -> tuple[list[Text], list[Button]]:
    """A line and a button for each match."""
    lines = [call.services.games[view["game"]].card(view).summary for view in views]
    return lines, [Button(view["id"], "show", {"match": view["id"]}) for view in views]


def summaries(call: Call, views: list[View]) -> list[View]:
    return [call.services.games[view["game"]].summary(view) for view in views]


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
    views = await _views(call, found[:PAGE_SIZE])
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
    view = await call.match_view(call["match"])
    return match_card(view, call.services.games[view["game"]])


async def replay(call: Call) -> Card:
    """A past round, the latest by default. A game with nothing to step through shows its result."""
    view = await call.match_view(call["match"])
    game = call.services.games[view["game"]]
    latest = game.rounds_played(view)
    number = latest if call["turn"] is None else call["turn"]
    if not 1 <= number <= latest:
        raise Refusal("turn_not_resolved", "" if latest > 0 else "none", latest=latest)
    if game.replay is None:
        return game.card(view).about(view)
    events = await call.past_events(view["id"], number, moves=1)
    card = game.replay(events, view, number)
    return replace(card, buttons=[_step_buttons(view, number, latest), *card.buttons], match=view["id"])


def _step_buttons(view: View, number: int, latest: int) -> list[Button]:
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


async def table_receipt(call: Call, outcome: Outcome) -> Card:
    """Confirms one of the table's own moves."""
    assert outcome.ref is not None
    view = await call.match_view(outcome.ref.id)
    match = Code(view["id"])
    cancelled = any(event.name == "cancelled" for event in outcome.events)
    lines = {
        "open": msg("Your table {match} is open. Play with the buttons on its card.", match=match),
        "join": msg("You joined {match}.", match=match),
        "bot": msg("A house bot sat down at {match}.", match=match),
        "claim": msg("You claimed the deadline of {match}.", match=match),
        "remove": msg("They are no longer at {match}.", match=match),
        "leave": msg("You cancelled {match}.", match=match)
        if cancelled
        else msg("You left {match}.", match=match),
        "cancel": msg("You cancelled {match}.", match=match),
    }
    said: list[Text] = [lines.get(outcome.move, msg("Done."))]
    if view["stake"] and outcome.move in ("leave", "cancel"):
        said.append(msg("Your stake went back."))
    return Card(said, quiet=outcome.move != "leave" or cancelled).about(view)


async def verify(call: Call) -> Card:
    snapshot = await call.services.engine.current(call.hall, match_ref(call["match"]))
    if snapshot is None:
        raise Refusal("no_such_match", id=call["match"])
    checked, game = await check_record(call.services, snapshot), call.services.games[snapshot.machine.name]
    rounds = [each for each in checked.rounds if call["turn"] in (None, each["round"])]
    if not rounds:
        numbers = [each["round"] for each in checked.rounds] or [0]
        raise Refusal("out_of_range", option="turn", least=min(numbers), most=max(numbers))
    filename, content = await attachment(checked.filename, checked.text)
    return Card(
        fairness_lines(checked, rounds[-ROUNDS_SHOWN:], game, filename),
        title=msg("Fairness of {match}", match=snapshot.ref.id),
        files={filename: content},
        data=snapshot.view(None) | {"verified": checked.fault is None, "rounds": rounds},
        match=snapshot.ref.id,
    )


async def attachment(filename: str, text: str) -> tuple[str, bytes]:
    content = text.encode()
    if len(content) <= GZIP_FROM_BYTES:
        return filename, content
    return f"{filename}.gz", await asyncio.to_thread(gzip.compress, content, mtime=0)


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
        receipt=table_receipt,
        in_menu=False,
    ),
    Command(
        "verify",
        msg("Check that a match was fair, and get its record"),
        verify,
        [Match(scopes=RECENT), TURN],
        audience=Audience.ASIDE,
    ),
]
