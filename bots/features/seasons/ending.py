"""Ending a season: by a manager, counting its leaders, and the card that tells of it."""

from collections.abc import Sequence

from bots.dispatch.call import Call
from bots.dispatch.commands import Access, Command
from bots.dispatch.notices import Destination
from bots.dispatch.options import Number
from bots.dispatch.reasons import REASON
from bots.dispatch.results import with_result_lines
from bots.dispatch.services import Services
from bots.features.seasons import boards
from bots.features.seasons.settings import period_in, prizes_in, to_seasons
from bots.gamekit.plugin import Games
from bots.presentation.cards import Button, Card
from bots.presentation.text import Joined, Text, Who, chips, msg
from core.badges.machine import season_result
from core.engine.journal import Entry, Outcome
from core.machines import ledger
from core.machines.machine import Event, Move, Ref
from core.machines.refusals import Refusal
from core.seasons.calendar import ZONES_APART_SECONDS, next_end
from core.seasons.hall_of_fame import champions_of
from core.seasons.machine import AboutSeason, Close, Crown
from core.seasons.prizes import prizes_due
from core.store.reads import Balance, ChatAt, ChatFacts, Places

CLOSED = "season_closed"


async def end_now(call: Call) -> Card | Outcome:
    if call["confirm"] is None:
        return await _confirmation(call)
    closing = to_seasons(call.hall, "close", Close(number=call["confirm"], channel=call.visit.channel))
    return await call.log_act(CLOSED, AboutSeason(number=call["confirm"]), [closing])


async def _confirmation(call: Call) -> Card:
    seasons = await boards.seasons_of(call.services, call.hall)
    if not seasons["isOn"]:
        raise Refusal("not_allowed", "seasons_off")
    number = seasons["number"]
    leaders = await boards.leaders(call.services, call.hall, number)
    lines = [*boards.champion_lines(leaders, call.services[Games]), ""]
    if due := sum(prizes_due(leaders, prizes_in(call.settings)).values()):
        held = await call.read(Balance(ledger.house(call.hall)))
        lines.append(
            msg("The prizes come to {due}, and the house holds {held}.", due=chips(due), held=chips(held))
        )
        lines += [msg("They will be cut, unless you fund it first.")] if held < due else []
    lines += [
        msg("The leaders become its champions, and the season's boards start afresh."),
        msg("Wallets, ratings and all-time records go on. This cannot be undone."),
    ]
    options: dict[str, str | int] = {**call.carried("reason"), "confirm": number}
    confirm = Button(msg("Confirm"), "admin season", options, replaces=True, style="danger")
    return Card(lines, msg("End season {number} now?", number=number), [[confirm]])


async def _receipt(call: Call, outcome: Outcome) -> Card:
    return Card(
        [msg("You ended season {number}.", number=outcome.events[0].read(AboutSeason)["number"])], quiet=True
    )


def log_line(entry: Entry) -> Text:
    return msg(
        "{by} ended season {number}.", by=Who(entry.by), number=entry.events[0].read(AboutSeason)["number"]
    )


async def count(services: Services, hall: str, ref: Ref) -> Move:
    """The errand that reads a closed season's boards."""
    seasons, settings = await boards.seasons_of(services, hall), await services.settings_of(hall)
    closed = seasons["closed"]
    if closed is None:  # Another count came first, so this will be refused.
        return Move("recount", args=AboutSeason(number=0))
    chats = {
        chat: await _chat_of(services, role["offer"]["channel"])
        for chat, role in seasons["roles"].items()
        if role["offer"]
    }
    home = await _chat_of(services, seasons["channel"])
    announces = home.announces if home and home.hall == hall and closed["on_time"] else None
    after = max(services.clock.now(), closed["endedAt"] + ZONES_APART_SECONDS * closed["on_time"])
    crown = Crown(
        number=closed["number"],
        boards=await boards.leaders(services, hall, closed["number"]),
        prizes=prizes_in(settings),
        house=await services.store.read(Balance(ledger.house(hall))),
        chats=[chat for chat, facts in chats.items() if facts and facts.hall == hall],
        channel=announces or seasons["channel"],
        next_end=next_end(period_in(settings), settings.timezone, after),
    )
    return Move("crown", args=crown)


async def _chat_of(services: Services, channel: str) -> ChatFacts | None:
    return await services.store.read(ChatAt((await services.store.read(Places([channel])))[channel]))


async def ended_card(to: Destination, ref: Ref, events: Sequence[Event]) -> Card | None:
    services, hall, number = to.services, to.channel.hall, events[0].read(AboutSeason)["number"]
    record = await boards.record_of(services, hall, number)
    if record is None:
        return None
    title = msg("🏁 Season {number} is over", number=number)
    card = Card(
        [*boards.champion_lines(record["boards"], services[Games], ping=True), *boards.prize_lines(record)],
        title,
        [[Button(msg("Final boards"), "season", {"season": number}), Button(msg("Hall of fame"), "fame")]],
        data=record,
        brief=Joined([title, boards.fame_card(record, hall).summary], " · "),
        page=boards.season_page(hall, number),
    )
    return await with_result_lines(
        services, hall, season_result(number), champions_of(record["boards"]), card
    )


COMMAND = Command(
    "admin season",
    msg("End the season now"),
    end_now,
    [
        Number("confirm", msg("The season that a Confirm button is for"), hidden=True),
        REASON,
    ],
    receipt=_receipt,
    access=Access.MANAGER,
    in_menu=False,
)
