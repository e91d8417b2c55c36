"""Drives the tournament machine by itself, with its tables' reports made up."""

from collections import Counter

from core.machines import ledger
from core.machines.chance import MatchSecret, digest
from core.machines.machine import Context, Move
from core.tournaments.cup import tournament_ref
from core.tournaments.machine import TournamentMachine

MACHINE, FEE, REF = TournamentMachine(), 100, tournament_ref("cup")
DAY = 86400


class Hall:
    """Players are p0, p1 and so on, in seed order."""

    def __init__(self, count, *, start=True, **terms):
        self.state, self.now, self.tables = None, 1_800_000_000, {}
        self.events, self.balances = [], Counter()
        self.players = [f"p{number}" for number in range(count)]
        self.move(
            "boss",
            "open",
            channel="c",
            terms={"name": "Cup", "game": "any", "timeout": 45, "fee": FEE} | terms,
        )
        for number, player in enumerate(self.players):
            self.move(player, "join", ratings={"any": 5000 - number}, chat=f"chat{number % 2}")
        if start:
            self.move("boss", "start")

    @property
    def view(self):
        return MACHINE.view(self.state, None)

    @property
    def rows(self):
        return {row["addr"]: row for row in self.view["standings"]}

    @property
    def lines(self):
        return [line for event in self.events if event.name == "tables" for line in event.data["lines"]]

    def status(self, player):
        return next(each["status"] for each in self.view["entrants"] if each["addr"] == player)

    def gain(self, player):
        return self.balances[ledger.wallet("h", player)]

    def move(self, actor, name, /, **args):
        self._apply(Move(name, actor, args))
        self.wait(0)

    def order(self, name, player=None, **args):
        self.move("boss", name, player=player, begun=args.pop("begun", []), **args)

    def wait(self, seconds):
        until = self.now + seconds
        while (
            timer := min(MACHINE.timers(self.state), key=lambda due: due.at, default=None)
        ) and timer.at <= until:
            self.now = max(self.now, timer.at)
            self._apply(MACHINE.think(self.state, timer.move, self._context()) if timer.think else timer.move)
        self.now = until

    def table_of(self, *players):
        return next(match for match, seated in self.tables.items() if set(players) <= set(seated))

    def report(self, match, placings, absent=()):
        del self.tables[match]
        self.move(None, "result", match=match, placings=placings, absent=list(absent))

    def win(self, player, match=None):
        match = match or self.table_of(player)
        self.report(match, [[player], *([other] for other in self.tables[match] if other != player)])

    def miss(self, *players):
        match = self.table_of(*players)
        self.report(match, [[other for other in self.tables[match] if other not in players]], players)

    def play_round(self, pick=min):
        for match, seated in list(self.tables.items()):
            self.win(pick(seated), match)

    def play_out(self, pick=min):
        while self.state.phase == "running":
            self.play_round(pick) if self.tables else self.wait(DAY)

    def _context(self):
        return Context(REF, "h", self.now, MatchSecret(digest("secret")))

    def _apply(self, move):
        step = MACHINE.apply(self.state, move, self._context())
        self.state = step.state
        self.events += step.events
        for each in step.transfers:
            self.balances.update({each.source: -each.amount, each.target: each.amount})
        for send in step.sends:
            if send.move.name == "open" and send.to.kind == "match":
                assert len(send.move.args["players"]) >= 2
                self.tables[send.to.id] = send.move.args["players"]
            elif send.move.name == "void":
                del self.tables[send.to.id]
