import pytest

from core.games.showdown import board, plans
from core.games.showdown.presets import PRESETS, TIMED_SHOTS, presets
from core.games.showdown.preview import hit_chance, preview_plan
from core.games.showdown.sheets import CharacterSheet, GroundGun, Street
from tests.games.showdown_opponents import colt, facing_off, fight, opening, random_player, situations


def first_preset(street, seat, *_):
    return next(iter(presets(street, seat).values()))


def previewed(street, name, seat=0):
    return preview_plan(street, seat, plans.parse(presets(street, seat)[name]))


def enemies_chances(street, seat, sheet):
    return sum(
        hit_chance(
            "shot",
            5 + enemy.aim * (enemy.aim_at == seat),
            board.distance(enemy.hex, sheet.hex),
            down=sheet.down,
        )
        for enemy in (street.sheets[other] for other in street.alive if other != seat)
        if not board.blocker(enemy.hex, sheet.hex, origin_down=enemy.down, target_down=sheet.down)
    )


def test_a_fight_opens_with_draw_and_aim():
    offered = presets(opening(), 1)
    assert list(offered) == ["draw_and_aim", "run", "take_cover", "pass"]
    assert offered["draw_and_aim"] == "9f:1:0,5f:aim:@0"


@pytest.mark.parametrize(
    ("sheet", "name", "plan"),
    [
        ({"guns": [colt()]}, "aim_and_fire", "5f:aim:@1,6f:aim:@1,7f:shoot:@1"),
        ({"guns": [colt()], "delay": 4}, "aim_and_fire", "7f:shoot:@1"),
        ({"guns": [colt()], "aim": 8, "aim_at": 1}, "aim_and_fire", "7f:shoot:@1"),
        ({"guns": [colt(cocked=False)]}, "aim_and_fire", "5f:cock,6f:aim:@1,7f:shoot:@1"),
        ({"guns": [colt(shells=0)]}, "reload", "9f:1:2"),
        ({"guns": [colt(shells=0, location="both_hands")]}, "reload", "8f,5f:cock"),
        ({"guns": [colt(shells=2, jammed=True, location="both_hands")]}, "reload", "8f"),
        ({"guns": [colt(shells=5, jammed=True, location="both_hands")]}, "reload", "8f,5f:cock"),
        ({"guns": [colt(location="other_hand")]}, "draw_and_aim", "9f:1:0,5f:aim:@1"),
        ({"delay": 2}, "draw_and_aim", "9f:1:0"),
        ({"delay": 5}, "pass", ""),
    ],
)
def test_the_first_preset_fits_the_gun_and_the_time(sheet, name, plan):
    assert next(iter(presets(facing_off(**sheet), 0).items())) == (name, plan)


@pytest.mark.parametrize("facing", range(6))
def test_it_turns_to_face_the_enemy(facing):
    assert previewed(facing_off(facing=facing, guns=[colt()]), "aim_and_fire").actions[-1].percent >= 30
    drawn = previewed(facing_off(facing=facing), "draw_and_aim").sheet
    assert drawn.ready_gun.cocked
    assert board.in_aim_zone(drawn.hex, drawn.facing, "F7")


@pytest.mark.parametrize(("place", "down", "enemy"), [("D3", False, "B4"), ("D5", True, "D2")])
def test_it_gets_into_sight_to_fire(place, down, enemy):
    street = facing_off(
        enemy, hex=place, facing=board.long_direction(place, enemy, 0), down=down, guns=[colt()]
    )
    assert board.blocker(place, enemy, origin_down=down)
    assert previewed(street, "aim_and_fire").actions[-1].percent > 0


def test_it_fires_at_the_enemy_it_has_aimed_at_rather_than_the_nearest():
    street = opening(4)
    street.sheets[0].guns, street.sheets[0].aim, street.sheets[0].aim_at = [colt()], 4, 1
    shot = previewed(street, "aim_and_fire").actions[-1]
    assert (shot.event["target"], shot.percent) == (1, 80)


def test_it_closes_in_when_only_a_fluke_could_hit():
    street = facing_off("G11", hex="G1", guns=[colt(cocked=False)])
    assert previewed(street, "aim_and_fire").actions[-1].event["range"] == 9


def test_a_bleeding_character_leaves_time_for_its_wounds():
    assert previewed(facing_off(guns=[colt()], serious=4), "aim_and_fire").actions[-1].event["seg"] < 5


def test_a_gun_underfoot_is_picked_up_and_a_distant_one_is_run_to():
    unarmed = facing_off(guns=[]).sheets
    underfoot = Street(unarmed, (GroundGun(3, "F5", colt(location="holstered")),), 4)
    assert first_preset(underfoot, 0) == "9f:g3:0,5f:aim:@1"
    distant = Street(unarmed, (GroundGun(3, "H6", colt(location="holstered")),), 4)
    assert next(iter(presets(distant, 0))) == "run"
    assert previewed(distant, "run").sheet.hex == "H6"


def test_a_ruined_gun_is_let_fall():
    street = facing_off(guns=[colt(exploded=True, cocked=False)])
    assert list(presets(street, 0)) == ["run", "take_cover", "pass"]
    assert previewed(street, "run").sheet.guns == []


def test_someone_out_of_the_fight_can_only_pass():
    assert presets(facing_off(status="killed"), 0) == {"pass": ""}


def test_every_preset_does_what_its_name_says():
    seen = set()
    for street, seat in situations("presets", 250):
        offered, gun = presets(street, seat), street.sheets[seat].ready_gun
        usable = bool(gun and gun.shells and not gun.jammed and not gun.exploded)
        seen |= set(offered)
        assert list(offered) == [name for name in PRESETS if name in offered]
        assert offered["pass"] == ""
        for name, text in offered.items():
            plan = plans.check(text, street, seat)
            preview = preview_plan(street, seat, plan)
            assert plans.canonical(plan) == text
            assert preview.works
            if name == "draw_and_aim":
                assert not usable
                assert preview.sheet.ready_gun.cocked
            elif name == "aim_and_fire":
                assert preview.actions[-1].percent > 0
            elif name == "take_aim":
                assert preview.sheet.aim > street.sheets[seat].aim
                assert not any(previewed.percent for previewed in preview.actions)
            elif name in TIMED_SHOTS:
                [shot] = [previewed for previewed in preview.actions if previewed.percent]
                assert shot.event["seg"] == TIMED_SHOTS[name]
            elif name == "reload":
                assert not usable
                assert preview.sheet.ready_gun.location == "both_hands"
            elif name == "run":
                assert preview.sheet.hex != street.sheets[seat].hex
            elif name == "take_cover":
                before = enemies_chances(street, seat, street.sheets[seat])
                assert enemies_chances(street, seat, preview.sheet) < before
    assert seen == set(PRESETS)


def test_pressing_the_first_preset_beats_random_plans():
    results = [fight([first_preset, random_player], number).result(0) for number in range(20)]
    assert results.count("win") >= 16


@pytest.mark.parametrize(("enemy", "percent", "first"), [("F9", 30, "aim_and_fire"), ("F10", 20, "take_aim")])
def test_the_first_preset_aims_while_the_shot_is_under_30_percent(enemy, percent, first):
    street = facing_off(enemy, guns=[colt()])
    assert previewed(street, "aim_and_fire").actions[-1].percent == percent
    assert next(iter(presets(street, 0))) == first
    assert next(iter(presets(street, 0, is_last=True))) == "aim_and_fire"


def test_a_later_slot_is_offered_only_for_a_better_shot():
    def chances(street):
        shots = (previewed(street, name).actions for name in presets(street, 0) if name in TIMED_SHOTS)
        return [each.percent for actions in shots for each in actions if each.percent]

    assert chances(facing_off(guns=[colt()])) == [12, 20, 30, 42, 56]
    assert chances(facing_off(guns=[colt()], aim=8, aim_at=1)) == [95]


def test_between_equal_targets_each_seat_takes_the_next():
    places = (("D7", 1), ("F4", 3), ("H7", 5))
    street = Street(tuple(CharacterSheet(*place) for place in places))
    assert [first_preset(street, seat)[-2:] for seat in range(3)] == ["@1", "@2", "@0"]
