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
    add_bot_button,
    cancellation,
    chips,
    commitment_line,
    deadline_line,
    match_line,
    msg,
    pinged,
    rematch_buttons,
    rules_button,
    seal_line,
    short_name,
    to_move,
    verify_button,
)
from bots.games.shootout import words
from bots.games.shootout.buttons import goal_buttons
from bots.games.shootout.pictures import draw_goal, draw_kicks
from core.games.shootout import records
from core.games.shootout.duel import CONFIG
from core.games.shootout.moves import Called, RoundPlayed
from core.games.shootout.records import KickRecord
from core.games.shootout.views import DuellistView, DuelView

BOT_CHOOSING = msg("The house bot is choosing.")


def duel_card(view: DuelView) -> Card:
    if view["status"] == "cancelled":
        return Card([cancellation(view, words.TITLE)])
    return {"waiting": _lobby, "playing": _round, "finished": _result}[view["status"]](view)


def kicks_card(view: DuelView, kicks: Sequence[KickRecord], goals: Sequence[bool]) -> Card:
    """Some kicks with their commentary and picture, and the score after them."""
    first, second = in_kicking_order(view)
    both = words.sides(first["addr"], second["addr"], goals)
    keepers = {first["addr"]: second["addr"], second["addr"]: first["addr"]}
    told = [words.commentary(kick, keepers[kick["by"]], CONFIG) for kick in kicks]
    picture = (
        partial(draw_kicks, kicks, both, CONFIG)
        if kicks
        else partial(draw_goal, msg("Duel"), _stakes(view), CONFIG)
    )
    return Card([*told, *words.score_lines(both)], msg("⚽ Duel {match}", match=view["id"]), picture=picture)


def recap(view: DuelView, card: Card) -> Card:
    """A round's card under the commentary and picture of the round before. A result has its own."""
    if view["status"] != "playing":
        return card
    last = _latest(view)
    return replace(card, lines=[*last.lines[: len(view["lastKicks"])], *card.lines], picture=last.picture)


def picker(view: DuelView, player: str, move: str | None = None) -> Card:
    """The private card for picking a shot or a dive: the one that `move` names, or else the one missing."""
    own, rival = sorted(view["players"], key=lambda seat: seat["addr"] != player)
    move = move or ("kick" if not own["hasShot"] else "keep" if not own["hasPlan"] else None)
    card, number = _latest(view), view["round"]
    news = [happened(view, view["lastKicks"])] if not own["commit"] else []
    if move is None:
        title: Text = msg(
            "🔒 Your shot and dive are sealed. Waiting for {players}.", players=short_name(rival["addr"])
        )
        notes = [
            msg("Until then, these buttons change your choice. After that, they are for the next round.")
        ]
        buttons = [_choice_buttons(view, replaces=True)]
    else:
        title, notes = Joined(["⚽" if move == "kick" else "🧤", *news, ask(view, move)], " "), []
        notes += [words.HINTS[move]] if number == 1 else []
        buttons = goal_buttons(move, {"match": view["id"], "round": number})
    seal = [seal_line(own)] if own["commit"] else []
    lines = [*card.lines, *notes, deadline_line(view), _details(view), commitment_line(view), *seal]
    return replace(card, title=title, lines=lines, buttons=buttons, private=True).about(view)


def ask(view: DuelView, move: str) -> Text:
    if move == "kick":
        return msg("Pick your shot for round {round}.", round=view["round"])
    return msg("Pick your dive for round {round}.", round=view["round"])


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
    lead = Joined(["⚽", happened(view, ()), _call(pinged(event.read(Called)["players"]), view)], " ")
    return Card([lead, deadline_line(view), _details(view)], buttons=[_choice_buttons(view)])


def round_news(event: Event, view: DuelView) -> Card:
    played = event.read(RoundPlayed)
    card = kicks_card(view, played["kicks"], played["goals"])
    late = [
        msg("⌛ {who} was late, so the house chose what was missing.", who=Who(each))
        for each in played["late"]
    ]
    is_current = view["status"] == "playing" and view["round"] == played["round"] + 1
    players = [player for player in event.read(Called)["players"] if is_current and player in view["awaited"]]
    lead = Joined(
        [happened(view, played["kicks"]), *([_call(pinged(players), view)] if players else [])], " "
    )
    deadline = [deadline_line(view)] if players else []
    return Card(
        [Bold(Joined(["⚽", lead], " ")), *late, *card.lines, *deadline, _details(view)],
        buttons=[_choice_buttons(view)] if players else [],
        picture=card.picture,
        brief=msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=lead),
    )


def _lobby(view: DuelView) -> Card:
    match, host = {"match": view["id"]}, short_name(view["host"] or "")
    if view["invited"]:
        wanted = msg(
            "{host} challenges {player} to penalties.", host=host, player=short_name(view["invited"]["addr"])
        )
    else:
        wanted = msg("{host} challenges anyone to penalties.", host=host)
    label = msg("Accept for {stake}", stake=view["stake"]) if view["stake"] else msg("Accept")
    accept = [Button(label, "shootout join", match, style="primary")]
    bot = [] if view["stake"] or view["invited"] else [add_bot_button(view)]
    lines = [
        msg("Five kicks each. Every round, both pick a shot and a dive in secret."),
        msg("{stakes} · {time} a round", stakes=_stakes(view), time=Lasting(view["timeout"])),
        msg("Closes: {when}", when=When(view["deadline"])),
        _details(view),
        commitment_line(view),
    ]
    others = [
        Button(msg("Cancel"), "shootout cancel", match, style="danger"),
        rules_button(view),
    ]
    brief = msg("⚽ {match}: {wanted} {stakes}", match=Code(view["id"]), wanted=wanted, stakes=_stakes(view))
    return Card(
        lines, Joined(["⚽", wanted], " "), [[*accept, *bot], others], brief=brief, call_buttons=accept
    )


def _round(view: DuelView) -> Card:
    """The card of a round under way.

    It has no picture: a hall gets each round's in its news, or else from `recap`.
    """
    first, second = in_kicking_order(view)
    choosing = [short_name(seat["addr"]) for seat in to_move(view)]
    move = _call(Joined(choosing), view) if choosing else BOT_CHOOSING
    forfeit = Button(msg("Forfeit"), "shootout more", {"match": view["id"]}, style="danger")
    brief = msg(
        "⚽ {match}: {first} against {second}, round {round}",
        match=Code(view["id"]),
        first=Who(first["addr"]),
        second=Who(second["addr"]),
        round=view["round"],
    )
    lines = [
        *words.score_lines(words.sides(first["addr"], second["addr"], goals_so_far(view))),
        deadline_line(view),
        _details(view),
        commitment_line(view),
    ]
    return Card(
        lines,
        Joined(["⚽", happened(view, view["lastKicks"]), move], " "),
        [_choice_buttons(view), [forfeit]],
        brief=brief,
        call_buttons=_choice_buttons(view),
    )


def _result(view: DuelView) -> Card:
    kicks = view["lastKicks"] if view["endReason"] == "won" else []
    card, prize = kicks_card(view, kicks, goals_so_far(view)), max(view["payouts"], default=0)
    why: Sequence[Text] = ()
    kept: Sequence[Text] = ()
    if view["winner"] is None:
        said = msg("Neither player turned up, so any stakes went back.")
    else:
        loser, winner = sorted(view["players"], key=lambda seat: {"addr": seat["addr"]} == view["winner"])
        who = Who(winner["addr"])
        said = (
            msg("🏆 {who} wins {chips}!", who=who, chips=chips(prize))
            if prize
            else msg("🏆 {who} wins!", who=who)
        )
        why = {
            "forfeited": [msg("🏳️ {who} gave up.", who=Who(loser["addr"]))],
            "timeout": [msg("⌛ {who} missed two rounds running.", who=Who(loser["addr"]))],
        }.get(view["endReason"], [])
        if cut := view["pot"] - prize:
            kept = [msg("The house keeps {chips}.", chips=chips(cut))]
    return replace(
        card,
        title=said,
        lines=[*why, *card.lines, *kept, _details(view)],
        buttons=[[*rematch_buttons(view), verify_button(view)]],
        brief=msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=said),
    )


def happened(view: DuelView, kicks: Sequence[KickRecord]) -> Text:
    """Who scored with these kicks. Before any, who won the toss."""
    if not kicks:
        return msg("{who} won the toss and kicks first.", who=short_name(in_kicking_order(view)[0]["addr"]))
    scorers = [kick["by"] for kick, is_goal in zip(kicks, records.goals(kicks), strict=True) if is_goal]
    if len(scorers) == 1:
        return msg("Only {who} scores.", who=short_name(scorers[0]))
    return msg("Both score.") if scorers else msg("Neither scores.")


def _latest(view: DuelView) -> Card:
    return kicks_card(view, view["lastKicks"], goals_so_far(view))


def goals_so_far(view: DuelView) -> list[bool]:
    """Whether each kick went in, in the order that they were taken."""
    first, second = (seat["goals"] for seat in in_kicking_order(view))
    return [(second if index % 2 else first)[index // 2] for index in range(len(first) + len(second))]


def in_kicking_order(view: DuelView) -> list[DuellistView]:
    assert view["first"] is not None
    return [view["players"][view["first"]], view["players"][1 - view["first"]]]


def _choice_buttons(view: DuelView, *, replaces: bool = False) -> list[Button]:
    match = {"match": view["id"]}
    return [
        Button(msg("Pick shot"), "shootout kick", match, replaces=replaces, style="primary"),
        Button(msg("Pick dive"), "shootout keep", match, replaces=replaces, style="primary"),
    ]


def _call(players: Text, view: DuelView) -> Text:
    return msg("{players}: pick a shot and a dive for round {round}.", players=players, round=view["round"])


def _stakes(view: DuelView) -> Text:
    return msg("Stake {chips}", chips=chips(view["stake"])) if view["stake"] else msg("No stake")


def _details(view: DuelView) -> Text:
    pot = [msg("pot {chips}", chips=chips(view["pot"]))] if view["pot"] else []
    return match_line(view, msg("Duel"), *pot)
