import dataclasses
import pickle

import pytest

from bots.api import Card, Seat
from core.frozen import replace
from core.machines.ledger import Transfer
from core.machines.machine import Listing, Ref


def test_a_copy_is_what_the_library_would_make_and_leaves_the_original():
    row = Listing("open", "rocket", 1)
    changed = replace(row, rank=2, urgent=True)
    assert (changed, row.rank) == (dataclasses.replace(row, rank=2, urgent=True), 1)
    assert len({row, changed, replace(changed, rank=1, urgent=False), pickle.loads(pickle.dumps(row))}) == 2
    with pytest.raises(KeyError):
        replace(row, rnak=2)


def test_a_copy_is_checked_as_a_new_one_is():
    with pytest.raises(ValueError):
        replace(Transfer("a", "b", 1, "gift"), amount=-1)


def test_addresses_that_share_an_id_differ():
    assert len({Ref("member", "a"), Ref("badges", "a"), Ref.parse("member:a")}) == 2


def test_a_game_can_extend_a_public_class_as_a_frozen_dataclass():
    @dataclasses.dataclass(frozen=True)
    class Scored(Card):
        score: int = 0

    assert Scored(["Hello"], score=3).about({"id": "abc"}) == Scored(
        ["Hello"], data={"id": "abc"}, match="abc", score=3
    )


def test_a_game_cannot_change_a_seat_in_place():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Seat(0, "ana").player = "ben"


def test_a_class_with_an_init_of_its_own_is_copied_by_name():
    @dataclasses.dataclass(init=False)
    class Swapped:
        first: int
        second: int

        def __init__(self, second, first):
            self.first, self.second = first, second

    assert replace(Swapped(first=1, second=2), first=5) == Swapped(first=5, second=2)
