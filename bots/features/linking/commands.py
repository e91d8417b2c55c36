"""Making one player of a person's Discord and Telegram accounts."""

from dataclasses import replace

from bots.dispatch.belongings import belongings
from bots.dispatch.call import Call
from bots.dispatch.codes import code_lines, code_view, enter_button, entered_ref, issued_ref
from bots.dispatch.commands import Command
from bots.dispatch.options import Choice, Option, Phrase
from bots.gamekit.news import platform_name
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Text, Who, msg
from core.engine.journal import Outcome
from core.machines.machine import Data, Move, Ref, View
from core.machines.refusals import Refusal
from core.players.linking import LINK
from core.store.directory import NO_HALL
from core.store.reads import AccountsOf, Listed
from core.store.writes import KnowPerson


async def link(call: Call) -> Card | Outcome:
    person = call.request.person
    ref = await entered_ref(call, LINK) if call["code"] else None
    call.visit = replace(
        call.visit, player=await call.services.store.run(KnowPerson(person, call.services.entropy.id()))
    )
    args = {"platform": person.platform}
    if ref:
        issuer = (await code_view(call, ref))["issuer"]
        if issuer != call.player and await _platforms(call, issuer) & await _platforms(call, call.player):
            raise Refusal("not_allowed", "same_platform")
        return await call.submit(ref, Move("enter", args=args))
    for waiting in await call.read(Listed(NO_HALL, [LINK], call.player, limit=1)):
        if (view := await code_view(call, waiting))["expires"] > call.services.clock.now():
            return _question(call, view)
    return await call.submit(issued_ref(call, LINK), Move("issue", args=args, creates=LINK))


async def answer(call: Call) -> Card | Outcome:
    ref = Ref(LINK, call["link"] or "")
    view = await code_view(call, ref)
    if call.player not in (view["issuer"], view["partner"]):
        raise Refusal("no_such_code")
    if call["answer"] is None:
        if view["phase"] == "confirmed":
            return _question(call, view)
        waiting = view["phase"] in ("issued", "entered") and view["expires"] > call.services.clock.now()
        raise Refusal("too_early", "link") if waiting else Refusal("no_such_code")
    last = call["answer"] == "confirm" and view["phase"] == "confirmed" and call.player == view["issuer"]
    return await call.submit(ref, Move(call["answer"], args=await _succession(call, view) if last else {}))


async def _succession(call: Call, view: View) -> Data:
    """The side with seats lives on, or else the one with more pots, since neither can change hands."""
    ways = []
    for heir, player in ((view["issuer"], view["partner"]), (view["partner"], view["issuer"])):
        halls = await belongings(call, player)
        if not any(each["busy"] for each in halls):
            ways.append({"heir": heir, "halls": halls})
    if not ways:
        raise Refusal("already_seated", "both_playing")
    return min(ways, key=lambda way: sum(len(each["pots"]) for each in way["halls"]))


async def _platforms(call: Call, player: str) -> set[str]:
    return {account.platform for account in await call.read(AccountsOf(player))}


async def receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    view = await code_view(call, outcome.ref)
    match outcome.events[0].name:
        case "issued":
            lines: list[Text] = [
                msg(
                    "From your other account, send me {link} in private, with this code:", link=Code("/link")
                ),
                *code_lines(call, view["expires"]),
                msg("Confirm there, then press Continue here. Never give the code to anyone else."),
            ]
            go_on = Button(msg("Continue"), "linking", {"link": view["id"]}, style="primary")
            return Card(lines, msg("Link your accounts"), [[go_on, enter_button("link")]])
        case "entered":
            return _question(call, view)
        case "confirmed":
            platform = platform_name(view["platforms"][0])
            return Card(
                [msg("One step is left: go back to {platform}, and press Continue.", platform=platform)]
            )
        case "declined":
            return Card([msg("Nothing was linked, and the code no longer works.")])
    return Card([msg("Your accounts are linked. In each hall you now have one wallet and one record.")])


def _question(call: Call, view: View) -> Card:
    other = int(call.player == view["issuer"])
    lines: list[Text] = [
        msg(
            "Is {name} on {platform} you?",
            name=Who(view["partner" if other else "issuer"]),
            platform=platform_name(view["platforms"][other]),
        ),
        msg(
            "The two accounts will be one player, and either can spend all the chips. This cannot be undone."
        ),
    ]
    buttons = [
        Button(
            msg("Confirm"),
            "linking",
            {"link": view["id"], "answer": "confirm"},
            replaces=True,
            style="danger",
        ),
        Button(msg("That is not me"), "linking", {"link": view["id"], "answer": "decline"}, replaces=True),
    ]
    return Card(lines, msg("Link your accounts?"), [buttons])


COMMANDS = [
    Command(
        "link",
        msg("Make one player of your Discord and Telegram accounts"),
        link,
        [Phrase("code", msg("The code from your other account; leave it out to get one"), secret=True)],
        receipt=receipt,
        personal=True,
    ),
    Command(
        "linking",
        msg("Confirm or decline a link"),
        answer,
        [Option("link", msg("Which link")), Choice("answer", msg("Your answer"), ["confirm", "decline"])],
        receipt=receipt,
        hidden=True,
        personal=True,
    ),
]
