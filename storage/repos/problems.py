"""What the platforms have refused lately."""

from dataclasses import asdict

from sqlalchemy import Connection, insert, select

from core.store import reads, writes
from core.store.directory import Problem
from storage.sql.handlers import handles
from storage.sql.rows import change, remove
from storage.sql.tables import problems


@handles
def record_problem(write: writes.RecordProblem, connection: Connection) -> bool:
    row = asdict(write.problem)
    key = {column.name: row.pop(column.name) for column in problems.primary_key}
    if change(problems, key, row, connection):
        return False
    connection.execute(insert(problems), key | row)
    return True


@handles
def clear_problem(write: writes.ClearProblem, connection: Connection) -> None:
    remove(problems, asdict(write), connection)


@handles
def read_problems(query: reads.KnownProblems, connection: Connection) -> list[Problem]:
    recent = select(problems).where(problems.c.at >= query.now - writes.PROBLEM_SECONDS)
    return [Problem(**row._asdict()) for row in connection.execute(recent.order_by(problems.c.at.desc()))]
