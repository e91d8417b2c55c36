"""Counts of each leaderboard's scores, from which a rank is read without visiting the players ahead.

A score is counted once at each level, in the bucket `score >> BITS * level`. Every higher score parts from
it at exactly one level, where it lies in a later bucket under the same parent. So a rank is a sum of at most
255 rows a level, however many players there are. An emptied bucket stays, at 0: deleting it would cost
every commit a second statement.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, func, literal, literal_column, select, text, union_all

from core.machines import ledger
from core.store.port import StateWrite
from storage.sql.kept import Kept
from storage.sql.tables import FUNDED, RANKED, accounts, listings, tallies

# The stored rows depend on these, so a change needs a migration.
BITS, LEVELS = 8, 8
CHIPS = "chips"
LISTED_BOARDS = ("points", "rating")


class Board(NamedTuple):
    hall: str
    board: str
    tag: str = ""


# As text, because SQLAlchemy has a different upsert for each database.
_ADD = Kept(
    text(
        "INSERT INTO tally (hall, board, tag, level, bucket, players) "
        "VALUES (:hall, :board, :tag, :level, :bucket, :players) "
        "ON CONFLICT (hall, board, tag, level, bucket) "
        "DO UPDATE SET players = tally.players + excluded.players"
    )
)
_LISTED = Kept(
    select(listings.c.ref, listings.c.hall, listings.c.board, listings.c.tag, listings.c.rank).where(
        listings.c.ref.in_(bindparam("refs", expanding=True))
    )
)
_AHEAD = Kept(
    union_all(
        *(
            select(func.sum(tallies.c.players)).where(
                *(tallies.c[name] == bindparam(name) for name in Board._fields),
                tallies.c.level == literal_column(str(level)),
                tallies.c.bucket > bindparam(f"own_{level}"),
                tallies.c.bucket <= bindparam(f"last_{level}"),
            )
            for level in range(LEVELS)
        )
    )
)


def players_ahead(board: Board, score: int, connection: Connection) -> int:
    asked: dict[str, Any] = board._asdict()
    last_sibling = 2**BITS - 1
    for level in range(LEVELS):
        bucket = score >> BITS * level
        asked[f"own_{level}"] = bucket
        # The top level has no parent, so there a negative score's siblings go on past zero.
        asked[f"last_{level}"] = bucket | last_sibling if level < LEVELS - 1 else last_sibling
    return sum(players or 0 for players in _AHEAD.column(asked, connection))


class Recount:
    """What one group of changes does to the tallies. Most of it cancels out, and is never written."""

    def __init__(self) -> None:
        self._scores: defaultdict[Board, Counter[int]] = defaultdict(Counter)

    def wallets(self, before: Mapping[str, int], after: Mapping[str, int]) -> None:
        for account, balance in after.items():
            if ledger.kind_of(account) == "wallet":
                board = Board(ledger.hall_of(account), CHIPS)
                for score, players in ((before.get(account, 0), -1), (balance, 1)):
                    if score:  # An empty wallet is ahead of nobody.
                        self._scores[board][score] += players

    def listings(self, writes: Sequence[StateWrite], connection: Connection) -> None:
        """Call this before the rows are replaced."""
        gone = set()
        for write in writes:
            ref, hall = write.stored.ref, write.stored.hall
            gone |= {(str(ref), row.board, row.tag) for row in write.unlisted if row.board in LISTED_BOARDS}
            for row in write.listed:
                if row.board in LISTED_BOARDS:
                    self._scores[Board(hall, row.board, row.tag)][row.rank] += 1
        if not gone:
            return
        # An earlier release may have listed the same state differently, so take off what is really there.
        for old in _LISTED.rows({"refs": [ref for ref, _, _ in gone]}, connection):
            if (old.ref, old.board, old.tag) in gone:
                self._scores[Board(old.hall, old.board, old.tag)][old.rank] -= 1

    def write(self, connection: Connection) -> None:
        # Every worker writes in this order, so none waits in a circle.
        rows = [row for board, scores in sorted(self._scores.items()) for row in _rows(board, scores)]
        _ADD.run_each(rows, connection)


def _rows(board: Board, changes: Counter[int]) -> Iterator[dict[str, Any]]:
    """Each bucket's net change, in key order."""
    named = board._asdict()
    for level in range(LEVELS):
        parents: Counter[int] = Counter()
        for bucket, players in sorted(changes.items()):
            if players:
                yield named | {"level": level, "bucket": bucket, "players": players}
                parents[bucket >> BITS] += players
        changes = parents


def miscounts() -> Select[Any]:
    """Each bucket that disagrees with the rows it counts: where it is, what it holds and what it should."""
    wallets = select(
        accounts.c.hall, literal(CHIPS).label("board"), literal("").label("tag"), accounts.c.balance
    ).where(FUNDED)
    members = select(listings.c.hall, listings.c.board, listings.c.tag, listings.c.rank).where(RANKED)
    each = union_all(wallets, members).subquery()
    *board, score, players = select(each, func.count().label("players")).group_by(*each.c).cte().c
    both = union_all(
        select(tallies, literal(0).label("due")),
        *(
            select(*board, literal(level), score.bitwise_rshift(literal(BITS * level)), literal(0), players)
            for level in range(LEVELS)
        ),
    ).subquery()
    row = both.c
    held, due = func.sum(row.players), func.sum(row.due)
    key = [row[name] for name in (*Board._fields, "level", "bucket")]
    found = select(row.hall, func.ltrim(row.tag + " " + row.board), row.level, row.bucket, held, due)
    return found.group_by(*key).having(held != due).order_by(*key)
