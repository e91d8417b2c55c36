"""Browsers' sign-in links and sessions."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "websession",
        *(
            sa.Column(name, sa.String, nullable=False)
            for name in ("id", "player", "hall", "channel", "language")
        ),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("started", "expires")),
        sa.Column("is_link", sa.Boolean, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_websession"),
    )
    for column in ("player", "expires"):
        op.create_index(f"ix_websession_{column}", "websession", [column])
