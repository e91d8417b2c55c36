"""A player's ratings, record and tournament places in this hall."""

from functools import partial

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import Features
from bots.dispatch.player_option import Player
from bots.dispatch.requests import Audience
from bots.dispatch.services import Services
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Button, Card
from bots.presentation.drawing.charts import draw_charts
from bots.presentation.text import Bold, Text, Who, msg
from core.machines.refusals import Refusal
from core.players.careers import CupsView
from core.players.state import MemberView

# The rest of a member's view is theirs alone.
PUBLIC = ("addr", "since", "ratings", "points", "played", "records", "tallies", "tournaments")


async def profile(call: Call) -> Card:
    player = call["player"] or call.player
    member = await call.services.member_view(call.hall, player)
    if member is None:
        raise Refusal("bad_option", "no_such_player", given=player)
    return await profile_card(member, call.hall, call.services)


async def profile_card(view: MemberView, hall: str, services: Services, *, lists_places: bool = True) -> Card:
    games = services[Games]
    added = [
        await each.profile_lines(services, hall, view["addr"])
        for each in services[Features]
        if each.profile_lines
    ]
    cups: CupsView = view["tournaments"] if lists_places else {**view["tournaments"], "latest": []}
    sections = [*(_game(view, game) for game in games.values()), _tournaments(cups), *added]
    lines = [line for section in sections if section for line in ("", *section)][1:]
    series = [
        (msg("{game} rating: {rating}", game=game.title, rating=record["ratings"][-1]), record["ratings"])
        for name, game in games.items()
        if (record := view["records"].get(name))
    ]
    return Card(
        lines or [msg("No record yet. Practice and games against bots do not count.")],
        title=msg("Profile of {player}", player=Who(view["addr"])),
        buttons=[
            [
                Button(msg("Leaderboards"), "top"),
                Button(msg("Badges"), "badges"),
                Button(msg("Titles"), "title"),
            ]
        ],
        picture=partial(draw_charts, series) if series else None,
        data={key: value for key, value in view.items() if key in PUBLIC},
        page=f"/hall/{hall}/player/{view['addr']}",
    )


def _game(view: MemberView, game: Plugin) -> list[Text]:
    lines: list[Text] = []
    if record := view["records"].get(game.name):
        lines.append(
            msg(
                "Rating {rating} · won {won}, tied {tied}, lost {lost}",
                rating=record["ratings"][-1],
                won=record["won"],
                tied=record["drawn"],
                lost=record["lost"],
            )
        )
    if game.name in view["points"]:
        lines.append(msg("{name}: {points}", name=game.points_name, points=view["points"][game.name]))
    if tallies := view["tallies"].get(game.name):
        lines += game.tally_lines(tallies)
    return [Bold(game.title), *lines] if lines else []


def _tournaments(cups: CupsView) -> list[Text]:
    if not cups["played"]:
        return []
    return [
        Bold(msg("Tournaments")),
        msg("Played {played}, won {won}", played=cups["played"], won=cups["won"]),
        *(
            msg(
                "#{place} of {entrants} in {name}",
                place=each["place"],
                entrants=each["entrants"],
                name=each["name"],
            )
            for each in cups["latest"]
        ),
    ]


COMMAND = Command(
    "profile",
    msg("See a player's ratings and record"),
    profile,
    [Player("player", msg("Whose profile; yours, if left out"))],
    audience=Audience.ASIDE,
)
