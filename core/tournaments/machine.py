"""The tournament machine: which move is allowed when, and its timers."""

from core.frozen import replace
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
from core.tournaments import arena, corrections, draw, ending, play, roster, series, signup, tables, terms
from core.tournaments.cup import BEFORE_START, ENDED, UNDER_WAY, Cup
from core.tournaments.events import Acted
from core.tournaments.fixtures import Fixture
from core.tournaments.moves import (
    Add,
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
    PostponeTable,
    Reinstate,
    Replace,
    SetSeed,
    Succeed,
    TablesCalled,
)
from core.tournaments.update import SEEDING_ROUND, TIE_BREAK_ROUND, CupUpdate
from core.tournaments.view import CupView, public_view

CURRENT = (*BEFORE_START, *UNDER_WAY)
FIRST_ALLOWED_IN = {
    **dict.fromkeys(("join", "checkin", "start", "edit", "skip", "remind", "open_checkin"), BEFORE_START),
    **dict.fromkeys(("result", "called", "award"), UNDER_WAY),
    **dict.fromkeys(("leave", "drop", "cancel", "succeed", EXTEND, RESEED), CURRENT),
    **dict.fromkeys(("pause", "pair"), ("running",)),
    "resume": ("paused",),
}
ALLOWED_IN = {
    **FIRST_ALLOWED_IN,
    **dict.fromkeys(("join", "add", "replace", "bar"), CURRENT),
    **dict.fromkeys(("seed", "series_bonus"), BEFORE_START),
    **dict.fromkeys(("reinstate", "postpone", "rest"), UNDER_WAY),
    "tick": ("running",),
}
ORGANISER_MOVES = (
    *("start", "edit", "skip", "drop", "award", "pause", "resume", "cancel"),
    *("add", "replace", "reinstate", "seed", "postpone"),
)


class TournamentMachine(Machine[Cup]):
    """Runs one tournament, from sign-up to prizes. Its first move is an `OpenCup`."""

    name = "tournament"
    version = 2
    state_type = Cup
    sealed = True

    def apply(self, state: Cup | None, move: Move, context: Context) -> Step[Cup]:
        return _open(move, context, self.version) if state is None else _move(state, move, context)

    def timers(self, state: Cup) -> list[Due]:
        if state.phase == "running":
            if state.needs_pairing:
                at = max(state.updated_at, draw.next_round_at(state) or 0)
                return [Due(Move("pair"), at, think=True)]
            return [] if state.wake_at is None else [Due(Move("tick"), state.wake_at)]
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
        fixtures = draw.next_fixtures(state, context.now) if state.needs_pairing else []
        paired = [
            PairedFixture(key=each.key, round=each.round, bracket=each.bracket, players=list(each.players))
            for each in fixtures
        ]
        return Move("pair", args=Pair(fixtures=paired))

    def listings(self, state: Cup) -> list[Listing]:
        if state.phase == "cancelled" and state.end_reason != series.RESTING:
            return []
        board = {"finished": "past_cups", "cancelled": series.RESTING}.get(state.phase, "cups")
        row = Listing(board, state.terms.game, state.created_at, channel=state.channel)
        # These hold the start, or an arena, while an entrant's platform is away. A table waits for its own.
        is_held = state.phase in BEFORE_START or (state.is_arena and state.phase in UNDER_WAY)
        entrants = state.entrants if is_held else ()
        return [row, *(Listing("entered", row.tag, row.rank, each.player) for each in entrants)]

    def is_live(self, state: Cup) -> bool:
        return state.phase not in ENDED

    def holds(self, state: Cup) -> int:
        return 0 if state.phase in ENDED else state.pot

    def view(self, state: Cup, viewer: str | None) -> CupView:
        return public_view(state)


class FirstTournamentMachine(TournamentMachine):
    """For the tournaments that began under the first rules. `Cup.has_first_rules` marks each difference."""

    version = 1


def _open(move: Move, context: Context, version: int) -> Step[Cup]:
    assert move.actor is not None
    args = move.read(OpenCup)
    edition, check = args.get("edition"), terms.checked if version == 1 else terms.checked_anew
    chosen = terms.from_text(edition) if edition else check(args["terms"], context.now)
    commitments = (context.secrets.commitment(SEEDING_ROUND), context.secrets.commitment(TIE_BREAK_ROUND))
    cup = Cup(chosen, move.actor, args["channel"], context.now, context.now, commitments, rules=version)
    update = CupUpdate(cup, context)
    _schedule(update, move)
    if not edition:
        series.settle_bonus(update)
    elif not cup.has_first_rules:
        update.change(follows=args.get("follows", ""), empty_before=args.get("empty_before", 0))
        if chosen.seriesbonus:  # In its own transaction, so that an empty house stops only the bonus.
            update.sends.append(Due(Move("series_bonus"), at=args.get("bonus_at", context.now)))
    step = update.step()
    invitation = [Notice(cup.channel, Event("opened"))] if chosen.is_official else []
    return replace(step, notices=[*step.notices, *invitation])


def _move(cup: Cup, move: Move, context: Context) -> Step[Cup]:
    if move.creates:
        raise Refusal("try_again")
    is_manager: bool = move.read(ByOrganiser).get("manager", False)
    if move.name in ORGANISER_MOVES and move.actor not in (None, cup.organiser) and not is_manager:
        raise Refusal("not_allowed", "organiser", player=cup.organiser)
    update = CupUpdate(cup, context)
    if cup.end_reason == series.RESTING and move.name in ("resume", "cancel", "succeed"):
        _while_resting(update, move)
        return update.step(shown=False)
    if cup.has_first_rules and move.name in ALLOWED_IN.keys() - FIRST_ALLOWED_IN.keys():
        raise Refusal("wrong_phase", "first_rules")
    if cup.phase not in (FIRST_ALLOWED_IN if cup.has_first_rules else ALLOWED_IN).get(move.name, ()):
        raise Refusal("wrong_phase", f"cup_{cup.phase}")
    if move.name == "called":
        for match in move.read(TablesCalled).get("matches", ()):
            update.send_to_table(match, "start_clock")
        return update.step(shown=False)
    if move.name == EXTEND:
        _extend(update, move.read(Extend).get("gaps", []))
        return update.step(shown=False)
    if move.name == RESEED:
        update.recommit()
        update.announce("restored")
    elif move.name == "cancel":
        ending.cancel(update, "cancelled")
    elif move.name == "succeed":
        update.change(organiser=move.read(Succeed)["heir"])
    else:
        if not _on_the_roster(update, move):
            (_before_the_start if cup.phase in BEFORE_START else _under_way)(update, move)
        if update.cup.has_started:
            (arena.advance if cup.is_arena else play.advance)(update)
    if not (update.cup.is_arena and update.cup.phase == "running"):
        return update.step()
    has_changed = move.name != "tick" or update.cup.tables_opened > cup.tables_opened
    return update.step(shown=arena.pace_card(update, has_changed=has_changed), surface=True)


def _schedule(update: CupUpdate, move: Move) -> None:
    """Take any bonus, and fit the phase and the reminder to terms that were just set or changed."""
    chosen, bonus = update.cup.terms, whole_number("bonus", move.read(Bonus).get("bonus", 0), 0, MAX_AMOUNT)
    if bonus and not chosen.is_official:
        raise Refusal("not_allowed", "members_cup")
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


def _extend(update: CupUpdate, gaps: list[list[int]]) -> None:
    """Give a check-in or an arena the time that outages took. Starts and rounds keep their dates."""
    cup = update.cup
    if cup.phase == "checkin":
        lost = sum(max(0, end - max(start, cup.checkin_from)) for start, end in gaps)
        update.change(checkin_from=cup.checkin_from + lost)
    elif cup.is_arena and cup.phase == "running":
        for start, end in gaps:
            if start < update.cup.ends_at:
                update.change(began_at=update.cup.began_at + max(0, end - max(start, cup.began_at)))
        update.change(is_card_stale=True, wake_at=update.now)


def _while_resting(update: CupUpdate, move: Move) -> None:
    if move.name == "succeed":
        update.change(organiser=move.read(Succeed)["heir"])
        return
    update.change(end_reason="unentered")
    if move.name == "resume":
        series.open_next_edition(update)
    update.announce("series_resumed" if move.name == "resume" else "series_ended", Acted(by=_actor(move)))


def _on_the_roster(update: CupUpdate, move: Move) -> bool:
    """Make a move that changes who is in. Returns whether it was one."""
    match move.name:
        case "join":
            roster.join(update, _actor(move), move.read(Join))
        case "leave":
            roster.leave(update, move.actor)
        case "drop":
            roster.drop(update, move.read(Drop)["player"], _actor(move))
        case "bar":
            roster.bar(update, move.read(Drop)["player"])
        case "add":
            roster.add(update, move.read(Add), _actor(move))
        case "replace":
            roster.substitute(update, move.read(Replace), _actor(move))
        case "reinstate":
            roster.reinstate(update, move.read(Reinstate), _actor(move))
        case "seed":
            roster.set_seed(update, move.read(SetSeed), _actor(move))
        case _:
            return False
    return True


def _before_the_start(update: CupUpdate, move: Move) -> None:
    cup = update.cup
    match move.name:
        case "checkin":
            index = roster.index_of(cup, move.actor, move.actor)
            signup.check_in(update, index, move.read(CheckIn).get("ratings", {}))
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
            _edit(update, move)
        case "series_bonus":
            series.settle_bonus(update)
        case "skip":
            if not cup.terms.repeat:
                raise Refusal("wrong_phase", "no_series")
            series.open_next_edition(update)
            ending.cancel(update, "skipped")


def _edit(update: CupUpdate, move: Move) -> None:
    cup, chosen = update.cup, move.read(Edit)["terms"]
    if cup.has_first_rules:
        terms.check_first_rules_know(chosen)
    changed = (terms.checked if cup.has_first_rules else terms.checked_anew)(chosen, update.now, cup.terms)
    if changed.fee != cup.terms.fee and cup.entrants:
        raise Refusal("wrong_phase", "fee_paid")
    update.change(terms=changed)
    _schedule(update, move)
    if changed.seriesbonus != cup.terms.seriesbonus:
        series.settle_bonus(update)
    update.announce("edited", Acted(by=_actor(move)))


def _under_way(update: CupUpdate, move: Move) -> None:
    cup = update.cup
    match move.name:
        case "result":
            (arena.take_result if cup.is_arena else play.take_result)(update, move.read(Result))
        case "award":
            args = move.read(Award)
            seed = roster.index_of(cup, args["player"], move.actor)
            if cup.is_arena:
                arena.award(update, seed, args.get("match"))
            else:
                corrections.award(update, seed, args.get("match"), args["begun"])
        case "postpone":
            tables.postpone(update, move.read(PostponeTable), _actor(move))
        case "rest":
            if not cup.is_arena:
                raise Refusal("wrong_phase", "no_arena")
            arena.rest(update, roster.index_of(cup, move.actor, move.actor))
        case "pause" | "resume":
            _hold(update, paused=move.name == "pause")
            update.announce("paused" if move.name == "pause" else "resumed", Acted(by=_actor(move)))
        case "pair":
            if not cup.needs_pairing:
                raise Refusal("wrong_phase")
            fixtures = [
                Fixture(each["key"], each["round"], each["bracket"], tuple(each["players"]))
                for each in move.read(Pair)["fixtures"]
            ]
            if not fixtures:
                ending.finish(update)
            play.add_fixtures(update, fixtures)


def _hold(update: CupUpdate, *, paused: bool) -> None:
    """Stop or restart every clock: the tables', a league's rounds and an arena's end."""
    cup = update.cup
    update.change(phase="paused" if paused else "running", pauses=cup.pauses + 1)
    for contest in cup.ties:
        if contest.is_running and contest.match:
            update.send_to_table(contest.match, "hold", Hold(paused=paused, count=cup.pauses + 1))
    if not cup.has_first_rules:
        lost = 0 if paused else update.now - cup.paused_at
        update.change(paused_at=update.now if paused else 0, began_at=cup.began_at + lost)


def _actor(move: Move) -> str:
    """Who made a move that only a person can make."""
    assert move.actor is not None
    return move.actor
