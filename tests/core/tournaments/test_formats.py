import random
from collections import Counter
from itertools import combinations

import pytest

from core.tournaments import matching
from core.tournaments.fixtures import DrawnFixture, Fixture
from core.tournaments.formats import advancing, dependents, next_fixtures, standings
from core.tournaments.prizes import default_percents, prizes

LEAGUES = ("roundrobin", "swiss")


# A round robin's forfeits are settled by the machine, and `test_leagues` has the newer tie-breaks.
FORMATS = ("knockout", "double", "roundrobin", "swiss", "heats")  # An arena has no draw.


def in_order(seeds):
    return tuple((seed,) for seed in seeds)


def favourites(fixture):
    return in_order(sorted(fixture.players))


class Event:
    """Runs a format as the tournament does, checking each fixture as it is drawn."""

    def __init__(self, name, size, gone=(), rounds=None):
        self.name, self.size, self.gone, self.rounds = name, size, set(gone), rounds
        self.drawn = {}
        self.open = {}
        self.draw()

    @property
    def tables(self):
        return list(self.drawn.values())

    def draw(self):
        while fixtures := next_fixtures(
            self.name, self.size, self.tables, self.gone, self.rounds, first_rules=self.name == "roundrobin"
        ):
            seated = {seed for fixture in self.open.values() for seed in fixture.players}
            for fixture in fixtures:
                players = set(fixture.players)
                assert 1 <= len(players) == len(fixture.players) <= (4 if self.name == "heats" else 2)
                assert all(0 <= seed < self.size for seed in players)
                assert not players & (seated | self.gone)
                assert fixture.key not in self.drawn
                seated |= players
                self.open[fixture.key] = fixture
                self.record(fixture, (fixture.players,) if len(players) == 1 else None)
            assert len(self.drawn) <= 2 * self.size**2, "the event does not end"

    def record(self, fixture, places):
        self.drawn[fixture.key] = DrawnFixture(fixture, places)
        if places is not None:
            self.open.pop(fixture.key, None)
            self.gone |= set(fixture.players).difference(*places)

    def finish(self, players, places):
        (fixture,) = (each for each in self.open.values() if set(each.players) == set(players))
        self.record(fixture, places)
        self.draw()

    def correct(self, fixture, places):
        for key in dependents(self.name, self.size, self.tables, fixture.key):
            del self.drawn[key]
            self.open.pop(key, None)
        self.record(fixture, places)
        self.draw()

    def play(self, result=favourites):
        while self.open:
            for fixture in list(self.open.values()):
                self.record(fixture, result(fixture))
            self.draw()
        return self

    def seating(self, number=1, bracket="main"):
        fixtures = (table.fixture for table in self.tables)
        return [each.players for each in fixtures if (each.round, each.bracket) == (number, bracket)]

    def games(self):
        return [table for table in self.tables if len(table.fixture.players) > 1]

    def standings(self):
        return standings(self.name, self.size, self.tables, self.gone)

    def places(self):
        return {standing.seed: standing.place for standing in self.standings()}


def random_places(event, fixture, rng, absence):
    present = [seed for seed in fixture.players if seed not in event.gone and rng.random() >= absence]
    rng.shuffle(present)
    cut = advancing(event.name, fixture, event.tables)
    places = []
    for index, seed in enumerate(present):
        if places and index != cut and rng.random() < 0.2:
            places[-1] += (seed,)
        else:
            places.append((seed,))
    return tuple(places)


def play_at_random(name, size, absence, corrections=0.0):
    rng = random.Random(f"{name} {size} {absence}")
    event = Event(name, size)
    while event.open:
        if rng.random() < absence:
            event.gone.add(rng.randrange(size))
        # A round robin has so many tables that several must end together to keep the test quick.
        together = 1 + size**2 // 50 if name == "roundrobin" else 1
        for fixture in rng.sample(list(event.open.values()), min(together, len(event.open))):
            event.record(fixture, random_places(event, fixture, rng, absence))
        event.draw()
        if rng.random() < corrections:
            fixture = rng.choice([table.fixture for table in event.games() if table.places is not None])
            event.correct(fixture, random_places(event, fixture, rng, absence))
    return event


def check_promises(event):
    name, size = event.name, event.size
    stayed = set(range(size)) - event.gone
    meetings = Counter(frozenset(table.fixture.players) for table in event.games())
    ranking = event.standings()
    winners = {standing.seed for standing in ranking if standing.place == 1}

    if name in LEAGUES:
        assert set(meetings.values()) <= {1}
        assert bool(winners) == bool(stayed)
    else:
        lives = 2 if name == "double" else 1
        losses = Counter()
        for table in event.tables:
            assert all(losses[seed] < lives for seed in table.fixture.players)
            finishers = [seed for tied in table.places for seed in tied]
            through = finishers[: advancing(name, table.fixture, event.tables)]
            losses.update(set(table.fixture.players).difference(through))
        assert winners == {seed for seed in stayed if losses[seed] < lives}
        assert len(winners) <= 1
    if name == "roundrobin":
        assert all(frozenset(pair) in meetings for pair in combinations(stayed, 2))
    if name == "swiss":
        byes = [table.fixture.players for table in event.tables if len(table.fixture.players) == 1]
        assert len(byes) == len(set(byes))
        assert all(2 ** (table.fixture.round - 1) < size for table in event.tables)

    assert sorted(standing.seed for standing in ranking) == sorted(stayed)
    assert ranking == sorted(ranking, key=lambda standing: (standing.place, standing.seed))
    places = [standing.place for standing in ranking]
    assert all(place == places.index(place) + (1 if winners else 2) for place in places)
    paid = sum(prizes(1009, default_percents(size), ranking).values())
    assert paid == 1009 if winners else paid < 1009


@pytest.mark.parametrize("absence", [0, 0.04, 0.35])
@pytest.mark.parametrize("name", FORMATS)
def test_every_event_ends_and_keeps_its_promises(name, absence):
    # The rules stop a round robin at 32, and the sizes beyond are slow, so it tries only the last.
    for size in [*range(2, 33), 65] if name == "roundrobin" else range(2, 66):
        event = play_at_random(name, size, absence)
        check_promises(event)
        assert absence or event.standings()[0].place == 1


@pytest.mark.parametrize("absence", [0, 0.1])
@pytest.mark.parametrize("name", FORMATS)
def test_promises_survive_corrections(name, absence):
    for size in range(2, 21):
        check_promises(play_at_random(name, size, absence, corrections=0.15))


@pytest.mark.parametrize("name", FORMATS)
def test_an_event_ends_when_everyone_is_absent(name):
    assert Event(name, 8).play(lambda fixture: ()).standings() == []


def test_an_unknown_format_is_refused():
    with pytest.raises(ValueError, match="ladder"):
        next_fixtures("ladder", 4, [], ())


def test_knockout_seeding_gives_the_best_seeds_the_byes():
    assert Event("knockout", 8).seating() == [(0, 7), (3, 4), (1, 6), (2, 5)]
    assert Event("knockout", 5).seating() == [(0,), (3, 4), (1,), (2,)]


def test_the_top_two_seeds_meet_only_in_the_final():
    for size in range(2, 66):
        assert Event("knockout", size).play().tables[-1].fixture.players == (0, 1)


def test_a_bracket_table_opens_as_soon_as_its_players_are_known():
    assert Event("knockout", 5).seating(2) == [(1, 2)]


def test_those_who_go_out_in_the_same_round_share_a_place():
    assert list(Event("knockout", 8).play().places().values()) == [1, 2, 3, 3, 5, 5, 5, 5]
    assert list(Event("double", 8).play().places().values()) == [1, 2, 3, 4, 5, 5, 7, 7]


def test_those_still_in_share_the_lead():
    event = Event("knockout", 4)
    event.finish((0, 3), in_order((3, 0)))
    assert event.places() == {1: 1, 2: 1, 3: 1, 0: 4}


@pytest.mark.parametrize("name", ["knockout", "double", "heats"])
def test_nobody_wins_when_the_whole_final_is_absent(name):
    final = Event(name, 8).play().tables[-1].fixture
    event = Event(name, 8).play(lambda fixture: () if fixture == final else favourites(fixture))
    assert event.standings()[0].place == 2


def test_seven_in_a_double_play_twelve_tables_or_thirteen_with_the_decider():
    assert len(Event("double", 7).play().games()) == 12
    upset = Event("double", 7).play(
        lambda fixture: favourites(fixture)[:: -1 if fixture.bracket == "final" else 1]
    )
    assert len(upset.games()) == 13
    assert upset.seating(2, "final") == [(0, 1)]
    assert upset.standings()[0].seed == 1


def test_a_forfeited_final_has_no_decider():
    event = Event("double", 2)
    event.finish((0, 1), in_order((0, 1)))
    event.finish((0, 1), in_order((1,)))
    assert event.seating(2, "final") == []
    assert event.places() == {1: 1}


@pytest.mark.parametrize(("size", "clear_rounds"), [(8, 2), (16, 3), (32, 4), (64, 4)])
def test_the_early_lower_rounds_have_no_rematch(size, clear_rounds):
    met = set()
    for table in play_at_random("double", size, 0).games():
        fixture = table.fixture
        if fixture.bracket == "lower" and fixture.round <= clear_rounds:
            assert frozenset(fixture.players) not in met
        met.add(frozenset(fixture.players))


def test_a_correction_redraws_only_what_followed_from_the_table():
    event = Event("knockout", 8).play()
    first = event.tables[0].fixture
    followers = dependents("knockout", 8, event.tables, first.key)
    assert [event.drawn[key].fixture.players for key in followers] == [(0, 3), (0, 1)]
    event.correct(first, in_order((7, 0)))
    assert [fixture.players for fixture in event.open.values()] == [(7, 3)]


def test_dependents_are_found_beyond_a_slot_that_nobody_reached():
    event = Event("knockout", 8, gone={3, 4})
    event.finish((0, 7), ())
    event.play()
    assert event.seating(3) == [(1,)]
    assert dependents("knockout", 8, event.tables, event.tables[0].fixture.key) == [
        event.tables[-1].fixture.key
    ]


@pytest.mark.parametrize(("name", "rounds"), [("roundrobin", []), ("swiss", [2] * 4 + [3] * 4)])
def test_dependents_in_a_league(name, rounds):
    event = Event(name, 8).play()
    followers = dependents(name, 8, event.tables, event.tables[0].fixture.key)
    assert [event.drawn[key].fixture.round for key in followers] == rounds


def test_heats_are_seeded_in_snake_order():
    assert Event("heats", 4).seating() == [(0, 1, 2, 3)]
    assert Event("heats", 5).seating() == [(0, 3, 4), (1, 2)]
    assert Event("heats", 10).seating() == [(0, 5, 6), (1, 4, 7), (2, 3, 8, 9)]
    assert all(len(players) >= 3 for size in range(6, 66) for players in Event("heats", size).seating())


def test_two_go_on_from_a_heat_and_the_final_is_placed_in_order():
    event = Event("heats", 8).play()
    assert [advancing("heats", table.fixture, event.tables) for table in event.tables] == [2, 2, 1]
    assert list(event.places().values()) == [1, 2, 3, 4, 5, 5, 5, 5]


def test_a_round_robin_does_not_wait_for_the_whole_round():
    event = Event("roundrobin", 6)
    event.finish((0, 5), in_order((0, 5)))
    event.finish((1, 4), in_order((1, 4)))
    assert [fixture.players for fixture in event.open.values()] == [(2, 3), (0, 4)]


def test_a_bye_is_a_point_and_a_draw_is_half():
    event = Event("roundrobin", 3).play(lambda fixture: (fixture.players,))
    assert [(standing.place, standing.points) for standing in event.standings()] == [(1, 2)] * 3


def league_places(name, size, wins, gone=()):
    tables = [DrawnFixture(Fixture(str(pair), 1, "main", pair), in_order(pair)) for pair in wins]
    return {row.seed: row.place for row in standings(name, size, tables, gone, first_rules=True)}


def test_buchholz_comes_first_in_a_swiss_only():
    # 0 and 1 have a point each. 1 beat 0, but 0 has met the stronger opponents.
    wins = [(1, 0), (0, 2), (3, 0), (3, 4), (3, 2)]
    assert league_places("swiss", 5, wins) == {3: 1, 0: 2, 1: 3, 2: 4, 4: 5}
    assert league_places("roundrobin", 5, wins) == {3: 1, 1: 2, 0: 3, 2: 4, 4: 4}


def test_results_among_the_tied_come_before_sonneborn_berger():
    # 3 and 4 have a point each. 4 beat 3, whose win was over the leader.
    wins = [(4, 3), (3, 0), (0, 1), (0, 2), (0, 4)]
    assert league_places("roundrobin", 5, wins) == {0: 1, 4: 2, 3: 3, 1: 4, 2: 4}


def test_sonneborn_berger_counts_wins_over_those_who_have_gone():
    assert league_places("roundrobin", 4, [(0, 2), (1, 3), (3, 2)], gone={3}) == {1: 1, 0: 2, 2: 3}


def test_swiss_pairs_top_half_with_bottom_half_of_each_score():
    event = Event("swiss", 8).play()
    assert event.seating(1) == [(0, 4), (1, 5), (2, 6), (3, 7)]
    assert event.seating(2) == [(0, 2), (1, 3), (4, 6), (5, 7)]
    assert event.seating(4) == []


def test_the_swiss_bye_goes_to_the_lowest_who_has_had_none():
    assert Event("swiss", 5).seating()[-1] == (4,)
    assert matching.pair(matching.SwissField([2, 2, 2], met=[[2]])) == [[0, 2], [1]]


def test_the_bye_moves_up_when_the_rest_could_not_be_paired():
    assert matching.pair(matching.SwissField([2, 2, 0], met=[[0, 1]])) == [[0, 2], [1]]


def test_two_small_score_gaps_are_preferred_to_one_large_one():
    assert matching.pair(matching.SwissField([4, 2, 2, 0], met=[[0, 2]])) == [[0, 1], [2, 3]]


def test_a_swiss_ends_early_when_no_legal_pairing_is_left():
    assert len(Event("swiss", 4, rounds=9).play().tables) == 6


def test_a_big_swiss_is_paired_in_another_process(monkeypatch, tmp_path):
    monkeypatch.delattr(matching, "_solve")
    monkeypatch.chdir(tmp_path)
    event = Event("swiss", 101, rounds=2).play()
    assert len(event.tables) == 2 * 51
    check_promises(event)
