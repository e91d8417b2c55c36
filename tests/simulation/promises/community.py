from collections import Counter

from core.roles.holdings import FOR_GOOD

from .promise import Promise

_CHAT = "SELECT id FROM chat WHERE key = ?"
_ACCOUNT = "SELECT id FROM identity WHERE player = ? AND platform = 'discord'"


class Community(Promise):
    """The roles that people have from the bot are those still owed, and each season ends once, in order."""

    def __init__(self, model, chats):
        super().__init__(model)
        self._chats = chats
        self._ended = Counter()

    def committed(self, change, context):
        for row, _ in change.journal:
            if row.ref.kind == "past_season":
                hall, _, number = row.ref.id.partition(".")
                self._ended[hall] += 1
                self.require(int(number) == self._ended[hall], f"{row.ref} was recorded out of turn")

    def finish(self):
        owed = set()
        for ref, now in self.model.machines.items():
            if ref.kind == "seasons":
                is_whole = now.state.number == self._ended[ref.id] + 1
                self.require(is_whole, f"{ref} has a season that was never counted")
                self.require(not now.state.is_on or now.state.ends_at, f"{ref} has no end")
            for holding in now.state.holdings.values() if ref.kind == "roles" else ():
                is_settled = not holding.task and holding.until in (0, FOR_GOOD) and not now.state.is_closed
                self.require(is_settled, f"{ref} is left with {holding}")
                [(chat,)] = self.sql(_CHAT, holding.offer["chat"])
                accounts = self.sql(_ACCOUNT, ref.id.partition(".")[2])
                owed |= {(chat, account, holding.offer["role"]) for (account,) in accounts}
        self.require(self._chats.roles == owed, f"roles differ: {sorted(self._chats.roles ^ owed)}")
