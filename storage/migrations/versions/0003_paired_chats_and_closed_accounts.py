"""Many chats to a hall, many chat accounts to a player, and erasure."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("account", sa.Column("heir", sa.String()))
    op.add_column("account", sa.Column("handing_over", sa.Boolean()))
    _partial("account", ["heir"], "heir IS NOT NULL AND (balance > 0 OR handing_over)")
    _partial("journal", ["actor", "at"], "actor IS NOT NULL")
    _partial("notice", ["then_id"], "then_id IS NOT NULL")

    op.add_column("chat", sa.Column("key", sa.String()))
    op.add_column("chat", sa.Column("announces", sa.String()))
    op.create_index("ix_chat_key", "chat", ["key"])
    op.execute("UPDATE chat SET key = hall")

    op.create_table(
        "tombstone",
        sa.Column("mark", sa.String(), nullable=False),
        sa.Column("hall", sa.String(), nullable=False),
        sa.Column("daily_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("mark", "hall", name="pk_tombstone"),
    )
    op.create_index("ix_tombstone_hall", "tombstone", ["hall"])

    _move_handles_to_attendances()
    op.add_column("presence", sa.Column("heir", sa.String()))
    op.create_index("ix_presence_heir", "presence", ["heir"])
    op.create_index("ix_presence_player", "presence", ["player"])


def _partial(table: str, columns: list[str], where: str) -> None:
    name, condition = f"ix_{table}_{'_'.join(columns)}", sa.text(where)
    op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)


def _move_handles_to_attendances() -> None:
    op.create_table(
        "attendance",
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("chat", sa.String(), nullable=False),
        sa.Column("handle", sa.String(), nullable=False),
        sa.Column("channel", sa.String()),
        sa.Column("active_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("platform", "account", "chat", name="pk_attendance"),
    )
    op.create_index("ix_attendance_chat_handle", "attendance", ["chat", "handle"])
    op.execute(
        "INSERT INTO attendance (platform, account, chat, handle, channel, active_at) "
        "SELECT identity.platform, identity.id, presence.hall, presence.handle, "
        "CASE WHEN presence.active_at > 0 THEN coalesce(latest.id, anywhere.id) END, presence.active_at "
        "FROM presence JOIN identity ON identity.player = presence.player "
        "LEFT JOIN channel AS latest ON latest.id = identity.channel AND latest.hall = presence.hall "
        "LEFT JOIN (SELECT hall, min(id) AS id FROM channel WHERE room != 'private' GROUP BY hall) "
        "AS anywhere ON anywhere.hall = presence.hall"
    )
    op.drop_index("ix_presence_hall_handle", "presence")
    op.drop_column("presence", "handle")
