"""What pairing and linking share: showing a code, and entering one."""

from bots.dispatch.call import Call
from bots.presentation.cards import Button
from bots.presentation.text import Bold, Code, Text, When, msg
from core.halls.codes import CODE_SECONDS, code_ref, new_code, no_such_code
from core.machines.machine import Ref, View
from core.machines.refusals import Refusal
from core.store.directory import NO_HALL
from core.store.port import Limit

TRIES = 5  # For each chat account, in the life of a code.


def issued_ref(call: Call, kind: str) -> Ref:
    return code_ref(call.services.vault, kind, new_code(call.services.vault, call.request.key))


def code_lines(call: Call, expires: int) -> list[Text]:
    code = new_code(call.services.vault, call.request.key)
    return [Bold(Code(code)), msg("It works once, and expires: {when}.", when=When(expires))]


def enter_button(command: str) -> Button:
    return Button(msg("Enter a code"), command, asks=["code"])


async def entered_ref(call: Call, kind: str) -> Ref:
    services = call.services
    limit = Limit(f"guess:{services.vault.mark(call.request.person.account)}", TRIES, CODE_SECONDS)
    if wait := await services.live.take([limit], services.clock.now()):
        raise Refusal("slow_down", "guessing", at=int(services.clock.now() + wait) + 1)
    ref = code_ref(services.vault, kind, call["code"])
    await code_view(call, ref)
    return ref


async def code_view(call: Call, ref: Ref) -> View:
    view = await call.services.engine.view(NO_HALL, ref)
    if view is None:
        raise no_such_code()
    return view
