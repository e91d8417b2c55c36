"""The few words that pictures use, each short enough for a tag or a time slot."""

from bots.api import Percent, Text, cmsg, msg
from core.games.showdown import deck
from core.games.showdown.plans import Action
from core.games.showdown.preview import PreviewedAction
from core.games.showdown.sheets import CharacterSheet

SIGNS = {"saloon": msg("SALOON"), "jail": msg("JAIL"), "store": msg("STORE"), "bank": msg("BANK")}
FATES = {
    "killed": msg("Killed"),
    "passed_out": msg("Passed out"),
    "ran_away": msg("Ran away"),
    "out": msg("Out"),
}
HITS = {
    "VITAL": msg("Hits the vitals"),
    "CRIT": msg("Hits hard"),
    "HEAD": msg("Hits the head"),
    "BODY": msg("Hits the body"),
    "SIDE": msg("Hits the side"),
    "GUN": msg("Hits the gun arm"),
    "ARM": msg("Hits the arm"),
    "LEG": msg("Hits the leg"),
    deck.HIT: msg("Takes a heart"),
    deck.BULLSEYE: msg("Takes two hearts"),
}
FAILURES = {
    "blocked": msg("Blocked"),
    "no_gun": msg("No gun"),
    "broken": msg("Gun ruined"),
    "jammed": msg("Jammed"),
    "empty": msg("No shells"),
    "full": msg("Gun full"),
    "not_cocked": msg("Not cocked"),
    "no_target": msg("No target"),
    "out_of_fight": msg("No target"),
    "empty_hex": msg("Nobody there"),
    "out_of_zone": msg("Not facing"),
    "no_los": msg("Can't see"),
    "out_of_range": msg("Too far"),
}
# By option where a side has several uses, and otherwise by action code.
_ACTIONS = {
    "advance": msg("Walk"),
    "back_up": msg("Back up"),
    "run": msg("Run"),
    "sprint": msg("Sprint"),
    "turn": msg("Turn"),
    "spin_around": msg("Spin"),
    "draw_and_cock": msg("Draw gun"),
    "load": cmsg("a gun", "Load"),
    "cock": msg("Cock"),
    "uncock": msg("Uncock"),
    "aim": msg("Aim"),
    "shoot": msg("Shoot"),
    "throw": msg("Throw"),
    "nothing": msg("Wait"),
}


def action_word(action: Action, *, ends_down: bool) -> Text:
    if action.code in ("leap_drop", "get_up_down"):
        return msg("Get down") if ends_down else msg("Get up")
    if action.from_ground:
        return msg("Pick up")
    return _ACTIONS.get(action.option) or _ACTIONS[action.code]


def action_detail(previewed: PreviewedAction) -> Text | None:
    event = previewed.event
    if previewed.fails:
        return FAILURES.get(previewed.fails, msg("Fails"))
    if previewed.percent is not None:
        return msg("{chance} to hit", chance=Percent(previewed.percent / 100))
    if event["kind"] == "aim":
        return msg("+{points}", points=event["n"])
    if event["kind"] == "move":
        return msg("to {hex}", hex=event["to"])
    return None


def posture(sheet: CharacterSheet) -> Text | None:
    """The tag of a fighter who is down or out, or None for one who is on its feet."""
    return FATES.get(sheet.status) or (msg("Down") if sheet.down else None)


def gun_state(sheet: CharacterSheet) -> Text:
    gun = sheet.ready_gun
    if gun is None:
        if sheet.gun_in("other_hand"):
            return msg("Off hand")
        return msg("Holstered") if sheet.guns else msg("Unarmed")
    if gun.exploded or gun.jammed:
        return FAILURES["broken" if gun.exploded else "jammed"]
    return msg("Cocked") if gun.cocked else msg("Uncocked")


def turn_count(turn: int, most: int) -> Text:
    return msg("Turn {turn} of {most}", turn=turn, most=most)
