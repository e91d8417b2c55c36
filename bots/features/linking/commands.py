"""Making one player of a person's Discord and Telegram accounts."""

from itertools import permutations

from bots.dispatch.belongings import belongings, leaving, memberships
from bots.dispatch.call import Call
from bots.dispatch.codes import code_lines, code_view, enter_button, entered_ref, issued_ref
from bots.dispatch.commands import Command
from bots.dispatch.feature import Features, RefusalWording
from bots.dispatch.options import Choice, Option, Phrase
from bots.dispatch.platform import platform_title
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Text, Who, msg
from core.engine.journal import Outcome
from core.frozen import replace
from core.halls.guests import AboutPlatform
from core.machines.follow_ups import carrying
from core.machines.machine import Data, Move, Ref, typed
from core.machines.refusals import Refusal
from core.players.linking import LINK, ConfirmLink, LinkView
from core.store.directory import NO_HALL
from core.store.reads import AccountsOf, Listed
from core.store.writes import KnowPerson


async def link(call: Call) -> Card | Outcome:
    person = call.request.person
    ref = await entered_ref(call, LINK) if call["code"] else None
    call.visit = replace(
        call.visit, player=await call.services.store.run(KnowPerson(person, call.services.entropy.id()))
    )
    args = AboutPlatform(platform=person.platform)
    if ref:
        issuer = (await _link_view(call, ref))["issuer"]
        if issuer != call.player and await _platforms(call, issuer) & await _platforms(call, call.player):
            raise Refusal("not_allowed", "same_platform")
        return await call.submit(ref, Move("enter", args=args))
    for waiting in await call.read(Listed(NO_HALL, [LINK], call.player, limit=1)):
        if (view := await _link_view(call, waiting))["expires"] > call.services.clock.now():
            return _question(call, view)
    return await call.submit(issued_ref(call, LINK), Move("issue", args=args, creates=LINK))


async def answer(call: Call) -> Card | Outcome:
    ref = Ref(LINK, call["link"] or "")
    view = await _link_view(call, ref)
    if call.player not in (view["issuer"], view["partner"]):
        raise Refusal("no_such_code")
    if call["answer"] is None:
        if view["phase"] == "confirmed":
            return _question(call, view)
        waiting = view["phase"] in ("issued", "entered") and view["expires"] > call.services.clock.now()
        raise Refusal("too_early", "link") if waiting else Refusal("no_such_code")
    last = call["answer"] == "confirm" and view["phase"] == "confirmed" and call.player == view["issuer"]
    return await call.submit(ref, Move(call["answer"], args=await _succession(call, view) if last else {}))


async def _succession(call: Call, view: LinkView) -> Data:
    """The last move's arguments. The side that is busy lives on, or else the one that has more to lose."""
    ways = []
    for heir, player in permutations((view["issuer"], view["partner"] or "")):
        halls = await memberships(call, player)
        if not (going := await belongings(call, halls)).is_busy:
            ways.append((going.would_close, heir, halls))
    if not ways:
        raise Refusal("already_seated", "both_playing")
    _, heir, halls = min(ways, key=lambda way: way[0])
    features = call.services[Features]
    follow_ups = [
        due
        for hall in halls
        for each in features
        if each.on_linking
        for due in await each.on_linking(call, hall, heir)
    ]
    return {
        **ConfirmLink(heir=heir, halls=[await leaving(call, each) for each in halls]),
        **carrying(follow_ups),
    }


async def _link_view(call: Call, ref: Ref) -> LinkView:
    return typed(LinkView, await code_view(call, ref))


async def _platforms(call: Call, player: str) -> set[str]:
    return {account.platform for account in await call.read(AccountsOf(player))}


async def receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    view = await _link_view(call, outcome.ref)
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
            platform = platform_title(view["platforms"][0])
            return Card(
                [msg("One step is left: go back to {platform}, and press Continue.", platform=platform)]
            )
        case "declined":
            return Card([msg("Nothing was linked, and the code no longer works.")])
    return Card([msg("Your accounts are linked. In each hall you now have one wallet and one record.")])


def _question(call: Call, view: LinkView) -> Card:
    other = int(call.player == view["issuer"])
    lines: list[Text] = [
        msg(
            "Is {name} on {platform} you?",
            name=Who((view["partner"] or "") if other else view["issuer"]),
            platform=platform_title(view["platforms"][other]),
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

REFUSALS: RefusalWording = {
    "not_allowed.own_link_code": lambda d: msg(
        "That code is this account's own. Enter it from your other one."
    ),
    "not_allowed.same_platform": lambda d: msg(
        "A player has one account on each platform, so these cannot be linked."
    ),
    "already_seated.both_playing": lambda d: msg(
        "Both accounts are in a match or cup, and nobody may hold two seats. Finish those of one first."
    ),
    "try_again.link": lambda d: msg("Your other account has only just confirmed. Press Confirm again."),
    "too_early.link": lambda d: msg("Enter the code from your other account and confirm there first."),
}
