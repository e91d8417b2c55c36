"""A showdown's public card: its lobby, a turn under way, and the result."""

from collections.abc import Sequence
from dataclasses import replace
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
    deadline_line,
    join_button,
    known_as,
    match_line,
    msg,
    nmsg,
    rematch_buttons,
    rules_button,
    seal_line,
    shape,
    share_buttons,
    short_name,
    to_move,
    verify_button,
)
from bots.games.showdown import hearts, story
from bots.games.showdown.drafts import fitting_presets
from bots.games.showdown.menu import DUEL_A_BOT, HEARTS_DUEL, HEARTS_TOPIC, LEARN, PITCHES
from bots.games.showdown.names import PRESETS, fate, has_surrendered, title_of
from bots.games.showdown.pictures import draw_board, draw_turn
from bots.games.showdown.views import last_turn
from core.games.showdown import views
from core.games.showdown.presets import ON_CARD, TIMED_SHOTS
from core.games.showdown.rule_data import PLAN
from core.games.showdown.views import FightView

REVEAL_NOW = msg("Reveal your plan now, with {command}.", command=Code("/showdown reveal"))

# Each keeps to its row, so that little moves under a finger when another player's seal takes some away.
PRESET_ROWS = (
    ("draw_and_aim", "take_aim", "aim_and_fire", "reload"),
    tuple(name for name in TIMED_SHOTS if name in ON_CARD),
    ("run", "take_cover", "pass"),
)
# Four of these share a row, where a phone would cut "Fire in slot 3" short of its number.
SHORT_LABELS = {name: msg("🔫 Slot {slot}", slot=slot) for name, slot in TIMED_SHOTS.items()}
HOW_TO_PLAN = msg("Build a plan in private, or seal a ready-made one with one press.")
TIMING = msg("🔫 fires in that time slot. An early shot beats a rival to it, and a late one is better aimed.")


def fight_card(view: FightView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, title_of(view))])
    return {"waiting": _lobby, "playing": turn_card, "finished": _result}[view["status"]](view)


def plan_button(view: FightView) -> Button:
    return Button(
        msg("Plan my turn"), "showdown plan", {"match": view["id"], "turn": view["turn"]}, style="primary"
    )


def turn_buttons(view: FightView, seats: Sequence[int]) -> list[list[Button]]:
    """The button for the builder, and those ready-made plans that one press would seal for any of `seats`."""

    def preset(name: str) -> Button:
        return Button(
            SHORT_LABELS.get(name, PRESETS[name]),
            "showdown preset",
            {"match": view["id"], "turn": view["turn"], "preset": name},
            offered_if=lambda settings: any(name in fitting_presets(view, seat) for seat in seats),
            is_slow_to_offer=True,
        )

    return [[plan_button(view)], *(list(map(preset, row)) for row in PRESET_ROWS)] if seats else []


def with_story(view: FightView, card: Card) -> Card:
    """A fight's card under the story and picture of its last turn, unless it has since been cut short."""
    if not view["lastTurn"] or view["endReason"] in ("surrender", "timeout"):
        return card
    lines = [*story.tell(view["lastTurn"], view), "", *card.lines]
    return replace(card, lines=lines, picture=partial(draw_turn, last_turn(view), view))


def happened(view: FightView) -> Text:
    """The latest news of a fight that is under way."""
    record = view["lastTurn"]
    for player in filter(has_surrendered, view["players"]):
        if record is None or record["start"][player["seat"]]["status"] == "alive":
            return msg("{who} surrenders.", who=known_as(player))
    return story.highlight(record, view) if record else msg("The fight begins.")


def plan_call(players: Text, view: FightView) -> Text:
    return msg("{players}: plan turn {turn}.", players=players, turn=view["turn"])


def details(view: FightView) -> Text:
    turn = msg("turn {turn} of {turns}", turn=view["turn"], turns=view["maxTurns"])
    pot = [msg("pot {chips}", chips=chips(view["pot"]))] if view["pot"] else []
    return match_line(view, title_of(view), turn, *pot)


def headline(view: FightView) -> Text:
    paid = max(view["payouts"], default=0)
    if view["endReason"] == "timeout" and all(player["status"] != "alive" for player in view["players"]):
        return (
            msg("Everyone left the fight, so the stakes went back.")
            if paid
            else msg("Everyone left the fight.")
        )
    leaders = Joined(
        [known_as(player) for player in view["players"] if player["addr"] in view["placings"][0]]
    )
    if views.sole_winner(view) < 0:
        shared = msg("A tie: {players} get {chips} each.", players=leaders, chips=chips(paid))
        return shared if paid else msg("A tie between {players}.", players=leaders)
    return (
        msg("{winner} wins {chips}!", winner=leaders, chips=chips(paid))
        if paid
        else msg("{winner} wins!", winner=leaders)
    )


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
        known_as(player, None) if player["addr"] else msg("{seat} a free seat", seat=shape(player["seat"]))
        for player in view["players"]
    ]
    join = join_button(view)
    bot = [] if view["stake"] else [add_bot_button(view)]
    others = [
        Button(msg("Leave"), "showdown leave", match),
        Button(msg("Cancel"), "showdown cancel", match, style="danger"),
        _rules_button(view),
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
        *seats,
        *([PITCHES["hearts"]] if views.is_hearts(view) else []),
        terms,
        msg("It starts when every seat is taken. Closes: {when}", when=When(view["deadline"])),
        match_line(view, title_of(view)),
    ]
    heading = nmsg(
        "🤠 {host} wants a gunfight. {n} seat is free: join!",
        "🤠 {host} wants a gunfight. {n} seats are free: join!",
        view["seats"] - len(taken),
        host=short_name(view["host"] or ""),
    )
    return Card(
        lines,
        heading,
        [[join, *bot], others],
        partial(draw_board, view),
        brief=brief,
        call_buttons=[join, *bot],
    )


def turn_card(view: FightView, reader: int | None = None) -> Card:
    """The card of a turn under way: the channel's, or one with only the plans that fit the seat `reader`."""
    is_planning, match = view["phase"] == "planning", {"match": view["id"]}
    planners = [seat["seat"] for seat in to_move(view) if is_planning and reader in (None, seat["seat"])]
    lines = [*state_lines(view), *_status_lines(view)]
    if not view["lastTurn"]:
        if not views.is_hearts(view):
            lines.insert(0, Joined([known_as(player) for player in view["players"]], " · "))
        lines.append(HOW_TO_PLAN)
    if planners and view["turn"] == (1 if views.is_hearts(view) else 2):  # When guns are first in hand.
        lines.append(TIMING)
    lines += [deadline_line(view), details(view), commitment_line(view)]
    # Whoever seals on their own machine does not trust the bot, and wants the table to witness the hash.
    lines += [seal_line(player) for player in view["players"] if player["locked"]]
    others = [Button(msg("Replay"), "replay", match)] if view["lastTurn"] else []
    others.append(_rules_button(view))
    if is_planning and any(player["status"] == "alive" and not player["bot"] for player in view["players"]):
        others.append(Button(msg("Surrender"), "showdown give_up", match, style="danger"))
    brief = msg(
        "🤠 {match}: {players}, turn {turn}",
        match=Code(view["id"]),
        players=_everyone(view),
        turn=view["turn"],
    )
    return Card(
        lines,
        Joined(["🤠", happened(view), _whose_move(view)], " "),
        [*turn_buttons(view, planners), others],
        partial(draw_board, view),
        brief=brief,
        call_buttons=[plan_button(view)] if is_planning else [],
        call_hint=None if is_planning else REVEAL_NOW,
    )


def state_lines(view: FightView) -> list[Text]:
    """What every call to plan must tell in Hearts."""
    return [hearts.hearts_line(view), hearts.sundown_line(view)] if views.is_hearts(view) else []


def _rules_button(view: FightView) -> Button:
    button = rules_button(view)
    return replace(button, options={"topic": HEARTS_TOPIC}) if views.is_hearts(view) else button


def _whose_move(view: FightView) -> Text:
    players = Joined([known_as(seat) for seat in to_move(view)])
    if not players.parts:
        return msg("The house bots are planning turn {turn}.", turn=view["turn"])
    if view["phase"] == "planning":
        return plan_call(players, view)
    return msg("{players}: reveal your plan.", players=players)


def _status_lines(view: FightView) -> list[Text]:
    """Who is out, dazed, behind or ready. The title has those who are awaited."""
    lines: list[Text] = []
    ready: list[Text] = []
    for player in view["players"]:
        who = known_as(player)
        if player["status"] != "alive":
            lines.append(msg("{who}: {fate}", who=who, fate=fate(player)))
        elif player["delay"] >= PLAN["time_points"]:
            lines.append(msg("{who}: 💫 dazed, so passes", who=who))
        elif player["addr"] not in view["awaited"]:
            ready += [] if player["bot"] else [who]
        elif player["missed"]:
            lines.append(
                nmsg("{who}: ⌛ {n} turn missed", "{who}: ⌛ {n} turns missed", player["missed"], who=who)
            )
    return [*lines, msg("🔒 Ready: {players}", players=Joined(ready))] if ready else lines


def _points_lines(view: FightView) -> list[Text]:
    lines: list[Text] = []
    for player in sorted(view["players"], key=lambda each: -view["vp"][each["seat"]]):
        points = nmsg("{n} point", "{n} points", view["vp"][player["seat"]])
        lines.append(msg("{who}: {points}, {fate}", who=known_as(player), points=points, fate=fate(player)))
    return lines


def _result(view: FightView) -> Card:
    lines = hearts.result_lines(view) if views.is_hearts(view) else _points_lines(view)
    if view["houseCut"]:
        lines.append(msg("The house keeps {chips}.", chips=chips(view["houseCut"])))
    match = {"match": view["id"]}
    looks = (
        [Button(msg("Replay"), "replay", match), Button(msg("Animation"), "showdown film", match)]
        if view["lastTurn"]
        else []
    )
    return Card(
        [*lines, details(view)],
        Joined(["🏆" if views.sole_winner(view) >= 0 else "🤝", headline(view)], " "),
        [[*looks, verify_button(view)], _what_next(view)],
        partial(draw_board, view),
        brief=msg("🤠 {match}: {headline}", match=Code(view["id"]), headline=headline(view)),
    )


def _what_next(view: FightView) -> list[Button]:
    if view["tutorial"] and views.is_hearts(view):
        more = replace(LEARN, label=msg("Classic's extra lessons"), options={"mode": "classic"})
        return [replace(HEARTS_DUEL, style="primary"), more]
    if view["tutorial"]:  # A pupil wants a real fight, not the lessons again.
        return [replace(DUEL_A_BOT, style="primary")]
    return [*rematch_buttons(view), *share_buttons(view)]


def _everyone(view: FightView) -> Text:
    return Joined([Who(player["addr"]) for player in view["players"]])
