"""Finds an edition of a game's contest, by the name that `/verify` and the web site give it."""

from bots.dispatch.services import Services
from bots.gamekit.plugin import Contest, Games
from core.frozen import frozen
from core.machines.machine import Ref
from core.store.reads import Listed


@frozen
class Editions:
    """Some of a contest's editions in one hall, newest first. One that was asked for may not exist."""

    contest: Contest
    refs: list[Ref]


async def editions(services: Services, hall: str, name: str, limit: int) -> Editions | None:
    """The edition `challenge-2027-01-15`, say, or the latest of `challenge`. None for any other name."""
    wanted, _, edition = name.partition("-")
    contests = (each for game in services[Games].values() for each in game.contests)
    contest = next((each for each in contests if each.name == wanted), None)
    if contest is None:
        return None
    if edition:
        return Editions(contest, [Ref(contest.machine, f"{hall}.{edition}")])
    return Editions(contest, await services.store.read(Listed(hall, [contest.machine], limit=limit)))
