"""The commands for organisers: creating a tournament, changing it and correcting its results."""

from collections.abc import Sequence
from dataclasses import replace

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.options import Amount, Choice, Duration, Number, Option, Phrase
from bots.dispatch.player_option import Player
from bots.dispatch.requests import Audience
from bots.features.tournaments import cards
from bots.features.tournaments.options import FORMAT_WORDS, Prizes, Start, Tournament, tournament_view
from bots.gamekit.plugin import Games, Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Sentence, Text, When, Words, chips, msg
from core.engine.journal import Outcome
from core.halls.house import is_treasurer
from core.machines.machine import Fields, Move, typed
from core.machines.refusals import Refusal
from core.tournaments.cup import BEFORE_START, tournament_ref
from core.tournaments.formats import FORMATS
from core.tournaments.moves import Award, ByOrganiser, ChosenTerms, Drop, Edit, OpenCup
from core.tournaments.terms import MAX_ROUNDS, MAX_SIZE, PERIOD_DAYS
from core.tournaments.view import CupView

TERMS = (
    "name",
    "game",
    "format",
    "fee",
    "prizes",
    "size",
    "start",
    "checkin",
    "repeat",
    "bestof",
    "rounds",
    "timeout",
)
LONGEST_TIMEOUT = 2 * 86400
FEES = (0, 10, 50, 100)
NO_REPEAT = "no"
ORGANISERS = msg("its organiser and managers")
NAME = Phrase("name", msg("What it is called"), longest=48)
FORMAT = Choice("format", msg("Knockout, if left out"), FORMATS, FORMAT_WORDS)
FEE = Amount("fee", msg("Chips that each entrant pays into the prize pool"), share_of=None)
START = Start("start", msg("Like friday 19:00, 7pm, in 2h or 2027-03-21 19:00"))
REPEAT = Choice("repeat", msg("Open the next one when this one starts"), [*PERIOD_DAYS, NO_REPEAT])


async def new(call: Call) -> Card | Outcome:
    if not call.given(*TERMS, "bonus"):
        return await wizard(call)
    if call["game"] is None:
        raise Refusal("bad_option", "choice", option="game", choices=list(call.services[Games]))
    title = call.services[Games][call["game"]].title
    default_name = Words(call.settings.language).plain(msg("{game} cup", game=title))
    args = OpenCup(terms={"name": default_name, **_terms(call, None)}, channel=call.visit.channel)
    if call.given("bonus"):
        args["bonus"] = await _bonus(call)
    ref = await call.unused_ref("tournament")
    return await call.submit(
        ref, Move("open", args=args, creates="tournament", secret=call.services.entropy.secret())
    )


async def wizard(call: Call) -> Card | Outcome:
    """Set up a tournament by buttons, one question at a time.

    The name comes last, because it is too long for a button to carry.
    """
    chosen = call.carried("game", "format", "fee", "start", "repeat", "unscheduled")

    def ask(question: Text, option: str, answers: Sequence[tuple[Text, str | int]], *others: Button) -> Card:
        buttons = [Button(label, "cup", {**chosen, option: value}, replaces=True) for label, value in answers]
        return Card([question], msg("New tournament"), rows([*buttons, *others], 3), private=True)

    def form(label: Text, option: str) -> Button:
        return Button(label, "cup", chosen, asks=[option], replaces=True)

    if "game" not in chosen:
        return ask(
            msg("Which game?"),
            "game",
            [(game.title, game.name) for game in call.services[Games].switched_on(call.settings)],
        )
    if "format" not in chosen:
        has_heats = call.services[Games][call["game"]].rules[-1].has_heats
        return ask(
            msg("Which format?"),
            "format",
            [(cards.FORMATS[name], name) for name in FORMATS if has_heats or name != "heats"],
        )
    if "fee" not in chosen:
        fees = [(chips(fee) if fee else msg("Free"), fee) for fee in FEES if fee <= call.settings.max_amount]
        return ask(msg("What does it cost to enter? The fees are the prizes."), "fee", fees)
    if "start" not in chosen and "unscheduled" not in chosen:
        unscheduled = Button(msg("When I say"), "cup", {**chosen, "unscheduled": 1}, replaces=True)
        soon = [(msg("In 15 minutes"), "in 15m"), (msg("In an hour"), "in 1h")]
        return ask(msg("When does it start?"), "start", soon, form(msg("Other…"), "start"), unscheduled)
    if "start" in chosen and "repeat" not in chosen:
        question = msg("It starts: {when}. Should it repeat?", when=When(call["start"]))
        return ask(
            question,
            "repeat",
            [(msg("Just once"), NO_REPEAT), (msg("Daily"), "daily"), (msg("Weekly"), "weekly")],
        )
    if not call.given("name"):
        return ask(msg("Last, what is it called?"), "name", [], form(msg("Name it…"), "name"))
    return await new(call)


async def edit(call: Call) -> Outcome:
    view = await tournament_view(call, call["tournament"])
    if not call.given(*TERMS, "bonus"):
        raise Refusal("bad_option", "nothing_to_edit")
    args = Edit(terms=_terms(call, view))
    if call.given("bonus"):
        args["bonus"] = await _bonus(call)
    return await _submit_as_organiser(call, "edit", args)


async def drop(call: Call) -> Outcome:
    return await _submit_as_organiser(call, "drop", Drop(player=call["player"]))


async def award(call: Call) -> Outcome:
    view = await tournament_view(call, call["tournament"])
    tables = [
        await call.table_view(table["match"]) for table in view["tables"] if table["open"] and table["match"]
    ]
    begun = [table["id"] for table in tables if table["acted"]]
    args = Award(player=call["player"], match=call["match"] and call["match"].lower(), begun=begun)
    return await _submit_as_organiser(call, "award", args)


async def _submit_as_organiser(call: Call, name: str, args: Fields | None = None) -> Outcome:
    """Make a move that the tournament takes only from its organiser or a manager."""
    rights = ByOrganiser(manager=await call.is_manager())
    return await call.submit(tournament_ref(call["tournament"]), Move(name, args={**rights, **(args or {})}))


async def receipt(call: Call, outcome: Outcome) -> Card:
    """What an organiser is told after a move."""
    assert outcome.ref is not None
    view = await tournament_view(call, outcome.ref.id)
    if outcome.move not in ("open", "edit"):
        return Card([msg("Done. The channel is being told.")], data=view, quiet=True)
    lines: list[Text] = [
        msg("{name} ({id}) is open for sign-up.", name=view["name"], id=Code(view["id"])),
        cards.start_line(view),
    ]
    if view["startAt"]:  # In the hall's own zone, to show how the time was read.
        read = Words(call.language_for(Audience.PRIVATE), call.settings.timezone).plain(When(view["startAt"]))
        lines.append(
            msg("In the hall's time zone, {zone}, that is {time}.", zone=call.settings.timezone, time=read)
        )
    return Card(lines, data=view)


def _terms(call: Call, before: CupView | None) -> ChosenTerms:
    """The terms that this call gives, checked against the game. `before` is the tournament being edited."""
    chosen = typed(ChosenTerms, call.given(*TERMS))
    if "start" in chosen:  # A series keeps the zone that its time was given in.
        chosen["timezone"] = call.settings.timezone
    game = before["game"] if before and "game" not in chosen else chosen["game"]
    rules = call.services[Games][game].rules[-1]
    if "game" in chosen:
        call.require_game_on(game)
        chosen.setdefault("timeout", rules.event_timeout)
        chosen["options"] = dict(rules.event_options)
    if chosen.get("timeout", rules.least_timeout) < rules.least_timeout:
        raise Refusal(
            "out_of_range", "duration", option="timeout", least=rules.least_timeout, most=LONGEST_TIMEOUT
        )
    if chosen.get("format", before and before["format"]) == "heats" and not rules.has_heats:
        raise Refusal("bad_option", "no_heats")
    if "bestof" in chosen:
        chosen["bestof"] = int(chosen["bestof"])
    if chosen.get("repeat") == NO_REPEAT:
        chosen["repeat"] = ""
    return chosen


async def _bonus(call: Call) -> int:
    """The bonus that this call gives, if its caller may spend the house's chips."""
    if not is_treasurer(call.treasurer, call.player, manager=await call.is_manager()):
        raise Refusal("not_allowed", "treasurer")
    return int(call["bonus"])


def commands(plugins: Sequence[Plugin]) -> list[Command]:
    game = Choice("game", msg("The game to play"), [plugin.name for plugin in plugins])
    terms: list[Option] = [
        NAME,
        game,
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
    not_started = Tournament(prefer=[lambda view, player: view["phase"] in BEFORE_START])
    started = Tournament(prefer=[lambda view, player: view["phase"] not in BEFORE_START])
    player = Player("player", msg("Which entrant"), required=True)

    def simple(name: str, description: Sentence, *options: Option) -> Command:
        return Command(
            f"tournament {name}",
            description,
            lambda call: _submit_as_organiser(call, name),
            options,
            receipt=receipt,
            in_menu=name == "start",
            only_for=ORGANISERS,
        )

    wizard_options = [
        game,
        FORMAT,
        FEE,
        START,
        REPEAT,
        Number("unscheduled", msg("It has no set start")),
        NAME,
    ]
    return [
        Command(
            "tournament new",
            msg("Set up a tournament that runs itself"),
            new,
            terms,
            receipt=receipt,
            access=Access.ORGANISER,
        ),
        Command(
            "cup",
            msg("New tournament"),
            wizard,
            wizard_options,
            receipt=receipt,
            access=Access.ORGANISER,
            hidden=True,
        ),
        simple("start", msg("Start your tournament now"), not_started),
        Command(
            "tournament edit",
            msg("Change a tournament that is still in sign-up"),
            edit,
            [*terms, not_started],
            receipt=receipt,
            in_menu=False,
            only_for=ORGANISERS,
        ),
        simple("skip", msg("Call off one edition of a series, with refunds"), not_started),
        Command(
            "tournament drop",
            msg("Remove an entrant"),
            drop,
            [player, Tournament()],
            receipt=receipt,
            in_menu=False,
            only_for=ORGANISERS,
        ),
        Command(
            "tournament award",
            msg("Name a table's winner, or correct a result"),
            award,
            [
                replace(player, description=msg("The winner")),
                Option("match", msg("The table; their latest, if left out")),
                started,
            ],
            receipt=receipt,
            in_menu=False,
            only_for=ORGANISERS,
        ),
        simple("pause", msg("Stop every clock of a tournament"), started),
        simple("resume", msg("Start a paused tournament's clocks again"), started),
        simple("cancel", msg("Call off a tournament, with refunds"), Tournament()),
    ]
