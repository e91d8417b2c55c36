"""The daily challenge: each day is played on the real rules by a reader, a button player and exploiters.

They know only what a player is shown: the habits that the help lists, the report, and their own kicks.
"""

from functools import partial
from itertools import pairwise
from statistics import mean

from core.games.shootout.challenge.day import KICKS, DayMachine
from core.games.shootout.challenge.refs import day_ref
from core.machines.chance import Draws, MatchSecret, digest
from core.machines.machine import Context, Move
from tests.balance.frame import Target, spread

DAYS = 3000
SIDES = ("left", "middle", "right")
RIGHTWARDS = {"left": "middle", "middle": "right", "right": "left"}
MIRRORED = {"left": "right", "middle": "middle", "right": "left"}
# The habits as the help words them: whether a dive would fit, after the kick before.
HUNCHES = [
    *(lambda last, dive, side=side: dive == side for side in SIDES),
    lambda last, dive: dive == last["side"],
    lambda last, dive: dive == MIRRORED[last["side"]],
    lambda last, dive: dive == RIGHTWARDS[last["dive"]],
    lambda last, dive: RIGHTWARDS[dive] == last["dive"],
    *(lambda last, dive, side=side: dive != side for side in SIDES),
    lambda last, dive: dive != last["side"],
    lambda last, dive: dive != last["dive"],
]
NARROW = 7  # The first so many name one side, and the rest two.


class PlayedDay:
    """One day's machine, on which any number of players take their kicks."""

    def __init__(self, seed):
        self.machine = DayMachine()
        self.context = Context(day_ref("hall", "2027-01-15"), "hall", 0, MatchSecret(digest("day", seed)))
        opening = {"day": "2027-01-15", "endsAt": 1, "previous": None, "streak": 0, "isPlayed": False}
        self.state = self.machine.apply(None, Move("open", args=opening), self.context).state
        self.report = self.machine.view(self.state, None)["report"]

    def play(self, player, choose):
        """Their kicks. `choose` is given the report's kicks and their own, and draws to break ties."""
        state, own, draws = self.state, [], Draws(digest(self.state.commitment, player))
        for at in range(KICKS):
            args = {"side": choose([*self.report, *own], draws), "at": at, "nonce": "", "channel": "here"}
            state = self.machine.apply(state, Move("kick", player, args), self.context).state
            own = self.machine.view(state, player)["own"]
        return own


def hunch_from(report):
    """The habit with the fewest exceptions. One that names a single side may have two more."""

    def exceptions(number):
        broken = sum(not HUNCHES[number](last, kick["dive"]) for last, kick in pairwise(report))
        return broken + 2 * (number >= NARROW)

    return HUNCHES[min(range(len(HUNCHES)), key=exceptions)]


def trusting(hunch, seen, draws):
    return draws.choice([side for side in SIDES if not hunch(seen[-1], side)])


def in_turn(sides):
    return lambda seen, draws: sides[len(seen) % KICKS]


def dodging(dives):
    return lambda seen, draws: draws.choice([side for side in SIDES if side != dives[len(seen) % KICKS]])


def goals_on(seed):
    today, yesterday = PlayedDay(seed), PlayedDay(seed - 1)
    reading, old_reading = (partial(trusting, hunch_from(day.report)) for day in (today, yesterday))
    friend, old = today.play("friend", reading), yesterday.play("me", old_reading)
    onlooker = today.play("onlooker", lambda seen, draws: draws.choice(SIDES))
    players = {
        "reader": reading,
        "buttons": lambda seen, draws: draws.choice(SIDES),
        **{f"always {side}": in_turn([side] * KICKS) for side in SIDES},
        "where he last dived": lambda seen, draws: seen[-1]["dive"],
        "where the last ball went": lambda seen, draws: seen[-1]["side"],
        "yesterday's kicks": in_turn([kick["side"] for kick in old]),
        "yesterday's habit": old_reading,
        "away from the dives that a button player saw": dodging([kick["dive"] for kick in onlooker]),
        "a reader's kicks": in_turn([kick["side"] for kick in friend]),
        "away from the dives that a reader saw": dodging([kick["dive"] for kick in friend]),
    }
    return {
        name: sum(kick["outcome"] == "goal" for kick in today.play(name, choose))
        for name, choose in players.items()
    }


def targets():
    days = spread(goals_on, range(DAYS))
    goals = {name: mean(day[name] for day in days) for name in days[0]}
    reader, buttons = goals.pop("reader"), goals.pop("buttons")
    yield Target(
        "Challenge: goals in five for a reader, and for a button player",
        f"{reader:.2f}, {buttons:.2f}",
        "at least 1 more",
        reader - buttons >= 1,
    )
    for name, scored in goals.items():
        # Whoever copies a reader has had the report read for them, so may come near, but no further.
        most = reader if name == "a reader's kicks" else (reader + buttons) / 2
        yield Target(f"Challenge: goals for {name}", f"{scored:.2f}", f"under {most:.2f}", scored < most)
