"""What hits and sundown do in a fight for hearts, and who is placed where."""

from collections.abc import Sequence
from itertools import groupby

from core.games.showdown import deck, sundown
from core.games.showdown.records import LogEntry
from core.games.showdown.rule_data import HEARTS
from core.games.showdown.sheets import Street
from core.games.showdown.turn_state import TurnState
from core.games.showdown.wounds import kill


def cost_of(result: str) -> int:
    """The hearts that an attack with this result takes."""
    return 0 if result == deck.MISS else int(HEARTS["bullseye" if result == deck.BULLSEYE else "hit"])


def apply_hits(state: TurnState) -> None:
    """Take the hearts for a segment's hits. They land together, so each counts as dealt."""
    hits, state.hits = sorted(state.hits, key=lambda hit: (hit.victim, hit.attacker)), []
    for victim, group in groupby(hits, key=lambda hit: hit.victim):
        if not state.sheets[victim].is_alive:  # It has left the map.
            continue
        struck = list(group)
        for hit in struck:
            state.sheets[hit.attacker].hits += 1
            _lose(state, victim, cost_of(hit.location), hit.weapon, hit.attacker)
        if not state.sheets[victim].hearts:
            kill(state, victim, [hit.attacker for hit in struck])


def close_in(state: TurnState) -> None:
    """Take a heart from each who ends the turn outside the safe ground, unless the fight is already won."""
    for seat in state.alive if len(state.alive) > 1 else ():
        if sundown.steps_outside(state.sheets[seat].hex, state.safe_range):
            _lose(state, seat, HEARTS["sundown"], "sundown")
            if not state.sheets[seat].hearts:
                kill(state, seat, [])


def falls(events: Sequence[LogEntry]) -> list[tuple[int, ...]]:
    """The seats that a turn put out of the fight, earliest first, with those of one segment together."""
    gone = [event for event in events if event["kind"] == "run_away" or event.get("result") == "kill"]
    return [tuple(event["p"] for event in group) for _, group in groupby(gone, lambda event: event["seg"])]


def left(street: Street) -> list[int]:
    """Each seat's hearts, counting none for one that is out of the fight."""
    return [(sheet.hearts or 0) if sheet.is_alive else 0 for sheet in street.sheets]


def standings(street: Street, fallen: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    """What places each seat, where more is better: how long it lasted, its hearts, then its hits."""
    lasted = {seat: order for order, together in enumerate(fallen) for seat in together}
    return [
        (lasted.get(seat, len(fallen)), hearts, street.sheets[seat].hits)
        for seat, hearts in enumerate(left(street))
    ]


def _lose(state: TurnState, seat: int, count: int, reason: str, attacker: int = -1) -> None:
    sheet = state.sheets[seat]
    assert sheet.hearts is not None
    lost = min(count, sheet.hearts)
    sheet.hearts -= lost
    state.log(seat, "lose_heart", n=lost, reason=reason, target=attacker)
