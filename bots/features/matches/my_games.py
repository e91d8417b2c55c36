"""/games in a private chat: the caller's running matches in every hall that they are still in."""

from bots.dispatch.call import Call
from bots.dispatch.pickers import PAGE_SIZE, page_buttons, page_window
from bots.dispatch.requests import Role
from bots.gamekit.lookups import RUNNING
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Text, msg
from core.machines.machine import typed
from core.machines.refusals import Refusal
from core.matches.views import MatchView
from core.store.directory import Channel
from core.store.reads import Listed, PlayerOf, RecentChannels

MOST_CHATS = 50  # Each one that has a match costs a request to its platform.
MOST_MATCHES = 100  # In one hall.


async def everywhere(call: Call) -> Card:
    person = call.request.person
    recent, player = await call.read(RecentChannels(person, MOST_CHATS)), await call.read(PlayerOf(person))
    if not (recent and player):
        raise Refusal("not_allowed", "no_hall")
    found: list[tuple[MatchView, Channel]] = []
    for channel in recent:
        if any(channel.hall == other.hall for _, other in found):
            continue
        refs = await call.read(Listed(channel.hall, RUNNING, player, limit=MOST_MATCHES))
        if refs and await call.request.role_in(channel.place) is not Role.OUTSIDER:
            found += [
                (typed(MatchView, view), channel)
                for ref in refs
                if (view := await call.services.engine.view(channel.hall, ref))
            ]
    found.sort(key=lambda each: (player not in each[0]["awaited"], each[0]["deadline"] or float("inf")))
    page = found[page_window(call)["offset"] :]
    shown, games = page[:PAGE_SIZE], call.services[Games]

    def line(view: MatchView) -> Text:
        summary = games[view["game"]].card(view).summary
        return Joined(["👉", summary], " ") if player in view["awaited"] else summary

    buttons = [
        Button(view["id"], "show", {"match": view["id"]}, channel=channel.id) for view, channel in shown
    ]
    none = msg("You have none running. Send {play} in a group or server to start one.", play=Code("/play"))
    return Card(
        [line(view) for view, _ in shown] or [none],
        msg("Your matches in every hall"),
        [*rows(buttons), page_buttons(call, len(page))],
        data={"items": [games[view["game"]].summary(view) for view, _ in shown]},
        halls={channel.hall for _, channel in shown},
    )
