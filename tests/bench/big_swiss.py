"""Plays a 256-player Swiss to the end through `playhall console`: `python -m tests.bench.big_swiss`."""

import json
import subprocess
import sys
import tempfile
import time

from tests.command import PLAYHALL, playhall

PLAYERS, ROUNDS, FEE = 256, 8, 10


def main():
    names = [f"p{number}" for number in range(PLAYERS)]
    lines = [f"/tournament new game:rocket format:swiss size:{PLAYERS} fee:{FEE}"]
    lines += [f"{name}: /tournament join" for name in names] + ["/tournament start"]
    for _ in range(ROUNDS):
        lines += [f"{name}: /rocket load {60 + number % 19} 30" for number, name in enumerate(names)]
    began, refusals = time.perf_counter(), 0
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as script:
        script.write("\n".join([*lines, "/tournament show\n"]))
        script.seek(0)
        command = [PLAYHALL, "console", "--json", "--data", folder, "--seed", "swiss"]
        with subprocess.Popen(command, stdin=script, stdout=subprocess.PIPE) as console:
            for printed in map(json.loads, console.stdout):
                refusals += bool(printed.get("refusal"))
                if "standings" in printed.get("data", ()):
                    last = printed["data"]
        audit = playhall("audit", "--data", folder)[1].strip()
    paid = sum(row["prize"] for row in last["standings"])
    print(f"{last['phase']}: {len(last['tables'])} tables, {paid} chips paid, {refusals} refusals. {audit}")
    print(f"It took {time.perf_counter() - began:.0f} s.")
    return last["phase"] != "finished" or paid != PLAYERS * FEE or refusals > 0 or not audit.startswith("OK")


if __name__ == "__main__":
    sys.exit(main())
