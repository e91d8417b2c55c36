"""What the players of each game and mode do, step by step."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Step:
    """A player's `command`, or their press of a `label` on the newest card that has it."""

    seat: int
    command: str = ""
    options: dict = field(default_factory=dict)
    label: str = ""
    on_menu: bool = False


@dataclass(frozen=True)
class Game:
    """The card of its result has the button `ends_with`, if that is to be timed."""

    steps: tuple[Step, ...]
    ends_with: str = ""
    hall_settings: dict = field(default_factory=dict)


def says(seat, command, **options):
    return Step(seat, command, options)


def presses(seat, label):
    return Step(seat, label=label)


def _kicks(seat):
    return says(seat, "shootout kick", preset="curler-left"), says(seat, "shootout keep", preset="read")


def _race(label, **options):
    loads = (presses(seat, label) for seat in (1, 2, 3, 0))
    return Game((says(0, "rocket new", bid=1, **options), *loads), "Verify")


def _fight(**options):
    turn = says(0, "showdown plan", plan="pass"), presses(1, "Pass")
    opening = says(0, "showdown new", stake=1, **options), presses(1, "Join")
    return Game((*opening, *turn, *turn, says(1, "showdown surrender")))


RACE = Game(
    (Step(0, label="Free race", on_menu=True), *(presses(seat, "Safe") for seat in (1, 2, 3, 0))), "Verify"
)
LOBBY_LEFT_TO_EXPIRE = Game((says(0, "rocket new"),), hall_settings={"lobby_expiry": "10s"})
DUEL = Game(
    (
        says(0, "shootout duel", stake=1),
        presses(1, "Accept"),
        *_kicks(0),
        *_kicks(1),
        says(0, "shootout forfeit"),
    )
)
POT = Game(
    (
        says(0, "shootout new", pot=100, fee=5),
        presses(1, "Join for 5"),
        *_kicks(1),
        says(1, "shootout forfeit"),
    )
)
CHALLENGE = Game((says(0, "shootout challenge"), presses(0, "Left"), presses(0, "Right")))
PRACTICE = Game(
    (
        says(0, "rocket practice"),
        says(1, "shootout practice"),
        says(2, "showdown practice"),
        *_kicks(1),
        says(2, "showdown plan", plan="pass"),
        says(1, "shootout forfeit"),
        says(2, "showdown surrender"),
    )
)
EVERY_GAME = (
    RACE,
    DUEL,
    _fight(mode="classic"),
    _race("Steady", scoring="daring"),
    POT,
    _fight(mode="hearts"),
    _race("Bold", scoring="cargo"),
    CHALLENGE,
    PRACTICE,
)
