"""What tournaments' refusals say."""

from collections.abc import Callable, Mapping

from bots.presentation.text import Code, Joined, Text, When, Who, msg, quoted
from core.machines.machine import Data

_NEW, _LIST = Code("/tournament new"), Code("/tournament list")
WORDING: Mapping[str, Callable[[Data], Text]] = {
    "no_such_tournament": lambda d: msg("This hall has no such tournament. {list} has them all.", list=_LIST),
    "no_such_tournament.none": lambda d: msg(
        "There is no tournament here. A manager can set one up with {new}.", new=_NEW
    ),
    "ambiguous_match.tournament": lambda d: msg("More than one tournament fits. Which do you mean?"),
    "not_allowed.organiser": lambda d: msg(
        "Only its organiser, {player}, or a manager can do that.", player=Who(d["player"])
    ),
    "not_allowed.organisers": lambda d: msg("Only managers and those with the organiser role can do that."),
    "not_enough_players.entrants": lambda d: msg(
        "A tournament needs at least two entrants, checked in if that is open."
    ),
    "already_seated.entered": lambda d: msg("You have entered already."),
    "table_full.waiting_list": lambda d: msg("Even the waiting list is full."),
    "not_seated.not_entered": lambda d: msg("You have not entered this tournament."),
    "not_seated.other_not_entered": lambda d: msg(
        "{player} has not entered this tournament.", player=Who(d["player"])
    ),
    "not_seated.knocked_out": lambda d: msg(
        "You are knocked out already, and keep your place and any prize."
    ),
    "not_seated.out": lambda d: msg("That player is out of this tournament already."),
    "not_seated.no_table": lambda d: msg("That player has no such table, or is out of the tournament."),
    "too_early.checkin": lambda d: msg("Check-in opens: {when}.", when=When(d["at"])),
    "too_late.dependent_begun": lambda d: msg(
        "Table {match} follows from that result, and has begun.", match=Code(d["match"])
    ),
    "wrong_phase.no_checkin": lambda d: msg("This tournament has no check-in. Having joined is enough."),
    "wrong_phase.no_series": lambda d: msg("This tournament does not repeat. Cancel it instead."),
    "wrong_phase.fee_paid": lambda d: msg("The fee can't change once someone has entered."),
    "wrong_phase.terms_changed": lambda d: msg(
        "The fee has changed since that button was made. Use the live card."
    ),
    "wrong_phase.cup_signup": lambda d: msg("That tournament has not started."),
    "wrong_phase.cup_checkin": lambda d: msg("That tournament has not started."),
    "wrong_phase.cup_running": lambda d: msg("That tournament is under way."),
    "wrong_phase.cup_paused": lambda d: msg("The tournament is paused. No clock is running."),
    "wrong_phase.cup_finished": lambda d: msg("That tournament is over."),
    "wrong_phase.cup_cancelled": lambda d: msg("That tournament was called off."),
    "wrong_phase.first_rules": lambda d: msg(
        "That tournament was set up before this was possible, and keeps the rules that it began with."
    ),
    "wrong_phase.swiss_closed": lambda d: msg("Half its rounds have opened, so it is too late to join."),
    "wrong_phase.no_arena": lambda d: msg(
        "Only an arena has rests. {away} stops your clocks at slow tables.", away=Code("/away")
    ),
    "wrong_phase.resting": lambda d: msg("You are resting already. Join brings you back."),
    "wrong_phase.not_out": lambda d: msg("{player} has not been dropped.", player=Who(d["player"])),
    "wrong_phase.arena_postpone": lambda d: msg("An arena's tables cannot be postponed."),
    "wrong_phase.no_fixtures": lambda d: msg(
        "Only a round robin or a Swiss has fixtures. {show} shows this one.", show=Code("/tournament show")
    ),
    "too_late.arena_ending": lambda d: msg("The arena is about to end, and opens no more tables."),
    "too_late.heat_over": lambda d: msg("Their heat has gone on without them, and cannot be played again."),
    "too_late.old_draft": lambda d: msg("You have begun another since. Use that, or {new}.", new=_NEW),
    "too_late.draft_used": lambda d: msg("That tournament is set up already. {list} has it.", list=_LIST),
    "no_such_match.not_open": lambda d: msg("That tournament has no such table open."),
    "table_full.tournament": lambda d: msg("That tournament is full."),
    "already_seated.other_entered": lambda d: msg("{player} has entered already.", player=Who(d["player"])),
    "already_seated.dropped_out": lambda d: msg(
        "{player} is out of it. Only the organiser can change that, with {command}.",
        player=Who(d["player"]),
        command=Code("/tournament reinstate"),
    ),
    "not_seated.other_knocked_out": lambda d: msg(
        "{player} is knocked out, so there is nothing left to play for.", player=Who(d["player"])
    ),
    "not_allowed.other_barred": lambda d: msg("{player} is barred from this hall.", player=Who(d["player"])),
    "not_allowed.members_cup": lambda d: msg(
        "A member's tournament has no fee or bonus, and does not repeat. Ask a manager for one that does."
    ),
    "not_allowed.one_cup": lambda d: msg(
        "You may run one tournament at a time. Finish or cancel {name} first.", name=d["name"]
    ),
    "bad_option.seed_taken": lambda d: msg(
        "{player} has that seed. Give them another first.", player=Who(d["player"])
    ),
    "bad_option.format_lacks": lambda d: msg(
        "{option} goes only with: {formats}.",
        option=Code(d["option"]),
        formats=Joined([Code(f"format:{name}") for name in d["formats"]]),
    ),
    "bad_option.timeout_over_period": lambda d: msg("A turn cannot be longer than the time between rounds."),
    "bad_option.timeout_over_arena": lambda d: msg("A turn cannot be longer than the arena."),
    "bad_option.arena_bestof": lambda d: msg("An arena's tables are one game each."),
    "bad_option.team_prizes": lambda d: msg(
        "A team battle has no prizes by place: the winning side shares all."
    ),
    "bad_option.teams": lambda d: msg(
        "Give 2 to {most} different teams, like Red,Blue. The longest name allowed is {longest}.",
        most=d["most"],
        longest=d["longest"],
    ),
    "bad_option.not_paired": lambda d: msg(
        "This hall has only one chat. Name the teams, like Red,Blue, or add a chat with {pair}.",
        pair=Code("/admin pair"),
    ),
    "bad_option.needs_repeat": lambda d: msg("Only a tournament that repeats can have a series bonus."),
    "bad_option.prizes": lambda d: msg("Prizes are percentages by place that add up to 100, like 50,30,20."),
    "bad_option.needs_start": lambda d: msg("To repeat or have a check-in, a tournament needs a start time."),
    "bad_option.nothing_to_edit": lambda d: msg("Give at least one thing to change."),
    "bad_option.no_heats": lambda d: msg("That game is not played in heats. Pick another format."),
    "bad_option.start": lambda d: msg(
        "I can't read that time. Write it like friday 19:00, 7pm, in 2h or 2027-03-21 19:00."
    ),
    "bad_option.ambiguous_date": lambda d: msg(
        "That date could be day first or month first. Write it like 2027-03-21 19:00."
    ),
    "bad_option.no_clock": lambda d: msg(
        "Add a time of day to {given}, like 19:00.", given=quoted(d["given"])
    ),
    "bad_option.past": lambda d: msg("That time has passed. Pick a later one."),
    "bad_option.too_far": lambda d: msg("That is over a year away. Pick an earlier time."),
}
