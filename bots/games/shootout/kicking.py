"""Kicking, keeping and forfeiting, in a pot, a practice or a duel."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bots.api import (
    ANY,
    ROUND,
    Button,
    Call,
    Card,
    Choice,
    Command,
    Joined,
    Match,
    Number,
    Outcome,
    Refusal,
    Scope,
    Text,
    is_running,
    is_seated,
    msg,
    parse_whole,
)
from bots.games.shootout import duels, pots, words
from bots.games.shootout.views import shootout_view
from core.games.shootout.config import Config
from core.games.shootout.kick import PLAN_RANGES, SHOT_RANGES
from core.games.shootout.moves import Kicked, KickMove
from core.games.shootout.presets import PLANS, SHOTS, preset_shot
from core.games.shootout.views import ShootoutView

MEANINGS = {
    "aimX": msg("Where it crosses the line, in mm right of the middle"),
    "aimY": msg("Where it crosses the line, in mm above the grass"),
    "contactX": msg("Where the boot meets the ball: right of centre curls it left"),
    "contactY": msg("Where the boot meets the ball: above centre dips it"),
    "power": msg("More is faster, but less accurate"),
    "direction": msg("0 is the shooter's right, 65535 their left"),
    "speed": msg("Below 3932 stands big, below 19661 reads it, and more dives"),
    "jump": msg("0 drops low, 65535 leaps"),
    "reaction": msg("Later is more accurate, but gets less far"),
}
RANGES = {"kick": SHOT_RANGES, "keep": PLAN_RANGES}


@dataclass(frozen=True)
class Preset(Choice):
    """The option that names a ready-made shot or plan."""

    def fits(self, word: str) -> bool:
        return parse_whole(word) is None  # Numbers in order are the raw inputs.


@dataclass(frozen=True)
class MatchInPlay(Match):
    """The `match` option of a kick, which refuses a duel's choice that was typed in public."""

    async def missing(self, call: Call) -> str:
        try:
            return await super().missing(call)
        except Refusal as refusal:
            # Otherwise the buttons that choose a match would carry a choice that the group has read.
            for match in refusal.details.get("matches", ()) if call.given(*call.values) else ():
                if (await shootout_view(call, match))["mode"] == "duel":
                    call.refuse_if_overheard()
            raise


async def act(call: Call, move: str) -> Card | Outcome:
    """Shoot or keep, with a preset, numbers or both. With neither, show the buttons."""
    view = await shootout_view(call, call["match"])
    inputs: dict[str, object] = {
        name: call[name.lower()] for name in RANGES[move] if call.given(name.lower())
    }
    if not inputs and call["preset"] is None:
        return _picker_card(view, call.player, move)
    if view["mode"] == "duel":
        call.refuse_if_overheard()
    if call["preset"]:
        config = Config.from_view(view["config"])
        preset = preset_shot(call["preset"], config) if move == "kick" else PLANS[call["preset"]]
        inputs = {**preset.view(), **inputs}
    elif move == "kick":
        inputs = {"contactX": 0, "contactY": 0, **inputs}
    if len(inputs) < len(RANGES[move]):
        raise Refusal(
            "bad_option", "inputs", names=[name.lower() for name in RANGES[move] if "contact" not in name]
        )
    args = KickMove(shot=inputs) if move == "kick" else KickMove(plan=inputs)
    if call.given("at"):
        args["at"] = call["at"]
    return await call.play(move, **args)


async def more(call: Call) -> Card:
    """The card for actions that have no room among the goal's buttons, such as forfeiting."""
    view = await shootout_view(call, call["match"])
    if view["status"] != "playing":
        raise Refusal("match_over") if not is_running(view) else Refusal("wrong_phase", "open")
    if view["mode"] == "duel":
        if not is_seated(view, call.player):
            raise Refusal("not_seated")
        sure = Button(
            msg("Yes, forfeit"), "shootout forfeit", {"match": view["id"]}, replaces=True, style="danger"
        )
        back = Button(msg("No, play on"), "shootout kick", {"match": view["id"]}, replaces=True)
        return Card([msg("Forfeit? Your opponent wins the duel.")], buttons=[[sure, back]])
    card = pots.pot_card(view)
    own = [replace(each, replaces=True) for each in card.call_buttons] if is_seated(view, call.player) else []
    return Card([card.summary], buttons=[own, pots.side_buttons(view, call.player)]).about(view)


async def receipt(call: Call, outcome: Outcome) -> Card:
    """The answer to a kick: its result at once, with the buttons for the next.

    The channel's card may be some way behind.
    """
    assert outcome.ref is not None
    view, events = await shootout_view(call, outcome.ref.id), {event.name: event for event in outcome.events}
    if view["mode"] == "duel":
        card = (
            duels.picker(view, call.player)
            if view["status"] == "playing"
            else duels.duel_card(view).about(view)
        )
        return replace(
            card, quiet=outcome.move == "join", alert=msg("The duel is on. Pick your shot and your dive.")
        )
    if "settled" in events:
        card = replace(pots.settled_news(events["settled"], view), buttons=pots.buttons_after_attempt(view))
        kicked = [words.verdict(events["kicked"].read(Kicked)["kick"])] if "kicked" in events else []
        alert: Text | None = Joined([*kicked, card.title or ""], " ")
    else:
        card = pots.pot_card(view, call.player)
        alert = card.title
    return replace(card, quiet=view["mode"] == "pot", alert=alert).about(view)


def _picker_card(view: ShootoutView, player: str, move: str) -> Card:
    if not is_running(view):
        raise Refusal("match_over")
    if view["status"] == "waiting":
        raise Refusal("wrong_phase", "unaccepted" if view["mode"] == "duel" else "open")
    if not is_seated(view, player):
        raise Refusal("not_seated")
    return (
        duels.picker(view, player, move)
        if view["mode"] == "duel"
        else pots.pot_card(view, player).about(view)
    )


def _inputs(ranges: Mapping[str, tuple[int, int]]) -> list[Number]:
    return [Number(name.lower(), MEANINGS[name], *span) for name, span in ranges.items()]


IN_PLAY = MatchInPlay(
    game="shootout", scopes=[Scope(("live",), mine=True, where=is_seated), Scope(("live",)), *ANY]
)


async def forfeit(call: Call) -> Outcome:
    is_own = is_seated(await shootout_view(call, call["match"]), call.player)
    return await (call.play if is_own else call.claim)("forfeit")


COMMANDS = [
    Command(
        "shootout kick",
        msg("Shoot, with a preset or your own numbers"),
        lambda call: act(call, "kick"),
        [Preset("preset", msg("A ready-made shot"), list(SHOTS)), *_inputs(SHOT_RANGES), IN_PLAY],
        receipt=receipt,
        in_menu=False,
        sometimes_secret=True,
    ),
    Command(
        "shootout keep",
        msg("Go in goal, with a preset or your own numbers"),
        lambda call: act(call, "keep"),
        [Preset("preset", msg("A ready-made plan"), list(PLANS)), *_inputs(PLAN_RANGES), IN_PLAY],
        receipt=receipt,
        in_menu=False,
        sometimes_secret=True,
    ),
    Command(
        "shootout forfeit",
        msg("Give up, or claim that the challenger's time has run out"),
        forfeit,
        [IN_PLAY, ROUND],
        receipt=receipt,
        in_menu=False,
    ),
    Command(
        "shootout tap",
        msg("Shoot or keep"),
        lambda call: act(call, "kick" if call["preset"] in SHOTS else "keep"),
        [
            Preset("preset", msg("A shot or a plan"), [*SHOTS, *PLANS], required=True),
            IN_PLAY,
            ROUND,
            Number("at", msg("The kick that a button was made for")),
        ],
        receipt=receipt,
        hidden=True,
    ),
    Command("shootout more", msg("Other things to do"), more, [IN_PLAY], hidden=True),
]
