"""An index of the halls that are on the web."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    public = sa.text("board = 'public'")
    op.create_index("ix_listing_id", "listing", ["id"], sqlite_where=public, postgresql_where=public)
