import asyncio
from dataclasses import replace

import pytest

from bots.api import Button
from bots.dispatch.buttons import button_id
from bots.dispatch.codes import TRIES
from bots.dispatch.commands import Commands
from bots.dispatch.requests import Pressed, Typed
from core.halls.codes import CODE_SECONDS
from tests.bots.features.pairing.test_pairing import race
from tests.clubs.club import DAY
from tests.clubs.direct import code_in


async def test_records_add_up_and_old_matches_keep_their_names(direct, sides):
    ben = direct.member("Ben")
    matches = [await race(side, ben) for side in sides]
    total = sum([await side.balance() for side in sides])
    await direct.link(*sides)
    assert [await side.balance() for side in sides] == [total, total]
    record = (await sides[1].says("/profile")).data["records"]["rocket"]
    assert record["won"] + record["drawn"] + record["lost"] == 2
    assert "Anya" in (await ben.says(f"/show {matches[1]}")).text
    for board in ("", "rocket"):
        assert (await ben.says(f"/top {board}")).text.count("An") == (
            await ben.says(f"/top {board}")
        ).text.count("Ben")


async def test_a_hall_that_only_one_side_knew_gives_no_second_starting_balance(direct):
    here, there = direct.member("Ana"), direct.member("Anya", "second", "telegram")
    await there.says("/daily")
    await direct.link(here, there)
    assert [await here.balance(), await there.balance()] == [1000, 1100]


@pytest.mark.parametrize("busy", [0, 1])
async def test_the_side_with_a_seat_keeps_it(direct, sides, busy):
    await sides[busy].says("/rocket new bid:50")
    await direct.link(*sides)
    assert (await sides[1 - busy].says("/rocket join 50 50")).refusal == "already_seated"
    await sides[1 - busy].says("/rocket cancel")
    assert await sides[busy].balance() == 2000


@pytest.mark.parametrize("command", ["/showdown new", "/tournament join"])
async def test_it_is_refused_while_both_sides_play(direct, sides, command):
    await direct.manager().says("/tournament new game:rocket")
    asked = await direct.linking(*sides)
    for side in sides:
        await side.says(command)
    assert (await sides[0].presses("Confirm", asked)).refusal == "already_seated"


async def test_what_reaches_the_old_wallet_later_is_passed_on(direct, sides):
    pot = (await sides[1].says("/shootout new pot:300 fee:10")).match
    await sides[1].says(f"/shootout join match:{pot}")
    await sides[1].says(f"/shootout forfeit match:{pot}")
    await sides[0].says("/rocket new")
    await direct.link(*sides)
    before = await sides[0].balance()
    await direct.manager().says(f"/admin void {pot}")
    await direct.settle()
    assert await sides[0].balance() >= before + 300


@pytest.mark.parametrize("host", [0, 1])
async def test_a_pot_can_still_be_cancelled_by_its_maker(direct, sides, host):
    pot = (await sides[host].says("/shootout new pot:300 fee:10")).match
    await direct.link(*sides)
    assert (await sides[host].says(f"/shootout cancel match:{pot}")).refusal is None
    assert await sides[host].balance() == 2000


async def test_an_untried_pot_that_cannot_be_kept_is_refunded(direct, sides):
    await sides[0].says("/rocket new")
    await sides[1].says("/shootout new pot:300 fee:10")
    await direct.link(*sides)
    assert await sides[1].balance() == 2000


async def test_an_organiser_keeps_their_cup(direct, sides):
    role = "123456789012345678"

    async def organises(text):
        request = replace(sides[0].request(), roles=[role])
        return (await direct.app.dispatcher.handle(request, Typed(text))).message

    await direct.manager().says(f"/admin set organiser_role {role}")
    await organises("/tournament new game:rocket")
    await direct.link(*reversed(sides))
    assert (await organises("/tournament cancel")).refusal is None


async def test_a_picker_from_before_the_link_still_names_the_person(direct, sides):
    mod = direct.manager()
    picker = await mod.says("/admin ban")
    await direct.link(*sides)
    await mod.presses("Anya", picker)
    assert "barred" in (await sides[1].says("/play")).text


async def test_a_bar_and_the_treasury_follow_the_person(direct, sides):
    mod = direct.manager()
    await mod.says("/admin ban Anya")
    await mod.says("/admin treasurer Anya")
    await direct.link(*sides)
    assert "barred" in (await sides[0].says("/play")).text
    assert (await mod.says("/admin log")).refusal is None
    await mod.says("/admin unban Ana")
    assert (await sides[0].says("/admin house")).refusal is None


async def test_both_sides_must_confirm_and_nobody_else_can(direct, sides):
    stranger, issued = direct.member("Cy", None, "telegram"), await sides[0].says("/link")
    asked = await sides[1].says(f"/link {code_in(issued)}")
    assert (await sides[0].presses("Confirm", asked)).refusal == "too_early"
    assert (await stranger.says(f"/link {code_in(issued)}")).refusal == "no_such_code"
    assert (await stranger.presses("Confirm", asked)).refusal == "no_such_code"
    for _ in range(2):
        await sides[1].presses("Confirm", asked)
    await sides[0].presses("That is not me", await sides[0].says("/link"))
    assert (await sides[0].presses("Confirm", asked)).refusal == "no_such_code"
    await direct.settle()
    assert await sides[0].balance() == 1000


async def test_a_player_has_one_account_on_each_platform(direct, sides):
    code = code_in(await sides[0].says("/link"))
    assert "one account on each" in (await direct.member("Cy").says(f"/link {code}")).text
    dee = direct.member("Dee", None, "telegram")
    first, second = await direct.linking(dee, sides[0]), await direct.linking(sides[0], sides[1])
    await sides[0].presses("Confirm", second)
    assert "one account on each" in (await dee.presses("Confirm", first)).text


async def test_guessing_is_limited_even_for_the_right_code(direct, sides):
    for _ in range(TRIES):
        assert (await sides[1].says("/link AAAAA-AAAAA")).refusal == "no_such_code"
    old = code_in(await sides[0].says("/link"))
    assert (await sides[1].says(f"/link {old}")).refusal == "slow_down"
    await direct.wait(CODE_SECONDS + DAY)
    assert (await sides[1].says(f"/link {old}")).refusal == "no_such_code"
    assert (await sides[1].says(f"/link {code_in(await sides[0].says('/link'))}")).refusal is None


async def test_two_confirmations_that_race_make_one_link_and_clear_answers(direct, sides, monkeypatch):
    first, second = sides
    issued = await first.says("/link")
    question = await second.says(f"/link {code_in(issued)}")
    engine = direct.app.services.engine
    submit = engine.submit

    async def overtaken(*args, **options):
        monkeypatch.setattr(engine, "submit", submit)
        await second.presses("Confirm", question)
        return await submit(*args, **options)

    monkeypatch.setattr(engine, "submit", overtaken)
    early = await first.presses("Confirm", question)
    assert (early.refusal, "Press Confirm again" in early.text) == ("try_again", True)

    answers = await asyncio.gather(*(first.presses("Confirm", question) for _ in range(2)))
    assert sorted(each.refusal or "" for each in answers) == ["", "no_such_code"]
    await direct.settle()
    assert await first.balance() == await second.balance()


async def test_a_linked_player_can_rematch_what_either_account_played(direct, sides):
    ben = direct.member("Ben")
    matches = [await race(side, ben) for side in sides]
    await direct.link(*sides)
    for match in matches:
        button = button_id(Button("", "rocket rematch", {"match": match}), direct.app.services[Commands])
        opened = (await sides[0].asks(Pressed(button))).message
        assert opened.refusal is None
        assert (await sides[0].says("/rocket cancel")).refusal is None
