"""Shootout's rules on one screen, its commentary and its refusals."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict

from bots.api import Bold, Code, Data, Joined, Lasting, Percent, Text, Who, msg, quoted, short_name, typed
from core.games.shootout.config import Config
from core.games.shootout.kick import past_frame
from core.games.shootout.moves import Tallies
from core.games.shootout.records import HOUSE, KickRecord
from core.games.shootout.score import ROUNDS

TITLE = msg("Shootout")
MARKS_SHOWN = 10
CREATORS_LOSE = msg(
    "Most creators lose chips: you get 20% of the pot, so it must grow fivefold to pay you back."
)

HOW_TO_PLAY: list[Text] = [
    msg("Pay a pot's fee to take on the house: five kicks each, you first. You shoot, then you keep."),
    msg("Win by the pot's margin to take 80% of it; its creator gets the rest. Lose, and your fee stays in."),
    msg(
        "At a margin of 1, a tie goes to sudden death. The house mixes its moves well, and never sees yours."
    ),
    msg("Left and right are always the shooter's. Shots to the side score more than those down the middle."),
    msg("In a duel both pick a shot and a dive in secret each round. The winner gets the pot, less 5%."),
    msg(
        "The daily challenge is five free kicks at the hall's keeper of the day, who has a habit to be read."
    ),
]

# What the goal's buttons mean, for a player's first shot and first save.
HINTS = {
    "kick": msg(
        "Place is accurate and Drive is fast. Curl fools a keeper who waits, and Panenka one who dives."
    ),
    "keep": msg("Dive early, wait and Read it, or Stand big in the middle. Left is the shooter's left."),
}


class Side(TypedDict):
    """One row of the scoreboard: who kicks, and which of their kicks went in."""

    addr: str
    marks: list[bool]


def side(player: str) -> Text:
    return msg("The House") if player == HOUSE else short_name(player)


def verdict(kick: KickRecord) -> Text:
    """Whether a kick went in, and whose it was."""
    shooter = side(kick["by"])
    if kick["result"]["outcome"] == "goal":
        return msg("⚽ {shooter} scores!", shooter=shooter)
    return msg("❌ {shooter} does not score.", shooter=shooter)


def commentary(kick: KickRecord, keeper: str, config: Config) -> Text:
    return Joined([Bold(verdict(kick)), description(kick, keeper, config)], " ")


def sides(first: str, second: str, goals: Sequence[bool]) -> list[Side]:
    return [{"addr": first, "marks": list(goals[::2])}, {"addr": second, "marks": list(goals[1::2])}]


def score_lines(both: Sequence[Side]) -> list[Text]:
    """The usual rows of hits, misses and kicks to come."""
    length = max(ROUNDS, len(both[0]["marks"]))
    lines: list[Text] = []
    for each in both:
        row = ["⚽" if goal else "❌" for goal in each["marks"]] + ["⚪"] * (length - len(each["marks"]))
        lines.append(
            msg(
                "{marks} {goals} {name}",
                marks="".join(row[-MARKS_SHOWN:]),
                goals=Bold(sum(each["marks"])),
                name=side(each["addr"]),
            )
        )
    return lines


def description(kick: KickRecord, keeper: str, config: Config) -> Text:
    return description_with(kick, side(keeper), config)


def description_with(kick: KickRecord, keeper: Text, config: Config) -> Text:
    """How a kick went in, or why it did not, against a keeper of this name."""
    result, names = kick["result"], {"keeper": keeper}
    misses = {
        "post": msg("The ball hits the post."),
        "bar": msg("The ball hits the crossbar."),
        "wide": msg("The ball goes wide."),
        "over": msg("The ball goes over the bar."),
    }
    if result["outcome"] in misses:
        return misses[result["outcome"]]
    if result["outcome"] == "saved":
        saves = {
            "star": msg("{keeper} stands tall and blocks it.", **names),
            "read": msg("{keeper} waits, reads it and saves.", **names),
        }
        return saves.get(result["mode"], msg("{keeper} guesses right and saves.", **names))
    if max(past_frame(result["x"], result["y"], config)) > 0:
        return msg("The ball goes in off the frame.")
    if result["mode"] == "dive" and abs(result["x"]) < 800:
        return msg("{keeper} dives, and the ball goes down the middle.", **names)
    if result["mode"] == "dive" and result["x"] * result["kx"] < 0:
        return msg("{keeper} dives the wrong way.", **names)
    if result["mode"] == "dive":
        return msg("{keeper} goes the right way, but can't reach it.", **names)
    return msg("{keeper} can't get to it.", **names)


REFUSALS: Mapping[str, Callable[[Data], Text]] = {
    "bad_config": lambda d: msg(
        "I can't read {given}. Write pairs like {example}.",
        given=quoted(d["given"]),
        example=Code("winBy=1,goalWidth=6800"),
    ),
    "bad_config.key": lambda d: msg(
        "{given} is not a key. These are: {keys}.", given=quoted(d["given"]), keys=Joined(d["keys"])
    ),
    "bad_config.range": lambda d: msg(
        "{key} must be from {least} to {most}.", key=Code(d["key"]), least=d["least"], most=d["most"]
    ),
    "bad_config.agility": lambda d: msg("diveMax must be exactly twice diveMin, so give both."),
    "bad_option.own_duel": lambda d: msg("You can't duel yourself. Name someone else, or nobody."),
    "bad_option.inputs": lambda d: msg(
        "Give a preset, or each of these by name: {names}",
        names=Code(" ".join(f"{name}:…" for name in d["names"])),
    ),
    "out_of_range.contact": lambda d: msg(
        "The boot must meet the ball: contactx² + contacty² may not exceed {most}².", most=d["most"]
    ),
    "not_allowed.invited": lambda d: msg("This duel is for {player} to accept.", player=Who(d["player"])),
    "not_seated": lambda d: msg("It is not you who is playing this one."),
    "table_full.yours": lambda d: msg("You are taking on this pot already."),
    "table_full.busy": lambda d: msg(
        "Someone is taking on this pot right now. I can tell you when it is free."
    ),
    "too_early.challenger": lambda d: msg("The challenger still has {time}.", time=Lasting(d["seconds"])),
    "wrong_turn.old_kick": lambda d: msg(
        "That button was for an earlier kick, so nothing changed. The card will catch up."
    ),
    "wrong_turn.old_button": lambda d: msg(
        "That button was for an earlier attempt or round. Use the live card, or {show}.", show=Code("/show")
    ),
    "wrong_phase.kick": lambda d: msg("It is your turn to shoot."),
    "wrong_phase.keep": lambda d: msg("It is your turn in goal."),
    "wrong_phase.open": lambda d: msg("Nobody is taking on this pot. Join it first."),
    "wrong_phase.free": lambda d: msg("This pot is free now, so you can join it."),
    "wrong_phase.touched": lambda d: msg("Someone has played for this pot, so it stays until it is won."),
    "wrong_phase.not_a_pot": lambda d: msg("Only a pot can do that."),
    "wrong_phase.unaccepted": lambda d: msg("That duel has not been accepted yet."),
}


def tally_lines(totals: Data) -> list[Text]:
    """A profile's line on how many of a player's kicks went in."""
    tallies = typed(Tallies, totals)
    goals, kicks = tallies["goals"], tallies["kicks"]
    if not kicks:
        return []
    return [
        msg(
            "Kicks scored: {goals} of {kicks} ({rate})",
            goals=goals,
            kicks=kicks,
            rate=Percent(goals / kicks),
        )
    ]
