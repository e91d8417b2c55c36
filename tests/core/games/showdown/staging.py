"""Setting up a street and playing one turn on it with chosen cards."""

from dataclasses import replace

from core.games.showdown import plans, scoring
from core.games.showdown.records import BLANK_ENTRY
from core.games.showdown.sheets import CharacterSheet, GroundGun, Gun, Street
from core.games.showdown.turn import resolve
from core.machines.refusals import Refusal

N, NE, SE, S, SW, NW = range(6)


def colt(location="gun_hand", **changes):
    return replace(Gun(1, "colt45", location, False, 6, False, False), **changes)


def lying(ground_id, where, **changes):
    return GroundGun(ground_id, where, colt("holstered", **changes))


def a(where="F5", facing=S, **fields):
    """Seat 0 of the rule book's examples."""
    return CharacterSheet(where, facing, **fields)


def b(where="F7", facing=N, **fields):
    """Seat 1, two hexes from seat 0 and facing it."""
    return CharacterSheet(where, facing, **fields)


def armed(sheet, aim=0, at=None):
    """With gun 1 cocked in the gun hand, and aim points on a seat or a hex."""
    where = {"aim_hex": at} if isinstance(at, str) else {"aim_at": -1 if at is None else at}
    return replace(sheet, guns=[colt(cocked=True)], aim=aim, **where)


def street_of(*sheets, ground=()):
    return Street(sheets, tuple(ground), max((gun.id for gun in ground), default=0) + 1)


def refusal(text, street=None):
    """The code that seat 0's plan is refused with, if it is."""
    try:
        plans.check(text, street or street_of(a(), b()), 0)
    except Refusal as refused:
        return refused.code
    return None


class Played:
    def __init__(self, resolved):
        self.street, self.awards, self.end_reason = resolved.street, resolved.awards, resolved.end_reason
        self.sheets, self.ground = self.street.sheets, list(self.street.ground)
        self.a, self.b = self.sheets[:2]
        self.events = [BLANK_ENTRY | event for event in resolved.events]
        self.kinds = [event["kind"] for event in self.events]
        self.vp = scoring.totals(self.awards, len(self.sheets))

    def log(self, kind, fields):
        """The named fields of each event of a kind: tuples, or plain values for one field."""
        rows = [
            tuple(event[name] for name in fields.split()) for event in self.events if event["kind"] == kind
        ]
        return [row[0] if len(row) == 1 else row for row in rows]


def play(sheets, *texts, cards=(), ground=(), is_last=False):
    """Seats without a plan pass. The plans must be legal, and exactly these cards must be drawn."""
    street = street_of(*sheets, ground=ground)
    texts = [*texts, *[""] * (len(sheets) - len(texts))]
    checked = [plans.check(text, street, seat) for seat, text in enumerate(texts)]
    resolved = resolve(street, checked, iter(cards), is_last=is_last)
    assert resolved.cards == list(cards), f"only {resolved.cards} were drawn"
    return Played(resolved)
