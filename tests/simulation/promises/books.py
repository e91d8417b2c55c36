from collections import Counter

from core.machines import ledger

from .promise import Promise


class Books(Promise):
    """Each balance is the sum of the committed transfers, and each escrow what its machine owes."""

    def __init__(self, model):
        super().__init__(model)
        self._balances = Counter()
        self._touched = {}

    def committed(self, change, context):
        for each in change.transfers:
            self._balances[each.source] -= each.amount
            self._balances[each.target] += each.amount
            self._touched |= {each.source: None, each.target: None}
            is_covered = self._balances[each.source] >= 0 or ledger.kind_of(each.source) == "mint"
            self.require(is_covered, f"{each.source} is overdrawn")
        for write in change.writes:
            now = self.model.machines[write.stored.ref]
            held, owed = self._balances[ledger.escrow(now.hall, now.ref)], now.machine.holds(now.state)
            self.require(held == owed, f"the escrow of {now.ref} holds {held}, but it owes {owed}")

    def compare(self):
        for account in self._touched:
            [(held,)] = self.sql("SELECT total(balance) FROM account WHERE id = ?", account)
            due = self._balances[account]
            self.require(held == due, f"{account} holds {held:.0f} instead of {due}")
        self._touched = {}

    def finish(self):
        stored = dict(self.sql("SELECT id, balance FROM account WHERE balance != 0"))
        due = {account: balance for account, balance in self._balances.items() if balance}
        self.require(stored == due, f"balances differ: {sorted(stored.items() ^ due.items())}")
        left = self.sql("SELECT id FROM account WHERE heir IS NOT NULL AND (balance > 0 OR handing_over)")
        self.require(not left, f"closed accounts were never passed on: {left}")
        self._check_imports()

    def _check_imports(self):
        """Unless a reset or an erasure has dropped rows, they add up to what imports have paid out."""
        if not (self.model.tally["hall begin_reset"] or self.model.tally["erasure erase"]):
            [(noted,)] = self.sql("SELECT total(paid) FROM imported")
            [(paid,)] = self.sql(
                "SELECT total(amount) FROM posting WHERE reason = 'import' AND account LIKE 'wallet%'"
            )
            self.require(noted == paid, f"imports have paid {paid:.0f}, but noted {noted:.0f}")
