"""Showdown's targets: even seats in both modes, and a Hearts that is short, close and hard to exploit."""

from collections import Counter
from functools import partial
from statistics import median

from tests.balance import gunfighters as who
from tests.balance.frame import MATCHES, Target, spread
from tests.balance.gunfights import play

SEATS = (2, 3, 4)
STYLES = {"button players": who.button_player, "first-plan players": who.first_button}
EXPLOITERS = {
    "always firing at once": who.hasty,
    "camping in the middle": who.camper,
    "hiding once ahead": who.hit_and_hide,
    "aiming for a turn before each shot": who.sniper,
}


def under(name, share, most):
    return Target(name, f"{share:.1%}", f"under {most:.0%}", share < most)


def over(name, share, least):
    return Target(name, f"{share:.1%}", f"over {least:.0%}", share > least)


def share_of(matches, counts):
    return sum(map(counts, matches)) / len(matches)


def even_seats(name, matches, seats):
    """Each seat's share of the outright wins."""
    wins = Counter(match.winners[0] for match in matches if len(match.winners) == 1)
    shares = [wins[seat] / wins.total() for seat in range(seats)]
    figure = f"{' / '.join(f'{share:.1%}' for share in shares)} of {wins.total():,} wins"
    is_even = all(abs(share - 1 / seats) <= 0.05 for share in shares)
    return Target(f"{name}: wins by seat", figure, "within 5 points of even", is_even)


def outcome(mode, player, rival, seed):
    """How a duel goes for `player`, who changes seats from one seed to the next."""
    seat = seed % 2
    winners = play(mode, (rival, player) if seat else (player, rival), seed).winners
    return "lost" if seat not in winners else "won" if len(winners) == 1 else "drew"


def duels(mode, player, rival):
    """The shares of their duels that `player` won, drew and lost."""
    counts = Counter(spread(partial(outcome, mode, player, rival), range(MATCHES)))
    return {result: counts[result] / MATCHES for result in ("won", "drew", "lost")}


def table_targets(mode, seats, style):
    name = f"{mode.title()}, {seats} {style}"
    matches = spread(partial(play, mode, (STYLES[style],) * seats), range(MATCHES))
    yield even_seats(name, matches, seats)
    if mode == "classic":
        return
    turns = median(match.turns for match in matches)
    yield Target(f"{name}: the median match", f"{turns:g} turns", "4 to 7", 4 <= turns <= 7)
    if seats == 2:
        yield under(f"{name}: over by turn 2", share_of(matches, lambda match: match.turns <= 2), 0.05)
        led = [match for match in matches if match.first_to_hit is not None]
        kept = share_of(led, lambda match: match.winners == [match.first_to_hit])
        yield under(f"{name}: won by whoever hits first", kept, 0.75)


def targets():
    for mode in ("hearts", "classic"):
        for seats in SEATS:
            for style in STYLES:
                yield from table_targets(mode, seats, style)
    hid = duels("hearts", who.hider, who.button_player)
    yield under("Hearts: a hider wins or draws against a button player", 1 - hid["lost"], 0.15)
    bot = duels("hearts", who.house_bot, who.button_player)
    yield over("Hearts: the house bot beats a button player", bot["won"], 0.70)
    for habit, exploiter in EXPLOITERS.items():
        won = duels("hearts", exploiter, who.first_button)["won"]
        yield under(f"Hearts: {habit} beats a first-plan player", won, 0.5)
    patient = duels("classic", who.first_button, who.impatient)
    figure, is_better = f"{patient['won']:.1%} to {patient['lost']:.1%}", patient["won"] > patient["lost"]
    yield Target("Classic: the patient first plan against one that always fires", figure, "ahead", is_better)
