"""A tournament's live card: its sign-up, its play or its result."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from bots.features.tournaments.names import FORMATS, figure, side_names, title
from bots.features.tournaments.pictures import draw_tournament
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Lasting, Text, When, Who, chips, msg, nmsg
from core.tournaments.arena_scores import SCORERS
from core.tournaments.cup import BEFORE_START, BY_CHAT, ENDED, LEAGUES
from core.tournaments.ending import PLACES_FILLED
from core.tournaments.series import RESTING
from core.tournaments.view import CupView

FORMAT_NOTES = {
    "swiss": msg("Ties: Buchholz, then results among the tied, then Sonneborn-Berger."),
    "roundrobin": msg("Ties: results among the tied, then Sonneborn-Berger."),
    "arena": msg("A win is 2 points and a draw 1. After two wins in a row, points double."),
}
REPEATS = {
    "daily": msg("It repeats daily."),
    "weekly": msg("It repeats weekly."),
    "fortnightly": msg("It repeats every two weeks."),
    "monthly": msg("It repeats monthly, on the same weekday."),
}
PLACES_SHOWN = 5


def tournament_card(view: CupView, games: Mapping[str, Plugin]) -> Card:
    lines: list[Text]
    if view["phase"] in BEFORE_START:
        lines = _signup_lines(view)
    elif view["phase"] in ENDED:
        lines = _ending_lines(view)
    else:
        lines = _playing_lines(view)
    terms: list[Text] = [
        games[view["game"]].cup_title(view["options"]),
        FORMATS[view["format"]],
    ]
    terms += [msg("pool {chips}", chips=chips(view["pot"]))] if view["pot"] else []
    terms += [msg("best of {games}", games=view["bestof"])] if view["bestof"] > 1 else []
    return Card(
        [Joined(terms, " · "), *lines],
        title(view),
        [*rows(main_buttons(view)), *rows(_other_buttons(view))],
        None if view["phase"] == "cancelled" else partial(draw_tournament, view),
        data=view,
        call_buttons=main_buttons(view),
        brief=msg("🏆 {name} {id}: {state}", name=view["name"], id=Code(view["id"]), state=lines[0]),
        page=f"/tournament/{view['id']}",
        live=view["phase"] not in ENDED,
    )


def next_button(view: CupView) -> Button:
    label = msg("Your table") if view["format"] == "arena" else msg("Where do I play next?")
    return Button(label, "tournament next", {"tournament": view["id"]}, style="primary")


def join_button(view: CupView, label: Text | None = None) -> Button:
    usual = msg("Join for {fee}", fee=view["fee"]) if view["fee"] else msg("Join")
    options: dict[str, str | int] = {"tournament": view["id"], "fee": view["fee"]}
    return Button(label or usual, "tournament join", options, style="primary")


def rest_button(view: CupView) -> Button:
    return Button(msg("Rest"), "tournament rest", {"tournament": view["id"]})


def start_line(view: CupView) -> Text:
    if not view["startAt"]:
        return msg("It starts when {organiser} says.", organiser=Who(view["organiser"]))
    line = msg("It starts: {when}.", when=When(view["startAt"]))
    return Joined([line, REPEATS[view["repeat"]]], " ") if view["repeat"] else line


def main_buttons(view: CupView) -> list[Button]:
    """What a player most likely wants, which also goes on the calls to them."""
    this = {"tournament": view["id"]}
    if view["phase"] in ENDED:
        return [Button(msg("Export"), "tournament export", this)]
    if view["phase"] not in BEFORE_START:
        joining = [join_button(view)] if view["lateEntry"] else []
        return [next_button(view), *joining, *([rest_button(view)] if view["format"] == "arena" else [])]
    buttons = [join_button(view)]
    if view["phase"] == "checkin":
        buttons.insert(0, Button(msg("Check in"), "tournament checkin", this, style="primary"))
    start = [] if view["startAt"] else [Button(msg("Start"), "tournament start", this)]
    return [*buttons, Button(msg("Leave"), "tournament leave", {**this, "before_start": 1}), *start]


def _other_buttons(view: CupView) -> list[Button]:
    this, buttons = {"tournament": view["id"]}, []
    if view["standings"] and view["phase"] != "cancelled" and view["format"] in (*LEAGUES, "arena"):
        buttons.append(Button(msg("Standings"), "tournament standings", this))
    if view["phase"] in ENDED:
        return buttons
    if view["every"] and view["standings"]:
        buttons += [Button(msg("Fixtures"), "tournament fixtures", this), Button(msg("Away…"), "away")]
    return [*buttons, Button(msg("Organise…"), "tournament organise", this)]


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
    if view["teams"] and (view["pot"] or view["fee"]):
        lines.append(msg("Fee {fee} · the winning side shares the pool by points", fee=chips(view["fee"])))
    elif view["pot"] or view["fee"]:
        shares = Joined([msg("{percent}%", percent=share) for share in view["prizes"][:10]])
        lines.append(msg("Fee {fee} · prizes {shares}", fee=chips(view["fee"]), shares=shares))
    return [
        *lines,
        *_format_lines(view),
        msg("Seeding commitment: {hash}", hash=Code(view["commitments"][0])),
    ]


def _format_lines(view: CupView) -> list[Text]:
    lines: list[Text] = []
    if view["lasts"]:
        lines.append(msg("It lasts {time}. Drop in and out as you like.", time=Lasting(view["lasts"])))
    if view["teams"]:
        teams = (
            msg("your chat against the others") if tuple(view["teams"]) == BY_CHAT else Joined(view["teams"])
        )
        lines.append(msg("Teams: {teams}. Each side scores its best {count}.", teams=teams, count=SCORERS))
    if view["every"]:
        period, turn = Lasting(view["every"]), Lasting(view["timeout"])
        lines.append(msg("Between rounds: {period}. For each turn: {turn}.", period=period, turn=turn))
    if view["absences"]:
        lines.append(
            nmsg("{n} missed table is forgiven.", "{n} missed tables are forgiven.", view["absences"])
        )
    if view["third"]:
        lines.append(msg("There is a match for third place."))
    return [*lines, FORMAT_NOTES[view["format"]]] if view["format"] in FORMAT_NOTES else lines


def _playing_lines(view: CupView) -> list[Text]:
    playing = sum(table["open"] for table in view["tables"])
    state = (
        nmsg("{n} table is being played.", "{n} tables are being played.", playing)
        if playing
        else msg("No table is being played just now.")
    )
    lines: list[Text] = [msg("⏸️ Paused.") if view["phase"] == "paused" else state]
    if view["nextRoundAt"]:
        lines.append(msg("The next round is due: {when}.", when=When(view["nextRoundAt"])))
    if view["format"] != "arena":
        return [*lines, msg("You can still join.")] if view["lateEntry"] else lines
    if view["endsAt"]:
        statuses = Counter(each["status"] for each in view["entrants"])
        lines.append(msg("Join at any time. It ends: {when}.", when=When(view["endsAt"])))
        lines.append(
            msg(
                "In: {playing} · resting: {resting}", playing=statuses["playing"], resting=statuses["resting"]
            )
        )
    leaders = [
        msg("{who} ({score})", who=Who(row["addr"]), score=figure(row["points"]))
        for row in view["standings"][:3]
        if row["points"]
    ]
    return [
        *lines,
        *side_lines(view),
        *([msg("In the lead: {players}", players=Joined(leaders))] * bool(leaders)),
    ]


def side_lines(view: CupView) -> list[Text]:
    """A team battle's score, if it is one."""
    named = zip(side_names(view), view["sides"], strict=True)
    scores = [Joined([name, side["points"]], " ") for name, side in named]
    return [Bold(Joined(scores, " · "))] if scores else []


def _ending_lines(view: CupView) -> list[Text]:
    if view["phase"] == "cancelled":
        reasons = {
            "too_few": msg("Too few entered or checked in, so it is off."),
            "skipped": msg("This edition is skipped."),
            "no_games": msg("No game was played, so it is off."),
            "unentered": msg("Nobody entered this edition."),
            RESTING: msg("Nobody has been entering, so the series is resting."),
        }
        refunds = [msg("Every fee went back.")] if view["endReason"] not in ("unentered", RESTING) else []
        return [reasons.get(view["endReason"], msg("It was cancelled.")), *refunds]
    winners: list[Text] = [Who(row["addr"]) for row in view["standings"] if row["place"] == 1]
    if view["sides"]:
        winners = [
            name for name, side in zip(side_names(view), view["sides"], strict=True) if side["place"] == 1
        ]
    lines: list[Text] = [
        Bold(msg("Won by {winners}!", winners=Joined(winners[:PLACES_SHOWN])))
        if winners
        else msg("Nobody won it."),
        *side_lines(view),
    ]
    if view["endReason"] == PLACES_FILLED:
        lines.append(msg("Nobody came to the final, so the places went to those who did play."))
    for row in view["standings"][:PLACES_SHOWN]:
        place = msg("#{place} {who}", place=row["place"], who=Who(row["addr"]))
        lines.append(Joined([place, chips(row["prize"])], ": ") if row["prize"] else place)
    if unclaimed := view["pot"] - sum(row["prize"] for row in view["standings"]):
        lines.append(msg("With no winner, this went to the house: {chips}.", chips=chips(unclaimed)))
    return lines
