"""Pearls: dive deeper than your rival, but stay above the shark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bots import api
from bots.api import Button, Card, Command, Move, Seating, Table, Text, Who, msg

DIVES, DEEPEST = 4, 5
TITLE = msg("Pearls")
RULE = msg("The deepest diver who stays above the shark finds a pearl for each metre.")


@dataclass(frozen=True)
class Haul:
    seconds: int
    scores: tuple[int, ...]  # By seat.


class HaulView(api.MatchView):
    pearls: list[int]


class Pearls(api.Game[Haul]):
    name = "pearls"
    state_type = Haul
    seats = 2

    def open(self, table: Table, options: api.Data) -> Haul:
        table.set_size(self.seats)
        return Haul(options.get("timeout", 300), (0,) * self.seats)  # A tournament sets its own pace.

    def seated(self, game: Haul, table: Table, seat: api.Seat, options: api.Data) -> Haul:
        if table.seating.is_full:
            table.start()
            self.begin(game, table, 1)
        return game

    def begin(self, game: Haul, table: Table, number: int) -> None:
        table.open_round(number)
        table.set_clock(game.seconds)
        table.call("turn", self.awaited(game, table.seating))

    def play(self, game: Haul, table: Table, move: Move) -> Haul:
        seat = table.seat_of(move.actor)
        if move.name != "dive" or table.seating.status != "playing":
            raise api.Refusal("wrong_phase")
        table.seal(seat, str(move.args["depth"]))
        return game if self.awaited(game, table.seating) else self.timeout(game, table)

    def timeout(self, game: Haul, table: Table) -> Haul:
        """Ends the dive. Whoever has not chosen stays in the boat, at depth 0."""
        seating, shark = table.seating, table.draws().between(1, DEEPEST + 1)
        assert seating.round is not None
        depths = [int(seating.sealed[n].choice) if n in seating.sealed else 0 for n in range(self.seats)]
        best = max((depth for depth in depths if depth < shark), default=0)
        found = [depth if depth == best else 0 for depth in depths]
        game = replace(game, scores=tuple(old + new for old, new in zip(game.scores, found, strict=True)))
        table.close_round()
        table.announce("surfaced", shark=shark, depths=depths, found=found)
        if seating.round.number < DIVES:
            self.begin(game, table, seating.round.number + 1)
        else:
            winners = self.placings(game, seating)[0]
            shares = dict.fromkeys(winners, seating.pot // len(winners))
            table.finish("played" if seating.sealed else "timeout", shares)
        return game

    def awaited(self, game: Haul, seating: Seating) -> Sequence[str]:
        return [seat.player for seat in seating.seats if seating.round and seat.number not in seating.sealed]

    def view(self, game: Haul, seating: Seating, viewer: str | None, shared: api.MatchView) -> HaulView:
        return {**shared, "pearls": list(game.scores)}

    def placings(self, game: Haul, seating: Seating) -> Sequence[Sequence[str]]:
        scores = sorted({game.scores[seat.number] for seat in seating.seats}, reverse=True)
        return [[seat.player for seat in seating.seats if game.scores[seat.number] == n] for n in scores]

    def scores(self, game: Haul, seating: Seating) -> Sequence[int]:
        return game.scores

    def bot(self, view: HaulView, draws: api.Draws) -> Move:
        return Move("dive", args={"depth": draws.between(3, DEEPEST)})


def card(view: HaulView) -> Card:
    lines = [
        api.nmsg("{who}: {n} pearl", "{who}: {n} pearls", view["pearls"][each["seat"]], who=Who(each["addr"]))
        for each in view["players"]
    ]
    dive: dict[str, str | int] = {"match": view["id"], "round": view["round"] or 0}
    depths = [
        Button(f"{depth} m", "pearls dive", {"depth": depth, **dive}) for depth in range(1, DEEPEST + 1)
    ]
    return api.table_card(view, TITLE, [RULE, *lines], depths)


def surfaced(event: api.Event, view: HaulView) -> Card:
    lines: list[Text] = [msg("🦈 The shark swam at {depth} m.", depth=event.data["shark"])]
    for seat, depth, found in zip(view["players"], event.data["depths"], event.data["found"], strict=True):
        who = Who(seat["addr"])
        dived = msg("{who} dived {depth} m: +{found}", who=who, depth=depth, found=found)
        lines.append(dived if depth else msg("{who} stayed in the boat.", who=who))
    return Card(lines)


async def new(call: api.Call) -> api.Outcome:
    return await call.open_table("pearls", call["stake"])


async def practice(call: api.Call) -> api.Outcome:
    return await call.open_table("pearls", bots=1, private=True)


async def dive(call: api.Call) -> api.Outcome:
    return await call.play("dive", depth=call["depth"])


async def sealed(call: api.Call, outcome: api.Outcome) -> Card:
    return Card([msg("🔒 Your depth is sealed.")])


MATCH = api.Match(game="pearls")
STAKE = api.Amount("stake", msg("Chips that each diver pays"), required=True)
DEPTH = api.Number("depth", msg("Metres, from 1 to 5"), 1, DEEPEST, required=True, secret=True)

plugin = api.Plugin(
    rules=[Pearls()],
    title=TITLE,
    pitch=msg("Dive deeper than your rival, but stay above the shark."),
    how_to_play=[
        msg("Pick a depth in secret. Then a die puts the shark at 1 to 6 m."),
        RULE,
        msg("The most pearls after four dives takes the pot."),
    ],
    commands=[
        Command("pearls new", msg("Open a table"), new, [STAKE], receipt=api.table_receipt),
        Command("pearls practice", msg("Dive against a house bot"), practice, receipt=api.table_receipt),
        Command("pearls dive", msg("Pick a secret depth"), dive, [DEPTH, MATCH, api.ROUND], receipt=sealed),
        api.join_command("pearls"),
        api.leave_command("pearls"),
    ],
    menu=[Button(msg("Dive with a bot"), "pearls practice"), Button(msg("Dive for chips"), "pearls new")],
    card=card,
    news={"surfaced": surfaced, "turn": lambda event, view: api.turn_call(view, TITLE, card(view))},
)
