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
    Who,
    chips,
    commitment_line,
    deadline_line,
    is_running,
    is_seated,
    match_line,
    msg,
    nmsg,
    pinged,
    rematch_buttons,
    rules_button,
    share_buttons,
    short_name,
    verify_button,
)
from bots.games.shootout import words
from bots.games.shootout.buttons import goal_buttons
from bots.games.shootout.pictures import draw_goal, draw_kicks
from core.games.shootout.config import Config
from core.games.shootout.moves import Called, NowLargest, Settled
from core.games.shootout.records import HOUSE, KickRecord, goals
from core.games.shootout.views import PotView, RunningAttempt, SettledAttempt


def pot_card(view: PotView, reader: str | None = None) -> Card:
    """A pot's or a practice's card: the channel's, or one with only the buttons that a `reader` can use."""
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
    return _playing(view, view["attempt"], reader) if view["attempt"] else _open(view)


def kick_card(view: PotView, player: str, kick: KickRecord, scored: Sequence[bool]) -> Card:
    """One kick: its commentary, the score after it, and its picture."""
    config, both = Config.from_view(view["config"]), words.sides(player, HOUSE, scored)
    told = words.commentary(kick, player if kick["by"] == HOUSE else HOUSE, config)
    return Card(
        [told, *words.score_lines(both)], _title(view), picture=partial(draw_kicks, [kick], both, config)
    )


def ending(attempt: SettledAttempt, view: PotView) -> Text:
    """One sentence on how an attempt ended."""
    who, score = short_name(attempt["addr"]), f"{attempt['playerGoals']}–{attempt['houseGoals']}"
    if attempt["status"] == "won":
        takes = msg(
            "🏆 {who} wins {score} and takes {chips}!", who=who, score=score, chips=chips(view["prize"])
        )
        return (
            takes if view["mode"] == "pot" else msg("🏆 {who} beats the house {score}!", who=who, score=score)
        )
    if attempt["status"] == "forfeited":
        return (
            msg("⌛ {who} missed the deadline at {score}.", who=who, score=score)
            if attempt["timedOut"]
            else msg("🏳️ {who} gave up at {score}.", who=who, score=score)
        )
    if attempt["playerGoals"] >= attempt["houseGoals"] and view["config"]["winBy"] > 1:
        return msg(
            "At {score}, {who} can no longer win by {margin}.",
            who=who,
            score=score,
            margin=view["config"]["winBy"],
        )
    return msg("{who} loses {score} to the house.", who=who, score=score)


def settled_card(event: Event, view: PotView) -> Card:
    """An attempt that is over: its last kick, and how it ended."""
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
    """The end of an attempt, for the channel or for its player."""
    card, settled = settled_card(event, view), event.read(Settled)
    told, title = card.lines[:-1], ending(settled["attempt"], view)
    if settled["attempt"]["status"] == "won" or view["mode"] == "practice":
        lines = [*told, *_after_a_win(view), _details(view)]
        return replace(card, title=title, lines=lines, buttons=buttons_after_attempt(view))
    stays = msg("The pot stays at {chips}.", chips=chips(settled["pot"]))
    return replace(card, title=title, lines=[*told, stays, _details(view)])


def recap(events: Sequence[Event], view: PotView, card: Card) -> Card:
    """A pot's card with the last kick of its last attempt, until the next attempt begins."""
    settled = next((event for event in events if event.name == "settled"), None)
    if settled is None or view["attempt"] or not settled.read(Settled)["kicks"]:
        return card
    last = settled_card(settled, view)
    return replace(card, lines=[*last.lines[:-1], "", *card.lines], picture=last.picture)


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


def side_buttons(view: PotView, reader: str | None = None) -> list[Button]:
    """The buttons of an attempt under way that are not shots or dives: everyone's, or those for one
    `reader`.
    """
    match = {"match": view["id"]}
    forfeit = Button(
        msg("Forfeit"), "shootout forfeit", {**match, "round": view["round"]}, replaces=True, style="danger"
    )
    if view["mode"] == "practice":
        return [forfeit]
    watch = Button(msg("Tell me when free"), "shootout watch", match)
    top_up = Button(msg("Top up"), "shootout topup", match)
    if reader is None:
        return [watch, top_up, forfeit]
    return [top_up, forfeit] if is_seated(view, reader) else [watch, top_up]


def buttons_after_attempt(view: PotView) -> list[list[Button]]:
    verify = verify_button(view)
    if view["status"] == "finished":
        return [[*rematch_buttons(view, replaces=view["mode"] == "practice"), *share_buttons(view), verify]]
    return [[join_button(view), verify] if view["phase"] == "open" else [verify]]


def _headline(attempt: RunningAttempt) -> Text:
    who = short_name(attempt["addr"])
    if not attempt["kicks"]:
        return msg("⚽ {who} takes on the house, and shoots first.", who=who)
    return Joined([words.verdict(attempt["kicks"][-1]), ask(attempt)], " ")


def ask(attempt: RunningAttempt) -> Text:
    who = short_name(attempt["addr"])
    return (
        msg("{who}: your shot.", who=who) if attempt["next"] == "kick" else msg("{who}: go in goal.", who=who)
    )


def _open(view: PotView) -> Card:
    match, config = {"match": view["id"]}, Config.from_view(view["config"])
    creator, pot = short_name(view["creator"]["addr"]), chips(view["pot"])
    if view["lastAttempt"]:
        news = ending(view["lastAttempt"], view)
    else:
        news = msg("⚽ {creator} dares you to beat the house.", creator=creator)
    tries = [nmsg("{n} attempt so far", "{n} attempts so far", view["attempts"])] if view["attempts"] else []
    lines = [
        msg(
            "Pay {fee} and beat the house by {margin} in five kicks each, to take 80% of the pot. "
            "{creator}, who made it, gets the rest.",
            fee=chips(view["fee"]),
            margin=config.win_by,
            creator=creator,
        ),
        _odds(view),
        _details(view, msg("{time} a kick", time=Lasting(view["timeout"])), *tries),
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
        Joined([news, msg("Join to play for a pot of {pot}!", pot=pot)], " "),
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


def _playing(view: PotView, attempt: RunningAttempt, reader: str | None) -> Card:
    config = Config.from_view(view["config"])
    player, kicks = attempt["addr"], attempt["kicks"]
    if kicks:
        card = kick_card(view, player, kicks[-1], goals(kicks))
        # The title has the verdict.
        told = words.description(kicks[-1], player if kicks[-1]["by"] == HOUSE else HOUSE, config)
        card = replace(card, lines=[told, *card.lines[1:]])
    else:
        headline = chips(view["pot"]) if view["mode"] == "pot" else msg("Practice")
        picture = partial(draw_goal, headline, msg("Win by {margin}", margin=config.win_by), config)
        card = Card([_odds(view), *words.score_lines(words.sides(player, HOUSE, []))], picture=picture)
    hint = [words.HINTS[attempt["next"]]] if len(kicks) < 2 else []
    terms = [msg("pot {chips}", chips=chips(view["pot"]))] if view["pot"] else []
    terms.append(msg("win by {margin}", margin=config.win_by))
    this_kick: dict[str, str | int] = {"match": view["id"], "round": view["round"], "at": len(kicks)}
    buttons = goal_buttons(attempt["next"], this_kick)
    if attempt["next"] == "kick":  # The shots take all of Discord's five rows.
        buttons[-1].append(Button(msg("More…"), "shootout more", {"match": view["id"]}))
    else:
        buttons.append(side_buttons(view, reader))
    return replace(
        card,
        title=_headline(attempt),
        lines=[*card.lines, *hint, deadline_line(view), _details(view, *terms), commitment_line(view)],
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
        [*_after_a_win(view), _details(view)],
        said,
        buttons_after_attempt(view),
        partial(
            draw_goal,
            headline,
            msg("Won") if view["phase"] == "won" else msg("Lost"),
            Config.from_view(view["config"]),
        ),
        brief=msg("⚽ {match}: {ending}", match=Code(view["id"]), ending=said),
    )


def _name(view: PotView) -> Text:
    if view["mode"] == "pot":
        return words.TITLE
    return msg("Practice against the pro") if view["house"] == "pro" else msg("Practice against the rookie")


def _title(view: PotView) -> Text:
    return Joined(["⚽", _name(view), view["id"]], " ")


def _details(view: PotView, *more: Text) -> Text:
    return match_line(view, _name(view), *more)


def _odds(view: PotView) -> Text:
    line = msg("Played well, about {chance} of attempts win.", chance=Percent(view["chance"]))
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
