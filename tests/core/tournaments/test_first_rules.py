"""A cup that began under release 888f301 finishes as it would have."""

import json
from pathlib import Path

from core.tournaments.machine import FirstTournamentMachine, TournamentMachine

from .first_rules_stories import hashes

RELEASED = json.loads(Path(__file__).with_name("first_rules.json").read_bytes())


def test_every_event_chip_table_timer_and_refusal_is_as_the_release_had_it():
    assert hashes(FirstTournamentMachine()) == RELEASED


def test_those_stories_would_notice_the_newer_rules():
    for name, found in hashes(TournamentMachine()).items():
        assert set(found).isdisjoint(RELEASED[name])
