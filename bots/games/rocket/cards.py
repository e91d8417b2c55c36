"""How a race looks: its lobby, the load picker and the result."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from bots.api import (
    Bold,
    Button,
    Card,
    Code,
    Event,
    Joined,
    Text,
    When,
    Who,
    add_bot_button,
    cancellation,
    chips,
    commitment_line,
    is_running,
    is_seated,
    known_as,
    match_line,
    msg,
    nmsg,
    pinged,
    rematch_buttons,
    rows,
    rules_button,
    seal_line,
    share_buttons,
    short_name,
    to_move,
    verify_button,
)
from bots.games.rocket import loads
from bots.games.rocket.names import HAZARDS, RISKS, SCORINGS, TITLE, pilot_name
from bots.games.rocket.picture import draw_flight
from core.games.rocket.flight import Load
from core.games.rocket.views import FlightView, PilotView, RaceView, Ready, mission_of, result_of


def race_card(view: RaceView) -> Card:
    """A race's public card, whatever its status."""
    if is_running(view):
        return _lobby(view)
    return _result(view) if view["result"] else Card([cancellation(view, TITLE)])


def ready_call(event: Event, view: RaceView) -> Card | None:
    """News that tells the host that the race can launch."""
    if view["host"] not in view["awaited"] or len(view["players"]) < 2:
        return None
    values: dict[str, Text] = {"host": pinged(event.read(Ready)["players"]), "match": Code(view["id"])}
    line = (
        msg("{host}, race {match} is full. Pick your load and it launches.", **values)
        if len(view["players"]) == view["seats"]
        else msg("{host}, race {match} has a rival. Launch now, or wait for more.", **values)
    )
    return Card([line], buttons=[[_launch_button(view)]])


def load_picker(view: RaceView, pilot: str, carried: Mapping[str, str], *, launching: bool) -> Card:
    """The private card for picking a load. `view` is the pilot's own."""
    mission = mission_of(view)
    lines = [loads.mission_line(mission), *loads.ready_made_lines(mission)]
    if view["load"]:
        lines.append(loads.current_line(view["load"]))
    title = msg("Pick your load and launch") if launching else msg("Pick your secret load")
    buttons = _load_buttons(view, carried, launching=launching, replaces=True)
    seal = [seal_line(seat) for seat in view["players"] if seat["addr"] == pilot and seat["commit"]]
    return Card([*lines, *_cost_and_commitment(view, pilot), *seal], title, buttons, private=True).about(view)


def load_preview(
    view: RaceView, pilot: str, load: Load, carried: Mapping[str, str], *, launching: bool
) -> Card:
    """The private card that shows a typed load's odds, and asks to confirm it."""
    given = {**carried, **_this_round(view)}
    confirm = {**given, "fuel": load.fuel, "payload": load.payload}
    buttons = [
        Button(
            msg("Confirm"),
            "rocket start" if launching else "rocket pick",
            confirm,
            replaces=True,
            style="primary",
        ),
        _custom_button(msg("Change…"), given, launching=launching, replaces=True),
    ]
    title = msg("Fuel {fuel}, payload {payload}", fuel=load.fuel, payload=load.payload)
    return Card(
        [loads.odds_line(mission_of(view), load), *_cost_and_commitment(view, pilot)],
        title,
        [buttons],
        private=True,
    ).about(view)


def sealed_receipt(view: RaceView, player: str) -> Card:
    """The answer to sealing a load, short enough for a Telegram alert."""
    if not is_running(view):
        card, is_told = race_card(view), bool(view["channel"])
        picture = None if is_told else card.picture  # The button need not spin for what the channel gets.
        return replace(card, alert=card.summary, quiet=is_told, picture=picture).about(view)
    if view["load"] is None:
        return Card([msg("You are no longer in this race.")]).about(view)
    lines = loads.sealed_lines(mission_of(view), view["load"])
    if player != view["host"] or player not in view["awaited"]:
        return Card(lines).about(view)
    launch = replace(_launch_button(view), replaces=True)
    return Card(lines, buttons=[[launch]], alert=Joined(lines, " "), quiet=bool(view["channel"])).about(view)


def _lobby(view: RaceView) -> Card:
    mission, when = mission_of(view), When(view["timeoutAt"])
    lines = [
        *(_pilot_line(seat, view) for seat in view["players"]),
        "",
        loads.aim_line(mission),
        *loads.ready_made_lines(mission),
        "",
        loads.mission_line(mission),
        *([_stake_line(view)] if view["channel"] else []),
        msg("Closes: {when}", when=when) if view["host"] else msg("Launches: {when}", when=when),
        match_line(view, TITLE),
        commitment_line(view),
    ]
    has_room = len(view["players"]) < view["seats"]
    acts = [Button(msg("Join"), "rocket join", _this_round(view))] if has_room else []
    if view["host"] and len(view["players"]) > 1:
        acts.append(_launch_button(view))
    calls = (
        acts[::-1]
        if view["host"]
        else [Button(msg("Load"), "rocket load", _this_round(view), style="primary")]
    )
    if view["host"] and has_room and not view["stake"]:
        acts.append(add_bot_button(view))
    brief: Text = msg(
        "🚀 {match}: {pilots} ({taken} of {seats}), {stake}",
        match=Code(view["id"]),
        pilots=Joined([Who(seat["addr"]) for seat in view["players"]]),
        taken=len(view["players"]),
        seats=view["seats"],
        stake=msg("bid {chips}", chips=chips(view["stake"])) if view["stake"] else msg("free"),
    )
    if mission.is_daring:
        brief = Joined([brief, SCORINGS["daring"]], " · ")
    buttons = [
        *_load_buttons(view, {}, launching=False, replaces=False),
        acts,
        [*_table_buttons(view), rules_button(view)],
    ]
    return Card(lines, _whose_move(view), buttons, brief=brief, call_buttons=calls)


def _whose_move(view: RaceView) -> Text:
    if view["host"] and len(view["players"]) < view["seats"]:
        host = short_name(view["host"])
        if len(view["players"]) == 1:
            return msg("🚀 {host} has opened a race. Pick a load to join!", host=host)
        return msg("🚀 {host} may launch now. There is still time to pick a load and join!", host=host)
    if players := [known_as(seat) for seat in to_move(view)]:
        return msg("🚀 The race is ready. {players}: pick your load.", players=Joined(players))
    return msg("🚀 The house bots are loading.")


def _launch_button(view: RaceView) -> Button:
    return Button(msg("Launch"), "rocket start", _this_round(view))


def _table_buttons(view: RaceView) -> list[Button]:
    """The ways out of a lobby. A tournament's table has none."""
    match = {"match": view["id"]}
    if not view["host"]:
        return []
    cancel = Button(msg("Cancel"), "rocket cancel", match, style="danger")
    if len(view["players"]) == 1 or not view["channel"]:  # A host who leaves cancels.
        return [replace(cancel, formerly=[msg("Leave")])]
    return [Button(msg("Leave"), "rocket leave", match), Button(msg("Remove"), "rocket kick", match), cancel]


def _result(view: RaceView) -> Card:
    result, said = result_of(view), headline(view)
    lines = [flight_line(flight) for flight in result["flights"]]
    lines += photo_finish_lines(view)
    if result["points"]:
        lines.append(
            nmsg(
                "The winner earns {n} mission point.",
                "The winner earns {n} mission points.",
                result["points"],
            )
        )
    buttons = [[*rematch_buttons(view), *share_buttons(view), verify_button(view)]]
    if not view["channel"]:
        buttons.append([Button(msg("Race the hall"), "rocket new", {"scoring": view["mission"]["scoring"]})])
    return Card(
        [*lines, match_line(view, TITLE)],
        Joined(["🏆" if result["winner"] else "💥", said], " "),
        buttons,
        picture=partial(draw_flight, view),
        brief=msg("🚀 {match}: {headline}", match=Code(view["id"]), headline=said),
    )


def photo_finish_lines(view: RaceView) -> list[Text]:
    if not result_of(view)["photoFinish"]:
        return []
    if mission_of(view).is_daring:
        return [msg("📸 The heaviest loads were equal, so a photo finish settled it.")]
    return [msg("📸 The top scores were equal, so a photo finish settled it.")]


def headline(view: RaceView) -> Text:
    winner = result_of(view)["winner"]
    if winner is None:
        return (
            msg("Every rocket was lost, so the bids went back.")
            if view["pot"]
            else msg("Every rocket was lost.")
        )
    pilot = next(known_as(seat, None) for seat in view["players"] if seat["addr"] == winner)
    if view["pot"]:
        return msg("{winner} wins {chips}!", winner=pilot, chips=chips(view["pot"]))
    return msg("{winner} wins!", winner=pilot)


def flight_line(flight: FlightView) -> Text:
    pilot: dict[str, Text] = {"rank": flight["rank"], "pilot": pilot_name(flight)}
    if flight["fuel"] is None or flight["payload"] is None:
        return msg("{rank}. {pilot} never loaded.", **pilot)
    if "risk" in flight:
        return _daring_flight_line(flight, RISKS[flight["risk"]])
    load = {"fuel": flight["fuel"], "payload": flight["payload"]}
    if flight["survived"]:
        return msg(
            "{rank}. {pilot} scores {score} (fuel {fuel}, payload {payload})",
            **pilot,
            **load,
            score=Bold(flight["score"]),
        )
    last = flight["stages"][-1]
    return msg(
        "{rank}. {pilot}: 💥 {cause} at stage {stage} (fuel {fuel}, payload {payload})",
        **pilot,
        **load,
        cause=HAZARDS[last["lost"]],
        stage=last["stage"],
    )


def _daring_flight_line(flight: FlightView, load: Text) -> Text:
    pilot: dict[str, Text] = {"rank": flight["rank"], "pilot": pilot_name(flight)}
    if flight["survived"]:
        return msg("{rank}. {pilot} reaches orbit ({load})", **pilot, load=Bold(load))
    last = flight["stages"][-1]
    return msg(
        "{rank}. {pilot}: 💥 {cause} at stage {stage} ({load})",
        **pilot,
        load=load,
        cause=HAZARDS[last["lost"]],
        stage=last["stage"],
    )


def _stake_line(view: RaceView) -> Text:
    reward = view["mission"]["reward"]
    points = nmsg("{n} mission point", "{n} mission points", reward)
    if not view["stake"]:
        return msg("Free table · {points}", points=points)
    return msg(
        "Bid {bid} · pot {pot} · {points}",
        bid=Bold(chips(view["stake"])),
        pot=chips(view["pot"]),
        points=points,
    )


def _pilot_line(seat: PilotView, view: RaceView) -> Text:
    name = known_as(seat, None)
    if seat["bot"]:  # It loads within a moment, which a private card would not follow.
        return name
    pilot = msg("{name} (host)", name=name) if seat["addr"] == view["host"] else name
    if seat["loaded"]:
        return msg("{pilot}: 🔒 loaded", pilot=pilot)
    return msg("{pilot}: ⏳ no load yet", pilot=pilot)


def _cost_and_commitment(view: RaceView, pilot: str) -> list[Text]:
    """What a pilot should know before acting."""
    pays = view["stake"] and not is_seated(view, pilot)
    cost = [msg("Joining costs {bid}.", bid=chips(view["stake"]))] if pays else []
    return [*cost, commitment_line(view)]


def _this_round(view: RaceView) -> dict[str, str | int]:
    """The options that tie a button to this race and round."""
    return {"match": view["id"], "round": view["round"]}


def _load_buttons(
    view: RaceView, carried: Mapping[str, str], *, launching: bool, replaces: bool
) -> list[Sequence[Button]]:
    given, mission = {**carried, **_this_round(view)}, mission_of(view)
    command = "rocket start" if launching else "rocket pick"
    buttons = [
        Button(name, command, {**given, **load}, replaces=replaces, style="primary")
        for name, load in loads.ready_made(mission)
    ]
    if mission.is_daring:
        return rows(buttons, 3)
    return [[*buttons, _custom_button(msg("Custom…"), given, launching=launching, replaces=replaces)]]


def _custom_button(label: Text, given: Mapping[str, str | int], *, launching: bool, replaces: bool) -> Button:
    options = {**given, "launching": 1} if launching else given
    return Button(label, "rocket weigh", options, asks=["fuel", "payload"], replaces=replaces)
