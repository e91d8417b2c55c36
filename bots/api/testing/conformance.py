"""What every game must do. By default it is played with its house bot's moves.

For other moves, subclass `Conformance` as `TestYourGame`, and fill in its top part.
"""

import json
import re
from collections import Counter
from functools import cache
from typing import TypeAlias

from bots.api.testing.bench import HALL, PEOPLE, PURSE, Bench
from bots.dispatch.buttons import button_id
from bots.dispatch.platform import EVERYWHERE
from bots.gamekit.news import match_news
from bots.gamekit.plugin import Plugin
from bots.presentation.locales import languages
from bots.presentation.text import Words
from bots.wiring import features_with
from core.engine.journal import Entry, from_json, replay, to_json
from core.frozen import replace
from core.machines import ledger
from core.machines.chance import Draws, MatchSecret, digest
from core.machines.machine import EXTEND, Data, Event, Fields, Move, Ref, View, typed
from core.machines.refusals import Refusal
from core.matches import record
from core.matches.seating import is_bot
from core.matches.views import MatchView

MAX_TRIES = 2000
Played: TypeAlias = tuple[
    Bench | None, Move, Bench
]  # The bench before a move, the move, and the bench after.


class Conformance:
    """The suite, as a class for pytest to collect."""

    plugin: Plugin
    matches = 150
    stride = 1  # For long games: the slow checks look only at every so many moves.

    seals_choices = True
    outlives_players = False  # Such a match rests, with no clock running, when everyone has gone.

    def table(self, draws: Draws) -> Data:
        """A `Bench`'s arguments for one match."""
        hosted: Data = {"stake": draws.choice([0, 0, 7, 333, PURSE])}
        return hosted if draws.below(5) else {"host": None, "players": list(PEOPLE[:2])}

    def open_options(self, draws: Draws) -> Data:
        return {}

    def join_options(self, draws: Draws) -> Data:
        return {}

    def own_move(self, view: View, draws: Draws) -> Move:
        """Any of the game's moves, legal or not."""
        return self.plugin.rules[-1].bot(view, draws)

    def other_secret(self, move: Move) -> Fields:
        """The arguments of a move that sealed something, with another choice in them."""
        return {}  # Then one is sought among the moves of `own_move`.

    # Random play

    def random_move(self, bench: Bench, draws: Draws) -> Move:
        actor = draws.choice(PEOPLE)
        kind = draws.choice(
            ["own"] * 24 + ["join"] * 12 + ["bot", "leave", "remove", "claim", EXTEND] * 2 + ["rare"]
        )
        if kind == "own":
            view = bench.view(actor)
            # A house bot is only ever asked when it is awaited.
            if type(self).own_move is Conformance.own_move and actor not in view["awaited"]:
                return Move("nonsense", actor)
            return replace(self.own_move(view, draws), actor=actor)
        if kind == "rare":
            return Move(draws.choice(["cancel", "void", "nonsense"]), actor)
        args: dict[str, Data] = {
            "join": self.join_options(draws),
            "remove": {"player": draws.choice(PEOPLE)},
            EXTEND: {"gaps": [[bench.now - 40, bench.now]]},
        }
        return Move(kind, actor, args.get(kind, {}))

    def play(self, seed: int) -> list[Played]:
        """Each accepted move of one match."""
        draws = Draws(digest(seed))
        bench = Bench(self.plugin.rules[-1], seed, options=self.open_options(draws), **self.table(draws))
        steps: list[Played] = [(None, bench.entries[0].move, bench.fork())]
        for _ in range(MAX_TRIES):
            if not bench.machine.is_live(bench.state):
                return steps
            bench.now += draws.below(5)
            before, frozen = bench.fork(), to_json(bench.machine.state_type, bench.state)
            try:
                timers = bench.machine.timers(bench.state)
                if timers and (min(due.at or 0 for due in timers) <= bench.now or not draws.below(25)):
                    bench.fire_next_timer()
                else:
                    move = self.random_move(bench, draws)
                    bench.move(move.actor, move.name, **move.args)
                steps.append((before, bench.entries[-1].move, bench.fork()))
            except Refusal:
                pass
            assert to_json(bench.machine.state_type, before.state) == frozen, "a move changed the old state"
        raise AssertionError(f"match {seed} did not end")

    @classmethod
    @cache
    def played(cls) -> list[list[Played]]:
        return [cls().play(seed) for seed in range(cls.matches)]

    def steps(self) -> list[Played]:
        return [step for match in self.played() for step in match]

    def endings(self) -> list[Bench]:
        return [match[-1][2] for match in self.played()]

    # The promises

    def test_random_play_ends_and_frees_every_seat(self) -> None:
        assert {bench.view()["status"] for bench in self.endings()} == {"finished", "cancelled"}, (
            "some matches should finish and some be cancelled"
        )
        for bench in self.endings():
            seats = Counter[Ref | None]()
            for send in bench.sends:
                seats[send.to] += {"sit": 1, "stand": -1}.get(send.move.name, 0)
            assert not any(seats.values()), "a player still counts as seated"
            assert bench.machine.timers(bench.state) == [], "a timer outlives the match"

    def test_chips_are_conserved_and_the_escrow_ends_empty(self) -> None:
        for _, _, bench in self.steps():
            assert sum(bench.balances.values()) == PURSE * len(PEOPLE)
            assert bench.balances.get(ledger.escrow(HALL, bench.snapshot.ref), 0) == bench.machine.holds(
                bench.state
            )
        assert any(bench.view()["payouts"] for bench in self.endings())
        assert all(bench.machine.holds(bench.state) == 0 for bench in self.endings())

    def test_a_match_that_everyone_abandons_ends_by_its_timers(self) -> None:
        for _, _, bench in self.steps()[:: 3 * self.stride]:
            bench = bench.fork()
            for _ in range(MAX_TRIES):
                if bench.machine.timers(bench.state):
                    bench.fire_next_timer()
            rests = self.outlives_players and bench.view()["players"] == []
            assert rests or not bench.machine.is_live(bench.state), "an abandoned match never ends"

    def test_state_and_journal_survive_serialising(self) -> None:
        for _, _, bench in self.steps():
            kind, entry = bench.machine.state_type, bench.entries[-1]
            assert from_json(kind, to_json(kind, bench.state)) == bench.state
            assert from_json(Entry, to_json(Entry, entry)) == entry
            assert json.loads(json.dumps(bench.view())) == bench.view()

    def test_the_journal_replays(self) -> None:
        for bench in self.endings():
            replayed = list(replay(bench.snapshot, bench.entries))
            assert [tuple(step.events) for _, step in replayed] == [entry.events for entry in bench.entries]
            assert replayed[-1][1].state == bench.state

    def test_the_record_verifies_at_every_point(self) -> None:
        registry = features_with([self.plugin]).registry
        for _, _, bench in self.steps()[:: self.stride]:
            assert record.verify(json.loads(json.dumps(bench.record())), registry).id == bench.snapshot.ref.id

    def test_placings_hold_each_player_once(self) -> None:
        for view in (bench.view() for bench in self.endings() if bench.view()["status"] == "finished"):
            placed = [player for place in view["placings"] for player in place]
            assert sorted(placed) == sorted(seat["addr"] for seat in view["players"] if seat["addr"])

    def test_nothing_shown_gives_away_a_sealed_choice(self) -> None:
        compared = 0
        for before, move, after in self.steps()[:: self.stride]:
            names = [event.name for event in after.entries[-1].events]
            if (
                before is None
                or "sealed" not in names
                or {"round_closed", "revealed"} & set(names)
                or is_bot(move.actor or "")
            ):
                continue
            twin = before.fork()
            twin.now = after.now
            twin.apply(replace(move, args=self.other_secret(move) or self.another_choice(before, move)))
            assert twin.state != after.state
            one, other = (self.shown_to_others(bench, move.actor).split(", ") for bench in (twin, after))
            assert one == other, f"what others are shown gives away a sealed {move.name}"
            compared += 1
        enough = compared >= self.matches // 2 if self.seals_choices else compared == 0
        assert enough, f"{compared} sealed choices were compared: is seals_choices right?"

    def test_nothing_shown_gives_away_a_round_secret(self) -> None:
        for _, _, bench in self.steps()[:: self.stride]:
            shown = self.shown_to_others(bench, None)
            assert bench.snapshot.secret not in shown, "the match's secret is shown"
            if bench.view()["round"] is not None and not bench.view()["roundSecret"]:
                assert MatchSecret(bench.snapshot.secret).secret(bench.view()["round"]) not in shown

    def test_every_card_can_be_worded_and_its_buttons_fit_both_platforms(self) -> None:
        commands = features_with([self.plugin]).commands
        for _, _, bench in self.steps():
            view = typed(MatchView, bench.view() | {"id": "k3f9q2"})
            news = [match_news(event, view, self.plugin) for event in self.announced(bench)]
            for card in filter(None, [self.plugin.card(view), *news]):
                ids = [button_id(button, commands) for row in card.buttons for button in row]
                assert len(set(ids)) == len(ids)
                assert len(card.buttons) <= EVERYWHERE.button_rows
                assert all(len(row) <= EVERYWHERE.buttons_in_row for row in card.buttons)
                assert Words().plain(card.summary)
                for words in map(Words, languages()):
                    assert len("\n".join(map(words.plain, [card.title or "", *card.lines]))) <= 1024
                    assert all(len(words.plain(each.label)) <= 80 for row in card.buttons for each in row)

    def another_choice(self, bench: Bench, move: Move) -> Fields:
        draws = Draws(digest("another", bench.now))
        for _ in range(MAX_TRIES):
            other = self.own_move(bench.view(move.actor), draws)
            if other.name == move.name and {**move.args, **other.args} != move.args:
                return {**move.args, **other.args}
        raise AssertionError(f"own_move has no other choice for {move.name}: define other_secret")

    def announced(self, bench: Bench) -> list[Event]:
        return [notice.event for notice in bench.last_step.notices if notice.event]

    def shown_to_others(self, bench: Bench, player: str | None) -> str:
        """All that reaches anyone but `player`, with the hash of their choice left out."""
        card, words = self.plugin.card(bench.view()), Words()
        shown = repr([
            [bench.view(viewer) for viewer in (None, *PEOPLE) if viewer is None or viewer != player],
            [words.plain(line) for line in card.lines],
            card.buttons,
            card.picture(words) if card.picture and player else None,
            bench.entries[-1].events,
            bench.machine.listings(bench.state),
            bench.record(),
        ])  # fmt: skip
        own = [
            seat["commit"] for seat in bench.view()["players"] if seat["addr"] == player and seat["commit"]
        ]
        return re.sub(f"{own[0][:8]}[0-9a-f]*", "", shown) if own else shown
