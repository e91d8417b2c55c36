"""Who may use a command."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from core.halls.house import is_treasurer
from core.machines.refusals import Refusal

OPEN_CUPS = "open_cups"  # The hall setting that lets any member do what takes an organiser.


async def is_organiser(call: Call) -> bool:
    return await call.is_manager() or call.settings.organiser_role in call.request.roles


async def check_access(call: Call, command: Command) -> None:
    if call.request.signed_in and not command.works_in_browser:
        raise Refusal("not_allowed", "chat_only")
    if not call.hall and command.needs_hall and not command.personal:
        raise Refusal("not_allowed", "no_hall")
    if call.player in call.barred and not (command.when_barred or command.personal):
        end = (await call.services.hall_view(call.hall))["barEnds"].get(call.player)
        raise Refusal("not_allowed", "barred_until", at=end) if end else Refusal("not_allowed", "barred")
    if call.is_resetting and not (command.when_barred or command.personal):
        raise Refusal("try_again", "resetting")
    if command.access is Access.EVERYONE:
        return
    manager = await call.is_manager()
    if command.access is Access.ORGANISER:
        if not (await is_organiser(call) or call.settings.value(OPEN_CUPS, default=False)):
            raise Refusal("not_allowed", "organisers")
        return
    treasurer = is_treasurer(call.treasurer, call.player, manager=manager)
    if command.access is Access.TREASURER and not treasurer:
        raise Refusal("not_allowed", "treasurer")
    if not (manager or (treasurer and command.access is not Access.MANAGER)):
        raise Refusal("not_allowed")
