"""A showdown's public card: its lobby, a turn under way, and the result."""

from functools import partial

from bots.api import (
    Bold,
    Button,
    Card,
    Code,
    Joined,
    Lasting,
    Text,
    When,
    Who,
    add_bot_button,
    cancellation,
    chips,
    commitment_line,
    join_button,
    msg,
    nmsg,
    rematch_buttons,
    rows,
    rules_button,
    verify_button,
)
from bots.games.showdown.names import FATES, PRESETS, TITLE, fighter, mark
from bots.games.showdown.pictures import draw_board
from core.games.showdown import views
from core.games.showdown.rule_data import GAME
from core.games.showdown.sheets import READY
from core.games.showdown.views import FighterView, FightView

SEAL_SHOWN = 12
LIVE, SLOW = GAME["min_timeout"], GAME["default_timeout"]

REVEAL_NOW = msg("Reveal your plan now, with {command}.", command=Code("/showdown reveal"))

MENU = [
    Button(msg("Learn to duel"), "showdown tutorial", style="primary"),
    Button(msg("Duel a bot"), "showdown practice"),
    Button(msg("New showdown"), "showdown setup", replaces=True),
]

HOW_TO_PLAY: list[Text] = [
    msg("Two to four gunfighters each seal a plan of five time slots. Then all plans play out together."),
    msg("Drawing takes 3 slots. Walking, aiming and shooting take 2 each. Cock the gun again after a shot."),
    msg("Each aim makes the next shot surer, and so does being close. You must face your target and see it."),
    msg("Walls block sight. Lying down next to a trough, barrel or wagon hides you. Wounds cost time slots."),
    msg("Most victory points wins: +2 a kill, +2 for surviving, +2 for standing alone, −8 for dying."),
    msg("Miss three turns in a row and you are out. The winner takes the pot, less 5% for the house."),
]


def fight_card(view: FightView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, TITLE)])
    return {"waiting": _lobby, "playing": _turn, "finished": _result}[view["status"]](view)


def plan_button(view: FightView) -> Button:
    return Button(
        msg("Plan my turn"), "showdown plan", {"match": view["id"], "turn": view["turn"]}, style="primary"
    )


def turn_buttons(view: FightView) -> list[list[Button]]:
    """The button for the builder, and the presets that one press seals."""
    this_turn: dict[str, str | int] = {"match": view["id"], "turn": view["turn"]}
    quick = [
        Button(PRESETS[name], "showdown preset", {**this_turn, "preset": name}) for name in _offered(view)
    ]
    return [[plan_button(view)], *map(list, rows(quick, 2 if len(quick) == 4 else 3))]


def title(view: FightView) -> Text:
    if view["status"] != "playing":
        return msg("🤠 Showdown {match}", match=view["id"])
    return msg(
        "🤠 Showdown {match}: turn {turn} of {turns}",
        match=view["id"],
        turn=view["turn"],
        turns=view["maxTurns"],
    )


def headline(view: FightView) -> Text:
    paid = max(view["payouts"], default=0)
    if view["endReason"] == "timeout" and all(player["status"] != "alive" for player in view["players"]):
        return (
            msg("Everyone left the fight, so the stakes went back.")
            if paid
            else msg("Everyone left the fight.")
        )
    leaders = Joined([Who(player) for player in view["placings"][0]])
    if views.sole_winner(view) < 0:
        shared = msg("{players} draw, and get {chips} each.", players=leaders, chips=chips(paid))
        return shared if paid else msg("{players} draw.", players=leaders)
    return (
        msg("{winner} wins {chips}!", winner=leaders, chips=chips(paid))
        if paid
        else msg("{winner} wins!", winner=leaders)
    )


def _offered(view: FightView) -> list[str]:
    """The presets that could fit someone still fighting. What each does is worked out on the press."""
    guns = [player["guns"] for player in view["players"] if player["status"] == "alive"]
    ready = [next((gun for gun in held if gun["location"] in READY), None) for held in guns]
    unwanted = {
        "draw_and_aim": all(gun and not gun["exploded"] for gun in ready),
        "aim_and_fire": not any(ready),
        "reload": not any(gun["jammed"] or not gun["shells"] for held in guns for gun in held),
    }
    return [name for name in PRESETS if not unwanted.get(name)]


def _lobby(view: FightView) -> Card:
    match = {"match": view["id"]}
    taken = [player for player in view["players"] if player["addr"]]
    stake = msg("stake {chips}", chips=chips(view["stake"])) if view["stake"] else msg("free")
    terms = msg(
        "{time} a turn · {turns} turns · {stake}",
        time=Lasting(view["timeout"]),
        turns=view["maxTurns"],
        stake=Bold(stake),
    )
    seats = [
        fighter(view, player["seat"]) if player["addr"] else msg("{seat} is free", seat=mark(player["seat"]))
        for player in view["players"]
    ]
    join = join_button(view)
    bot = [] if view["stake"] else [add_bot_button(view)]
    others = [
        Button(msg("Leave"), "showdown leave", match),
        Button(msg("Cancel"), "showdown cancel", match, style="danger"),
        rules_button(view),
    ]
    brief = msg(
        "🤠 {match}: {players} ({taken} of {seats}), {stake}",
        match=Code(view["id"]),
        players=Joined([Who(player["addr"]) for player in taken]),
        taken=len(taken),
        seats=view["seats"],
        stake=stake,
    )
    lines = [
        terms,
        *seats,
        msg("It starts when every seat is taken. Closes: {when}", when=When(view["deadline"])),
    ]
    return Card(
        lines,
        title(view),
        [[join, *bot], others],
        partial(draw_board, view),
        brief=brief,
        call_buttons=[join, *bot],
    )


def _turn(view: FightView) -> Card:
    is_planning = view["phase"] == "planning"
    when = When(view["timeoutAt"])
    lines = [
        *(_status_line(view, player) for player in view["players"]),
        msg("Seal a plan. The deadline: {when}", when=when)
        if is_planning
        else msg("Plans are being revealed. The deadline: {when}", when=when),
        commitment_line(view),
    ]
    if view["pot"]:
        lines.insert(0, msg("Pot: {chips}", chips=Bold(chips(view["pot"]))))
    others = [Button(msg("Replay"), "replay", {"match": view["id"]})] if view["lastTurn"] else []
    others.append(rules_button(view))
    if is_planning:
        others.append(Button(msg("Surrender"), "showdown give_up", {"match": view["id"]}, style="danger"))
    brief = msg(
        "🤠 {match}: {players}, turn {turn}",
        match=Code(view["id"]),
        players=_everyone(view),
        turn=view["turn"],
    )
    return Card(
        lines,
        title(view),
        [*(turn_buttons(view) if is_planning else []), others],
        partial(draw_board, view),
        brief=brief,
        call_buttons=[plan_button(view)] if is_planning else [],
        call_hint=None if is_planning else REVEAL_NOW,
    )


def _status_line(view: FightView, player: FighterView) -> Text:
    who = fighter(view, player["seat"])
    if player["status"] != "alive":
        return msg("{who}: {fate}", who=who, fate=FATES[player["status"]])
    if player["commit"]:
        return msg("{who}: 🔒 sealed {hash}", who=who, hash=Code(player["commit"][:SEAL_SHOWN]))
    if player["revealed"]:
        return msg("{who}: ✅ ready", who=who)
    if player["missed"]:
        return nmsg(
            "{who}: ⏳ planning, after {n} missed turn",
            "{who}: ⏳ planning, after {n} missed turns",
            player["missed"],
            who=who,
        )
    return msg("{who}: ⏳ planning", who=who)


def _result(view: FightView) -> Card:
    lines: list[Text] = [Bold(headline(view))]
    for player in sorted(view["players"], key=lambda each: -view["vp"][each["seat"]]):
        points = nmsg("{n} point", "{n} points", view["vp"][player["seat"]])
        fate = FATES.get(player["status"], msg("standing"))
        lines.append(
            msg("{who}: {points}, {fate}", who=fighter(view, player["seat"]), points=points, fate=fate)
        )
    if view["houseCut"]:
        lines.append(msg("The house keeps {chips}.", chips=chips(view["houseCut"])))
    match = {"match": view["id"]}
    looks = (
        [Button(msg("Replay"), "replay", match), Button(msg("Animation"), "showdown film", match)]
        if view["lastTurn"]
        else []
    )
    return Card(
        lines,
        title(view),
        [[*looks, verify_button(view)], _what_next(view)],
        partial(draw_board, view),
        brief=msg("🤠 {match}: {headline}", match=Code(view["id"]), headline=headline(view)),
    )


def _what_next(view: FightView) -> list[Button]:
    if view["tutorial"]:  # A pupil wants a real fight, not the lessons again.
        return [Button(msg("Duel a bot"), "showdown practice", style="primary")]
    return rematch_buttons(view)


def _everyone(view: FightView) -> Text:
    return Joined([Who(player["addr"]) for player in view["players"]])
