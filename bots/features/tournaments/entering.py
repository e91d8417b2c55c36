"""The commands for players: entering a tournament, finding your table, and looking at it."""

from dataclasses import replace

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.dispatch.requests import Audience
from bots.features.tournaments import cards
from bots.features.tournaments.export import export
from bots.features.tournaments.options import BOARDS, Tournament, tournament_view, tournaments
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Text, msg
from core.engine.journal import Outcome
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.matches.views import is_seated
from core.tournaments.cup import BEFORE_START, ENDED, tournament_ref
from core.tournaments.events import Entered
from core.tournaments.moves import CheckIn, Join
from core.tournaments.view import CupView, has_entered


async def join(call: Call) -> Outcome:
    if call["fee"] is not None and call["fee"] != (await tournament_view(call, call["tournament"]))["fee"]:
        raise Refusal("wrong_phase", "terms_changed")
    private = await call.private_channel() if not call.request.platform.has_threads else ""
    return await call.submit(
        tournament_ref(call["tournament"]),
        Move("join", args=Join(private=private, ratings=(await call.member())["ratings"])),
    )


async def check_in(call: Call) -> Outcome:
    move = Move("checkin", args=CheckIn(ratings=(await call.member())["ratings"]))
    return await call.submit(tournament_ref(call["tournament"]), move)


async def leave(call: Call) -> Outcome:
    # A sign-up button must not forfeit a place once play has begun.
    if (
        call["before_start"]
        and (view := await tournament_view(call, call["tournament"]))["phase"] not in BEFORE_START
    ):
        raise Refusal("wrong_phase", f"cup_{view['phase']}")
    return await call.submit(tournament_ref(call["tournament"]), Move("leave"))


async def receipt(call: Call, outcome: Outcome) -> Card:
    """What a player is told after joining, checking in or leaving."""
    assert outcome.ref is not None
    view = await tournament_view(call, outcome.ref.id)
    lines: list[Text] = [msg("You are checked in.")]
    if outcome.move == "leave":
        lines = [msg("You are out of {name}.", name=view["name"])]
        lines += [msg("Your fee went back.")] if view["fee"] and view["phase"] in BEFORE_START else []
    elif outcome.move == "join":
        waiting = outcome.events[0].read(Entered)["waiting"]
        lines = [
            msg("You are number {place} on the waiting list.", place=waiting)
            if waiting
            else msg("You are in.")
        ]
        lines += [
            cards.start_line(view),
            *([msg("Remember to check in.")] if view["checkin"] and view["phase"] == "signup" else []),
        ]
    return Card(lines, data=view)


async def where_next(call: Call) -> Card:
    view = await tournament_view(call, call["tournament"])
    if not has_entered(view, call.player):
        raise Refusal("not_seated", "not_entered")
    own = (each["match"] for each in view["tables"] if each["open"] and call.player in each["players"])
    match_id = next(filter(None, own), None)
    match = await call.table_view(match_id) if match_id else None
    if view["phase"] == "paused":
        raise Refusal("wrong_phase", "cup_paused")
    if match is None or match["status"] != "playing" or not is_seated(match, call.player):
        return Card([_no_table(view, call.player)], data=view)
    if not call.request.platform.has_threads:
        await call.private_channel()  # They are about to open it, if it was closed.
    card = call.services[Games][match["game"]].card(match)
    lines = [Bold(msg("Your table in {name}:", name=view["name"])), *card.lines]
    return replace(card, lines=lines, live=True).about(match)


async def show(call: Call) -> Card:
    return replace(
        cards.tournament_card(await tournament_view(call, call["tournament"]), call.services[Games]),
        live=False,
    )


async def listing(call: Call) -> Card:
    found = await tournaments(call, BOARDS, **page_window(call))
    views = found[:PAGE_SIZE]
    lines = [cards.tournament_card(view, call.services[Games]).summary for view in views]
    buttons = [Button(view["id"], "tournament show", {"tournament": view["id"]}) for view in views]
    none = msg("There are none. A manager can set one up with {command}.", command=Code("/tournament new"))
    return Card(
        lines or [none],
        msg("Tournaments"),
        [*rows(buttons), page_buttons(call, len(found))],
        data={"items": views},
    )


def _no_table(view: CupView, player: str) -> Text:
    """Why an entrant has no table to play at just now."""
    if view["phase"] in BEFORE_START:
        return cards.start_line(view)
    place = next((row["place"] for row in view["standings"] if row["addr"] == player), None)
    if place is None or view["phase"] == "cancelled":
        return msg("You are no longer in it.")
    if view["phase"] in ENDED:
        return msg("It is over, and you placed #{place}.", place=place)
    if any(each["addr"] == player and each["knockedOut"] for each in view["entrants"]):
        return msg("You are knocked out. Thanks for playing!")
    return msg("You have no table right now. I will call you when your next opponent is known.")


def _is_before_start(view: CupView, player: str) -> bool:
    return view["phase"] in BEFORE_START


MINE = Tournament(
    prefer=[
        lambda view, player: has_entered(view, player) and not _is_before_start(view, player),
        has_entered,
    ]
)
COMMANDS = [
    Command(
        "tournament join",
        msg("Enter a tournament"),
        join,
        [
            Tournament(
                prefer=[
                    lambda view, player: _is_before_start(view, player) and not has_entered(view, player),
                    _is_before_start,
                ]
            ),
            Number("fee", msg("The fee that a button showed"), 0, MAX_AMOUNT, hidden=True),
        ],
        receipt=receipt,
    ),
    Command(
        "tournament checkin",
        msg("Confirm that you will play"),
        check_in,
        [
            Tournament(
                prefer=[
                    lambda view, player: view["phase"] == "checkin" and has_entered(view, player),
                    has_entered,
                ]
            )
        ],
        receipt=receipt,
        in_menu=False,
    ),
    Command(
        "tournament leave",
        msg("Withdraw: with your fee before the start, and with no prize after it"),
        leave,
        [
            Tournament(prefer=[has_entered]),
            Number("before_start", msg("Only if it has not begun"), hidden=True),
        ],
        receipt=receipt,
        when_barred=True,
        in_menu=False,
    ),
    Command("tournament next", msg("Find the table that you play at"), where_next, [MINE]),
    Command("tournament show", msg("Show a bracket or standings"), show, [MINE], audience=Audience.PUBLIC),
    Command("tournament list", msg("List tournaments"), listing, [PAGE], audience=Audience.ASIDE),
    Command(
        "tournament export",
        msg("Get a tournament as JSON and CSV"),
        export,
        [MINE],
        audience=Audience.ASIDE,
        in_menu=False,
    ),
]
