"""Finding and naming those who have most of their chips from several new wallets."""

from bots.dispatch.call import Call
from bots.presentation.text import Percent, Text, Who, chips, msg, nmsg
from core.halls.settings import DAY
from core.machines import ledger
from core.machines.machine import View
from core.order.flows import LEAST_FEEDERS, Farm, farm_of
from core.store.dealings import Dealings, DealingsOf, PaidByNewWallets

DAYS_LOOKED_AT = 30
LINES_LOOKED_AT = 2000
MOST_SUSPECTS = 100


async def dealings_of(call: Call, player: str) -> Dealings:
    return await call.read(DealingsOf(call.hall, player, _since(call), LINES_LOOKED_AT))


async def farms_in_hall(call: Call) -> dict[str, Farm]:
    """By player, largest first."""
    suspects = await call.read(PaidByNewWallets(call.hall, _since(call), LEAST_FEEDERS, MOST_SUSPECTS))
    found = [(each, farm) for each in suspects if (farm := farm_of(await dealings_of(call, each)))]
    return dict(sorted(found, key=lambda each: -each[1].amount))


def farm_line(player: str, farm: Farm) -> Text:
    return nmsg(
        "⚠️ {player} got {chips} from {n} new wallet: {share} of all they got.",
        "⚠️ {player} got {chips} from {n} new wallets: {share} of all they got.",
        len(farm.feeders),
        player=Who(player),
        chips=chips(farm.amount),
        share=Percent(farm.share),
    )


def farm_item(player: str, farm: Farm) -> View:
    feeders = [{"addr": ledger.owner_of(each), "amount": amount} for each, amount in farm.feeders.items()]
    return {"player": {"addr": player}, "amount": farm.amount, "feeders": feeders}


def party(account: str) -> Text:
    """Whose an account is."""
    named = {"house": msg("the house"), "mint": msg("the mint")}
    return named.get(ledger.kind_of(account), Who(ledger.owner_of(account)))


def _since(call: Call) -> int:
    return int(call.services.clock.now()) - DAYS_LOOKED_AT * DAY
