"""What the platforms have refused lately."""

from dataclasses import asdict

from sqlalchemy import Connection, delete, insert, select

from core import chores, queries
from core.directory import Problem
from storage.handlers import handles
from storage.rows import change, remove
from storage.tables import problems


@handles
def record_problem(chore: chores.RecordProblem, connection: Connection) -> bool:
    row = asdict(chore.problem)
    connection.execute(delete(problems).where(problems.c.at < row["at"] - chores.PROBLEM_SECONDS))
    key = {column.name: row.pop(column.name) for column in problems.primary_key}
    if change(problems, key, row, connection):
        return False
    connection.execute(insert(problems), key | row)
    return True


@handles
def clear_problem(chore: chores.ClearProblem, connection: Connection) -> None:
    remove(problems, asdict(chore), connection)


@handles
def read_problems(query: queries.KnownProblems, connection: Connection) -> list[Problem]:
    recent = select(problems).where(problems.c.at >= query.now - chores.PROBLEM_SECONDS)
    return [Problem(**row._asdict()) for row in connection.execute(recent.order_by(problems.c.at.desc()))]
