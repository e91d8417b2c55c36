import gzip
import json
from pathlib import Path

import pytest

from bots.cli.record_files import verify_file
from bots.wiring import features_with, installed_plugins
from core.matches import record
from tests.paths import RELEASED

FIRST_RELEASE = RELEASED / "v0_1"
REGISTRY = features_with(installed_plugins()).registry
ROCKET = (FIRST_RELEASE / "rocket.record.json").read_text(encoding="utf-8")


def verified(content, name="saved.json"):
    Path(name).write_bytes(content)
    return verify_file(Path(name), REGISTRY)


@pytest.mark.parametrize("game", ["rocket", "shootout", "showdown"])
def test_a_record_verifies_however_it_was_saved_again(game):
    clean = (FIRST_RELEASE / f"{game}.record.json").read_bytes()
    tidied = json.dumps(json.loads(clean), sort_keys=True, indent="\t").replace("\n", "\r\n")
    with_points = json.dumps(json.loads(clean, parse_int=float)).encode()
    saved = [tidied.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le")]
    expected = verified(clean, "unpacked.json.gz")
    assert [verified(each) for each in (*saved, with_points, gzip.compress(clean))] == [expected] * 5


@pytest.mark.parametrize("editor", [float, lambda text: int(float(text))], ids=["as exported", "1 for 1.0"])
def test_a_whole_number_that_the_rules_write_with_a_point_verifies(editor):
    exported = json.loads((FIRST_RELEASE / "shootout.record.json").read_bytes())
    exported["moves"][0]["args"]["options"]["chance"], exported["view"]["chance"] = 1000, 1.0
    exported["digest"] = record._digest(exported)
    assert verified(json.dumps(json.loads(json.dumps(exported), parse_float=editor)).encode()).moves == 4


def test_a_point_that_was_in_a_moves_arguments_verifies():
    exported = json.loads(ROCKET)
    exported["moves"][0]["args"]["weight"] = 1.0
    assert verified(json.dumps(exported | {"digest": record._digest(exported)}).encode()).game == "rocket"


@pytest.mark.parametrize("other", ["0.5", "NaN", "false", '"0"'])
def test_another_value_is_still_a_change(other):
    with pytest.raises(record.Mismatch, match=f"seat is {other} in the file"):
        verified(ROCKET.replace('"seat": 0', f'"seat": {other}', 1).encode())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "it is empty"),
        (ROCKET.replace('"names": {', '"names": {"x": "Zoë", ').encode("cp1252"), "Save it as UTF-8"),
        (gzip.compress(ROCKET.encode())[:-20], "cut short"),
        (ROCKET.replace('"game"', '"game": "chess", "game"', 1).encode(), '"game" twice'),
    ],
    ids=["empty", "ANSI", "half a download", "a repeated key"],
)
def test_what_cannot_be_checked_is_told_from_what_was_changed(content, words):
    with pytest.raises(record.NotARecord, match=words):
        verified(content)
