"""/admin stats: a hall's players, matches and chips by week, and anyone who looks like a farm."""

from collections.abc import Callable
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from functools import partial

from babel.dates import format_date

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.player_option import PICKER_SIZE
from bots.dispatch.requests import Audience
from bots.features.moderation.farms import farm_item, farm_line, farms_in_hall
from bots.features.moderation.inspecting import MEMBER
from bots.presentation.cards import Button, Card, rows
from bots.presentation.drawing.charts import draw_charts
from bots.presentation.text import Bold, Joined, Text, Who, msg
from core.order.flows import Farm
from core.store.dealings import Week, Weeks
from core.time_zones import zone_named

WEEKS = 8
FARMS_SHOWN = 4  # With the weeks, what fits a picture's caption on every platform.


async def statistics(call: Call) -> Card:
    zone = zone_named(call.settings.timezone)
    mondays = _mondays(datetime.fromtimestamp(call.services.clock.now(), zone).date())
    starts = [int(datetime.combine(each, time(), zone).timestamp()) for each in mondays]

    async def prepare() -> Callable[[], tuple[list[Week], dict[str, Farm]]]:
        """In a large hall these reads take seconds, which are charged to it. No work is left after them."""
        found = await call.read(Weeks(call.hall, starts)), await farms_in_hall(call)
        return lambda: found

    weeks, farms = await call.compute(prepare, draws=True)
    shown, language = list(farms)[:FARMS_SHOWN], call.language_for(Audience.PRIVATE)
    lines: list[Text] = [farm_line(player, farms[player]) for player in shown] or [
        msg("Nobody has most of their chips from new wallets.")
    ]
    if len(farms) > FARMS_SHOWN:
        lines.append(msg("More like these: {count}.", count=len(farms) - FARMS_SHOWN))
    lines += ["", Bold(msg("Week: players · matches · chips made · spent"))]
    first = next((index for index, week in enumerate(weeks) if week.players or week.made), WEEKS - 1)
    for monday, week in reversed(list(zip(mondays, weeks, strict=True))[first:]):
        figures = Joined([week.players, week.matches, week.made, week.spent], " · ")
        lines.append(Joined([format_date(monday, "d MMM", locale=language), figures], ": "))
    series = [
        (msg("Players each week"), [week.players for week in weeks]),
        (msg("Matches each week"), [week.matches for week in weeks]),
        (msg("Chips made each week"), [week.made for week in weeks]),
        (msg("Chips spent each week"), [week.spent for week in weeks]),
    ]
    suspects = [
        Button(Who(each), "admin player", {"player": MEMBER.carry(each)})
        for each in list(farms)[:PICKER_SIZE]
    ]
    others = [Button(msg("Look up a member"), "admin player"), Button(msg("Admin log"), "admin log")]
    return Card(
        lines,
        msg("Statistics"),
        [*rows(suspects), others],
        picture=partial(draw_charts, series),
        data={"items": list(map(asdict, weeks)), "farms": [farm_item(*each) for each in farms.items()]},
    )


def _mondays(today: date) -> list[date]:
    return [today - timedelta(days=today.weekday(), weeks=ago) for ago in reversed(range(WEEKS))]


COMMAND = Command(
    "admin stats",
    msg("See players, matches and chips by week, and any farming"),
    statistics,
    access=Access.MANAGER,
    in_menu=False,
)
