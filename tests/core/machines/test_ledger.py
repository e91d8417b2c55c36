import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.machines import ledger
from core.machines.ledger import Transfer, balances_after
from core.machines.refusals import Refusal

MINT, ANA, BEN = ledger.mint("h"), ledger.wallet("h", "ana"), ledger.wallet("h", "ben")


@given(st.lists(st.tuples(st.permutations([MINT, ANA, BEN, ledger.house("h")]), st.integers(1, 50))))
def test_any_run_of_transfers_sums_to_zero_and_overdraws_only_the_mint(moves):
    balances = {}
    for (source, target, *_), amount in moves:
        if source == MINT or balances.get(source, 0) >= amount:
            balances |= balances_after(balances, [Transfer(source, target, amount, "test")])
        else:
            with pytest.raises(Refusal, match="insufficient_funds"):
                balances_after(balances, [Transfer(source, target, amount, "test")])
    assert sum(balances.values()) == 0
    assert all(balance >= 0 for account, balance in balances.items() if account != MINT)


def test_a_stake_cannot_be_paid_from_the_prize_that_it_wins():
    pot = ledger.escrow("h", "m")
    with pytest.raises(Refusal, match="insufficient_funds"):
        balances_after({pot: 100}, [Transfer(ANA, pot, 50, "stake"), Transfer(pot, ANA, 150, "prize")])


def test_the_supply_stops_short_of_what_a_balance_can_hold():
    assert ledger.MAX_SUPPLY < 2**63
    with pytest.raises(Refusal, match="out_of_range"):
        balances_after({MINT: -ledger.MAX_SUPPLY}, [Transfer(MINT, ANA, 1, "grant")])


@pytest.mark.parametrize(("target", "amount"), [(BEN, 0), (BEN, -5), (BEN, 1.0), (ANA, 5)])
def test_a_transfer_moves_whole_chips_between_two_accounts(target, amount):
    with pytest.raises(ValueError, match="not a transfer"):
        Transfer(ANA, target, amount, "gift")
