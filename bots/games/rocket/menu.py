"""The ways into a race: its buttons in `/play`, its rules on one screen, and the choice of a bid."""

from bots.api import Bold, Button, Card, CupMode, Joined, QuickStart, Text, chips, has_house_bots, msg, rows
from bots.games.rocket.names import SCORINGS, TITLE

STAKES = (10, 50, 100, 500)
DARING = msg("Pick one of five loads. The heaviest rocket that survives wins.")
SCORED_BY = {
    "daring": DARING,
    "classic": msg("Load fuel and payload. The best score that survives wins."),
    "cargo": msg("As in a classic race, but payload counts twice."),
}

QUICK_START = QuickStart(
    DARING,
    Button(msg("Daring race"), "rocket practice", {"scoring": "daring"}, offered_if=has_house_bots),
    otherwise=Button(msg("Daring race"), "rocket new", {"scoring": "daring"}),
)
CUP_MODES = [CupMode("daring", msg("Daring race"), {"scoring": "daring"})]
MENU = [
    Button(msg("Race bots"), "rocket practice", offered_if=has_house_bots),
    Button(msg("Free race"), "rocket new"),
    Button(msg("Race for chips"), "rocket stakes", replaces=True),
]

HOW_TO_PLAY: list[Text] = [
    msg("Two to four pilots each load fuel and payload, 0 to 100, in secret. All launch together."),
    msg(
        "Each of three stages burns a third of the payload in fuel, and more in bad weather. "
        "Run dry and you are lost."
    ),
    msg(
        "Engines, separation and asteroids can wreck anyone. "
        "Fuel or payload at or over the danger line adds a 10% risk each."
    ),
    msg("A survivor scores (payload + fuel left) × altitude. Cargo scoring counts payload twice."),
    msg(
        "A daring race is simpler: there are five loads, and fuel looks after itself. "
        "A heavier load survives less often, and the heaviest to survive wins."
    ),
    msg(
        "The top score takes the pot, and the mission points if another person raced. "
        "A photo finish settles a tie. If all are lost, the bids go back."
    ),
]


def stakes_card(scoring: str, most: int, once: str) -> Card:
    """The choice of a bid, under buttons that change the scoring."""
    scorings = [
        Button(name, "rocket stakes", {"scoring": other}, replaces=True)
        for other, name in SCORINGS.items()
        if other != scoring
    ]
    bids = [
        Button(chips(bid), "rocket open", {"bid": bid, "scoring": scoring}, replaces=True, once=once)
        for bid in STAKES
        if bid <= most
    ]
    last = [
        Button(msg("No bid"), "rocket open", {"scoring": scoring}, replaces=True, once=once),
        Button(msg("Other…"), "rocket open", {"scoring": scoring}, asks=["bid"], replaces=True, once=once),
        Button(msg("Back"), "play", replaces=True),
    ]
    lines: list[Text] = [
        Joined([Bold(SCORINGS[scoring]), SCORED_BY[scoring]], ": "),
        msg("What should each pilot bid? The winner takes it all."),
    ]
    return Card(lines, TITLE, [scorings, *rows(bids, 2), last])
