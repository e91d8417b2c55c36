"""Who has left a chat, the reasons that managers give, reversals, resets and imported balances."""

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
    op.create_table(
        "reversal",
        *_texts("deal", "account"),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("amount", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("deal", "number", "account", name="pk_reversal"),
    )
    op.create_table(
        "resetting",
        *_texts("hall", "channel", "after"),
        sa.Column("amount", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("hall", name="pk_resetting"),
    )
    _add_imports()


def _add_imports() -> None:
    op.create_table(
        "importing",
        *_texts("id", "hall", "chat", "platform", "channel", "paid_to"),
        sa.Column("is_undo", sa.Boolean, nullable=False),
        sa.Column("expires", sa.BigInteger),
        sa.Column("members", sa.Integer, nullable=False),
        sa.Column("total", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_importing"),
    )
    _index("importing", "expires")
    op.create_table(
        "offer",
        *_texts("importing", "mark"),
        sa.Column("amount", sa.BigInteger),
        sa.PrimaryKeyConstraint("importing", "mark", name="pk_offer"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "imported",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        *_texts("mark", "hall", "chat"),
        *(sa.Column(name, sa.BigInteger) for name in ("amount", "replaced", "settled")),
        sa.Column("paid", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_imported"),
        sa.UniqueConstraint("mark", "hall", "chat", name="uq_imported_mark_hall_chat"),
        sqlite_autoincrement=True,
    )
    _index("imported", "hall")


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=False) for name in names]


def _index(table: str, *columns: str, where: str = "") -> None:
    only = sa.text(where) if where else None
    op.create_index(
        f"ix_{table}_{'_'.join(columns)}", table, columns, sqlite_where=only, postgresql_where=only
    )
