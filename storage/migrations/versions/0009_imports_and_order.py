"""Who has left a chat, and the reasons that managers give."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for table in ("attendance", "presence"):
        op.add_column(table, sa.Column("has_left", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("attendance", sa.Column("checked_at", sa.BigInteger, nullable=False, server_default="0"))
    _index("presence", "hall", "player", where="has_left")

    op.create_table(
        "reason",
        *_texts("id", "hall", "author", "text"),
        sa.Column("about", sa.String),
        sa.Column("expires", sa.BigInteger),
        sa.PrimaryKeyConstraint("id", name="pk_reason"),
    )
    for column in ("author", "about", "expires"):
        _index("reason", column)


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=False) for name in names]


def _index(table: str, *columns: str, where: str = "") -> None:
    only = sa.text(where) if where else None
    op.create_index(
        f"ix_{table}_{'_'.join(columns)}", table, columns, sqlite_where=only, postgresql_where=only
    )
