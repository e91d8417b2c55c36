"""The tournament machine: which move is allowed when, and its timers."""

from dataclasses import replace

from core.machines.ledger import MAX_AMOUNT
from core.machines.machine import (
    EXTEND,
    RESEED,
    Context,
    Due,
    Event,
    Listing,
    Machine,
    Move,
    Notice,
    Step,
)
from core.machines.refusals import Refusal, whole_number
from core.matches.moves import Extend, Hold, Result
from core.tournaments import play, signup, terms
from core.tournaments.cup import BEFORE_START, ENDED, UNDER_WAY, Cup
from core.tournaments.events import Acted, Dropped
from core.tournaments.fixtures import Fixture
from core.tournaments.moves import (
    Award,
    Bonus,
    ByOrganiser,
    CheckIn,
    Drop,
    Edit,
    Join,
    OpenCup,
    Pair,
    PairedFixture,
    Succeed,
    TablesCalled,
)
from core.tournaments.update import SEEDING_ROUND, TIE_BREAK_ROUND, CupUpdate
from core.tournaments.view import CupView, knocked_out, public_view

ALLOWED_IN = {
    **dict.fromkeys(("join", "checkin", "start", "edit", "skip", "remind", "open_checkin"), BEFORE_START),
    **dict.fromkeys(("result", "called", "award"), UNDER_WAY),
    **dict.fromkeys(("leave", "drop", "cancel", "succeed", EXTEND, RESEED), (*BEFORE_START, *UNDER_WAY)),
    **dict.fromkeys(("pause", "pair"), ("running",)),
    "resume": ("paused",),
}
ORGANISER_MOVES = ("start", "edit", "skip", "drop", "award", "pause", "resume", "cancel")


class TournamentMachine(Machine[Cup]):
    """Runs one tournament, from sign-up to prizes. Its first move is an `OpenCup`."""

    name = "tournament"
    state_type = Cup
    sealed = True

    def apply(self, state: Cup | None, move: Move, context: Context) -> Step[Cup]:
        if state is None:
            return _open(move, context)
        if move.creates:
            raise Refusal("try_again")
        is_manager: bool = move.read(ByOrganiser).get("manager", False)
        if move.name in ORGANISER_MOVES and move.actor not in (None, state.organiser) and not is_manager:
            raise Refusal("not_allowed", "organiser", player=state.organiser)
        if state.phase not in ALLOWED_IN.get(move.name, ()):
            raise Refusal("wrong_phase", f"cup_{state.phase}")
        update = CupUpdate(state, context)
        if move.name == "called":
            for match in move.read(TablesCalled).get("matches", ()):
                update.send_to_table(match, "start_clock")
            return update.step(shown=False)
        if move.name == EXTEND:  # A scheduled start does not shift with an outage.
            if state.phase == "checkin":
                gaps = move.read(Extend).get("gaps", ())
                lost = sum(max(0, end - max(start, state.checkin_from)) for start, end in gaps)
                update.change(checkin_from=state.checkin_from + lost)
            return update.step(shown=False)
        if move.name == RESEED:
            update.recommit()
            update.announce("restored")
        elif move.name == "cancel":
            signup.cancel(update, "cancelled")
        elif move.name == "succeed":
            update.change(organiser=move.read(Succeed)["heir"])
        else:
            (_before_the_start if state.phase in BEFORE_START else _under_way)(update, move)
        return update.step()

    def timers(self, state: Cup) -> list[Due]:
        if state.phase == "running" and state.needs_pairing:
            return [Due(Move("pair"), state.updated_at, think=True)]
        start = state.terms.start
        if state.phase not in BEFORE_START or start is None:
            return []
        timers = [Due(Move("start"), start)]
        if state.terms.checkin and state.phase == "signup":
            timers.append(Due(Move("open_checkin"), start - state.terms.checkin))
        if not state.reminded:
            timers.append(Due(Move("remind"), start - signup.REMINDER_SECONDS))
        return timers

    def think(self, state: Cup, move: Move, context: Context) -> Move:
        fixtures = play.next_fixtures(CupUpdate(state, context)) if state.needs_pairing else []
        paired = [
            PairedFixture(key=each.key, round=each.round, bracket=each.bracket, players=list(each.players))
            for each in fixtures
        ]
        return Move("pair", args=Pair(fixtures=paired))

    def listings(self, state: Cup) -> list[Listing]:
        if state.phase == "cancelled":
            return []
        board = "past_cups" if state.phase == "finished" else "cups"
        row = Listing(board, state.terms.game, state.created_at, channel=state.channel)
        # These hold the start while an entrant's platform is away. Later, each table waits for its own.
        entrants = state.entrants if state.phase in BEFORE_START else ()
        return [row, *(Listing("entered", row.tag, row.rank, each.player) for each in entrants)]

    def is_live(self, state: Cup) -> bool:
        return state.phase not in ENDED

    def holds(self, state: Cup) -> int:
        return 0 if state.phase in ENDED else state.pot

    def view(self, state: Cup, viewer: str | None) -> CupView:
        return public_view(state)


def _open(move: Move, context: Context) -> Step[Cup]:
    assert move.actor is not None
    args = move.read(OpenCup)
    edition = args.get("edition")
    chosen = terms.from_text(edition) if edition else terms.checked(args["terms"], context.now)
    commitments = (context.secrets.commitment(SEEDING_ROUND), context.secrets.commitment(TIE_BREAK_ROUND))
    update = CupUpdate(
        Cup(chosen, move.actor, args["channel"], context.now, context.now, commitments), context
    )
    _schedule(update, move)
    step = update.step()
    return replace(step, notices=[*step.notices, Notice(update.cup.channel, Event("opened"))])


def _schedule(update: CupUpdate, move: Move) -> None:
    """Take any bonus, and fit the phase and the reminder to terms that were just set or changed."""
    chosen, bonus = update.cup.terms, whole_number("bonus", move.read(Bonus).get("bonus", 0), 0, MAX_AMOUNT)
    update.collect(None, bonus, "bonus")
    left = None if chosen.start is None else chosen.start - update.now
    phase = (
        "checkin"
        if update.cup.phase == "checkin" and left is not None and left <= chosen.checkin
        else "signup"
    )
    update.change(
        bonus=update.cup.bonus + bonus, phase=phase, reminded=left is None or left <= signup.REMINDER_SECONDS
    )


def _before_the_start(update: CupUpdate, move: Move) -> None:
    cup = update.cup
    match move.name:
        case "join":
            assert move.actor is not None
            args = move.read(Join)
            signup.join(update, move.actor, args.get("private", ""), args.get("ratings", {}))
        case "leave":
            signup.leave(update, _entrant(cup, move.actor, move))
        case "drop":
            player = move.read(Drop)["player"]
            signup.leave(update, _entrant(cup, player, move))
            update.announce("dropped", Dropped(player=player, by=_organiser(move)))
        case "checkin":
            signup.check_in(update, _entrant(cup, move.actor, move), move.read(CheckIn).get("ratings", {}))
        case "remind":
            update.change(reminded=True)
            if cup.entrants and cup.phase == "signup":
                signup.ping_entrants(update, "reminded")
        case "open_checkin":
            update.change(phase="checkin", checkin_from=update.now)
            signup.ping_entrants(update, "checkin_opened")
        case "start":
            if move.actor and len(signup.starters_of(cup, update.now)) < 2:
                raise Refusal("not_enough_players", "entrants")
            signup.start(update)
        case "edit":
            changed = terms.checked(move.read(Edit)["terms"], update.now, cup.terms)
            if changed.fee != cup.terms.fee and cup.entrants:
                raise Refusal("wrong_phase", "fee_paid")
            update.change(terms=changed)
            _schedule(update, move)
            update.announce("edited", Acted(by=_organiser(move)))
        case "skip":
            if not cup.terms.repeat:
                raise Refusal("wrong_phase", "no_series")
            signup.open_next_edition(update)
            signup.cancel(update, "skipped")


def _under_way(update: CupUpdate, move: Move) -> None:
    cup = update.cup
    match move.name:
        case "result":
            play.take_result(update, move.read(Result))
        case "leave":
            seed = _entrant(cup, move.actor, move)
            if seed in knocked_out(cup):
                raise Refusal("not_seated", "knocked_out")  # Leaving would only cost them their place.
            play.drop(update, seed)
        case "drop":
            player = move.read(Drop)["player"]
            play.drop(update, _entrant(cup, player, move))
            update.announce("dropped", Dropped(player=player, by=_organiser(move)))
        case "award":
            args = move.read(Award)
            play.award(update, _entrant(cup, args["player"], move), args.get("match"), args["begun"])
        case "pause" | "resume":
            update.change(phase="paused" if move.name == "pause" else "running", pauses=cup.pauses + 1)
            for contest in cup.ties:
                if contest.is_running and contest.match:
                    update.send_to_table(
                        contest.match, "hold", Hold(paused=move.name == "pause", count=cup.pauses + 1)
                    )
            update.announce("paused" if move.name == "pause" else "resumed", Acted(by=_organiser(move)))
        case "pair":
            if not cup.needs_pairing:
                raise Refusal("wrong_phase")
            fixtures = [
                Fixture(each["key"], each["round"], each["bracket"], tuple(each["players"]))
                for each in move.read(Pair)["fixtures"]
            ]
            if not fixtures:
                play.finish(update)
            play.add_fixtures(update, fixtures)
    play.advance(update)


def _organiser(move: Move) -> str:
    """Who made a move that only a person can make."""
    assert move.actor is not None
    return move.actor


def _entrant(cup: Cup, player: str | None, move: Move) -> int:
    """A player's index among the entrants, or a refusal if they have not entered."""
    index = cup.index_of(player)
    if index is None:
        raise Refusal(
            "not_seated", "not_entered" if player == move.actor else "other_not_entered", player=player
        )
    return index
