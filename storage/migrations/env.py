"""Alembic's entry point. It runs inside the transaction that `storage.sql.connections` hands it."""

from alembic import context

from storage.sql.tables import Row

context.configure(
    connection=context.config.attributes["connection"], target_metadata=Row.metadata, render_as_batch=True
)
context.run_migrations()
