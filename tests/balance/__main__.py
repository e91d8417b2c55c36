"""`make balance`: plays the real rules and prints each target beside its figure. Exits 1 on a miss.

A game takes part by having a module here with a function `targets()`, which yields `Target`s.
"""

import argparse
import os
import pkgutil
import sys
from importlib import import_module

import tests.balance
from tests.balance.frame import processes


def games():
    names = [module.name for module in pkgutil.iter_modules(tests.balance.__path__)]
    modules = {name: import_module(f"tests.balance.{name}") for name in names if not name.startswith("_")}
    return {name: module for name, module in modules.items() if hasattr(module, "targets")}


def main(arguments=None):
    known = games()
    parser = argparse.ArgumentParser(prog="python -m tests.balance", description=__doc__.splitlines()[0])
    parser.add_argument("game", nargs="?", choices=list(known), help="only this game")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), metavar="N", help="processes to use")
    chosen = parser.parse_args(arguments)
    if chosen.jobs < 1:
        parser.error("--jobs must be at least 1")

    print("| Target | Figure | Wanted | |\n|---|---|---|---|", flush=True)
    judged = []
    with processes(chosen.jobs):
        for name in [chosen.game] if chosen.game else known:
            for target in known[name].targets():
                print(target, flush=True)
                judged.append(target)
    missed = [target.name for target in judged if not target.met]
    print(f"{len(judged) - len(missed)} of {len(judged)} met", *missed, sep="\nMissed: ")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
