"""The ways into a fight: its buttons in `/play`, and each mode's rules on one screen."""

from bots.api import Button, Card, Code, QuickStart, Text, has_house_bots, msg
from bots.games.showdown.names import HEARTS_TITLE, TYPED_SEATS
from core.games.showdown.rule_data import GAME

LIVE, SLOW = GAME["min_timeout"], GAME["default_timeout"]
HEARTS_TOPIC = "showdown_hearts"
PITCHES = {
    "hearts": msg("A quick gunfight: three hearts each, and a ring that closes in."),
    "classic": msg("The full gunfight, with wounds, misfires and victory points."),
}

HEARTS_DUEL = Button(msg("Hearts duel"), "showdown practice", {"mode": "hearts"}, offered_if=has_house_bots)
DUEL_A_BOT = Button(msg("Duel a bot"), "showdown practice", offered_if=has_house_bots)
LEARN = Button(msg("Learn to duel"), "showdown tutorial", offered_if=has_house_bots)
QUICK_START = QuickStart(
    PITCHES["hearts"],
    HEARTS_DUEL,
    otherwise=Button(HEARTS_DUEL.label, "showdown new", {"mode": "hearts", "timeout": f"{LIVE}s"}),
)
MENU = [LEARN, DUEL_A_BOT, Button(msg("New showdown"), "showdown setup", replaces=True)]

_PLANS = msg("Two to four gunfighters each seal a plan of five time slots. Then all plans play out together.")
_AIM = msg(
    "Each aim makes the next shot surer, and so does being close. You must face your target and see it."
)
_COVER = msg("Walls block sight. Lying down next to a trough, barrel or wagon hides you.")
_POT = msg("Miss three turns in a row and you are out. The winner takes the pot, less 5% for the house.")
HOW_TO_PLAY: list[Text] = [
    _PLANS,
    msg("Drawing a gun takes 3 slots. Walking, aiming and shooting take 2 each. Cock it again after a shot."),
    _AIM,
    _COVER,
    msg("Wounds and dives bring delay, which takes time slots. An action that no longer fits is lost."),
    msg("Most victory points wins: +2 a kill, +2 for surviving, +2 for standing alone, −8 for dying."),
    _POT,
    TYPED_SEATS,
    msg("Hearts is quicker and simpler: {help}.", help=Code(f"/help {HEARTS_TOPIC}")),
]


def hearts_help() -> Card:
    lines: list[Text] = [
        _PLANS,
        msg("Everyone has three hearts, and a gun in hand. A hit takes one heart, and a bullseye two."),
        msg("Walking, aiming and shooting take 2 slots each, and a snap shot 1. Cock the gun after a shot."),
        _AIM,
        _COVER,
        msg("Sundown: the ring on the map closes in on F6. Ending a turn outside it costs a heart."),
        msg(
            "The last one standing wins. If time runs out, or the last fall together, "
            "most hearts and then most hits decide."
        ),
        _POT,
    ]
    table = Button(msg("New showdown"), "showdown setup", {"mode": "hearts"}, replaces=True)
    return Card(lines, HEARTS_TITLE, [[*QUICK_START.buttons, LEARN, table]])
