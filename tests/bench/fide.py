"""Compares our league standings with those of FIDE's tie-break checker, `gacrux`, on random events.

    python -m tests.bench.fide PYTHON [CASES.json]

PYTHON is an interpreter that has `pip install gacrux`. A few events and its answers go to CASES.json.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from core.machines.chance import Draws
from core.tournaments import draw
from tests.core.tournaments.driving import Hall

EACH, KEPT = 50, 4
KINDS = {
    "even Swiss": ("swiss", 0, False),
    "odd Swiss": ("swiss", 1, False),
    "Swiss with absences": ("swiss", None, True),
    "round robin with absences": ("roundrobin", None, True),
}


def played(draws, name, odd, is_messy):
    size = 2 * draws.between(3, 8 if name == "swiss" else 4) + (draws.below(2) if odd is None else odd)
    hall = Hall(
        size, format=name, absences=1 if name == "swiss" else 31, **{"rounds": 4} if name == "swiss" else {}
    )
    if is_messy and name == "swiss":
        hall.move("late", "join")
    while hall.tables:
        match = draws.choice(list(hall.tables))
        first, second = draws.shuffled(hall.tables[match])
        if is_messy and not draws.below(7):
            hall.report(match, [[first]], [second])
        elif is_messy and name == "swiss" and not draws.below(15):
            hall.move(second, "leave")
        else:
            hall.report(match, [[first], [second]] if draws.below(4) else [[first, second]])
    return hall.state


def as_report(cup):
    """The event in FIDE's report format, dated for the 2024 regulations."""
    rounds = cup.latest_round
    cells = [["0000 - Z"] * rounds for _ in cup.entrants]
    for contest in cup.ties:
        players, came = contest.fixture.players, [seed for place in contest.places for seed in place]
        for seed, colour in zip(players, "wb", strict=False):
            if len(players) == 1:
                cell = "0000 - U" if cup.terms.format == "swiss" else "0000 - Z"
            else:
                played = "=" if len(contest.places) == 1 else "1" if came[0] == seed else "0"
                result = played if len(came) == 2 else "+" if seed in came else "-"
                cell = f"{sum(players) - seed + 1:4} {colour} {result}"
            cells[seed][contest.fixture.round - 1] = cell
    lines = ["012 Test", "042 2025/01/01", f"XXR {rounds}"]
    for seed, own in enumerate(cells):
        points = sum({"1": 1, "+": 1, "U": 1, "=": 0.5}.get(cell[-1], 0) for cell in own)
        lines.append(
            f"001 {seed + 1:4}      {f'Player {seed}':33} 1500{'':28}{points:4.1f} {seed + 1:4}  "
            + "  ".join(own)
        )
    return "\n".join(lines) + "\n"


def expected(python, cup):
    """Place, Buchholz and Sonneborn-Berger for each player who is still in, by seed."""
    is_swiss = cup.terms.format == "swiss"
    order = ["PTS", *["BH"] * is_swiss, "DE", "SB"]
    with tempfile.TemporaryDirectory() as folder:
        (report := Path(folder, "event.trf")).write_text(as_report(cup), encoding="ascii")
        command = [python, "-m", "gacrux.tiebreakchecker", "-i", report, "-f", "TRF", "-F", "JSON"]
        answer = subprocess.check_output([*command, "-s" if is_swiss else "-p", "-t", *order])
    found = json.loads(answer)
    rows = (found.get("tiebreakResult") or found["event"]["tournaments"][0])["competitors"]
    rows = [row for row in sorted(rows, key=lambda row: row["cid"]) if row["cid"] - 1 not in cup.gone]
    return [
        [
            1 + sum(other["rank"] < row["rank"] for other in rows),
            float(row["tiebreakScore"][1]) if is_swiss else None,
            float(row["tiebreakScore"][-1]),
        ]
        for row in rows
    ]


def main(python, cases_file=None):
    agreed, cases = Counter(), []
    for kind, details in KINDS.items():
        for number in range(EACH):
            cup = played(Draws(f"{kind} {number}"), *details)
            rows = sorted(draw.standings(cup), key=lambda row: row.seed)
            ours = [[row.place, row.tie_breaks.buchholz, row.tie_breaks.sonneborn_berger] for row in rows]
            theirs = expected(python, cup)
            agreed[kind] += ours == theirs
            if ours != theirs:
                print(
                    kind, number, [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]][:3]
                )
            if number < KEPT:
                tables = [[each.fixture.round, each.fixture.players, each.places] for each in cup.ties]
                case = {"format": cup.terms.format, "size": len(cup.entrants), "gone": sorted(cup.gone)}
                cases.append(json.dumps(case | {"tables": tables, "expected": theirs}, separators=(",", ":")))
        print(f"{kind}: places and figures agree in {agreed[kind]} of {EACH}")
    if cases_file:
        Path(cases_file).write_text("[\n" + ",\n".join(cases) + "\n]\n", encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
