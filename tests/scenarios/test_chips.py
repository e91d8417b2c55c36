"""Chips are never paid twice, lost or spent twice, on either kind of storage."""

import asyncio

from bots.dispatch.requests import Typed
from tests.clubs.club import DAY


async def test_a_double_click_on_the_deciding_button_pays_once(stored):
    ana, ben = stored.members("ana", "ben")
    await ana.says("/rocket new bid:100")
    await ben.presses("Safe")
    await ana.presses("Safe")
    launch = stored.button("ana", "Launch")

    first, second = await asyncio.gather(stored.ask("ana", launch, "one"), stored.ask("ana", launch, "two"))
    accepted, refused = ("one", second) if first.message.refusal is None else ("two", first)
    redelivered = await stored.ask("ana", launch, accepted)
    await stored.settle()

    assert refused.message.refusal == "match_over"
    assert "settled" in refused.message.text
    assert "done already" in redelivered.message.text
    assert sorted([await ana.balance(), await ben.balance()]) == [900, 1100]
    assert len([seen for seen in stored.channel if seen.picture]) == 1


async def test_a_double_click_in_a_picker_gives_once(stored):
    ana, ben = stored.members("ana", "ben")
    assert await ana.balance() == await ben.balance()
    await stored.wait(DAY)
    await ana.says("/give ben")
    fifty = stored.button("ana", "50")
    await asyncio.gather(stored.ask("ana", fifty, "one"), stored.ask("ana", fifty, "two"))
    await stored.wait(10 * DAY)
    await stored.app.scheduler.prune()
    assert "done already" in (await stored.ask("ana", fifty, "three")).message.text
    assert (await ana.balance(), await ben.balance()) == (950, 1050)


async def test_a_repeated_request_gets_its_first_answer_even_if_that_was_a_refusal(stored):
    join = Typed("/rocket join 70 40")
    assert (await stored.ask("ben", join, "early")).message.refusal == "no_such_match"
    await stored.member("ana").says("/rocket new bid:100")
    assert (await stored.ask("ben", join, "early")).message.refusal == "no_such_match"
    assert await stored.member("ben").balance() == 1000

    assert (await stored.ask("ben", join, "in time")).message.refusal is None
    await stored.member("ana").says("/rocket cancel")
    assert "done already" in (await stored.ask("ben", join, "in time")).message.text


async def test_twenty_players_give_to_one_at_the_same_moment(stored):
    names = [f"player{number}" for number in range(20)]
    await asyncio.gather(*(stored.ask(name, Typed("/balance"), f"hello {name}") for name in ["ana", *names]))
    await stored.wait(DAY)
    gifts = [stored.ask(name, Typed("/give ana 600"), f"{name} {n}") for name in names for n in range(2)]
    refusals = [reply.message.refusal for reply in await asyncio.gather(*gifts)]
    assert (refusals.count(None), refusals.count("insufficient_funds")) == (20, 20)
    assert await stored.member("ana").balance() == 13_000
    assert [await stored.member(name).balance() for name in names] == [400] * 20


async def test_a_stake_is_held(stored):
    ana, ben = stored.members("ana", "ben")
    assert await ana.balance() == 1000
    await stored.wait(DAY)
    await ana.says("/rocket new bid:1000")
    await ben.says("/dice new stake:10")
    assert (await ana.says("/give ben 1")).refusal == "insufficient_funds"
    assert (await ana.says("/dice join")).refusal == "insufficient_funds"
    assert await ana.balance() == 0


async def test_one_seat_goes_to_one_of_many_and_one_player_gets_one_rocket_table(stored):
    tables = [await stored.member(host).opens("/rocket new bid:10") for host in ("ana", "ben")]
    both = await asyncio.gather(
        *(stored.ask("cy", Typed(f"/rocket join 70 40 match:{m}"), m) for m in tables)
    )
    assert sorted(str(reply.message.refusal) for reply in both) == ["None", "already_seated"]

    await stored.member("cy").says("/rocket leave")
    rush = [
        stored.ask(f"p{n}", Typed(f"/rocket join 70 40 match:{tables[0]}"), f"rush{n}") for n in range(10)
    ]
    refusals = [reply.message.refusal for reply in await asyncio.gather(*rush)]
    assert (refusals.count(None), refusals.count("table_full")) == (3, 7)


async def test_a_newcomers_first_requests_arriving_together_open_one_wallet(stored):
    replies = await asyncio.gather(*(stored.ask("ana", Typed("/daily"), f"key{n}") for n in range(8)))
    assert [reply.message.refusal for reply in replies].count(None) == 1
    assert await stored.member("ana").balance() == 1100
