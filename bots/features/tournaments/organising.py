"""The commands for running a tournament: its start, its roster, its results and its clocks."""

from collections.abc import Awaitable, Callable, Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Command
from bots.dispatch.options import Number, Option
from bots.dispatch.player_option import PICKER_SIZE, Player
from bots.dispatch.reasons import REASON
from bots.dispatch.requests import Audience
from bots.features.tournaments import cards, creating
from bots.features.tournaments.contacts import details_of
from bots.features.tournaments.names import table_name, title
from bots.features.tournaments.options import Delay, Entrant, TableId, Tournament, tournament_view
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Sentence, Text, When, Who, Words, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.machines.machine import Fields, Move
from core.machines.refusals import Refusal
from core.tournaments.cup import BEFORE_START, ENDED, tournament_ref
from core.tournaments.moves import Award, ByOrganiser, Drop, PostponeTable, Reinstate, SetSeed
from core.tournaments.series import RESTING
from core.tournaments.tables import LONGEST_POSTPONEMENT
from core.tournaments.terms import MAX_SIZE
from core.tournaments.view import CupView, has_entered

ORGANISERS = msg("its organiser and managers")
OUT = ("dropped", "no_show")
SUBSTITUTE = Player("substitute", msg("Who takes their place"))


async def edit(call: Call) -> Outcome:
    return await _submit(call, "edit", await creating.changes(call, await _own_cup(call)))


async def drop(call: Call) -> Outcome:
    return await _submit(call, "drop", Drop(player=call["player"]))


async def award(call: Call) -> Card | Outcome:
    _require_unbarred(call, call["player"])
    view = await _own_cup(call)
    if call["choosing"]:
        return _ask_for_table(call, view)
    args = Award(player=call["player"], match=call["match"], begun=await _begun(call, view))
    return await _submit(call, "award", args)


async def add(call: Call) -> Outcome:
    await _own_cup(call)
    return await _submit(call, "add", {**await details_of(call, call["player"]), "player": call["player"]})


async def substitute(call: Call) -> Card | Outcome:
    view = await _own_cup(call)
    if call["substitute"] is None:
        return await _ask_for_substitute(call, view)
    named = {**call.given("player", "substitute"), "begun": await _begun(call, view)}
    return await _submit(call, "replace", {**await details_of(call, call["substitute"]), **named})


async def reinstate(call: Call) -> Outcome:
    _require_unbarred(call, call["player"])
    begun = await _begun(call, await _own_cup(call))
    return await _submit(call, "reinstate", Reinstate(player=call["player"], begun=begun))


async def seed(call: Call) -> Outcome:
    return await _submit(call, "seed", SetSeed(player=call["player"], place=call["place"]))


async def postpone(call: Call) -> Outcome:
    return await _submit(call, "postpone", PostponeTable(match=call["match"], seconds=call["by"]))


async def menu(call: Call) -> Card:
    """A button for each thing that the organiser can do now."""
    view = await _own_cup(call)
    if view["phase"] in ENDED:
        raise Refusal("wrong_phase", f"cup_{view['phase']}")
    this = {"tournament": view["id"]}
    if call["cancelling"]:
        yes = Button(msg("Yes, call it off"), "tournament cancel", this, replaces=True, style="danger")
        no = Button(msg("Back"), "tournament organise", this, replaces=True)
        return Card([msg("Call it off, and give every fee back?")], title(view), [[yes, no]])
    is_early = view["phase"] in BEFORE_START
    acts = [
        ("start", msg("Start now"), is_early),
        ("pause", msg("Pause"), view["phase"] == "running"),
        ("resume", msg("Resume"), view["phase"] == "paused"),
        ("add", msg("Add a player"), is_early or view["lateEntry"]),
        ("seed", msg("Set a seed"), is_early),
        ("replace", msg("Replace a player"), True),
        ("drop", msg("Drop a player"), True),
        ("reinstate", msg("Bring someone back"), any(each["status"] in OUT for each in view["entrants"])),
        ("award", msg("Award a table"), not is_early),
        ("postpone", msg("Postpone a table"), not is_early and view["format"] != "arena"),
        ("skip", msg("Skip this edition"), is_early and bool(view["repeat"])),
    ]
    buttons = [
        Button(label, f"tournament {act}", {**this, "choosing": 1} if act == "award" else this, replaces=True)
        for act, label, fits in acts
        if fits
    ]
    buttons.append(
        Button(msg("Call it off…"), "tournament organise", {**this, "cancelling": 1}, replaces=True)
    )
    return Card(
        [msg("Whatever you do here is announced.")], title(view), rows(buttons, 2 if len(buttons) < 9 else 3)
    )


async def receipt(call: Call, outcome: Outcome) -> Card:
    """What an organiser is told after a move."""
    assert outcome.ref is not None
    view = await tournament_view(call, outcome.ref.id)
    if any(event.name == "invited" for event in outcome.events):
        return Card([msg("I have asked them. They are not in until they press Join.")], data=view)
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


def _ask_for_table(call: Call, view: CupView) -> Card:
    own = [each for each in reversed(view["tables"]) if each["match"] and call["player"] in each["players"]]
    if not own:
        raise Refusal("not_seated", "no_table")
    given = call.carried("player", "tournament")
    buttons = [
        Button(table_name(table), "tournament award", {**given, "match": table["match"] or ""}, replaces=True)
        for table in own[:PICKER_SIZE]
    ]
    question = msg("Which table has {player} won? The latest comes first.", player=Who(call["player"]))
    return Card([question], title(view), rows(buttons, 3), private=True)


async def _ask_for_substitute(call: Call, view: CupView) -> Card:
    """The usual picker's buttons have no room for two players."""
    given, named = call.carried(), await SUBSTITUTE.suggestions(call)
    buttons = [
        Button(label, "tournament replace", {**given, "substitute": value}, replaces=True)
        for label, value in named
        if not has_entered(view, value.removeprefix("#"))
    ]
    buttons.append(Button(msg("Other…"), "tournament replace", given, asks=["substitute"], replaces=True))
    question = msg("Who takes the place of {player}?", player=Who(call["player"]))
    return Card([question], title(view), rows(buttons), private=True)


async def _own_cup(call: Call) -> CupView:
    """The call's tournament, if the caller may run it. Its rules check that too, but only at the end."""
    view = await tournament_view(call, call["tournament"])
    if view["organiser"] != call.player and not await call.is_manager():
        raise Refusal("not_allowed", "organiser", player=view["organiser"])
    return view


async def _begun(call: Call, view: CupView) -> list[str]:
    """The open tables at which someone has moved."""
    tables = [
        await call.table_view(each["match"]) for each in view["tables"] if each["open"] and each["match"]
    ]
    return [table["id"] for table in tables if table["acted"]]


def _require_unbarred(call: Call, player: str) -> None:
    if player in call.barred:
        raise Refusal("not_allowed", "other_barred", player=player)


async def _submit(call: Call, name: str, args: Fields | None = None) -> Outcome:
    """Make a move that the tournament takes only from its organiser or a manager."""
    rights = ByOrganiser(manager=await call.is_manager())
    move = Move(name, args={**rights, **(args or {})})
    return await call.submit(tournament_ref(call["tournament"]), move, logged=True)


def _command(
    name: str,
    description: Sentence,
    options: Sequence[Option],
    run: Callable[[Call], Awaitable[Card | Outcome]] | None = None,
) -> Command:
    return Command(
        f"tournament {name}",
        description,
        run or (lambda call: _submit(call, name)),
        options,
        receipt=receipt,
        in_menu=False,
        only_for=ORGANISERS,
        chat_only=True,
    )


def commands(plugins: Sequence[Plugin]) -> list[Command]:
    any_cup = Tournament(follows_options=True)
    early = replace(any_cup, prefer=[lambda view, player: view["phase"] in BEFORE_START])
    started = replace(any_cup, prefer=[lambda view, player: view["phase"] not in BEFORE_START])
    open_to_entries = Tournament(
        prefer=[lambda view, player: view["phase"] in BEFORE_START or view["lateEntry"]]
    )
    stopped = Tournament(
        prefer=[lambda view, player: view["phase"] in ("paused", "cancelled"), *started.prefer], also=RESTING
    )
    entrant = Entrant("player", msg("Which entrant"), required=True)
    still_in = replace(entrant, where=lambda each: each["status"] not in OUT and not each["knockedOut"])
    table = TableId("match", msg("The table; their latest, if left out"))
    return [
        _command("start", msg("Start your tournament now"), [early]),
        _command(
            "edit",
            msg("Change a tournament that is still in sign-up"),
            [*creating.term_options(plugins), early, *creating.named_options(plugins)],
            edit,
        ),
        _command("skip", msg("Call off one edition of a series, with refunds"), [early]),
        _command(
            "add",
            msg("Enter someone, or ask them if there is a fee"),
            [Player("player", msg("Who to enter"), required=True), open_to_entries],
            add,
        ),
        _command(
            "seed",
            msg("Set an entrant's seed"),
            [entrant, Number("place", msg("Their seed, from 1"), 1, MAX_SIZE, required=True), early],
            seed,
        ),
        _command(
            "replace",
            msg("Hand an entrant's place to a substitute"),
            [entrant, SUBSTITUTE, any_cup, REASON],
            substitute,
        ),
        _command("drop", msg("Remove an entrant"), [still_in, any_cup, REASON], drop),
        _command(
            "reinstate",
            msg("Bring back someone who was dropped"),
            [replace(entrant, where=lambda each: each["status"] in OUT), started, REASON],
            reinstate,
        ),
        _command(
            "award",
            msg("Name a table's winner, or correct a result"),
            [
                replace(entrant, description=msg("The winner")),
                table,
                started,
                Number("choosing", msg("Which table"), hidden=True),
                REASON,
            ],
            award,
        ),
        _command(
            "postpone",
            msg("Give one table more time"),
            [
                replace(table, description=msg("Which table"), required=True, open_only=True),
                Delay("by", msg("How much more time"), 1, LONGEST_POSTPONEMENT, required=True),
                started,
                REASON,
            ],
            postpone,
        ),
        _command("pause", msg("Stop every clock of a tournament"), [started]),
        _command("resume", msg("Restart a paused tournament, or a resting series"), [stopped]),
        _command("cancel", msg("Call off a tournament, with refunds"), [Tournament(), REASON]),
        Command(
            "tournament organise",
            msg("Organise…"),
            menu,
            [Tournament(), Number("cancelling", msg("Call it off…"))],
            hidden=True,
            chat_only=True,
        ),
    ]
