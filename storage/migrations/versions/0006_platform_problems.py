"""What the platforms refuse is kept for doctor, and a side room knows its home, in case its thread closes."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    key = ("platform", "chat", "room", "kind")
    op.create_table(
        "problem",
        *(sa.Column(name, sa.String, nullable=False) for name in (*key, "text", "fix")),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint(*key, name="pk_problem"),
    )
    op.add_column("channel", sa.Column("home", sa.String))
