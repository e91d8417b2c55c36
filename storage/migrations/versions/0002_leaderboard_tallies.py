"""Indexes and tallies for the leaderboards."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

FUNDED = sa.text("kind = 'wallet' AND balance > 0")
RANKED = sa.text("board IN ('points', 'rating')")
MERIT_PER_POINT = 2**24
BITS, LEVELS = 8, 8


def upgrade() -> None:
    _fold_games_played_into_points()
    op.create_index(
        "ix_account_hall_balance_id",
        "account",
        ["hall", "balance", "id"],
        sqlite_where=FUNDED,
        postgresql_where=FUNDED,
    )
    op.create_index(
        "ix_listing_hall_board_tag_rank_ref",
        "listing",
        ["hall", "board", "tag", "rank", "ref"],
        sqlite_where=RANKED,
        postgresql_where=RANKED,
    )
    op.create_table(
        "tally",
        sa.Column("hall", sa.String(), nullable=False),
        sa.Column("board", sa.String(), nullable=False),
        sa.Column("tag", sa.String(), nullable=False),
        sa.Column("level", sa.Integer(), nullable=False),
        sa.Column("bucket", sa.BigInteger(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("hall", "board", "tag", "level", "bucket", name="pk_tally"),
        sqlite_with_rowid=False,
    )
    _fill_tallies()


def _fold_games_played_into_points() -> None:
    op.execute(
        f"UPDATE listing SET rank = rank * {MERIT_PER_POINT} + coalesce(("
        "SELECT games.rank FROM listing AS games "
        "WHERE games.ref = listing.ref AND games.board = 'played' AND games.tag = listing.tag"
        "), 0) WHERE board = 'points'"
    )
    op.execute("DELETE FROM listing WHERE board = 'played'")


def _fill_tallies() -> None:
    scores = (
        f"SELECT hall, 'chips' AS board, '' AS tag, balance AS score FROM account WHERE {FUNDED} "
        f"UNION ALL SELECT hall, board, tag, rank FROM listing WHERE {RANKED}"
    )
    for level in range(LEVELS):
        bucket = f"score >> {BITS * level}"
        op.execute(
            "INSERT INTO tally (hall, board, tag, level, bucket, players) "
            f"SELECT hall, board, tag, {level}, {bucket}, count(*) FROM ({scores}) AS scores "
            f"GROUP BY hall, board, tag, {bucket}"
        )
