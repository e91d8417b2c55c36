"""/lfg: waiting to be called when someone else wants the same game."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.feature import Feature, Membership
from bots.dispatch.notices import Destination, News
from bots.dispatch.options import Choice
from bots.gamekit.card_parts import join_button
from bots.gamekit.game_feature import games_in
from bots.gamekit.lists import listed, listing
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Lasting, Text, Who, msg, pinged
from core.engine.journal import Outcome
from core.lfg.machine import (
    CALLING,
    FOLLOWING,
    LFG,
    WAIT_SECONDS,
    Ask,
    Called,
    Leave,
    LfgMachine,
    Looking,
    lfg_ref,
    looking_in,
)
from core.machines.machine import Data, Event, Move, Ref, typed
from core.matches.match import match_ref
from core.matches.views import MatchView
from core.store.reads import Listed, Names

OFF = "off"
TABLES_SHOWN = 4


async def _looking(call: Call, hall: str) -> list[Looking]:
    view = await call.services.engine.view(hall, lfg_ref(hall))
    return [each for each in looking_in(view) if each["until"] > call.services.clock.now()]


async def _lfg(call: Call) -> Card | Outcome:
    if call["game"] is None:
        return await _overview(call)
    if call["game"] == OFF:
        move = Move("leave", args=Leave(player=call.player, heir=None), creates=LFG)
    else:
        call.require_game_on(call["game"])
        move = Move("ask", args=Ask(game=call["game"], channel=call.visit.channel), creates=LFG)
    return await call.submit(lfg_ref(call.hall), move)


async def _overview(call: Call) -> Card:
    looking = [each for each in await _looking(call, call.hall) if each["addr"] not in call.barred]
    games = call.services[Games].switched_on(call.settings)
    lines: list[Text] = [msg("Pick a game, and I will call you when someone else wants to play it.")]
    for game in games:
        if players := [Who(each["addr"]) for each in looking if each["game"] == game.name]:
            lines.append(msg("Looking for {game}: {players}", game=game.title, players=Joined(players)))
    buttons = [Button(game.title, "lfg", {"game": game.name}, replaces=True) for game in games]
    buttons += [_stop_button()] if any(each["addr"] == call.player for each in looking) else []
    items = [{"addr": each["addr"], "game": each["game"], "until": each["until"]} for each in looking]
    return Card(lines, msg("🔎 Find a game"), rows(buttons), data={"items": items})


async def _receipt(call: Call, outcome: Outcome) -> Card:
    if outcome.move == "leave" or call.values.get("game") in (None, OFF):
        return Card([msg("You are not looking for a game.")])
    game = call.services[Games][call["game"]]
    lines: list[Text] = [
        msg(
            "For the next {time}, I will call you when someone opens or asks for {game}.",
            time=Lasting(WAIT_SECONDS),
            game=game.title,
        )
    ]
    called = [each for event in outcome.events for each in event.read(Called)["players"]]
    if called := [each for each in called if each not in call.barred]:
        lines.append(
            msg("Looking too, so I have called them: {players}", players=Joined([*map(Who, called)]))
        )
    views = await listed(call, Listed(call.hall, ("open",), tag=game.name, limit=TABLES_SHOWN))
    tables, table_buttons = listing(call, views)
    lines += ["", Bold(msg("Open tables")), *tables] if tables else []
    return Card(lines, buttons=[table_buttons, [_stop_button()]])


def _stop_button() -> Button:
    return Button(msg("Stop looking"), "lfg", {"game": OFF}, replaces=True)


async def _call(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    """In a paired hall, each chat calls only its own people."""
    called, hall = events[0].read(Called), to.channel.hall
    view = await to.services.engine.view(hall, match_ref(called["match"])) if called["match"] else None
    table = typed(MatchView, view) if view else None
    absent = {
        *(await to.services.hall_view(hall))["barred"],
        *(seat["addr"] for seat in (table["players"] if table else ())),
    }
    names = await to.services.store.read(Names(hall, called["players"], to.channel.place.platform, to.chat))
    players = [each for each, named in names.items() if named.account and each not in absent]
    if not players or (table and table["status"] != "waiting"):
        return None
    game = to.services[Games][called["game"]]
    values: dict[str, Text] = {"players": pinged(players), "by": Who(called["by"]), "game": game.title}
    if table is None:
        return Card([msg("🔎 {players}: {by} wants to play {game} too.", **values)], buttons=[game.menu])
    line = msg("🔎 {players}: {by} has opened {game} {match}.", **values, match=Code(table["id"]))
    return Card([line], buttons=[[join_button(table)]], match=table["id"])


async def _export(call: Call, member: Membership) -> Data:
    own = [each for each in await _looking(call, member.hall) if each["addr"] == member.player]
    return {"lookingFor": {each["game"]: each["until"] for each in own}}


def _commands(features: Sequence[Feature]) -> list[Command]:
    game = Choice("game", msg("The game that you want to play, or off"), [*games_in(features), OFF])
    return [Command("lfg", msg("Get called when someone else wants to play"), _lfg, [game], receipt=_receipt)]


FEATURE = Feature(
    name="lfg",
    machines=[LfgMachine()],
    subscriptions=[CALLING, FOLLOWING],
    commands_for=_commands,
    news=[News(LFG, _call)],
    export=_export,
)
