import asyncio

from hypothesis import given
from hypothesis import strategies as st

from core.machines import ledger
from core.order.reversals import transfers_for, undoings
from core.store.dealings import Deal
from tests.bots.features.moderation.test_farming import throw


async def latest_id(admin, name):
    return (await admin.says(f"/admin player {name}")).data["items"][0]["id"]


async def test_a_gift_is_reversed_as_far_as_the_chips_are_there_and_never_twice(direct):
    mod, (ana, ben, cy) = direct.manager(), [direct.member(each) for each in ("Ana", "Ben", "Cy")]
    await mod.says("/admin set give_wait 0s")
    for each in (ana, ben, cy):
        await each.balance()
    await ana.says("/give Ben 600")
    gift, same_gift = await latest_id(mod, "Ana"), await latest_id(mod, "Ben")
    await ben.says("/give Cy 1500")
    onward = await latest_id(mod, "Cy")
    assert "No longer there: 500 chips" in (await mod.says(f"/admin reverse {gift}")).text
    assert (await mod.says(f"/admin reverse {gift}")).refusal == "insufficient_funds"
    await mod.says(f"/admin reverse {onward}")
    await asyncio.gather(*(mod.says(f"/admin reverse {each}") for each in (gift, same_gift, gift)))
    assert [await each.balance() for each in (ana, ben, cy)] == [1000] * 3
    assert "reversed already" in (await mod.says(f"/admin reverse {same_gift}")).text
    assert "reversed by a manager" in (await ben.says("/history")).text


async def test_grants_are_reversed_either_way_by_buttons(club):
    ana, mod = club.member("Ana"), club.manager()
    await ana.balance()
    for amount in (70, -30):
        await mod.says(f"/admin grant {ana.mention} {amount}")
        await mod.presses("Choose a member", await mod.says("/admin reverse"))
        deals = await mod.presses("Ana")
        await mod.presses("Confirm", await mod.presses(deals.buttons[0], deals))
        assert await ana.balance() == 1000


async def test_only_this_halls_ended_deals_can_be_reversed(direct):
    mod, ana, ben = direct.manager(), direct.member("Ana"), direct.member("Ben")
    match = (await ana.says("/shootout duel stake:100")).match
    assert (await mod.says(f"/admin reverse {match}")).refusal == "too_early"
    await ben.says("/shootout join")
    await ana.says("/shootout forfeit")
    await mod.says("/admin grant Ana 5")
    for name in (match, await latest_id(mod, "Ana")):
        assert (await direct.manager("second").says(f"/admin reverse {name}")).refusal == "bad_option"
    for name in ("1", "9" * 30, "a:b", "nothing"):  # The first line is a wallet's starting chips.
        assert (await mod.says(f"/admin reverse {name}")).refusal == "bad_option"
    assert (await ben.says(f"/admin reverse {match}")).refusal == "not_allowed"
    await mod.says(f"/admin reverse {match.upper()}")
    assert (await ana.balance(), await ben.balance(), (await mod.says("/admin house")).data) == (
        1005,
        1000,
        {"balance": 0},
    )


async def test_an_erased_losers_chips_go_back_to_the_mint(direct):
    mod, ana, ben = direct.manager(), direct.member("Ana"), direct.member("Ben")
    await throw(ana, ben)
    await direct.erase(ana)
    assert "A former player" in (await mod.says(f"/admin reverse {await latest_id(mod, 'Ben')}")).text
    await direct.settle()
    assert (await ben.balance(), await ana.balance()) == (1000, 0)


async def test_a_confirm_asks_again_if_what_it_would_do_has_changed(direct):
    mod, ana, ben = direct.manager(), direct.member("Ana"), direct.member("Ben")
    await throw(ana, ben)
    deals = await mod.presses("Reverse…", await mod.says("/admin player Ben"))
    preview = await mod.presses(deals.data["items"][0]["id"], deals)
    await mod.says("/admin grant Ben -1800")
    assert "−100 Ben" in (await mod.presses("Confirm", preview)).text
    assert await ben.balance() == 100


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(0, 999)), min_size=1, max_size=6))
def test_a_reversal_overdraws_nobody_and_gives_back_no_more_than_was_lost(sides):
    sides.append((-sum(net for net, _ in sides), 0))
    nets, held = ({ledger.wallet("h", str(n)): side[part] for n, side in enumerate(sides)} for part in (0, 1))
    [plan] = undoings([Deal("key", "id", "match", 0, nets, frozenset())], held)
    after = held | ledger.balances_after(held, transfers_for(plan["changes"]))
    for account, net in nets.items():
        change = after[account] - held[account]
        assert change == -min(net, held[account]) if net > 0 else 0 <= change <= -net
