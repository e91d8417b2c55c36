"""Whom a channel is for: in a paired hall, each chat follows and calls only its own people."""

from collections.abc import Sequence

from bots.dispatch.notices import Destination
from core.matches.match import match_ref
from core.matches.views import MatchView
from core.store.reads import LiveCard, Names, Places


async def present(to: Destination, players: Sequence[str]) -> list[str]:
    """Those of these players who belong to the channel's chat."""
    place = to.channel.place
    names = await to.services.store.read(Names(to.channel.hall, players, place.platform, to.chat))
    accounts = {player: named.account for player, named in names.items() if named.account}
    return [each for each in players if each in accounts and (to.chat or accounts[each] == place.chat)]


def ends_on_its_card(view: MatchView) -> bool:
    """Whether one person has finished against house bots, and was there to see it. That needs no message."""
    bots = sum(seat["bot"] for seat in view["players"])
    is_alone = 0 < bots == len(view["players"]) - 1
    return is_alone and view["status"] == "finished" and view["endReason"] != "timeout"


async def follows(to: Destination, view: MatchView, called: Sequence[str] = ()) -> bool:
    """Whether a channel gets a match turn by turn: it is in the match's own chat, has a player, or has
    asked.
    """
    place, read = to.channel.place, to.services.store.read
    if to.channel.id == view["channel"] or place.is_private or not view["channel"]:
        return True
    home = (await read(Places([view["channel"]]))).get(view["channel"])
    if home and (home.platform, home.chat) == (place.platform, place.chat):
        return True
    card = await read(LiveCard(match_ref(view["id"]), to.channel.id))
    seated = [seat["addr"] for seat in view["players"] if seat["addr"] and not seat["bot"]]
    return bool(card and card.asked_for) or bool(await present(to, [*seated, *called]))
