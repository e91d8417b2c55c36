"""A hall's leaderboards."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Commands
from bots.dispatch.leavers import without_leavers
from bots.dispatch.options import Choice, Number
from bots.dispatch.requests import Audience
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Text, Who, msg
from core.engine.journal import Outcome
from core.machines.machine import View
from core.seasons.calendar import OFF
from core.store.reads import Best, Ranked, Richest

CHIPS = "chips"
LEADERS_SHOWN = 10
BOARDS = ("rating", "points")


async def top(call: Call) -> Card | Outcome:
    if call["season"]:
        return await call.services[Commands]["season"].run(call)
    game = call["game"] or CHIPS
    by = CHIPS if game == CHIPS else call["by"] or BOARDS[0]
    query = (
        Richest(call.hall, call.player, LEADERS_SHOWN)
        if game == CHIPS
        else Best(call.hall, by, game, call.player, LEADERS_SHOWN)
    )
    ranking = await without_leavers(call.services, call.hall, lambda: call.read(query))
    lines = [_line(each, call.player) for each in ranking.leaders]
    if ranking.own is None:
        lines.append(
            msg("Finish a match against another person to get a rating.")
            if by == "rating"
            else msg("You are not on this list yet.")
        )
    elif ranking.own not in ranking.leaders:
        lines += ["…", _line(ranking.own, call.player)]
    data = {
        "game": game,
        "by": by,
        "items": [_item(each) for each in ranking.leaders],
        "you": _item(ranking.own) if ranking.own else None,
    }
    return Card(lines, msg("🏆 {board}", board=_title(call, game, by)), _buttons(call, game, by), data=data)


def _title(call: Call, game: str, by: str) -> Text:
    if game == CHIPS:
        return msg("Chips")
    return msg("{game}: {measure}", game=call.services[Games][game].title, measure=_measure(call, game, by))


def _measure(call: Call, game: str, by: str) -> Text:
    return call.services[Games][game].points_name if by == "points" else msg("Rating")


def _buttons(call: Call, game: str, by: str) -> list[list[Button]]:
    titles = {CHIPS: msg("Chips")} | {name: each.title for name, each in call.services[Games].items()}
    measures = [
        Button(_measure(call, game, other), "top", {"game": game, "by": other}, replaces=True)
        for other in BOARDS
        if game != CHIPS and other != by
    ]
    others = [
        Button(title, "top", {"game": name}, replaces=True) for name, title in titles.items() if name != game
    ]
    has_seasons = call.settings.value("season", OFF) != OFF
    seasons = [Button(msg("This season"), "season", replaces=True)] if has_seasons else []
    return [list(row) for row in rows([*measures, *others, *seasons])]


def _line(ranked: Ranked, caller: str) -> Text:
    line = msg("#{rank} {player} · {score}", rank=ranked.rank, player=Who(ranked.player), score=ranked.score)
    return Bold(line) if ranked.player == caller else line


def _item(ranked: Ranked) -> View:
    return {"rank": ranked.rank, "player": {"addr": ranked.player}, "score": ranked.score}


def command(games: Sequence[str]) -> Command:
    options = [
        Choice("game", msg("A game; chips, if left out"), [CHIPS, *games]),
        Choice("by", msg("What to rank a game's players by"), BOARDS),
        Number("season", msg("A season's number"), least=1, by_name=True),
    ]
    return Command("top", msg("See the leaders, and your own rank"), top, options, audience=Audience.ASIDE)
