"""Notes the statements that change a SQLite database, whichever way they reach the driver."""

import sqlite3

WRITES = ("INSERT", "UPDATE", "DELETE", "REPLACE")


def noting_writes(note):
    """A `factory` for `sqlite3.connect`. It calls `note` with each such statement and its rows of values."""

    def note_if_write(statement, rows):
        if statement.lstrip().upper().startswith(WRITES):
            note(statement, rows)

    class Cursor(sqlite3.Cursor):
        def execute(self, statement, values=()):
            note_if_write(statement, [values])
            return super().execute(statement, values)

        def executemany(self, statement, rows):
            rows = list(rows)
            note_if_write(statement, rows)
            return super().executemany(statement, rows)

    class Connection(sqlite3.Connection):
        def cursor(self):
            return super().cursor(Cursor)

        def execute(self, statement, values=()):
            return self.cursor().execute(statement, values)

        def executemany(self, statement, rows):
            return self.cursor().executemany(statement, rows)

    return Connection
