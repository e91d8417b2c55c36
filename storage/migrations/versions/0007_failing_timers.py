"""A timer counts its failures, so that it can back off and be parked."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("timer", sa.Column("failures", sa.Integer, nullable=False, server_default="0"))
    op.add_column("timer", sa.Column("error", sa.String))
