"""What earns each badge."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from core.badges.machine import BADGES, Award, BadgesView, daily_result, season_result
from core.machines.machine import Due, Ref, Subscription, View, typed
from core.matches.finished import MatchFinished, Scored
from core.players.ratings import BASE
from core.players.state import MemberView, member_ref
from core.players.streaks import Collected
from core.seasons.machine import Crowned
from core.tournaments.finished import CupFinished

F = TypeVar("F", Scored, CupFinished, Collected, Crowned)
Deserved = tuple[str, Mapping[str, Sequence[str]]]  # The result, and the badges by player.

MANY_WINS, MANY_MATCHES, MANY_GAMES = 25, 100, 3
UPSET_RATING = 300
BIG_WIN = 1000
SMALLEST_CUP = 4
STREAKS = {"week": 7, "month": 30}
TALLIED = {"panenka": ("shootout", "panenkas")}  # A badge for the first of something that a game tallies.


def _awards(hall: str, deserved: Deserved, views: Sequence[View | None]) -> list[Due]:
    """Award what is new. `views` are the players' badges, in the same order."""
    result, by_player = deserved
    sends = []
    for (player, badges), view in zip(by_player.items(), views, strict=True):
        had = typed(BadgesView, view)["badges"] if view else {}
        if new := [badge for badge in badges if badge not in had]:
            sends.append(BADGES.send(hall, player, "award", Award(badges=new, result=result)))
    return sends


def _subscription(kind: type[F], deserved: Callable[[F], Deserved]) -> Subscription[F]:
    return Subscription(
        kind,
        lambda fact, views: _awards(fact.hall, deserved(fact), views),
        lambda fact: [BADGES.ref(fact.hall, player) for player in deserved(fact)[1]],
    )


def _for_scores(scored: Scored) -> Deserved:
    view, deserved = scored.view, dict[str, list[str]]()
    for score in scored.scores if view["status"] != "waiting" else ():  # A lost attempt has no result card.
        badges = [
            badge
            for badge, (game, tally) in TALLIED.items()
            if game == view["game"] and score.tallies.get(tally)
        ]
        if view["status"] == "finished" and len(view["players"]) == 1 and score.points:
            badges.append("pot")
        if badges:
            deserved.setdefault(score.player, []).extend(badges)
    return view["id"], deserved


def _for_cup(cup: CupFinished) -> Deserved:
    winners = [player for player, place in cup.places.items() if place == 1 and cup.entrants >= SMALLEST_CUP]
    return cup.id, dict.fromkeys(winners, ("cup",))


def _for_streak(collected: Collected) -> Deserved:
    badges = [badge for badge, days in STREAKS.items() if collected.streak.days >= days]
    return daily_result(collected.streak.last_day), {collected.player: badges} if badges else {}


def _for_season(crowned: Crowned) -> Deserved:
    return season_result(crowned.number), dict.fromkeys(crowned.champions, ("champion",))


def _rated_players(finished: MatchFinished) -> list[str]:
    return [seat["addr"] for seat in finished.view["players"]] if finished.is_rated else []


def _records_and_badges(finished: MatchFinished) -> list[Ref]:
    players = _rated_players(finished)
    return [ref(finished.hall, player) for ref in (member_ref, BADGES.ref) for player in players]


def _for_rated_match(finished: MatchFinished, views: Sequence[View | None]) -> list[Due]:
    """The members' views are from before this match."""
    players = _rated_players(finished)
    members = {player: typed(MemberView, view or {}) for player, view in zip(players, views, strict=False)}
    deserved = {player: _by_record(player, members, finished) for player in players}
    return _awards(finished.hall, (finished.view["id"], deserved), views[len(players) :])


def _by_record(player: str, members: Mapping[str, MemberView], finished: MatchFinished) -> list[str]:
    view, records = finished.view, members[player]["records"]
    has_won = view["placings"][0] == [player]
    ratings = {each: member["ratings"].get(view["game"], BASE) for each, member in members.items()}
    payout = dict(zip(members, view["payouts"], strict=False)).get(player, 0)
    games_won = {view["game"], *(game for game, record in records.items() if record["won"])}
    matches = 1 + sum(each["won"] + each["drawn"] + each["lost"] for each in records.values())
    earned = {
        "first_win": has_won,
        "many_wins": has_won and 1 + sum(each["won"] for each in records.values()) >= MANY_WINS,
        "veteran": matches >= MANY_MATCHES,
        "all_rounder": has_won and len(games_won) >= MANY_GAMES,
        "upset": has_won and max(ratings.values()) - ratings[player] >= UPSET_RATING,
        "big_win": payout - view["stake"] >= BIG_WIN,
    }
    return [badge for badge, is_earned in earned.items() if is_earned]


SUBSCRIPTIONS: list[Subscription[Any]] = [
    Subscription(MatchFinished, _for_rated_match, _records_and_badges),
    _subscription(Scored, _for_scores),
    _subscription(CupFinished, _for_cup),
    _subscription(Collected, _for_streak),
    _subscription(Crowned, _for_season),
    BADGES.following_members(),
]
