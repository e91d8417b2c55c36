import pytest

from bots.games.showdown import offers
from bots.games.showdown.drafts import Draft, steps_of
from bots.presentation.text import Words
from core.games.showdown import plans
from core.machines.chance import Draws
from tests.bots.games.showdown.test_fights import duel
from tests.games.showdown_opponents import random_plan, situations


def offered(draft):
    return [offer for name in offers.MENUS for offer in offers.menu(draft, name)]


def meaning(plan):
    """Card numbers aside. Strength before a throw of nothing only spends time, whichever kind it is."""
    return [
        (
            each.code,
            each.cost,
            each.option,
            each.target,
            each.gun_id,
            each.from_ground,
            each.gun_moves,
            each.target is not None and each.strength,
        )
        for each in plans.merged(plans.parse(plan))
    ]


def test_every_legal_plan_can_be_built():
    built = set()
    for number, (street, seat) in enumerate(situations("builder", 150)):
        wanted = plans.parse(random_plan(street, seat, Draws(f"{number}")))
        carried = {gun.id for gun in street.sheets[seat].guns}
        draft, goal = Draft(street, seat), []
        for action in plans.merged(wanted):
            moves = [str(move) for move in action.gun_moves if move.gun_id in carried]
            strength = (
                f"7b:{action.strength if action.target is not None else 'damage'}," if action.strength else ""
            )
            goal += [*moves, strength + action.entry]
        for index, step in enumerate(goal):
            if not draft.preview().sheet.is_alive and draft.plan is not None:
                goal = goal[:index]  # Nothing after leaving the map is ever played.
                break
            generic = {"6f": "5f", "4f": "3f"}.get(step[:2], step[:2]) + step[2:]
            assert any(
                generic.startswith(o.step) if o.asks_hex else generic == o.step for o in offered(draft)
            ), step
            draft = draft.adding(generic)
            built.add(step[:2])
        assert meaning(draft.plan) == meaning(",".join(goal))
    assert built >= {side for side in plans.SIDES if side not in ("3f", "4f")} | {"h1"}


def test_whatever_is_offered_leads_to_a_plan_that_can_be_sealed():
    for number, (street, seat) in enumerate(situations("offers", 60)):
        draft, draws = Draft(street, seat), Draws(f"{number}")
        while choices := offered(draft):
            assert all(
                Words().plain(offer.worded(offers.BY_SHAPE)) for offer in choices + offers.likeliest(draft)
            )
            chosen = draws.choice(choices)
            draft = draft.adding(chosen.step + ("E6" if chosen.asks_hex else ""))
        assert plans.is_legal(draft.plan, street, seat)


def test_a_plan_splits_into_the_steps_that_undo_takes_back():
    assert steps_of("h1:0,7b:wield,6b:throw:@1,7f") == ("h1:0", "7b:wield,6b:throw:@1", "7f")


async def test_the_builder_previews_undoes_and_picks_card_numbers(console):
    _, ana, ben = await duel(console)
    for player in (ana, ben):
        await player.says("/showdown plan 9f:1:0")
    opened = await ana.says("/showdown plan")
    assert (opened.buttons[0], "Ben draws" in opened.text, "Shoot ■ Ben 7%" in opened.buttons) == (
        "Aim and fire",
        True,
        True,
    )
    await ana.presses("Move…")
    running = await ana.presses("Run ↘")
    assert ("Add a walk" in running.text, "Seal" in running.buttons) == (True, False)
    await ana.presses("Move…")
    assert "You end up in F6, facing ↘" in (await ana.presses("Walk ↘")).text
    for label in ("Undo", "Undo", "Aim at ■1", "Aim at ■1", "Snap at ■1 30%"):
        assert (await ana.presses(label)).refusal is None
    assert "Slot 5: Snap at ■ Ben 30%" in (await ana.presses("Seal")).text
    assert "Your plan is sealed" in (await ana.says("/showdown plan")).text
    played = (await ben.says("/showdown plan pass")).data["lastTurn"]
    assert played["plans"][0] == "5f:aim:@1,6f:aim:@1,7f:shoot:@1"


@pytest.mark.parametrize(
    ("typed", "shown"), [("f6", "Slot 5: Aim at F6"), ("c4", "an open hex"), ("z", "can't read")]
)
async def test_a_hex_is_asked_for(club, typed, shown):
    match, ana, _ = await duel(club)
    await ana.presses("Plan my turn", club.card(match))
    for label in ("Draw gun", "Fire…", "Aim at a hex…"):
        await ana.presses(label)
    assert shown in (await ana.types(hex=typed)).text


async def test_the_builder_is_one_message_edited_in_place(chat):
    match, ana, _ = await duel(chat)
    await ana.presses("Plan my turn", chat.card(match))
    for label in ("Move…", "Walk ↘", "Draw gun", "Seal"):
        await ana.presses(label)
    [only] = [seen for seen in ana.visible() if seen.private and seen.picture]
    assert "Your plan is sealed" in only.text


async def test_a_double_press_adds_one_step(console):
    _, ana, _ = await duel(console)
    await ana.says("/showdown plan")
    await ana.presses("Move…")
    walk = console.button("ana", "Walk ↘")
    replies = [await console.ask("ana", walk, key) for key in ("one", "two")]
    assert replies[0].message.text == replies[1].message.text


async def test_a_draft_that_redis_lost_is_never_sealed_as_something_else(console):
    match, ana, _ = await duel(console)
    await ana.says("/showdown plan")
    await ana.presses("Draw and aim")
    await console.empty_live()
    assert "nothing was sealed" in (await ana.presses("Seal")).text
    assert not (await console.view(match))["players"][0]["committed"]


async def test_a_draft_outlives_a_restart(console):
    match, ana, _ = await duel(console)
    await ana.says("/showdown plan")
    await ana.presses("Draw and aim")
    await console.restart()
    assert "Slot 3: Draw gun" in (await ana.presses("Seal")).text
    assert (await console.view(match))["players"][0]["committed"]


async def test_after_seal_the_next_match_that_waits_is_offered(console):
    first, ana, _ = await duel(console)
    second = await ana.opens("/showdown new")
    await console.member("cy").says("/showdown join")
    await ana.says(f"/showdown plan {first}")
    await ana.presses("Pass")
    await ana.presses("Seal")
    assert (await ana.presses(f"Next match: {second}")).data["id"] == second


async def test_old_private_buttons_lead_to_the_current_turn_and_then_to_the_result(chat):
    match, ana, ben = await duel(chat)
    builder = await ana.presses("Plan my turn", chat.card(match))
    await chat.wait(300)
    current = await ana.presses("Draw and aim", builder)
    assert ("earlier turn" in current.text, "turn 2 of" in current.text, "Seal" in current.buttons) == (
        True,
        True,
        False,
    )
    sealed = await ana.presses("Seal", await ana.presses("Pass", current))
    await ben.says("/showdown surrender")
    assert "Ana wins" in (await ana.presses("Next turn", sealed)).text


async def test_a_gun_move_is_shown_while_it_waits_for_its_action(console):
    _, ana, _ = await duel(console)
    await ana.says("/showdown plan")
    for label in ("Draw", "Gun…"):
        await ana.presses(label)
    assert "Drop gun 1\n" in (await ana.presses("Drop gun 1")).text
    await ana.presses("Gun…")
    assert "goes off when it is dropped" in (await ana.presses("Wait 1")).text
