"""Decides which of a match's announcements get a message, and when, by the hall's `chatter` setting."""

from bots.dispatch.notices import Destination, Plan
from bots.features.matches.audience import ends_on_its_card, follows, present
from bots.features.matches.notices import news_card
from bots.gamekit.calls import as_call, waiting_card
from bots.gamekit.plugin import Games, Telling
from bots.gamekit.recaps import ENDINGS
from bots.presentation.cards import Card
from core.machines.machine import typed
from core.matches.bookings import POSTPONE
from core.matches.telling import CALL_AFTER_SECONDS, About, stage_of
from core.matches.views import MatchView, is_running, is_seated
from core.players.away import AWAY
from core.store.reads import QueuedNotice
from core.store.writes import PutOff

NOTHING = Plan()
ALWAYS = (*ENDINGS, "removed", "extended", "restored", AWAY, POSTPONE)  # Of the table's own news.


async def plan(to: Destination, notice: QueuedNotice) -> Plan | None:
    """None has the notice told as its game words it."""
    chatter = (await to.settings()).chatter
    if chatter == "full" or notice.about is None or notice.event is None:
        return None
    about, view = typed(About, notice.about), typed(MatchView, await to.view(notice.ref))
    if notice.event.name == "finished" and ends_on_its_card(view):
        return NOTHING
    telling = _telling(to, notice.event.name, about, view)
    is_result = telling == "always" and not is_running(view)
    if not (is_result or await follows(to, view, about.get("now", []))):
        return NOTHING
    if telling in ("always", "news") or (telling == "turn" and about["late"]):
        return NOTHING if (telling, chatter) == ("news", "quiet") else None
    if about.get("stage") != stage_of(view["status"], view["round"]):
        return NOTHING

    now, later = about["now"], about["later"]
    if chatter == "quiet" and notice.event.name != "reminded":  # An invitation is how they hear of a table.
        now, later = [each for each in now if not is_seated(view, each)], []
    if now and telling == "call":  # The game's own words name them all.
        later = []
    due = int(to.services.clock.now()) + CALL_AFTER_SECONDS
    put_off = PutOff(due, {**about, "now": later, "later": []}) if later else None
    if not now:
        return Plan(put_off=put_off)
    card = await (news_card(to, notice.ref, [notice.event]) if telling == "call" else _call(to, now, view))
    return Plan(card and as_call(card, view), put_off)


def _telling(to: Destination, event: str, about: About, view: MatchView) -> Telling:
    if event in ALWAYS:
        return "always"
    if own := to.services[Games][view["game"]].telling(event, view):
        return own
    if "stage" in about:
        return "call" if about["stage"].startswith("waiting") else "turn"
    return "turn" if about.get("ends_round") else "news"


async def _call(to: Destination, players: list[str], view: MatchView) -> Card | None:
    """A call to those who have yet to act, and who hear of their turns in this channel."""
    called = []
    for player in await present(to, [each for each in players if each in view["awaited"]]):
        member = await to.services.member_view(to.channel.hall, player)
        if member and member["notify"] == "channel":
            called.append(player)
    return waiting_card([(view, called)], to.services[Games]) if called else None
