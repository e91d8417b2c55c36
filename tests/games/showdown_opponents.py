"""Players to measure Showdown's house bot against, streets to try it on, and a runner for fights.

A player is called like the bot: `player(street, seat, turns_left, points, draws)`.
"""

from dataclasses import dataclass

from core.games.showdown import board, deck, plans, scoring, turn
from core.games.showdown.rule_data import CARDS, GUNS, PLAN
from core.games.showdown.sheets import CharacterSheet, GroundGun, Gun, Street
from core.machines.chance import Draws, digest

TURNS = 20
SET_UPS = {
    2: [("D5", 2), ("H5", 5)],
    3: [("D5", 2), ("H5", 5), ("F8", 0)],
    4: [("D6", 2), ("H6", 5), ("F8", 0), ("F4", 3)],
}
# Sides that are legal only in company, and so would hardly ever be drawn one at a time.
COMPANIONS = {"7b": ["6b"], "2f": ["1f"], "3f": ["2f", "1f"], "4f": ["2f", "1f"]}
OPEN_HEXES = [name for name in board.POINTS if board.is_open(name)]


def opening(seats=2):
    return Street(tuple(CharacterSheet(*place) for place in SET_UPS[seats]))


def colt(**changes):
    """Cocked in the gun hand, unless changed."""
    return Gun(**GUNS["start"] | {"location": "gun_hand", "cocked": True} | changes)


def facing_off(enemy="F7", **sheet):
    """Seat 0 at F5 facing S, unless changed, against a fresh character facing N."""
    return Street((CharacterSheet(**{"hex": "F5", "facing": 3} | sheet), CharacterSheet(enemy, 0)))


def situations(seed, count):
    """Streets of two to four seats, each with a seat to plan for: anywhere, in any state."""
    draws = Draws(digest(seed))
    for _ in range(count):
        sheets = [_random_sheet(draws) for _ in range(draws.between(2, 4))]
        for seat, sheet in enumerate(sheets):
            if sheet.ready_gun and draws.below(2):
                sheet.aim, sheet.aim_at = 2 * draws.between(1, 4), (seat + 1) % len(sheets)
        for sheet in sheets[2:]:
            sheet.status = draws.choice(["alive", "alive", "killed", "ran_away", "out"])
        places = [draws.choice([sheets[0].hex, draws.choice(OPEN_HEXES)]) for _ in range(draws.below(3))]
        ground = [
            GroundGun(number, place, _random_gun(1, "holstered", draws))
            for number, place in enumerate(places, 1)
        ]
        yield Street(tuple(sheets), tuple(ground), len(ground) + 1), draws.below(2)


def _random_sheet(draws):
    def rarely(value):
        return 0 if draws.below(4) else value

    held = draws.choice(
        [[], *([place] for place in GUNS["locations"]), ["holstered", "gun_hand"], ["other_hand", "gun_hand"]]
    )
    return CharacterSheet(
        draws.choice(OPEN_HEXES),
        draws.below(6),
        down=not draws.below(4),
        delay=rarely(draws.between(1, 5)),
        serious=rarely(2),
        gun_arm=rarely(4),
        other_arm=rarely(4),
        leg=rarely(4),
        guns=[_random_gun(number, place, draws) for number, place in enumerate(held, 1)],
        ran_last_turn=not draws.below(3),
    )


def _random_gun(number, location, draws):
    faults = [
        {"cocked": True},
        {"cocked": True},
        {},
        {},
        {"shells": 0},
        {"shells": 0, "jammed": True},
        {"exploded": True},
    ]
    return colt(id=number, location=location, **{"cocked": False} | draws.choice(faults))


def random_plan(street, seat, draws):
    """A legal, canonical plan. Any kind of entry can turn up, whether or not it makes sense."""
    entries = []
    for _ in range(draws.below(3 * PLAN["max_actions"])):
        side = draws.choice(list(plans.SIDES))
        missing = [
            each for each in COMPANIONS.get(side, []) if not any(entry.startswith(each) for entry in entries)
        ]
        added = [_entry(each, street, seat, draws) for each in (side, *missing)]
        while len(added) <= PLAN["max_gun_moves_per_action"] and not draws.below(12):
            added.insert(
                draws.below(len(added)), f"h{_gun_id(street.sheets[seat], draws)}:{draws.choice('0g')}"
            )
        at = draws.below(len(entries) + 1)
        longer = [*entries[:at], *added, *entries[at:]]
        if plans.is_legal(",".join(longer), street, seat):
            entries = longer
    return plans.canonical(plans.parse(",".join(entries)))


def _entry(name, street, seat, draws):
    side = plans.SIDES[name]
    if side["choice"] == "none":
        return name
    if side["choice"] == "gun":
        guns = [_gun_id(street.sheets[seat], draws), *(f"g{lying.id}" for lying in street.ground)]
        return f"{name}:{draws.choice(guns)}:{draws.choice(list(GUNS['hand_codes']))}"
    if side["choice"] != "option":
        return f"{name}:{draws.choice(CARDS[side['choice']])}"
    option = draws.choice(side["options"])
    if option not in plans.TARGETED:
        return f"{name}:{option}"
    others = [f"@{other}" for other in range(len(street.sheets)) if other != seat]
    return f"{name}:{option}:{draws.choice(others if draws.below(4) else OPEN_HEXES)}"


def _gun_id(sheet, draws):
    return draws.choice([gun.id for gun in sheet.guns] or [1])


def random_player(street, seat, turns_left, points, draws):
    return random_plan(street, seat, draws)


def scripted_player(street, seat, turns_left, points, draws):
    """Stands its ground: faces the nearest enemy, draws, aims for a turn or so and fires."""
    sheet = street.sheets[seat]
    others = [other for other in street.alive if other != seat]
    target = min(others, key=lambda other: board.distance(sheet.hex, street.sheets[other].hex))
    enemy, time, entries = street.sheets[target], plans.budget(sheet), []
    two_point_cards = ["5f", "6f"]

    def play(entry):
        nonlocal time
        cost = plans.SIDES[entry[:2]]["cost"]
        if fits := cost <= time:
            entries.append(entry)
            time -= cost
        return fits

    def play_two_point(option):
        return bool(two_point_cards) and time >= 2 and play(f"{two_point_cards.pop(0)}:{option}")

    def in_sight(down):
        return not board.blocker(sheet.hex, enemy.hex, origin_down=down, target_down=enemy.down)

    lined_up = in_sight(sheet.down) or (in_sight(False) and play("4b"))
    if not board.in_aim_zone(sheet.hex, sheet.facing, enemy.hex):
        turns = [f"3b:{way}" for way in CARDS["forward"]] + [f"2b:{way}" for way in CARDS["backward"]]
        facing = (
            each
            for each in turns
            if board.in_aim_zone(sheet.hex, board.turned(sheet.facing, each[3:]), enemy.hex)
        )
        lined_up = play(next(facing)) and lined_up

    gun, aim = sheet.ready_gun, sheet.aim if sheet.aim_at == target else 0
    if gun is None:
        guns = [(each.id, each) for each in sheet.guns]
        guns += [(f"g{lying.id}", lying.gun) for lying in street.ground if lying.hex == sheet.hex]
        name, gun = next((named for named in guns if not named[1].exploded), (None, None))
        hand = 2 if all(each is gun or each.location != "other_hand" for each in sheet.guns) else 0
        armed = gun and play(f"9f:{name}:{hand}") and gun.shells and not gun.jammed
    elif gun.exploded or (not gun.shells and sheet.gun_in("other_hand")):
        armed = False
    elif gun.jammed or not gun.shells:
        armed = False
        if play("8f" if gun.location == "both_hands" else f"9f:{gun.id}:2") and not gun.jammed:
            play_two_point("cock")
    else:
        armed = gun.cocked or play_two_point("cock")

    if armed and lined_up:
        # It fires with its last segment, but only with a fair chance or with no better aim to come.
        distance = board.distance(sheet.hex, enemy.hex)
        edge = aim + time - sheet.gun_arm - distance
        fires = time and (edge >= 1 or aim + time >= 9 or turns_left == 1)
        shot_time = (2 - time % 2) if fires else 0
        while time - shot_time >= 2 and play_two_point(f"aim:@{target}"):
            pass
        if fires and not play_two_point(f"shoot:@{target}"):
            play(f"7f:shoot:@{target}")
    return ",".join(entries)


@dataclass(frozen=True)
class Fight:
    points: list[int]
    streets: list[Street]  # As each turn began.

    def result(self, seat):
        leaders = scoring.leaders(self.points)
        return "loss" if seat not in leaders else "win" if len(leaders) == 1 else "draw"


def as_seen(street):
    """Without what a view hides."""
    players = [sheet.view() | {"ranLastTurn": sheet.ran_last_turn} for sheet in street.sheets]
    return Street.from_view({"players": players, "ground": [lying.view() for lying in street.ground]})


def fight(players, seed, street=None, turns=TURNS):
    """Plays to the end. An illegal plan raises its refusal."""
    street, awards, streets = street or opening(len(players)), [], []
    for number in range(1, turns + 1):
        streets.append(street)
        seen, points = as_seen(street), scoring.totals(awards, len(players))
        chosen = [()] * len(players)
        for seat in street.alive:
            text = players[seat](seen, seat, turns - number + 1, points, Draws(digest(seed, number, seat)))
            chosen[seat] = plans.check(text, street, seat)
        resolved = turn.resolve(street, chosen, deck.deal(digest(seed, number)), is_last=number == turns)
        street, awards = resolved.street, awards + resolved.awards
        if resolved.end_reason:
            break
    return Fight(scoring.totals(awards, len(players)), streets)


def duel(player, opponent, number, series="duel"):
    """A win, draw or loss for `player`, who changes seats from one number to the next."""
    seat = number % 2
    return fight([opponent, player] if seat else [player, opponent], f"{series}|{number}").result(seat)
