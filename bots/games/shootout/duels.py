"""How a duel looks: the challenge, each round, the private picker and the result."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    Bold,
    Button,
    Card,
    Code,
    Event,
    Joined,
    Lasting,
    Text,
    When,
    Who,
    cancellation,
    chips,
    commitment_line,
    deadline_line,
    msg,
    pinged,
    rematch_buttons,
    rules_button,
    verify_button,
)
from bots.games.shootout import words
from bots.games.shootout.buttons import goal_buttons
from bots.games.shootout.pictures import draw_goal, draw_kicks
from core.games.shootout.duel import CONFIG
from core.games.shootout.moves import Called, RoundPlayed
from core.games.shootout.records import KickRecord
from core.games.shootout.views import DuellistView, DuelView


def duel_card(view: DuelView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, words.TITLE)])
    return {"waiting": _lobby, "playing": _round, "finished": _result}[view["status"]](view)


def kicks_card(view: DuelView, kicks: Sequence[KickRecord], goals: Sequence[bool]) -> Card:
    """Some kicks with their commentary and picture, and the score after them."""
    first, second = _in_kicking_order(view)
    both = words.sides(first["addr"], second["addr"], goals)
    keepers = {first["addr"]: second["addr"], second["addr"]: first["addr"]}
    told = [words.commentary(kick, keepers[kick["by"]], CONFIG) for kick in kicks]
    picture = (
        partial(draw_kicks, kicks, both, CONFIG)
        if kicks
        else partial(draw_goal, msg("Duel"), _stakes(view), CONFIG)
    )
    return Card([*told, *words.score_lines(both)], _title(view), picture=picture)


def picker(view: DuelView, player: str, move: str | None = None) -> Card:
    """The private card for picking a shot or a dive: the one that `move` names, or else the one missing."""
    own = next(seat for seat in view["players"] if seat["addr"] == player)
    move = move or ("kick" if not own["hasShot"] else "keep" if not own["hasPlan"] else None)
    card = _latest(view)
    this_round: dict[str, str | int] = {"match": view["id"], "round": view["round"]}
    asks = {
        "kick": msg("Round {round}: pick your shot, in secret.", round=view["round"]),
        "keep": msg(
            "Round {round}: pick your dive, in secret. Left is the shooter's left.", round=view["round"]
        ),
        None: msg("🔒 Your shot and dive are sealed. You can change them until your opponent's are in."),
    }
    buttons = goal_buttons(move, this_round) if move else [_choice_buttons(view, replaces=True)]
    return replace(
        card,
        lines=[*card.lines, Bold(asks[move]), deadline_line(view), commitment_line(view)],
        buttons=buttons,
        private=True,
    ).about(view)


def challenge_news(event: Event, view: DuelView) -> Card | None:
    if view["status"] != "waiting":
        return None
    line = msg(
        "{players}: {host} challenges you to a penalty duel. {stakes}.",
        players=pinged(event.read(Called)["players"]),
        host=Who(view["host"] or ""),
        stakes=_stakes(view),
    )
    return Card([line], buttons=[_lobby(view).call_buttons])


def kick_off_news(event: Event, view: DuelView) -> Card | None:
    if view["status"] != "playing" or view["round"] != 1:
        return None
    toss = msg("{who} won the toss and kicks first.", who=Who(_in_kicking_order(view)[0]["addr"]))
    return Card(
        [Joined([toss, _call(event.read(Called)["players"], view)], " ")], buttons=[_choice_buttons(view)]
    )


def round_news(event: Event, view: DuelView) -> Card:
    played = event.read(RoundPlayed)
    card = kicks_card(view, played["kicks"], played["goals"])
    lines = [
        msg("⌛ {who} was late, so the house chose what was missing.", who=Who(late))
        for late in played["late"]
    ]
    is_current = view["status"] == "playing" and view["round"] == played["round"] + 1
    players = [player for player in event.read(Called)["players"] if is_current and player in view["awaited"]]
    call = [_call(players, view)] if players else []
    brief = msg("⚽ {match}: round {round} was played.", match=Code(view["id"]), round=played["round"])
    return replace(
        card,
        lines=[*lines, *card.lines, *call],
        buttons=[_choice_buttons(view)] if players else [],
        brief=Joined([brief, *call], " "),
    )


def _lobby(view: DuelView) -> Card:
    match, host = {"match": view["id"]}, Who(view["host"] or "")
    if view["invited"]:
        wanted = msg("{host} challenges {player}.", host=host, player=Who(view["invited"]["addr"]))
    else:
        wanted = msg("{host} will take on anyone.", host=host)
    label = msg("Accept for {stake}", stake=view["stake"]) if view["stake"] else msg("Accept")
    accept = [Button(label, "shootout join", match, style="primary")]
    bot = [] if view["stake"] or view["invited"] else [Button(msg("Add bot"), "bot", match)]
    lines = [
        wanted,
        msg("{stakes} · {time} a round", stakes=_stakes(view), time=Lasting(view["timeout"])),
        msg("Closes: {when}", when=When(view["deadline"])),
        commitment_line(view),
    ]
    others = [
        Button(msg("Cancel"), "shootout cancel", match, style="danger"),
        rules_button(view),
    ]
    brief = msg("⚽ {match}: {wanted} {stakes}", match=Code(view["id"]), wanted=wanted, stakes=_stakes(view))
    return Card(lines, _title(view), [[*accept, *bot], others], brief=brief, call_buttons=accept)


def _round(view: DuelView) -> Card:
    """The card of a round under way.

    It has no picture: each round's goes out with its call, and edits here are frequent.
    """
    first, second = _in_kicking_order(view)
    states = [
        msg("{who}: 🔒 ready", who=Who(seat["addr"]))
        if seat["addr"] not in view["awaited"]
        else msg("{who}: ⏳ choosing", who=Who(seat["addr"]))
        for seat in (first, second)
    ]
    forfeit = Button(msg("Forfeit"), "shootout more", {"match": view["id"]}, style="danger")
    brief = msg(
        "⚽ {match}: {first} against {second}, round {round}",
        match=Code(view["id"]),
        first=Who(first["addr"]),
        second=Who(second["addr"]),
        round=view["round"],
    )
    lines = [
        *words.score_lines(words.sides(first["addr"], second["addr"], _goals(view))),
        *states,
        deadline_line(view),
        commitment_line(view),
    ]
    return Card(
        lines,
        _title(view),
        [_choice_buttons(view), [forfeit]],
        brief=brief,
        call_buttons=_choice_buttons(view),
    )


def _result(view: DuelView) -> Card:
    kicks = view["lastKicks"] if view["endReason"] == "won" else []
    card, prize = kicks_card(view, kicks, _goals(view)), max(view["payouts"], default=0)
    if view["winner"] is None:
        said = msg("Neither player turned up, so any stakes went back.")
    else:
        winner = Who(view["winner"]["addr"])
        said = (
            msg("🏆 {who} wins {chips}!", who=winner, chips=chips(prize))
            if prize
            else msg("🏆 {who} wins!", who=winner)
        )
    why = {"forfeited": [msg("The other gave up.")], "timeout": [msg("The other missed two rounds running.")]}
    lines = [*card.lines, Bold(said), *(why.get(view["endReason"], []) if view["winner"] else [])]
    brief = msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=said)
    return replace(card, lines=lines, buttons=[[*rematch_buttons(view), verify_button(view)]], brief=brief)


def _latest(view: DuelView) -> Card:
    return kicks_card(view, view["lastKicks"], _goals(view))


def _goals(view: DuelView) -> list[bool]:
    """Whether each kick went in, in the order that they were taken."""
    first, second = (seat["goals"] for seat in _in_kicking_order(view))
    return [(second if index % 2 else first)[index // 2] for index in range(len(first) + len(second))]


def _in_kicking_order(view: DuelView) -> list[DuellistView]:
    assert view["first"] is not None
    return [view["players"][view["first"]], view["players"][1 - view["first"]]]


def _choice_buttons(view: DuelView, *, replaces: bool = False) -> list[Button]:
    match = {"match": view["id"]}
    return [
        Button(msg("Pick shot"), "shootout kick", match, replaces=replaces, style="primary"),
        Button(msg("Pick dive"), "shootout keep", match, replaces=replaces, style="primary"),
    ]


def _call(players: Sequence[str], view: DuelView) -> Text:
    return msg(
        "{players}: pick a shot and a dive for round {round}. The deadline: {when}.",
        players=pinged(players),
        round=view["round"],
        when=When(view["timeoutAt"]),
    )


def _stakes(view: DuelView) -> Text:
    return msg("Stake {chips}", chips=chips(view["stake"])) if view["stake"] else msg("No stake")


def _title(view: DuelView) -> Text:
    return msg("⚽ Duel {match}", match=view["id"])
