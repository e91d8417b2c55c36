import asyncio

import pytest

from bots.dispatch.buttons import button_id
from bots.dispatch.commands import Commands
from bots.dispatch.requests import Pressed
from bots.presentation.cards import Button
from core.games.shootout.presets import SHOTS
from tests.clubs.club import DAY

OPEN = {
    "rocket": "/rocket new bid:50 scoring:cargo",
    "showdown": "/showdown new seats:2 stake:50 turns:12 timeout:10m",
    "shootout": "/shootout duel stake:50 timeout:5m",
}
JOIN = {"rocket": "/rocket join", "showdown": "/showdown join", "shootout": "/shootout join"}
SETTINGS = {
    "rocket": lambda view: view["mission"]["scoring"],
    "showdown": lambda view: (view["seats"], view["maxTurns"], view["timeout"]),
    "shootout": lambda view: (view["mode"], view["timeout"]),
}
REMATCH, ACCEPT = "Rematch for 50", "Accept for 50"
every_game = pytest.mark.parametrize("game", OPEN)


def newest(club, label):
    return [seen for seen in club.channel if label in seen.buttons][-1]


async def sits(player, game, answer):
    """A pilot is seated only with a load."""
    return await player.presses("Safe", answer) if game == "rocket" else answer


async def finish(club, game, host, rival, match):
    if game == "rocket":
        await host.presses("Safe", await host.presses("Launch", club.card(match)))
    else:
        await rival.says({"showdown": "/showdown surrender", "shootout": "/shootout forfeit"}[game])
    assert (await club.view(match))["status"] == "finished"


async def played(club, game, host, *rivals, command=None):
    """A finished match's id and its result."""
    match = await host.opens(command or OPEN[game])
    for rival in rivals:
        await sits(rival, game, await rival.says(JOIN[game]))
    await finish(club, game, host, rivals[0], match)
    return match, newest(club, REMATCH)


async def opened_by(player, label, on):
    before = set(player.club.matches())
    await player.presses(label, on)
    [match] = set(player.club.matches()) - before
    return match


async def won_pot(club, monkeypatch, creator, loser, winner):
    monkeypatch.setattr("core.games.shootout.pot.house_shot", lambda *given: SHOTS["placed-low-centre"])
    match = await creator.opens("/shootout new 200 10 1")
    await loser.says("/shootout join")
    await loser.says("/shootout forfeit")
    while (view := await club.view(match))["status"] != "finished":
        step = view["attempt"]["next"] if view["attempt"] else "join"
        await winner.says("/shootout " + {"kick": "kick curler-left", "keep": "keep read"}.get(step, step))
    return newest(club, "Rematch for 10")


async def forged(console, game, **options):
    """The answer to Ana's press of a button that no card shows."""
    button = button_id(Button("", f"{game} rematch", options), console.app.services[Commands])
    return (await console.ask("ana", Pressed(button), button)).message


def seated(view):
    return {seat["addr"] for seat in view["players"] if seat["addr"]}


@every_game
async def test_one_press_opens_the_same_table_and_calls_the_rival_whose_press_joins_it(club, game):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    old, result = await played(club, game, ana, ben)
    wallets = [await player.balance() for player in (ana, ben)]
    assert "for those who played" in (await cy.presses(REMATCH, result)).text

    new = await opened_by(ben, REMATCH, result)
    assert [seen.pinged for seen in club.channel if ACCEPT in seen.buttons and seen.pinged] == [{ana.account}]
    assert "in that rematch already" in (await ben.presses(REMATCH, result)).text
    await club.restart()
    await sits(ana, game, await ana.presses(REMATCH, result))

    before, after = await club.view(old), await club.view(new)
    assert (seated(after), SETTINGS[game](after)) == (seated(before), SETTINGS[game](before))
    assert [await player.balance() + 50 for player in (ana, ben)] == wallets
    await finish(club, game, ben, ana, new)
    await opened_by(ana, REMATCH, newest(club, REMATCH))
    shown = await ben.says(f"/show {old}")
    assert f"has been played. /show {new}" in (await ben.presses(REMATCH, shown)).text


@every_game
async def test_the_call_seats_the_rival_and_nobody_else(club, game):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    old, result = await played(club, game, ana, ben)
    new = await opened_by(ana, REMATCH, result)
    [call] = [seen for seen in club.channel if seen.pinged and ACCEPT in seen.buttons]
    await cy.presses(ACCEPT, call)
    await sits(ben, game, await ben.presses(ACCEPT, call))
    assert (seated(await club.view(new)), await cy.balance()) == (seated(await club.view(old)), 1000)


@every_game
@pytest.mark.parametrize("ending", ["cancelled", "expired"])
@pytest.mark.full_chatter  # Otherwise the call is deleted.
async def test_a_call_to_a_table_that_is_gone_costs_nothing_and_the_result_opens_another(club, game, ending):
    ana, ben = club.members("Ana", "Ben")
    _, result = await played(club, game, ana, ben)
    await ana.presses(REMATCH, result)
    call = next(seen for seen in club.channel if seen.pinged and ACCEPT in seen.buttons)
    wallet = await ben.balance()
    await (ana.says(f"/{game} cancel") if ending == "cancelled" else club.wait(2 * DAY))
    assert ending in (await ben.presses(ACCEPT, call)).text
    assert (len(club.matches()), await ben.balance()) == (2, wallet)

    new = await opened_by(ben, REMATCH, result)
    await sits(ana, game, await ana.presses(REMATCH, result))
    assert len(seated(await club.view(new))) == 2


@every_game
async def test_someone_who_cannot_pay_neither_opens_nor_joins(club, game):
    ana, ben = club.members("Ana", "Ben")
    _, result = await played(club, game, ana, ben)
    await club.manager().says(f"/admin grant {ben.mention} {49 - await ben.balance()}")
    assert "takes 50 chips" in (await ben.presses(REMATCH, result)).text
    new = await opened_by(ana, REMATCH, result)
    assert "takes 50 chips" in (await sits(ben, game, await ben.presses(REMATCH, result))).text
    assert (len(seated(await club.view(new))), len(club.matches()), await ben.balance()) == (1, 2, 49)


@every_game
async def test_presses_at_the_same_moment_meet_at_one_table(stored, game):
    ana, ben = stored.members("ana", "ben")
    old, _ = await played(stored, game, ana, ben)
    wallets = [await player.balance() for player in (ana, ben)]
    names, button = ["ana", "ben"] * 3, stored.button("ana", REMATCH)
    replies = await asyncio.gather(*(stored.ask(name, button, f"key {n}") for n, name in enumerate(names)))
    await stored.settle()

    [new] = set(stored.matches()) - {old}
    assert {reply.message.refusal for reply in replies} == {None, "already_seated"}
    if game == "rocket":
        assert sum("Pick your secret load" in reply.message.text for reply in replies) == 3
        for player in (ana, ben):
            await player.says("/rocket join 70 40")
    assert len(seated(await stored.view(new))) == 2
    assert [await player.balance() + 50 for player in (ana, ben)] == wallets


async def test_two_presses_in_one_telegram_poll_start_the_rematch(group):
    ana, ben = group.members("Ana", "Ben")
    old, result = await played(group, "showdown", ana, ben)
    for player in (ana, ben):
        player.user.press(result.source, REMATCH)
    await group.poll()
    await group.settle()
    [new] = set(group.matches()) - {old}
    assert ((await group.view(new))["status"], group.said("wants a rematch")) == ("playing", [])


async def test_all_rivals_are_called(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    _, result = await played(club, "rocket", ana, ben, cy)
    await ben.presses(REMATCH, result)
    assert [seen.pinged for seen in club.said("Ben wants a rematch")] == [{ana.account, cy.account}]


async def test_a_seat_that_a_stranger_took_is_gone(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    _, result = await played(club, "showdown", ana, ben)
    await ana.presses(REMATCH, result)
    await cy.says("/showdown join")
    assert "started without you" in (await ben.presses(REMATCH, result)).text


async def test_a_pot_is_put_up_again_only_by_someone_who_was_told_its_price(club, monkeypatch):
    ana, ben, cy, dee = club.members("Ana", "Ben", "Cy", "Dee")
    result = await won_pot(club, monkeypatch, ana, ben, cy)
    wallet = await cy.balance()
    assert "for those who played" in (await dee.presses("Rematch for 10", result)).text
    offer = await cy.presses("Rematch for 10", result)
    assert (offer.private, "200 chips" in offer.text, await cy.balance()) == (True, True, wallet)

    new = await opened_by(cy, "Put up 200", offer)
    assert [seen.pinged for seen in club.said("Cy wants a rematch")] == [{ana.account}]
    await ben.presses("Rematch for 10", result)
    assert "Tell me when free" in (await ana.presses("Rematch for 10", result)).buttons
    await ben.says("/shootout forfeit")
    await ben.presses("Rematch for 10", result)
    view = await club.view(new)
    assert (view["pot"], view["config"]["winBy"]) == (220, 1)
    assert (await cy.balance(), await ben.balance()) == (wallet - 200, 970)


async def test_a_lowered_limit_holds_for_stakes_and_pots(console, monkeypatch):
    ana, ben, cy = console.members("ana", "ben", "cy")
    await played(console, "rocket", ana, ben)
    await won_pot(console, monkeypatch, ana, ben, cy)
    await console.manager().says("/admin set max_amount 20")
    for label, amount in ((REMATCH, 50), ("Rematch for 10", 200)):
        assert f"take {amount} chips, and this hall's limit is now 20" in (await ana.presses(label)).text
    assert len(console.matches()) == 2


async def test_house_bots_come_back(club):
    ana = club.member("Ana")
    result = await ana.presses("Safe", await ana.says("/rocket practice"))
    view = await club.view(await opened_by(ana, "Rematch", result))
    assert [seat["bot"] for seat in view["players"]] == [False, True, True, True]
    assert club.said("wants a rematch") == []


async def test_a_private_practice_stays_private(club):
    ana = club.member("Ana")
    await ana.says("/shootout practice pro 1")
    view = await club.view(await opened_by(ana, "Rematch", await ana.says("/shootout forfeit")))
    assert (view["status"], view["house"], view["config"]["winBy"]) == ("playing", "pro", 1)
    assert club.said("Practice") == []


async def test_the_old_hosts_facing_is_not_forced_on_the_new_one(console):
    ana, ben = console.members("ana", "ben")
    old, _ = await played(console, "showdown", ana, ben, command=OPEN["showdown"] + " facing:SW")
    new = await opened_by(ben, REMATCH, None)
    first = [(await console.view(match))["players"][0] for match in (old, new)]
    assert first[0]["facing"] != first[1]["facing"]


@every_game
async def test_a_tournaments_table_has_no_rematch(console, game):
    ana, ben = console.members("ana", "ben")
    await console.manager().says(f"/tournament new game:{game}")
    for player in (ana, ben):
        await player.says("/tournament join")
    await console.manager().says("/tournament start")
    [match] = console.matches()
    for player in (ana, ben) if game == "rocket" else ():
        await player.says("/rocket load 70 40")
    await ana.says({"rocket": "/show", "showdown": "/showdown surrender"}.get(game, "/shootout forfeit"))
    assert (await console.view(match))["status"] == "finished"
    assert (await ana.says(f"/show {match}")).buttons.count("Rematch") == 0
    assert "has no rematch" in (await forged(console, game, match=match)).text


async def test_a_forged_button_opens_and_joins_nothing(console):
    ana, ben = console.members("ana", "ben")
    old, _ = await played(console, "showdown", ana, ben)
    other, waiting = await ben.opens(OPEN["showdown"]), await ana.opens(OPEN["showdown"])
    answers = [
        await forged(console, "showdown", match=waiting),
        await forged(console, "rocket", match=old),
        await forged(console, "showdown", match=old, table=other),
        await forged(console, "showdown"),
    ]
    assert [answer.refusal for answer in answers] == ["wrong_phase", *["no_such_match"] * 3]
