"""Joining this chat to another's hall, and parting again."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.codes import code_lines, code_view, enter_button, entered_ref, issued_ref
from bots.dispatch.commands import Access, Command
from bots.dispatch.feature import Features, RefusalWording
from bots.dispatch.options import Option, Phrase
from bots.dispatch.platform import platform_title
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Bold, Code, Joined, Text, When, chips, msg, nmsg
from core.engine.journal import Outcome
from core.halls.guests import Part
from core.halls.pairing import PAIRING, ConfirmPairing, PairingView, Whence
from core.halls.state import Guest
from core.machines.follow_ups import carrying
from core.machines.ids import CHANNEL_ID_LENGTH
from core.machines.machine import Move, Ref, typed
from core.machines.refusals import Refusal
from core.store.directory import NO_HALL
from core.store.reads import OPEN_BOARDS, HoldingsOf, Listed, Names

OPEN_SHOWN = 5


async def pair(call: Call) -> Outcome:
    args = Whence(hall=call.hall, chat=call.visit.chat, channel=call.visit.channel)
    if call["confirm"]:
        ref = Ref(PAIRING, call["confirm"])
        host = typed(PairingView, await code_view(call, ref))["hall"]
        confirmed = ConfirmPairing(
            **args, platform=call.request.platform.name, fresh_channel=_fresh_channel(call)
        )
        follow_ups = [
            due
            for each in call.services[Features]
            if each.on_pairing
            for due in await each.on_pairing(call, host)
        ]
        return await call.submit(ref, Move("confirm", args={**confirmed, **carrying(follow_ups)}), NO_HALL)
    if call["code"]:
        if await _guests(call):
            raise Refusal("not_allowed", "paired_already")
        return await call.submit(await entered_ref(call, PAIRING), Move("enter", args=args), NO_HALL)
    return await call.submit(issued_ref(call, PAIRING), Move("issue", args=args, creates=PAIRING), NO_HALL)


async def pair_receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    if outcome.move == "confirm":
        return Card([msg("The chats are paired.")], quiet=True)
    view = typed(PairingView, await code_view(call, outcome.ref))
    if outcome.move == "enter":
        return await _confirmation(call, outcome.ref, view)
    lines: list[Text] = [
        msg(
            "A manager of the other chat sends {command} there, with this code:", command=Code("/admin pair")
        ),
        *code_lines(call, view["expires"]),
        msg(
            "Give it only to someone you trust. Their players' chips all come into this hall, "
            "and their managers will manage it too."
        ),
    ]
    return Card(lines, msg("Pair another chat with this hall"), [[enter_button("admin pair")]])


async def _confirmation(call: Call, ref: Ref, view: PairingView) -> Card:
    held = await call.read(HoldingsOf(call.hall))
    issuer = (await call.read(Names(view["hall"], [view["issuer"]], ""))).get(view["issuer"])
    lines: list[Text] = [
        msg("This chat will join the hall that {name} manages.", name=issuer.name if issuer else "?"),
        nmsg(
            "{n} wallet with {chips}, and the house's {house}, carry over. So do ratings and bars.",
            "{n} wallets with {chips}, and the house's {house}, carry over. So do ratings and bars.",
            held.wallets,
            chips=chips(held.chips),
            house=chips(held.house),
        ),
        msg(
            "That hall's settings and treasurer take over. This hall's ended matches can no longer be opened."
        ),
        msg(
            "Each chat will see the other's tables, cups and players' names, and the managers of both manage."
        ),
        msg("If you unpair later, every wallet stays with that hall."),
    ]
    if (await call.services.settings_of(view["hall"])).public:
        lines.append(Bold(msg("That hall is public: anyone can see its players and matches on the web.")))
    if busy := await call.read(Listed(call.hall, OPEN_BOARDS, limit=OPEN_SHOWN)):
        lines.append(Bold(busy_line([each.id for each in busy])))
    confirm = Button(msg("Confirm"), "admin pair", {"confirm": ref.id}, replaces=True, style="danger")
    return Card(lines, msg("Join another hall?"), [[confirm]])


async def unpair(call: Call) -> Card | Outcome:
    if call["confirm"]:
        part = Part(
            guest=call["confirm"], fresh_hall=call.services.entropy.id(), fresh_channel=_fresh_channel(call)
        )
        return await call.administer("part", part)
    guests, own = await _guests(call), call.visit.chat
    if not guests:
        raise Refusal("not_allowed", "not_paired")
    lines: list[Text] = [
        msg("The chat that leaves starts afresh in a hall of its own, with no bars and default settings."),
        msg("Every wallet stays with this hall."),
        msg("Its players lose their way to matches under way, so their turns time out."),
    ]
    buttons = []
    for number, (chat, guest) in enumerate(guests.items(), 1):
        label = msg("Unpair this chat")
        if own not in guests:
            name = platform_title(guest["platform"])
            lines.append(
                msg(
                    "{n}: a {platform} chat, paired: {when}",
                    n=number,
                    platform=name,
                    when=When(guest["since"]),
                )
            )
            label = msg("Unpair {n}", n=number)
        if own == chat or own not in guests:
            buttons.append(
                Button(
                    label, "admin unpair", {"confirm": chat}, replaces=True, once=call.token, style="danger"
                )
            )
    return Card(lines, msg("Unpair?"), rows(buttons))


async def unpair_receipt(call: Call, outcome: Outcome) -> Card:
    return Card([msg("The chats are unpaired.")], quiet=True)


async def _guests(call: Call) -> dict[str, Guest]:
    return (await call.services.hall_view(call.hall))["guests"]


def _fresh_channel(call: Call) -> str:
    return call.services.entropy.id(CHANNEL_ID_LENGTH)


CONFIRM = Option("confirm", msg("What a Confirm button stands for"), hidden=True)
COMMANDS = [
    Command(
        "admin pair",
        msg("Share one hall with another server or group"),
        pair,
        # A code typed in a group is no secret for long, but from then on it works for that chat alone.
        [Phrase("code", msg("The code from the hall to join; leave it out to get one")), CONFIRM],
        receipt=pair_receipt,
        access=Access.MANAGER,
    ),
    Command(
        "admin unpair",
        msg("Part from a paired server or group"),
        unpair,
        [CONFIRM],
        receipt=unpair_receipt,
        access=Access.MANAGER,
        in_menu=False,
    ),
]


def busy_line(still_open: Sequence[str]) -> Text:
    return msg(
        "This hall's matches and cups must end first, and {void} ends a match. Still open: {ids}.",
        void=Code("/admin void"),
        ids=Joined([Code(each) for each in still_open]),
    )


REFUSALS: RefusalWording = {
    "not_allowed.own_pairing_code": lambda d: msg(
        "That code is this hall's own. Enter it in the other chat."
    ),
    "not_allowed.paired_already": lambda d: msg(
        "This chat is paired already, so it can join no other hall. Give the other chat a code instead."
    ),
    "not_allowed.too_many_chats": lambda d: msg("A hall can have at most {most} chats.", most=d["most"]),
    "not_allowed.not_paired": lambda d: msg("There is no such pairing to undo."),
    "not_allowed.founder": lambda d: msg("Only the chat that founded the hall can unpair another."),
    "wrong_phase.hall_busy": lambda d: busy_line(d["open"]),
}
