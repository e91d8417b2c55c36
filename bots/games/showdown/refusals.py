"""What Showdown's own refusals say. One about a plan points at the entry."""

from collections.abc import Callable, Mapping

from bots.api import Code, Data, Joined, Text, msg, quoted, shape
from bots.games.showdown.names import PRESETS, TYPED_SEATS
from core.games.showdown.plans import SIDES, TARGETED
from core.games.showdown.rule_data import CARDS

EXAMPLE = Code("9f:1:0,5f:aim:@1")


def _entry(details: Data) -> Code:
    return quoted(details["entry"])


def _forms(name: str) -> Text:
    side = SIDES[name]
    options = [f"{option}:@1" if option in TARGETED else option for option in side.get("options", ())]
    choices = {"gun": ["1:0", "1:2", "g1:0"], "option": options}.get(
        side["choice"], CARDS.get(side["choice"], ())
    )
    return Joined([Code(f"{name}:{choice}") for choice in choices] or [Code(name)])


WORDING: Mapping[str, Callable[[Data], Text]] = {
    "bad_syntax": lambda d: msg(
        "I can't read {entry}. A plan looks like {example}.", entry=_entry(d), example=EXAMPLE
    ),
    "bad_syntax.choice": lambda d: msg(
        "I can't read {entry}. Write it like: {forms}.", entry=_entry(d), forms=_forms(d["side"])
    ),
    "bad_syntax.length": lambda d: msg("A plan may have at most {most} characters.", most=d["most"]),
    "bad_syntax.actions": lambda d: msg(
        "{entry} is one too many: a plan has at most {most} actions.", entry=_entry(d), most=d["most"]
    ),
    "bad_syntax.gun_moves": lambda d: msg(
        "{entry} is one too many: at most {most} gun moves go before an action.",
        entry=_entry(d),
        most=d["most"],
    ),
    "bad_syntax.last_gun_move": lambda d: msg(
        "{entry} is a gun move, so an action must follow it.", entry=_entry(d)
    ),
    "unavailable": lambda d: msg("{entry} is a side that can't be played.", entry=_entry(d)),
    "card_reused": lambda d: msg(
        "{entry} uses a card a second time. Each number works once, on one side.", entry=_entry(d)
    ),
    "strength_alone": lambda d: msg("{entry} must be followed by a throw, 6b.", entry=_entry(d)),
    "no_such_gun": lambda d: msg(
        "{entry} names a gun that you don't carry and that is not on the ground.", entry=_entry(d)
    ),
    "already_there": lambda d: msg(
        "{entry}: that gun is there already. Cock it with 5f:cock.", entry=_entry(d)
    ),
    "hand_full": lambda d: msg(
        "{entry}: another gun is in that hand at the start of the turn.", entry=_entry(d)
    ),
    "over_budget": lambda d: msg(
        "{entry} does not fit. Your time slots this turn: {budget}.", entry=_entry(d), budget=d["budget"]
    ),
    "run_needs_advance": lambda d: msg(
        "{entry} is a run, which needs a walk, 1f, in the same plan.", entry=_entry(d)
    ),
    "sprint_needs_run": lambda d: msg(
        "{entry} is a sprint, which needs a run, 2f, in the same plan.", entry=_entry(d)
    ),
    "sprint_needs_speed": lambda d: msg(
        "{entry} is a sprint, and you did not run last turn.", entry=_entry(d)
    ),
    "bad_target": lambda d: Joined(
        [
            msg("{entry}: target another player's seat, or an open hex on the map.", entry=_entry(d)),
            TYPED_SEATS,
        ],
        " ",
    ),
    "out_of_range.facing": lambda d: msg("A facing is N, NE, SE, S, SW or NW, or 0 to 5."),
    "bad_start_hex": lambda d: msg(
        "Seat {seat} starts in one of: {hexes}.", seat=shape(d["seat"]), hexes=Joined(d["hexes"])
    ),
    "no_preset": lambda d: msg(
        "That does not fit your situation now. These do: {presets}.",
        presets=Joined([PRESETS[name] for name in d["fitting"]]),
    ),
    "wrong_turn": lambda d: msg(
        "That was for another turn, so nothing changed. The match is on turn {turn}.", turn=d["turn"]
    ),
    "wrong_phase.waiting": lambda d: msg("That fight has not started. It starts when every seat is taken."),
    "wrong_phase.planning": lambda d: msg("Not everyone has sealed a plan yet, so nothing can be revealed."),
    "wrong_phase.revealing": lambda d: msg(
        "Every plan is sealed, and they are being revealed. Wait for the next turn."
    ),
    "wrong_phase.finished": lambda d: msg(
        "That fight is over. Start another with {play}.", play=Code("/play")
    ),
    "out_of_fight": lambda d: msg("Your gunfighter is out of this fight."),
    "already_committed": lambda d: msg("You have sealed this turn's plan, and it can't be changed."),
    "already_committed.passing": lambda d: msg("You are too dazed to act, so you pass this turn."),
    "bad_hash": lambda d: msg(
        "A hash is 64 lowercase hex digits, as {command} prints it.", command=Code("playhall seal")
    ),
    "bad_locked": lambda d: msg("Give the locked copy too, in at most {most} bytes.", most=d["most"]),
    "bad_locked.round": lambda d: msg(
        "That copy is locked to another round. Seal it again, to round {round}.", round=Code(str(d["round"]))
    ),
    "no_such_seat": lambda d: msg("Seats here count from 0 to {last}.", last=d["seats"] - 1),
    "not_your_seat": lambda d: msg(
        "Until all have sealed, you can play only your own seat, {seat}.", seat=d["seat"]
    ),
    "not_last": lambda d: msg("Only the last player to act may play in the clear. Seal your plan instead."),
    "already_revealed": lambda d: msg("That seat's plan is in already."),
    "no_commit": lambda d: msg("That seat has nothing to reveal."),
    "hash_mismatch": lambda d: msg(
        "That salt and plan don't give the committed hash. Copy them exactly as they were sealed."
    ),
    "bad_salt": lambda d: msg("A salt is 1 to 64 lowercase hex digits."),
    "bad_lists": lambda d: msg("Give as many seats, salts and plans as each other, with ; between them."),
}
