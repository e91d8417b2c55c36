import copy
import hashlib
import hmac
import json
from collections import Counter

import pytest

from bots.api.testing.bench import Bench
from bots.wiring import features_with, installed_plugins
from core.engine.vault import Vault
from core.games.rocket.rules import Rocket
from core.machines.chance import Draws
from core.matches import record

REGISTRY = features_with(installed_plugins()).registry


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture(scope="module")
def bench():
    bench = Bench(Rocket(), stake=50)
    bench.move("ben", "join", fuel=90, payload=40, luck=sha("clover"))
    bench.move("ana", "start", fuel=60, payload=30)
    return bench


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def altered(data, path, value):
    data = node = copy.deepcopy(data)
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return data


def test_the_documented_formulas_give_a_race_without_any_of_our_code():
    def word(seed, counter):
        return int(sha(f"{seed}|{counter}")[:16], 16)

    for number in range(40):
        bench = Bench(Rocket(), number)
        bench.move("ben", "join", fuel=60, payload=30, luck=sha("clover"))
        bench.move("ana", "start", fuel=60, payload=30)
        exported = bench.record()
        mission_secret, secret = (each["secret"] for each in exported["rounds"])
        assert secret == hmac.new(bytes.fromhex(bench.snapshot.secret), b"1", "sha256").hexdigest()
        assert hashlib.sha256(bytes.fromhex(secret)).hexdigest() == exported["rounds"][1]["commitment"]
        weather = word(sha(f"draws|m1|{mission_secret}"), 0) % 6
        assert weather == exported["view"]["mission"]["weather"]

        seals = []
        for seat, args in enumerate(move["args"] for move in reversed(exported["moves"][1:])):
            salt = hmac.new(
                bytes.fromhex(secret), f"salt|{seat}|{args['nonce']}".encode(), "sha256"
            ).hexdigest()
            seals.append(sha(f"seal|m1|1|{seat}|{salt}|60,30|{args.get('luck', '')}|{args['nonce']}"))
        assert seals == [seat["commit"] for seat in exported["view"]["players"]]
        for flight in exported["view"]["result"]["flights"]:
            seed = sha(f"{sha('|'.join(['draws', 'm1', secret, *seals]))}|fork|{flight['seat']}")
            chances = [3, 0, 0, 5 + weather, 10 + weather]
            assert flight["survived"] == all(
                word(seed, n) % 100 >= chance for n, chance in enumerate(chances)
            )


def test_draws_have_no_modulo_bias():
    # Without rejection, the lowest third of this range would come up half of the time.
    bound, draws = 3 << 62, Draws("bias")
    thirds = Counter(draws.below(bound) >> 62 for _ in range(6000))
    assert all(abs(thirds[third] - 2000) < 130 for third in range(3))


def test_a_fork_does_not_depend_on_what_its_parent_has_drawn():
    used = Draws("seed")
    used.below(100)
    assert used.fork(1).below(10**9) == Draws("seed").fork(1).below(10**9) != used.fork(2).below(10**9)


def test_changing_any_value_in_a_record_is_caught(bench):
    exported = json.loads(json.dumps(bench.record()))
    assert record.verify(exported, REGISTRY).moves == 3
    for path, value in leaves({key: part for key, part in exported.items() if key != "names"}):
        similar = (
            value + 1
            if type(value) is int
            else value[:-1] + "01"[value[-1:] == "0"]
            if type(value) is str
            else 1
        )
        for other in (similar, None if value is not None else "x", [[]]):
            with pytest.raises((record.Mismatch, record.NotARecord)):
                record.verify(altered(exported, path, other), REGISTRY)


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (("rounds", 1, "secret"), "0" * 64, "round 1: the secret does not hash to the commitment"),
        (("moves", 1, "args", "fuel"), 91, r"round 1, move 2 \(join\): events\[1\].data.commit is"),
        (("moves", 1, "args", "fuel"), 101, r"move 2 \(join\): the rules refuse it \(out_of_range\)"),
        (
            ("moves", 1, "transfers", 0, "amount"),
            5,
            r"transfers\[0\].amount is 5 in the file, but the rules give 50",
        ),
        (("view", "pot"), 1, "the result: view.pot is 1 in the file"),
    ],
)
def test_verify_names_the_first_thing_that_differs(bench, path, value, named):
    with pytest.raises(record.Mismatch, match=named):
        record.verify(altered(bench.record(), path, value), REGISTRY)


def test_a_record_still_verifies_with_other_names(bench):
    assert record.verify(bench.record() | {"names": {"ana": "Renamed"}}, REGISTRY).game == "rocket"


def test_a_sealed_blob_opens_only_with_its_key_and_in_its_place():
    vault = Vault(bytes(32))
    blob = vault.pack(b"fuel 70", "match:a")
    assert b"fuel" not in blob
    assert vault.unpack(blob, "match:a") == b"fuel 70"
    for other, label in ((vault, "match:b"), (Vault(b"1" * 32), "match:a")):
        with pytest.raises(ValueError, match="damaged"):
            other.unpack(blob, label)
