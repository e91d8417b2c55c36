"""The commands for players: entering a tournament, finding your table, and looking at it."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number
from bots.dispatch.pickers import PAGE, PAGE_SIZE, page_buttons, page_window
from bots.dispatch.requests import Audience
from bots.features.tournaments import cards
from bots.features.tournaments.contacts import own_details
from bots.features.tournaments.export import export
from bots.features.tournaments.options import BOARDS, MINE, Guessed, Tournament, tournament_view, tournaments
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Text, When, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import Move
from core.machines.refusals import Refusal
from core.matches.views import is_seated
from core.tournaments.cup import BEFORE_START, ENDED, UNDER_WAY, tournament_ref
from core.tournaments.events import Entered
from core.tournaments.moves import CheckIn
from core.tournaments.view import CupView, has_entered


async def join(call: Call) -> Card | Outcome:
    view = await tournament_view(call, call["tournament"])
    if call["fee"] is not None and call["fee"] != view["fee"]:
        raise Refusal("wrong_phase", "terms_changed")
    if isinstance(call["tournament"], Guessed) and (question := await _ask_about_next_edition(call, view)):
        return question
    return await call.submit(tournament_ref(view["id"]), Move("join", args=await own_details(call)))


async def _ask_about_next_edition(call: Call, view: CupView) -> Card | None:
    """Someone who is a little late for one edition may not want to pay for the next."""
    if not view["follows"] or view["phase"] not in BEFORE_START or has_entered(view, call.player):
        return None
    if (await tournament_view(call, view["follows"]))["phase"] not in UNDER_WAY:
        return None
    question = msg("{name} has started already. Do you want to join the next one?", name=view["name"])
    return Card([question, cards.start_line(view)], buttons=[[cards.join_button(view)]], data=view)


async def rest(call: Call) -> Outcome:
    return await call.submit(tournament_ref(call["tournament"]), Move("rest"))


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
    if outcome.move == "rest":
        return _no_table_card(view, call.player)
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
        if view["phase"] in BEFORE_START:
            lines += [cards.start_line(view)]
            lines += [msg("Remember to check in.")] if view["checkin"] and view["phase"] == "signup" else []
        elif view["format"] == "swiss":
            lines.append(msg("You play from the next round, with no points for those that you missed."))
        if view["format"] == "arena":
            lines.append(msg("Each table comes as a private message. Make your first move within a minute."))
            # Nothing else tells them of a table, so their private chat must be open.
            return Card(lines, buttons=[[cards.next_button(view)]], data=view, in_own_chat=True)
    return Card(lines, data=view)


async def where_next(call: Call) -> Card:
    view = await tournament_view(call, call["tournament"])
    if not has_entered(view, call.player):
        raise Refusal("not_seated", "not_entered")
    if view["phase"] == "paused":
        raise Refusal("wrong_phase", "cup_paused")
    own = [each["match"] for each in view["tables"] if each["open"] and call.player in each["players"]]
    matches = [await call.table_view(match) for match in own if match]
    matches = [each for each in matches if each["status"] == "playing" and is_seated(each, call.player)]
    if not matches:
        return _no_table_card(view, call.player)
    if not call.request.platform.has_threads:
        await call.private_channel()  # They are about to open it, if it was closed.
    # In a league, last round's table may still be open.
    match = min(matches, key=lambda each: (call.player not in each["awaited"], each["deadline"]))
    card = call.services[Games][match["game"]].card(match)
    lines = [Bold(msg("Your table in {name}:", name=view["name"])), *card.lines]
    return replace(card, lines=lines, live=True, offers_board=True).about(match)


async def show(call: Call) -> Card:
    return replace(
        cards.tournament_card(await tournament_view(call, call["tournament"]), call.services[Games]),
        live=False,
    )


async def listing(call: Call) -> Card:
    found = await tournaments(call, BOARDS, **page_window(call))
    views = found[:PAGE_SIZE]
    lines = [cards.tournament_card(view, call.services[Games]).summary for view in views]
    buttons = [
        Button(
            Joined([view["name"], view["id"]], " "),
            "tournament show",
            {"tournament": view["id"]},
            formerly=[view["id"]],
        )
        for view in views
    ]
    none = msg("There are none. A manager can set one up with {command}.", command=Code("/tournament new"))
    return Card(
        lines or [none],
        msg("Tournaments"),
        [*rows(buttons, 3), page_buttons(call, len(found))],
        data={"items": views},
    )


def _no_table_card(view: CupView, player: str) -> Card:
    if view["format"] != "arena" or view["phase"] not in UNDER_WAY or _status(view, player) == "dropped":
        return Card([_no_table(view, player)], data=view)
    if _status(view, player) == "resting":
        line = msg("You are resting, and keep your points. Any table that you are at goes on.")
        return Card([line], buttons=[[cards.join_button(view, msg("Come back"))]], data=view)
    line = msg("You are waiting for an opponent. Your table will come as a private message.")
    return Card([line], buttons=[[cards.next_button(view), cards.rest_button(view)]], data=view)


def _status(view: CupView, player: str) -> str:
    return next((each["status"] for each in view["entrants"] if each["addr"] == player), "")


def _no_table(view: CupView, player: str) -> Text:
    """Why an entrant has no table to play at just now."""
    if view["phase"] in BEFORE_START:
        return cards.start_line(view)
    place = next((row["place"] for row in view["standings"] if row["addr"] == player), None)
    if _status(view, player) == "no_show":
        return msg("You are out, because you did not turn up. The organiser may be able to bring you back.")
    if place is None or view["phase"] == "cancelled":
        return msg("You are no longer in it.")
    if view["phase"] in ENDED:
        return msg("It is over, and you placed #{place}.", place=place)
    if any(each["addr"] == player and each["knockedOut"] for each in view["entrants"]):
        return msg("You are knocked out. Thanks for playing!")
    if view["nextRoundAt"]:
        return msg(
            "You have no table right now. The next round is due: {when}.", when=When(view["nextRoundAt"])
        )
    return msg("You have no table right now. I will call you when your next opponent is known.")


def _is_before_start(view: CupView, player: str) -> bool:
    return view["phase"] in BEFORE_START


def _can_join_now(view: CupView, player: str) -> bool:
    """Whether it is under way and would take them, or take them back."""
    is_new = _status(view, player) == "" and len(view["entrants"]) < view["size"]
    may_return = view["format"] == "arena" and _status(view, player) in ("resting", "dropped")
    return view["lateEntry"] and (is_new or may_return)


COMMANDS = [
    Command(
        "tournament join",
        msg("Enter a tournament"),
        join,
        [
            Tournament(
                prefer=[
                    _can_join_now,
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
    Command(
        "tournament rest",
        msg("Take a break from an arena. Join brings you back"),
        rest,
        [
            Tournament(
                prefer=[lambda view, player: view["format"] == "arena" and _status(view, player) == "playing"]
            )
        ],
        receipt=receipt,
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
