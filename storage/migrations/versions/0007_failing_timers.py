"""A timer counts its failures, so that it can back off and be parked. Indexes find what can be cleared."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("timer", sa.Column("failures", sa.Integer, nullable=False, server_default="0"))
    op.add_column("timer", sa.Column("error", sa.String))
    for column, rows in (
        ("watched_since", "watched_since IS NOT NULL"),
        ("ref", "rules IN ('link', 'pairing')"),
    ):
        where = sa.text(rows)
        op.create_index(
            f"ix_machine_{column}", "machine", [column], sqlite_where=where, postgresql_where=where
        )
