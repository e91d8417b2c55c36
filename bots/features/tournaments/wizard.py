"""Setting up a tournament by buttons, one question at a time. The answers wait in a stored draft."""

from collections.abc import Sequence

from bots.dispatch.access import is_organiser
from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Choice, Number, Option
from bots.features.tournaments import creating
from bots.features.tournaments.creating import NO_REPEAT
from bots.features.tournaments.names import FORMATS
from bots.features.tournaments.organising import receipt as opened
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Lasting, Text, When, chips, msg
from core.engine.journal import Outcome
from core.frozen import frozen, replace
from core.machines.machine import Data, Move, typed
from core.machines.refusals import Refusal
from core.tournaments.cup import LEAGUES, tournament_ref
from core.tournaments.drafts import Answer, DraftView, draft_ref

FEES = (0, 10, 50, 100)
EVENING, SEASON = "evening", "season"
NOT_TERMS = ("purpose", "unscheduled")
# What each question's answer sets, in the order that they are asked. Back takes away the last.
STEPS = (
    ("game", "mode"),
    ("purpose",),
    ("format", "third"),
    ("every", "lasts"),
    ("teams",),
    ("fee",),
    ("start", "unscheduled"),
    ("repeat",),
)


@frozen
class Question:
    lines: Sequence[Text]
    buttons: Sequence[Button]


def _answer(label: Text, **options: str | int) -> Button:
    return Button(label, "cup", options, replaces=True)


def _form(label: Text, option: str) -> Button:
    return Button(label, "cup", asks=[option], replaces=True)


async def begin(call: Call) -> Card:
    if not await is_organiser(call):
        await creating.require_no_cup_of_own(call)
    return await _card(call, {"token": "", "answers": {}})


async def step(call: Call) -> Card | Outcome:
    """Take an answer. The name comes last, and opens the tournament.

    A button with no `draft` begins one, with all the answers that it holds.
    """
    given = call.given(*(name for name in call.values if name not in ("draft", "back")))
    answers = (await _draft(call))["answers"] if call["draft"] else {}
    if call["back"]:
        given = dict.fromkeys(next((each for each in reversed(STEPS) if answers.keys() & each), ()))
    elif "name" in given and "game" in (answers := answers | given) and not _has_passed(call, answers):
        terms = {key: answers[key] for key in answers if key not in NOT_TERMS}
        return await creating.create(call, terms, call["draft"])
    elif not given:
        return await begin(call)
    given.pop("name", None)
    if given.get("unscheduled"):
        given |= {"start": None, "repeat": None}
    # It becomes the tournament's id, so that one draft cannot open two.
    token = call["draft"] or (await call.unused_ref("tournament")).id
    args = Answer(token=token, answers=given, is_first=not call["draft"])
    return await call.submit(draft_ref(call.hall, call.player), Move("answer", args=args, creates="draft"))


async def receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    if outcome.move != "answer":
        return await opened(call, outcome)
    return await _card(call, typed(DraftView, await call.view(outcome.ref) or {}))


async def _draft(call: Call) -> DraftView:
    view = await call.view(draft_ref(call.hall, call.player))
    if view is None or view["token"] != call["draft"]:
        raise Refusal("too_late", "old_draft")
    if await call.view(tournament_ref(view["token"])):
        raise Refusal("too_late", "draft_used")
    return typed(DraftView, view)


async def _card(call: Call, draft: DraftView) -> Card:
    question = await _question(call, draft["answers"])
    buttons = [*question.buttons, *([_answer(msg("Back"), back=1)] if draft["answers"] else [])]
    buttons = [replace(each, options={**each.options, "draft": draft["token"]}) for each in buttons]
    return Card(question.lines, msg("New tournament"), rows(buttons, 3), private=True)


async def _question(call: Call, answers: Data) -> Question:
    if "game" not in answers:
        games = call.services[Games].switched_on(call.settings)
        usual = [_answer(game.title, game=game.name) for game in games]
        modes = [
            _answer(mode.title, game=game.name, mode=mode.name) for game in games for mode in game.cup_modes
        ]
        return Question([msg("Which game?")], [*usual, *modes])
    if "format" not in answers:
        return _which_format(call.services[Games][answers["game"]], answers.get("purpose"))
    if question := await _about_format(call, answers):
        return question
    is_official = await is_organiser(call)
    if "fee" not in answers and is_official:
        fees = [fee for fee in FEES if fee <= call.settings.max_amount]
        buttons = [_answer(chips(fee) if fee else msg("Free"), fee=fee) for fee in fees]
        return Question([msg("What does it cost to enter? The fees are the prizes.")], buttons)
    if not answers.keys() & {"start", "unscheduled"} or _has_passed(call, answers):
        soon = [_answer(msg("In 15 minutes"), start="in 15m"), _answer(msg("In an hour"), start="in 1h")]
        others = [_form(msg("Other…"), "start"), _answer(msg("When I say"), unscheduled=1)]
        passed = [msg("That time has passed. Pick a later one.")] if "start" in answers else []
        return Question([*passed, msg("When does it start?")], [*soon, *others])
    if "start" in answers and "repeat" not in answers and is_official and "every" not in answers:
        repeats = {
            NO_REPEAT: msg("Just once"),
            "daily": msg("Daily"),
            "weekly": msg("Weekly"),
            "fortnightly": msg("Fortnightly"),
            "monthly": msg("Monthly"),
        }
        line = msg("It starts: {when}. Should it repeat?", when=When(answers["start"]))
        return Question([line], [_answer(label, repeat=name) for name, label in repeats.items()])
    return Question([msg("Last, what is it called?")], [_form(msg("Name it…"), "name")])


def _which_format(game: Plugin, purpose: str | None) -> Question:
    meanings = {
        "knockout": msg("Knockout: lose once and you are out. The quickest."),
        "double": msg("Double elimination: out after two losses."),
        "roundrobin": msg("Round robin: everyone meets everyone. Up to 32 players."),
        "swiss": msg("Swiss: a few rounds for any number, and nobody is knocked out."),
    }
    if game.rules[-1].has_heats:
        meanings["heats"] = msg("Heats: tables of four, from which two go on.")
    names = [name for name in meanings if purpose != SEASON or name in LEAGUES]
    formats = [_answer(FORMATS[name], format=name) for name in names]
    if purpose:
        third = [_answer(msg("Knockout with third place"), format="knockout", third="on")] * (
            purpose == EVENING
        )
        return Question([msg("Which format?"), *(meanings[name] for name in names)], [*formats, *third])
    lines = [
        msg("What is it for?"),
        msg("One evening: everyone starts together, and plays to the end."),
        msg("Drop in any time: an arena, where people come and go, alone or in teams."),
        msg("A season: a league, with a round every few days."),
        msg("Or go straight to an evening's format."),
    ]
    purposes = [
        _answer(msg("One evening"), purpose=EVENING),
        _answer(msg("Drop in any time"), format="arena"),
        _answer(msg("A season"), purpose=SEASON),
    ]
    return Question(lines, [*purposes, *formats])


async def _about_format(call: Call, answers: Data) -> Question | None:
    if answers.get("purpose") == SEASON and "every" not in answers:
        periods = [_answer(Lasting(days * 86400), every=f"{days}d") for days in (1, 3, 7, 14)]
        return Question([msg("How long between rounds?")], periods)
    if answers["format"] != "arena" or "teams" in answers:
        return None
    if "lasts" not in answers:
        lengths = [_answer(Lasting(minutes * 60), lasts=f"{minutes}m") for minutes in (15, 30, 60, 120)]
        return Question([msg("How long does it last?")], lengths)
    chats = [_answer(msg("Chat against chat"), teams="chats")] if await creating.is_paired(call) else []
    buttons = [_answer(msg("No teams"), teams="off"), *chats, _form(msg("Name the teams…"), "teams")]
    return Question([msg("Is it a team battle?")], buttons)


def _has_passed(call: Call, answers: Data) -> bool:
    return "start" in answers and answers["start"] <= call.services.clock.now()


def command(plugins: Sequence[Plugin]) -> Command:
    options = [
        creating.game_option(plugins),
        creating.FORMAT,
        creating.FEE,
        creating.START,
        creating.REPEAT,
        Number("unscheduled", msg("It has no set start")),
        creating.NAME,
        creating.mode_option(plugins),
        Option("draft", msg("The draft that it answers"), by_name=True),
        Number("back", msg("Take back the last answer"), by_name=True),
        Choice("purpose", msg("What is it for?"), (EVENING, SEASON), by_name=True),
        creating.THIRD,
        creating.EVERY,
        creating.LASTS,
        creating.TEAMS,
    ]
    return Command(
        "cup", msg("New tournament"), step, options, receipt=receipt, access=Access.ORGANISER, hidden=True
    )
