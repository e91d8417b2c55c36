"""How a pot or a practice looks: open, being played, settled and won."""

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
    Percent,
    Text,
    When,
    Who,
    chips,
    commitment_line,
    is_running,
    msg,
    nmsg,
    pinged,
    rematch_buttons,
    rules_button,
    verify_button,
)
from bots.games.shootout import words
from bots.games.shootout.buttons import goal_buttons
from bots.games.shootout.pictures import draw_goal, draw_kicks
from core.games.shootout.config import Config
from core.games.shootout.moves import Called, NowLargest, Settled
from core.games.shootout.records import HOUSE, KickRecord, goals
from core.games.shootout.views import PotView, RunningAttempt, SettledAttempt


def pot_card(view: PotView) -> Card:
    if view["status"] == "cancelled":
        cancelled = msg(
            "🚫 Shootout {match} was cancelled, and its pot went back to its creator.", match=Code(view["id"])
        )
        voided = msg(
            "🚫 Shootout {match} was voided by a manager. Its creator's chips and any running fee went back.",
            match=Code(view["id"]),
        )
        return Card([voided if view["endReason"] == "voided" else cancelled])
    if view["status"] == "finished":
        return _over(view)
    return _playing(view, view["attempt"]) if view["attempt"] else _open(view)


def kick_card(view: PotView, player: str, kick: KickRecord, scored: Sequence[bool]) -> Card:
    """One kick: its commentary, the score after it, and its picture."""
    config, both = Config.from_view(view["config"]), words.sides(player, HOUSE, scored)
    told = words.commentary(kick, player if kick["by"] == HOUSE else HOUSE, config)
    return Card(
        [told, *words.score_lines(both)], _title(view), picture=partial(draw_kicks, [kick], both, config)
    )


def ending(attempt: SettledAttempt, view: PotView) -> Text:
    """One sentence on how an attempt ended."""
    who, score = Who(attempt["addr"]), f"{attempt['playerGoals']}–{attempt['houseGoals']}"
    if attempt["status"] == "won":
        takes = msg(
            "🏆 {who} wins {score} and takes {chips}!", who=who, score=score, chips=chips(view["prize"])
        )
        return (
            takes if view["mode"] == "pot" else msg("🏆 {who} beats the house {score}!", who=who, score=score)
        )
    if attempt["status"] == "forfeited":
        return (
            msg("⌛ {who} ran out of time at {score}.", who=who, score=score)
            if attempt["timedOut"]
            else msg("{who} gave up at {score}.", who=who, score=score)
        )
    if attempt["playerGoals"] >= attempt["houseGoals"] and view["config"]["winBy"] > 1:
        return msg(
            "At {score}, {who} can no longer win by {margin}.",
            who=who,
            score=score,
            margin=view["config"]["winBy"],
        )
    return msg("{who} loses {score}.", who=who, score=score)


def settled_card(event: Event, view: PotView) -> Card:
    settled = event.read(Settled)
    attempt, kicks = settled["attempt"], settled["kicks"]
    card = kick_card(view, attempt["addr"], kicks[-1], goals(kicks)) if kicks else Card([], _title(view))
    said = ending(attempt, view)
    return replace(
        card,
        lines=[*card.lines, Bold(said)],
        brief=msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=said),
    )


def settled_news(event: Event, view: PotView) -> Card:
    card, settled = settled_card(event, view), event.read(Settled)
    if settled["attempt"]["status"] == "won":
        return replace(card, lines=[*card.lines, *_after_a_win(view)], buttons=buttons_after_attempt(view))
    stays = msg("The pot stays at {chips}.", chips=chips(settled["pot"]))
    return replace(card, lines=[*card.lines[:-1], Joined([card.lines[-1], stays], " ")])


def free_news(event: Event, view: PotView) -> Card | None:
    if view["phase"] == "playing":
        taken = msg(
            "{players}: pot {match} came free, but someone got in first.",
            players=pinged(event.read(Called)["players"]),
            match=Code(view["id"]),
        )
        return Card([taken], buttons=[side_buttons(view)[:1]])
    if view["phase"] != "open":
        return None
    line = msg(
        "{players}: pot {match} is free, and holds {chips}.",
        players=pinged(event.read(Called)["players"]),
        match=Code(view["id"]),
        chips=chips(view["pot"]),
    )
    return Card([line, commitment_line(view)], buttons=[[join_button(view)]])


def largest_news(event: Event, view: PotView) -> Card | None:
    line = msg(
        "💰 Pot {match} is now the hall's largest, at {chips}.",
        match=Code(view["id"]),
        chips=chips(event.read(NowLargest)["pot"]),
    )
    show = Button(msg("Show"), "show", {"match": view["id"]})
    return Card([line], buttons=[[show]]) if is_running(view) else None


def join_button(view: PotView) -> Button:
    options: dict[str, str | int] = {"match": view["id"], "round": view["round"]}
    return Button(
        msg("Join for {fee}", fee=view["fee"]), "shootout join", options, replaces=True, style="primary"
    )


def side_buttons(view: PotView) -> list[Button]:
    """The buttons of an attempt under way that are not shots or dives."""
    match = {"match": view["id"]}
    forfeit = Button(
        msg("Forfeit"), "shootout forfeit", {**match, "round": view["round"]}, replaces=True, style="danger"
    )
    if view["mode"] == "practice":
        return [forfeit]
    return [
        Button(msg("Tell me when free"), "shootout watch", match),
        Button(msg("Top up"), "shootout topup", match),
        forfeit,
    ]


def buttons_after_attempt(view: PotView) -> list[list[Button]]:
    verify = verify_button(view)
    if view["status"] == "finished":
        return [[*rematch_buttons(view, replaces=view["mode"] == "practice"), verify]]
    return [[join_button(view), verify] if view["phase"] == "open" else [verify]]


def _prompt(view: PotView, attempt: RunningAttempt) -> Text:
    values: dict[str, Text] = {"who": Who(attempt["addr"]), "when": When(view["timeoutAt"])}
    return (
        msg("{who} to shoot. The deadline: {when}", **values)
        if attempt["next"] == "kick"
        else msg("{who} in goal. The deadline: {when}", **values)
    )


def _open(view: PotView) -> Card:
    match, config = {"match": view["id"]}, Config.from_view(view["config"])
    lines = [_terms(view), _odds(view), nmsg("{n} attempt so far.", "{n} attempts so far.", view["attempts"])]
    if view["lastAttempt"]:
        lines[-1] = Joined([lines[-1], ending(view["lastAttempt"], view)], " ")
    lines += [
        msg(
            "The winner takes 80%, and {creator}, who made it, the rest.",
            creator=Who(view["creator"]["addr"]),
        ),
        commitment_line(view),
    ]
    others = [
        Button(msg("Top up"), "shootout topup", match),
        rules_button(view),
    ]
    if not view["attempts"]:
        others.append(Button(msg("Cancel"), "shootout cancel", match, style="danger"))
    caption = msg("Fee {fee} · win by {margin}", fee=view["fee"], margin=config.win_by)
    return Card(
        lines,
        _title(view),
        [[join_button(view)], others],
        partial(draw_goal, chips(view["pot"]), caption, config),
        brief=msg(
            "⚽ {match}: a pot of {pot}, fee {fee}",
            match=Code(view["id"]),
            pot=chips(view["pot"]),
            fee=view["fee"],
        ),
        call_buttons=[join_button(view)],
    )


def _playing(view: PotView, attempt: RunningAttempt) -> Card:
    config = Config.from_view(view["config"])
    player, kicks = attempt["addr"], attempt["kicks"]
    if kicks:
        card = kick_card(view, player, kicks[-1], goals(kicks))
    else:
        headline = chips(view["pot"]) if view["mode"] == "pot" else msg("Practice")
        picture = partial(draw_goal, headline, msg("Win by {margin}", margin=config.win_by), config)
        card = Card(
            [_odds(view), *words.score_lines(words.sides(player, HOUSE, []))], _title(view), picture=picture
        )
    this_kick: dict[str, str | int] = {"match": view["id"], "round": view["round"], "at": len(kicks)}
    buttons = goal_buttons(attempt["next"], this_kick)
    if attempt["next"] == "kick":  # The shots take all of Discord's five rows.
        buttons[-1].append(Button(msg("More…"), "shootout more", {"match": view["id"]}))
    else:
        buttons.append(side_buttons(view))
    return replace(
        card,
        lines=[*card.lines, Bold(_prompt(view, attempt)), _terms(view), commitment_line(view)],
        buttons=buttons,
        brief=msg(
            "⚽ {match}: {who} against the house, {mine}–{theirs}",
            match=Code(view["id"]),
            who=Who(player),
            mine=attempt["playerGoals"],
            theirs=attempt["houseGoals"],
        ),
        call_buttons=[
            Button(msg("Play on"), f"shootout {attempt['next']}", {"match": view["id"]}, style="primary")
        ],
    )


def _over(view: PotView) -> Card:
    assert view["lastAttempt"] is not None
    said = ending(view["lastAttempt"], view)
    headline = chips(view["pot"]) if view["mode"] == "pot" else msg("Practice")
    return Card(
        [Bold(said), *_after_a_win(view)],
        _title(view),
        buttons_after_attempt(view),
        partial(
            draw_goal,
            headline,
            msg("Won") if view["phase"] == "won" else msg("Lost"),
            Config.from_view(view["config"]),
        ),
        brief=msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=said),
    )


def _title(view: PotView) -> Text:
    if view["mode"] == "pot":
        return msg("⚽ Shootout {match}", match=view["id"])
    return (
        msg("⚽ Practice against the pro house")
        if view["house"] == "pro"
        else msg("⚽ Practice against the rookie house")
    )


def _terms(view: PotView) -> Text:
    margin, time = view["config"]["winBy"], Lasting(view["timeout"])
    if view["mode"] == "practice":
        return msg("Win by {margin} · {time} a kick", margin=margin, time=time)
    return msg(
        "Pot {pot} · fee {fee} · win by {margin} · {time} a kick",
        pot=Bold(chips(view["pot"])),
        fee=view["fee"],
        margin=margin,
        time=time,
    )


def _odds(view: PotView) -> Text:
    line = msg("With the best buttons, about {chance} of attempts win.", chance=Percent(view["chance"]))
    usual = Config(win_by=view["config"]["winBy"]).view()
    changed = [f"{key}={value}" for key, value in view["config"].items() if value != usual.get(key)]
    return Joined([line, Code(",".join(changed))], " ") if changed else line


def _after_a_win(view: PotView) -> list[Text]:
    if view["mode"] != "pot":
        return []
    return [
        msg(
            "{creator}, who made the pot, gets {chips}.",
            creator=Who(view["creator"]["addr"]),
            chips=chips(view["creatorCut"]),
        ),
    ]
