"""How a tournament looks: its live card and its news."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bots.features.tournaments.pictures import draw_tournament
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card
from bots.presentation.text import (
    Bold,
    Code,
    Joined,
    Lasting,
    RoleTag,
    Text,
    When,
    Who,
    chips,
    msg,
    nmsg,
    pinged,
)
from core.machines.machine import Event
from core.tournaments.cup import BEFORE_START, ENDED
from core.tournaments.events import (
    Acted,
    Awarded,
    Dropped,
    EntrantsPinged,
    NewsLine,
    NewTableLine,
    ResultLine,
    Started,
    TablesNews,
    line_length,
)
from core.tournaments.view import CupView

FORMATS = {
    "knockout": msg("Knockout"),
    "double": msg("Double elimination"),
    "roundrobin": msg("Round robin"),
    "swiss": msg("Swiss"),
    "heats": msg("Heats"),
}
TIE_BREAKS = {
    "swiss": msg("Ties: Buchholz, then results among the tied, then Sonneborn-Berger."),
    "roundrobin": msg("Ties: results among the tied, then Sonneborn-Berger."),
}
REPEATS = {"daily": msg("It repeats daily."), "weekly": msg("It repeats weekly.")}
PLACES_SHOWN = 5
LINES_PER_MESSAGE = 24


def tournament_card(view: CupView, games: Mapping[str, Plugin]) -> Card:
    """The live card, which shows the sign-up, the play or the result."""
    lines: list[Text]
    if view["phase"] in BEFORE_START:
        lines = _signup_lines(view)
    elif view["phase"] in ENDED:
        lines = _ending_lines(view)
    else:
        playing = sum(table["open"] for table in view["tables"])
        lines = [
            msg("⏸️ Paused.")
            if view["phase"] == "paused"
            else nmsg("{n} table is being played.", "{n} tables are being played.", playing)
        ]
    terms: list[Text] = [
        games[view["game"]].title,
        FORMATS[view["format"]],
        msg("pool {chips}", chips=chips(view["pot"])),
    ]
    terms += [msg("best of {games}", games=view["bestof"])] if view["bestof"] > 1 else []
    return Card(
        [Joined(terms, " · "), *lines],
        _title(view),
        [_buttons(view)],
        None if view["phase"] == "cancelled" else partial(draw_tournament, view),
        data=view,
        call_buttons=_buttons(view),
        brief=msg("🏆 {name} {id}: {state}", name=view["name"], id=Code(view["id"]), state=lines[0]),
        page=f"/tournament/{view['id']}",
        live=view["phase"] not in ENDED,
    )


def lines_in(event: Event) -> int:
    """How many of a message's lines an event takes. Only tables' news may share a message."""
    if event.name != "tables":
        return LINES_PER_MESSAGE
    return sum(map(line_length, event.read(TablesNews)["lines"]))


def tournament_news(events: Sequence[Event], view: CupView, games: Mapping[str, Plugin]) -> Card | None:
    """The message for one event, or for several of tables' news. None if it is no longer worth sending."""
    event = events[0]
    if event.name == "tables":
        return _tables_card([line for each in events for line in each.read(TablesNews)["lines"]], view)
    if event.name in ("finished", "cancelled"):
        return replace(tournament_card(view, games), live=False)
    if event.name in ("reminded", "checkin_opened"):
        if view["phase"] not in BEFORE_START:
            return None
        when = When(view["startAt"])
        line = msg("⏰ It starts: {when}.", when=when)
        if event.name == "checkin_opened":
            line = msg("Check-in is open. Press Check in or lose your place. It starts: {when}.", when=when)
        return Card(
            [line, pinged(event.read(EntrantsPinged)["entrants"])], _title(view), [_buttons(view)], data=view
        )
    return Card([_event_line(event, view)], _title(view), data=view)


def invitation(view: CupView, role: str, games: Mapping[str, Plugin]) -> Card | None:
    """The message that pings the hall's tournament role, if it has one, when sign-up opens."""
    if role == "none" or view["phase"] not in BEFORE_START:
        return None
    line = msg(
        "{role}: sign-up is open for {game}.", role=RoleTag(role, ping=True), game=games[view["game"]].title
    )
    return Card([line, start_line(view)], _title(view), [_buttons(view)], data=view)


def next_button(view: CupView) -> Button:
    return Button(
        msg("Where do I play next?"), "tournament next", {"tournament": view["id"]}, style="primary"
    )


def start_line(view: CupView) -> Text:
    if not view["startAt"]:
        return msg("It starts when {organiser} says.", organiser=Who(view["organiser"]))
    line = msg("It starts: {when}.", when=When(view["startAt"]))
    return Joined([line, REPEATS[view["repeat"]]], " ") if view["repeat"] else line


def _title(view: CupView) -> Text:
    return msg("🏆 {name} ({id})", name=view["name"], id=view["id"])


def _buttons(view: CupView) -> list[Button]:
    this = {"tournament": view["id"]}
    if view["phase"] not in BEFORE_START:
        return (
            [next_button(view)]
            if view["phase"] not in ENDED
            else [Button(msg("Export"), "tournament export", this)]
        )
    label = msg("Join for {fee}", fee=view["fee"]) if view["fee"] else msg("Join")
    buttons = [Button(label, "tournament join", {**this, "fee": view["fee"]}, style="primary")]
    if view["phase"] == "checkin":
        buttons.insert(0, Button(msg("Check in"), "tournament checkin", this, style="primary"))
    start = [] if view["startAt"] else [Button(msg("Start"), "tournament start", this)]
    return [*buttons, Button(msg("Leave"), "tournament leave", {**this, "before_start": 1}), *start]


def _signup_lines(view: CupView) -> list[Text]:
    entered = min(len(view["entrants"]), view["size"])
    lines: list[Text] = [
        start_line(view),
        msg("Entered: {count} of {size}", count=entered, size=view["size"]),
    ]
    if waiting := len(view["entrants"]) - entered:
        lines[1] = Joined([lines[1], msg("waiting: {count}", count=waiting)])
    if view["phase"] == "checkin":
        lines.append(Bold(msg("Check-in is open.")))
    elif view["checkin"]:
        lines.append(msg("Check-in opens {time} before the start.", time=Lasting(view["checkin"])))
    if view["pot"] or view["fee"]:
        shares = Joined([msg("{percent}%", percent=share) for share in view["prizes"][:10]])
        lines.append(msg("Fee {fee} · prizes {shares}", fee=chips(view["fee"]), shares=shares))
    lines += [TIE_BREAKS[view["format"]]] if view["format"] in TIE_BREAKS else []
    return [*lines, msg("Seeding commitment: {hash}", hash=Code(view["commitments"][0]))]


def _ending_lines(view: CupView) -> list[Text]:
    if view["phase"] == "cancelled":
        reasons = {
            "too_few": msg("Too few entered or checked in, so it is off."),
            "skipped": msg("This edition is skipped."),
        }
        return [reasons.get(view["endReason"], msg("It was cancelled.")), msg("Every fee went back.")]
    winners = [Who(row["addr"]) for row in view["standings"] if row["place"] == 1][:PLACES_SHOWN]
    lines: list[Text] = [
        Bold(msg("Won by {winners}!", winners=Joined(winners))) if winners else msg("Nobody won it.")
    ]
    for row in view["standings"][:PLACES_SHOWN]:
        place = msg("#{place} {who}", place=row["place"], who=Who(row["addr"]))
        lines.append(Joined([place, chips(row["prize"])], ": ") if row["prize"] else place)
    return lines


def _tables_card(lines: Sequence[NewsLine], view: CupView) -> Card | None:
    """Results, then the new tables that are still open."""
    still_open = {table["match"] for table in view["tables"] if table["open"]}
    results = [_result_line(line) for line in lines if "match" not in line]
    new_tables = [_new_table_line(line) for line in lines if "match" in line and line["match"] in still_open]
    if not results and not new_tables:
        return None
    return Card([*results, *new_tables], _title(view), [[next_button(view)]] if new_tables else [], data=view)


def _result_line(line: ResultLine) -> Text:
    if "out" in line:
        who = Who(line["out"])
        return (
            msg("{who} did not turn up, and is out.", who=who)
            if line["why"] == "no_show"
            else msg("{who} is out.", who=who)
        )
    if "bye" in line:
        return msg("{who} has a bye.", who=Who(line["bye"]))

    scores = line["scores"]

    def scored(player: str) -> Text:
        return msg("{who} ({score})", who=Who(player), score=scores[player]) if scores else Who(player)

    places = [Joined([scored(player) for player in place], " = ") for place in line["places"]]
    if len(places) == 1:
        return msg("Tied: {players}", players=places[0])
    return msg("{winner} beat {losers}.", winner=places[0], losers=Joined(places[1:]))


def stage_name(bracket: str, number: int) -> Text:
    stages = {
        "upper": msg("Upper {number}", number=number),
        "lower": msg("Lower {number}", number=number),
        "final": msg("Final"),
    }
    return stages.get(bracket, msg("Round {number}", number=number))


def _new_table_line(line: NewTableLine) -> Text:
    stage = stage_name(line["bracket"], line["round"])
    if line["game"] != 1:
        stage = Joined(
            [
                stage,
                msg("play-off") if line["game"] == "playoff" else msg("game {number}", number=line["game"]),
            ]
        )
    return msg(
        "▶ {stage}: {players} at {match}",
        stage=stage,
        players=pinged(line["players"]),
        match=Code(line["match"]),
    )


def _event_line(event: Event, view: CupView) -> Text:
    """The sentence for an event that needs no more than one."""
    match event.name:
        case "started":
            started = event.read(Started)
            line = nmsg(
                "It has begun, with {n} player.", "It has begun, with {n} players.", started["entrants"]
            )
            left_out = nmsg(
                "{n} was left out, and got any fee back.",
                "{n} were left out, and got any fees back.",
                started["refunded"],
            )
            return Joined([line, left_out], " ") if started["refunded"] else line
        case "awarded":
            awarded = event.read(Awarded)
            line = msg(
                "The organiser awarded table {match} to {player}.",
                match=Code(awarded["match"]),
                player=Who(awarded["player"]),
            )
            lines = [line]
            if awarded["by_lot"]:
                lines.append(msg("Who else goes on was drawn by lot."))
            if awarded["redrawn"]:
                lines.append(msg("The tables that follow from it are drawn again."))
            return Joined(lines, " ")
        case "dropped":
            dropped = event.read(Dropped)
            return msg(
                "{by} dropped {player}.", by=Who(dropped["by"]), player=Who(dropped["player"], ping=True)
            )
        case "edited":
            return Joined(
                [msg("{by} changed its terms.", by=Who(event.read(Acted)["by"])), start_line(view)], " "
            )
        case "restored":
            return msg(
                "♻️ I was put back from a backup. Anything since is undone, and draws have a new secret."
            )
        case "paused":
            return msg("⏸️ {by} paused it. Every clock is stopped.", by=Who(event.read(Acted)["by"]))
    return msg("▶️ {by} resumed it. The clocks run again.", by=Who(event.read(Acted)["by"]))
