"""What matches and cups add to a season's boards."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Any

from core.halls.settings import HallSettings
from core.halls.state import hall_ref, viewed
from core.machines.chance import digest
from core.machines.machine import Due, Ref, Subscription, View
from core.matches.finished import MatchFinished, Scored
from core.players.heirs import BEQUEATH, MemberClosed
from core.seasons.machine import seasons_ref, viewed_seasons
from core.seasons.standings import CHIPS, CUPS, STANDING, AddScores, Meeting, Retire, ScoresInherited
from core.time_zones import date_in
from core.tournaments.finished import CupFinished

SMALLEST_CUP = 4
HASH_LENGTH = 8


def _from_table(scored: Scored, views: Sequence[View | None]) -> list[Due]:
    seasons, view = viewed_seasons(views[0]), scored.view
    if not seasons["isOn"]:
        return []
    seated = [seat["addr"] for seat in view["players"]]
    points: Counter[str] = Counter(
        dict.fromkeys(seated, 0) if isinstance(scored, MatchFinished) and scored.is_rated else {}
    )
    for score in scored.scores:
        points[score.player] += score.points
    # A pot is open again after each attempt, which is a match between its challenger and its creator.
    is_attempt = view["status"] == "waiting"
    is_over = is_attempt or isinstance(scored, MatchFinished)
    people = {*points, *(seat["addr"] for seat in view["players"] if not seat["bot"]), view["host"] or ""}
    began = scored.at if is_attempt or view["host"] not in (None, *seated) else view["createdAt"]
    meeting = Meeting(
        match=f"{view['id']}/{view['round']}" if is_attempt else view["id"],
        people=digest(*sorted(people - {""}))[:HASH_LENGTH],
        day=date_in(HallSettings.of(viewed(views[1])).timezone, began).toordinal(),
        is_over=is_over,
    )
    payouts = dict(zip(seated, view["payouts"], strict=False))
    sends = []
    for player, gained in points.items():
        scores = {view["game"]: gained, CHIPS: payouts.get(player, 0) - view["stake"] if is_over else 0}
        args = AddScores(season=seasons["number"], scores=scores, meeting=meeting)
        sends.append(STANDING.send(scored.hall, player, "add", args))
    return sends


def _from_cup(cup: CupFinished, views: Sequence[View | None]) -> list[Due]:
    seasons, places = viewed_seasons(views[0]), sorted(cup.places.values())
    if not (seasons["isOn"] and cup.is_official and cup.entrants >= SMALLEST_CUP):
        return []
    below = {player: len(places) - bisect_right(places, place) for player, place in cup.places.items()}
    return [
        _adding(cup.hall, player, seasons["number"], {CUPS: count})
        for player, count in below.items()
        if count
    ]


def _from_closed_member(inherited: ScoresInherited, views: Sequence[View | None]) -> list[Due]:
    seasons = viewed_seasons(views[0])
    adding = _adding(inherited.hall, inherited.player, seasons["number"], inherited.scores)
    return [adding] if seasons["beganAt"] else []


def _close_standing(closed: MemberClosed, views: Sequence[View | None]) -> list[Due]:
    """Even one with no scores is closed, since a match that an erased player has left may still score."""
    seasons = viewed_seasons(views[0])
    args = Retire(heir=closed.heir, season=seasons["number"])
    return [STANDING.send(closed.hall, closed.player, BEQUEATH, args)] if seasons["beganAt"] else []


def _adding(hall: str, player: str, season: int, scores: dict[str, int]) -> Due:
    return STANDING.send(hall, player, "add", AddScores(season=season, scores=scores, meeting=None))


def _seasons(fact: CupFinished | ScoresInherited | MemberClosed) -> list[Ref]:
    return [seasons_ref(fact.hall)]


SUBSCRIPTIONS: list[Subscription[Any]] = [
    Subscription(Scored, _from_table, lambda scored: [seasons_ref(scored.hall), hall_ref(scored.hall)]),
    Subscription(CupFinished, _from_cup, _seasons),
    Subscription(ScoresInherited, _from_closed_member, _seasons),
    Subscription(MemberClosed, _close_standing, _seasons),
]
