"""A notice can wait, a card knows its calls, and halls from before `chatter` are marked to stay as they
were.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("notice", sa.Column("about", sa.LargeBinary))
    op.add_column("notice", sa.Column("not_before", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("card", sa.Column("calls", sa.LargeBinary))
    op.add_column("card", sa.Column("asked_for", sa.Boolean, nullable=False, server_default=sa.false()))
    chat, note = (
        sa.table("chat", sa.column("hall", sa.String)),
        sa.table("note", sa.column("key"), sa.column("value")),
    )
    halls = sa.select("older_hall." + chat.c.hall, sa.literal(b"", sa.LargeBinary)).distinct()
    op.execute(note.insert().from_select(["key", "value"], halls))
