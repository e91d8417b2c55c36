"""The commands that list a tournament's standings with their figures, and a round's fixtures."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number
from bots.dispatch.pickers import PAGE_SIZE
from bots.dispatch.requests import Audience
from bots.features.tournaments import cards
from bots.features.tournaments.names import figure, title
from bots.features.tournaments.options import MINE, tournament_view
from bots.presentation.cards import Button, Card
from bots.presentation.text import Bold, Joined, Text, When, Who, msg, nmsg
from core.machines.refusals import Refusal, whole_number
from core.tournaments.cup import LEAGUES
from core.tournaments.view import CupView, FixtureView, StandingView

MOST_FIXTURES = 16  # A round robin's whole round.


async def standings(call: Call) -> Card:
    view = await _started(call)
    table = view["standings"]
    pages = max(1, -(-len(table) // PAGE_SIZE))
    page = whole_number("page", call["page"] or 1, 1, pages)
    shown = table[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    own = [row for row in table if row["addr"] == call.player and row not in shown]
    lines = [*cards.side_lines(view), *(_row(row) for row in (*shown, *own))]
    lines.append(msg("P: played. Then won–drawn–lost."))
    if view["format"] in LEAGUES:
        lines.append(msg("BH: Buchholz. DE: results among the tied. SB: Sonneborn-Berger."))
    return Card(lines, title(view), [_turn_buttons(call, "page", page, pages)], data=view)


async def fixtures(call: Call) -> Card:
    view = await _started(call)
    if view["format"] not in LEAGUES:
        raise Refusal("wrong_phase", "no_fixtures")
    rounds = max((table["round"] for table in view["tables"]), default=1)
    number = whole_number("round", call["round"] or current_round(view), 1, rounds)
    tables = [table for table in view["tables"] if table["round"] == number]
    tables.sort(key=lambda table: call.player not in table["players"])
    lines: list[Text] = [
        Bold(msg("Round {number} of {rounds}", number=number, rounds=view["rounds"] or rounds))
    ]
    if opens := max((table["opensAt"] for table in tables), default=0):
        lines.append(msg("It opens: {when}.", when=When(opens)))
    struck = {each["addr"] for each in view["entrants"] if each["struck"]}
    lines += [
        _fixture(table, is_struck=not struck.isdisjoint(table["players"])) for table in tables[:MOST_FIXTURES]
    ]
    if (more := len(tables) - MOST_FIXTURES) > 0:
        lines.append(nmsg("and {n} more", "and {n} more", more))
    return Card(lines, title(view), [_turn_buttons(call, "round", number, rounds)], data=view)


def current_round(view: CupView) -> int:
    """The latest round that has opened."""
    return max((table["round"] for table in view["tables"] if not table["opensAt"]), default=1)


async def _started(call: Call) -> CupView:
    view = await tournament_view(call, call["tournament"])
    if not any(each["seed"] for each in view["entrants"]):
        raise Refusal("wrong_phase", f"cup_{view['phase']}")
    return view


def _row(row: StandingView) -> Text:
    head = msg("#{place} {who}", place=row["place"], who=Who(row["addr"]))
    parts: list[Text] = [
        Joined([head, Bold(figure(row["points"]))], ": "),
        msg(
            "P {played}, {won}–{drawn}–{lost}",
            played=row["played"],
            won=row["won"],
            drawn=row["drawn"],
            lost=row["lost"],
        ),
    ]
    parts += [nmsg("{n} bye", "{n} byes", row["byes"])] if row["byes"] else []
    figures = {"BH": row["buchholz"], "DE": row["direct"], "SB": row["sonnebornBerger"]}
    return Joined(
        [*parts, *(f"{name} {figure(value)}" for name, value in figures.items() if value is not None)], " · "
    )


def _fixture(table: FixtureView, *, is_struck: bool) -> Text:
    if len(table["players"]) == 1:
        return msg("{who} has a bye.", who=Who(table["players"][0]))
    first, second = table["players"]
    if is_struck:
        return msg("{result} (does not count)", result=Joined([Who(first), Who(second)], " – "))
    if table["open"] or table["opensAt"]:
        score = "▶" if table["open"] else "–"
    elif table["winners"]:
        score = "1–0" if first in table["winners"] else "0–1"
    else:
        score = "0–0" if table["missing"] else "½–½"
    line = Joined([Who(first), score, Who(second)], " ")
    return msg("{result} (forfeit)", result=line) if table["missing"] else line


def _turn_buttons(call: Call, option: str, shown: int, last: int) -> list[Button]:
    assert call.command is not None
    return [
        Button(label, call.command.name, {**call.carried(), option: number}, replaces=True)
        for label, number in ((msg("Previous"), shown - 1), (msg("Next"), shown + 1))
        if 1 <= number <= last
    ]


COMMANDS = [
    Command(
        "tournament standings",
        msg("List the standings, with each tie-break"),
        standings,
        [Number("page", msg("The page to show"), 1), MINE],
        audience=Audience.ASIDE,
        in_menu=False,
    ),
    Command(
        "tournament fixtures",
        msg("List a league's round"),
        fixtures,
        [Number("round", msg("The latest, if left out"), 1), MINE],
        audience=Audience.ASIDE,
        in_menu=False,
    ),
]
