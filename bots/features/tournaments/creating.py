"""Setting up a tournament and changing its terms, by their options."""

from collections.abc import Sequence

from bots.dispatch.access import is_organiser
from bots.dispatch.call import Call
from bots.dispatch.options import Amount, Choice, Duration, Number, Option, Phrase, Switch
from bots.features.tournaments.options import BOARDS, FORMAT_WORDS, Prizes, Start, Teams, tournaments
from bots.gamekit.plugin import CupMode, Games, Plugin
from bots.presentation.text import Words, msg
from core.engine.journal import Outcome
from core.halls.house import is_treasurer
from core.halls.state import hall_ref, viewed
from core.machines.machine import Data, Move, typed
from core.machines.refusals import Refusal
from core.tournaments.cup import BY_CHAT, LEAGUES, tournament_ref
from core.tournaments.formats import FORMATS
from core.tournaments.moves import ChosenTerms, Edit, OpenCup
from core.tournaments.series import REPEATS
from core.tournaments.terms import (
    LONGEST_ARENA,
    LONGEST_PERIOD,
    LONGEST_TIMEOUT,
    MAX_ROUNDS,
    MAX_SIZE,
    MOST_ABSENCES,
    SHORTEST_ARENA,
)
from core.tournaments.view import CupView

NO_REPEAT, USUAL_MODE = "no", "classic"
MOST_CUPS = 1000
NAME = Phrase("name", msg("What it is called"), longest=48)
FORMAT = Choice("format", msg("Knockout, if left out"), FORMATS, FORMAT_WORDS)
FEE = Amount("fee", msg("Chips that each entrant pays into the prize pool"), share_of=None)
START = Start("start", msg("Like friday 19:00, 7pm, in 2h or 2027-03-21 19:00"))
REPEAT = Choice("repeat", msg("Open the next one when this one starts"), [*REPEATS, NO_REPEAT])
THIRD = Switch("third", msg("A match for third place"), by_name=True)
EVERY = Duration("every", msg("Time between a league's rounds, like 7d"), most=LONGEST_PERIOD, by_name=True)
LASTS = Duration("lasts", msg("How long an arena runs"), SHORTEST_ARENA, LONGEST_ARENA, by_name=True)
TEAMS = Teams("teams", msg("An arena's sides: chats, or like Red,Blue"), by_name=True)


def mode_option(plugins: Sequence[Plugin]) -> Choice:
    modes = dict.fromkeys([USUAL_MODE, *(mode.name for plugin in plugins for mode in plugin.cup_modes)])
    return Choice("mode", msg("How the game is played; classic, if left out"), list(modes), by_name=True)


def game_option(plugins: Sequence[Plugin]) -> Choice:
    return Choice("game", msg("The game to play"), [plugin.name for plugin in plugins])


def term_options(plugins: Sequence[Plugin]) -> list[Option]:
    """The options that may be typed without their names, in order."""
    return [
        NAME,
        game_option(plugins),
        FORMAT,
        FEE,
        Prizes("prizes", msg("Percentages by place, like 50,30,20")),
        Amount("bonus", msg("Chips that the treasurer adds from the house"), share_of="house"),
        Number("size", msg("Places, from 2 to 1,024; 64, if left out"), 2, MAX_SIZE),
        START,
        Duration("checkin", msg("How long before the start check-in opens"), most=86400),
        REPEAT,
        Choice("bestof", msg("Games at each table of two"), ("1", "3", "5")),
        Number("rounds", msg("Rounds of a Swiss"), 1, MAX_ROUNDS),
        Duration("timeout", msg("Time for each turn or round"), least=1, most=LONGEST_TIMEOUT),
    ]


def named_options(plugins: Sequence[Plugin]) -> list[Option]:
    return [
        mode_option(plugins),
        THIRD,
        EVERY,
        Number("absences", msg("Missed tables that a league forgives"), 0, MOST_ABSENCES, by_name=True),
        LASTS,
        TEAMS,
        Amount("seriesbonus", msg("A bonus for every edition"), share_of=None, by_name=True),
    ]


def given_terms(call: Call) -> Data:
    return call.given(*(name for name in call.values if name != "tournament"))


async def create(call: Call, given: Data, chosen_id: str | None = None) -> Outcome:
    """Open a tournament for sign-up, with the caller as its organiser."""
    if "game" not in given and (game := _game_with(call, given.get("mode"))):
        given = {**given, "game": game}
    if "game" not in given:
        raise Refusal("bad_option", "choice", option="game", choices=list(call.services[Games]))
    terms = await _terms(call, given, None)
    if not await is_organiser(call):
        await require_no_cup_of_own(call)
        await call.require_table_channel()
        terms["is_official"] = False
    title = call.services[Games][given["game"]].cup_title(terms["options"])
    terms.setdefault("name", Words(call.settings.language).plain(msg("{game} cup", game=title)))
    args = OpenCup(terms=terms, channel=call.visit.channel, bonus=int(given.get("bonus", 0)))
    move = Move("open", args=args, creates="tournament", secret=call.services.entropy.secret())
    ref = tournament_ref(chosen_id) if chosen_id else await call.unused_ref("tournament")
    return await call.submit(ref, move, logged=True)


async def changes(call: Call, view: CupView) -> Edit:
    """The arguments of an edit."""
    if not (given := given_terms(call)):
        raise Refusal("bad_option", "nothing_to_edit")
    if view["seriesBonus"] and given.keys() & {"start", "repeat"}:  # These say how often the house pays.
        await _require_treasurer(call)
    return Edit(terms=await _terms(call, given, view), bonus=int(given.get("bonus", 0)))


async def require_no_cup_of_own(call: Call) -> None:
    """Refuse a member who is running one already."""
    for view in await tournaments(call, BOARDS[:1], limit=MOST_CUPS):
        if view["organiser"] == call.player:
            raise Refusal("not_allowed", "one_cup", name=view["name"])


async def is_paired(call: Call) -> bool:
    return bool(viewed(await call.view(hall_ref(call.hall)))["guests"])


async def _terms(call: Call, given: Data, before: CupView | None) -> ChosenTerms:
    """The terms that are given, checked against the game and the hall. `before` is the one being edited."""
    if given.keys() & {"bonus", "seriesbonus"}:
        await _require_treasurer(call)
    chosen = typed(
        ChosenTerms, {name: value for name, value in given.items() if name not in ("bonus", "mode")}
    )
    if "start" in chosen:  # A series keeps the zone that its time was given in.
        chosen["timezone"] = call.settings.timezone
    if "bestof" in chosen:
        chosen["bestof"] = int(chosen["bestof"])
    if chosen.get("repeat") == NO_REPEAT:
        chosen["repeat"] = ""
    if tuple(chosen.get("teams", ())) == BY_CHAT and not await is_paired(call):
        raise Refusal("bad_option", "not_paired")
    _fit_to_game(call, chosen, given.get("mode"), before)
    return chosen


def _fit_to_game(call: Call, chosen: ChosenTerms, mode_name: str | None, before: CupView | None) -> None:
    """Add the options and time that the game's tables need, and refuse what it cannot play."""
    after: Data = {"format": "knockout", "every": 0, "bestof": 1, **(before or {}), **chosen}
    plugin = call.services[Games][after["game"]]
    rules, mode = plugin.rules[-1], _mode(plugin, mode_name, before)
    own_timeout = mode.timeout if mode else None
    usual, least = own_timeout or rules.event_timeout, own_timeout or rules.least_timeout
    if "game" in chosen:
        call.require_game_on(chosen["game"])
    is_new_game = before is None or "game" in chosen or mode != plugin.cup_mode(before["options"])
    if is_new_game:
        chosen["options"] = {**rules.event_options, **(mode.options if mode else {})}
    every = after["every"] if after["format"] in LEAGUES else 0
    if is_new_game or (before and every != before["every"]):
        turns = int(mode.options.get("turns", rules.event_turns)) if mode else rules.event_turns
        in_league = max(least, _league_timeout(every, turns * after["bestof"]))
        chosen.setdefault("timeout", in_league if every else usual)
    if chosen.get("timeout", least) < least:
        raise Refusal("out_of_range", "duration", option="timeout", least=least, most=LONGEST_TIMEOUT)
    if after["format"] == "heats" and not rules.has_heats:
        raise Refusal("bad_option", "no_heats")


def _game_with(call: Call, mode: str | None) -> str | None:
    """The game that has this mode, if only one has."""
    games = call.services[Games].values()
    found = [game.name for game in games for each in game.cup_modes if each.name == mode]
    return found[0] if len(found) == 1 else None


def _mode(game: Plugin, name: str | None, before: CupView | None) -> CupMode | None:
    """The mode that is named, or else the one that the tournament has, if its game stays."""
    if name is None:
        return game.cup_mode(before["options"]) if before and before["game"] == game.name else None
    modes = {USUAL_MODE: None} | {mode.name: mode for mode in game.cup_modes}
    if name not in modes:
        raise Refusal("bad_option", "choice", option="mode", choices=list(modes))
    return modes[name]


def _league_timeout(period: int, turns: int) -> int:
    """A round number that lets so many turns end within the period, with a tenth to spare."""
    seconds = min(period * 9 // 10 // turns, LONGEST_TIMEOUT)
    unit = next((each for each in (86400, 3600, 60) if seconds >= 3 * each), 1)
    return seconds - seconds % unit


async def _require_treasurer(call: Call) -> None:
    if not is_treasurer(call.treasurer, call.player, manager=await call.is_manager()):
        raise Refusal("not_allowed", "treasurer")
