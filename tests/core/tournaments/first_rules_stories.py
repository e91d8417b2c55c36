"""Random cups played by the first rules, each boiled down to a hash of all that it did.

`first_rules.json` holds the hashes that release 888f301 gave. Never make it again from later code.
"""

import json
from dataclasses import asdict

from core.machines.chance import Draws, MatchSecret, digest
from core.machines.machine import Context, Move, Ref
from core.machines.refusals import Refusal

FORMATS = ("knockout", "double", "roundrobin", "swiss", "heats")
SIZES = (2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 11, 13)
START = 1_800_000_000


class Story:
    def __init__(self, machine):
        self.machine, self.state, self.now = machine, None, START
        self.tables, self.told = {}, []

    def move(self, actor, name, /, **args):
        self.apply(Move(name, actor, args))
        while (timers := self.machine.timers(self.state)) and timers[0].think:
            self.apply(self.machine.think(self.state, timers[0].move, self.context()))

    def context(self):
        return Context(Ref("tournament", "cup"), "h", self.now, MatchSecret(digest("secret")))

    def apply(self, move):
        self.now += 200
        try:
            step = self.machine.apply(self.state, move, self.context())
        except Refusal as refusal:
            self.told.append(refusal.code)
            return
        self.state = step.state
        sends = [
            (each.to.id, each.move.name, each.move.args) for each in step.sends if each.to.kind == "match"
        ]
        for match, name, args in sends:
            if name == "open":
                self.tables[match] = args["players"]
            elif name == "void":
                del self.tables[match]
        timers = [(each.move.name, each.at) for each in self.machine.timers(self.state)]
        self.told.append(
            [*map(asdict, step.events), *map(asdict, step.transfers), sends, timers, len(step.notices)]
        )

    def report(self, draws):
        match = draws.choice(sorted(self.tables))
        players = draws.shuffled(self.tables.pop(match))
        absent = [player for player in players if not draws.below(12)]
        places = []
        for player in (each for each in players if each not in absent):
            places[-1].append(player) if places and not draws.below(4) else places.append([player])
        self.move(None, "result", match=match, placings=places if draws.below(30) else None, absent=absent)


def hash_of(machine, name, number):
    draws, story, size = Draws(f"{name} {number}"), Story(machine), SIZES[number]
    terms = {"name": "Cup", "game": "any", "timeout": 45, "fee": 7, "format": name}
    story.move("boss", "open", channel="c", terms=terms | {"bestof": draws.choice([1, 1, 3])})
    players = [f"p{each}" for each in range(size)]
    for player in players:
        story.move(player, "join")
    story.move("boss", "start")
    while story.state.phase != "finished":
        if story.tables and draws.below(6):
            story.report(draws)
            continue
        act, player = (
            draws.choice(["pause", "resume", "award", "award", "drop", "leave", "join"]),
            draws.choice(players),
        )
        story.move(player if act in ("leave", "join") else "boss", act, player=player, begun=[])
    rows = machine.view(story.state, None)["standings"]
    story.told.append([[row[key] for key in ("place", "addr", "points", "prize")] for row in rows])
    return digest(json.dumps(story.told, sort_keys=True))[:16]


def hashes(machine):
    return {name: [hash_of(machine, name, number) for number in range(len(SIZES))] for name in FORMATS}
