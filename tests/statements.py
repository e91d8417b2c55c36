"""Notes the SQL that a store runs, whether through SQLAlchemy or as kept statements."""

from sqlalchemy import event

from storage.sql import kept


def noted_statements(store, monkeypatch):
    """A list that grows by each statement, with its values. For SQLite."""
    statements, execute = [], kept._execute

    def noting(sql, values, connection):
        statements.append((sql, values))
        return execute(sql, values, connection)

    monkeypatch.setattr(kept, "_execute", noting)
    for engine in (store.reader, store.writer):
        event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2:4]))
    return statements
