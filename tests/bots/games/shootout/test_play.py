import json
from dataclasses import replace

from bots.dispatch.requests import Typed
from bots.games import shootout
from core.games.shootout.pot import PotRules
from core.games.shootout.presets import SHOTS
from core.games.shootout.rules import Shootout
from core.machines.machine import Move
from core.matches import record
from core.matches.match import match_ref
from tests.clubs.club import DAY, MINUTE
from tests.statements import noted_statements

GOOD, POOR = {"kick": "Drive ↙", "keep": "Read it"}, {"kick": "Drive ↑", "keep": "Dive ↖"}


async def attempt(club, player, match, labels):
    await player.presses("Join for 10", club.card(match))
    while running := (await club.view(match))["attempt"]:
        answer = await player.presses(labels[running["next"]], club.card(match))
        assert any(word in answer.text for word in ("scores!", "does not score."))
    return (await club.view(match))["lastAttempt"]["status"]


async def test_a_pot_is_lost_twice_timed_out_once_and_then_won_by_buttons_alone(club, monkeypatch):
    # Against the real house even poor play wins now and then. This shot all but always beats a dive.
    monkeypatch.setattr("core.games.shootout.pot.house_shot", lambda *given: SHOTS["placed-low-centre"])
    ana, ben, cy, dee = club.members("Ana", "Ben", "Cy", "Dee")
    await ana.says("/play")
    assert "Most creators lose" in (await ana.presses("Start a pot")).text
    await ana.presses("500")
    assert "Most creators lose chips" in (await ana.presses("10")).text
    [match] = club.matches()
    assert "a pot of 500 chips!\nPay 10 chips and beat the house by 2" in club.card(match).text
    assert "about 12% of attempts win" in club.card(match).text

    assert [await attempt(club, ben, match, POOR) for _ in range(2)] == ["lost", "lost"]
    await cy.presses("Join for 10", club.card(match))
    await club.wait(2 * MINUTE)
    assert len(club.news("Cy missed the deadline at 0–0.")) == 1
    assert club.news("The pot stays at 530 chips")
    assert "3 attempts so far" in club.card(match).text

    tries = 1
    while await attempt(club, dee, match, GOOD) != "won":
        tries += 1
    pot = 530 + 10 * tries
    [won] = club.news(f"Ana, who made the pot, gets {pot // 5} chips")
    assert (bool(won.picture), f"takes {pot - pot // 5} chips" in won.text) == (True, True)
    wallets = [500 + pot // 5, 980, 990, 1000 - 10 * tries + pot - pot // 5]
    assert [await player.balance() for player in (ana, ben, cy, dee)] == wallets
    [exported] = (await dee.presses("Verify", won)).files.values()
    assert len(record.verify(json.loads(exported), club.app.services.registry).rounds) == 3 + tries


async def test_a_duel_in_which_one_player_misses_a_round_by_buttons_alone(club):
    players = ana, ben = club.members("Ana", "Ben")
    assert await ben.balance() == 1000
    match = await ana.opens(f"/shootout duel {ben.mention} 100")
    [challenge] = club.news("challenges you")
    assert challenge.pinged == {ben.account}
    await ben.presses("Accept for 100", challenge)

    while (view := await club.view(match))["phase"] == "playing":
        for player in players[:1] if view["round"] == 2 else players:
            picker = await player.presses("Pick shot", club.card(match))
            assert picker.private
            await player.presses("Dive ↘", await player.presses("Place ↖", picker))
        if view["round"] == 2:
            await club.wait(2 * MINUTE)
    [late] = club.news("Ben was late")
    assert late.picture
    assert (sorted(view["payouts"]), view["houseCut"]) == ([0, 190], 10)
    assert [await player.balance() for player in players] == [900 + paid for paid in view["payouts"]]


async def test_the_presser_learns_the_result_while_the_group_must_wait(group):
    ana, ben = group.members("Ana", "Ben")
    match = await ana.opens("/shootout new 100 10")
    await ben.presses("Join for 10", group.card(match))
    card = group.card(match).source
    group.server.fail(
        "editMessageMedia", 429, "Too Many Requests: retry after 40", chat=group.group, retry_after=40
    )
    presses = []
    for _ in range(2):
        presses.append(ben.user.press(card, "Curl ←"))
        await group.poll()
        await group.app.settle()
    assert ("Ben: go in goal" in presses[0].text, "earlier kick" in presses[1].text) == (True, True)
    assert "Curl ←" in card.buttons
    await group.settle()
    assert "Read it" in card.buttons


async def test_someone_who_finds_a_pot_busy_is_told_when_it_is_free(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    await ana.says("/shootout new 100 10")
    await ben.says("/shootout join")
    await cy.presses("Tell me when free", await cy.says("/shootout join"))
    await ben.presses("More…", club.card())
    await ben.presses("Forfeit")
    [free] = club.news("is free")
    assert free.pinged == {cy.account}
    await cy.presses("Join for 10", free)
    assert await cy.balance() == 990


async def test_pots_that_nobody_wins_do_not_keep_their_creator_from_playing(console):
    await console.manager().says("/admin set max_matches 1")
    ana = console.member("ana")
    lines = ("/shootout new 10 1", "/shootout new 10 1", "/shootout join")
    assert [(await ana.says(line)).refusal for line in lines] == [None, "not_allowed", None]


async def test_a_pot_is_announced_each_time_it_becomes_the_halls_largest(console):
    ana, ben = console.members("ana", "ben")
    first, second = await ana.opens("/shootout new 100 10"), await ben.opens("/shootout new 95 5")
    for line in (
        f"/shootout join match:{second}",
        f"/shootout topup 1 {second}",
        f"/shootout topup 50 {second}",
    ):
        await ana.says(line)
    await ben.says(f"/shootout topup 60 {first}")
    await ana.says("/shootout cancel")
    await console.wait(40 * DAY)
    assert [(seen.data["id"], seen.text[-10:]) for seen in console.news("largest")] == [
        (second, "101 chips."),
        (first, "160 chips."),
    ]
    assert (await console.view(second))["phase"] == "open"


async def test_experts_give_raw_inputs_by_name_in_order_or_on_top_of_a_preset(console):
    ana = console.member("ana")
    await ana.says("/shootout practice pro 1")
    assert (await ana.says("/shootout kick aimx:100")).refusal == "bad_option"
    assert (await ana.says("/shootout kick 0 0 400 400 5")).refusal == "out_of_range"
    for line in (
        "kick -1500 2200 200 -150 800",
        "keep speed=0 direction=1 jump=2 reaction=3",
        "kick Curler-Left power:1",
    ):
        kicks = (await ana.says(f"/shootout {line}")).data["attempt"]["kicks"]
    assert list(kicks[0]["shot"].values()) == [-1500, 2200, 200, -150, 800]
    assert (kicks[1]["plan"]["jump"], list(kicks[2]["shot"].values())) == (2, [-400, 400, 300, 0, 1])


async def test_a_config_changes_the_card_and_scales_the_presets(console):
    ana = console.member("ana")
    assert (await ana.says("/shootout new 100 10 config:goalWidth=9")).refusal == "bad_config"
    await ana.says("/shootout new 100 10 config:winBy=3, goalWidth = 7000,")
    assert ("the house by 3" in console.card().text, "goalWidth=7000" in console.card().text) == (True, True)
    await ana.says("/shootout join")
    assert (await ana.says("/shootout kick driven-low-left")).data["attempt"]["kicks"][0]["shot"][
        "aimX"
    ] == -2135


async def test_practice_is_private_free_and_can_be_replayed(club):
    ana = club.member("Ana")
    card = await ana.says("/shootout practice")
    while "Rematch" not in card.buttons:
        card = await ana.presses(next(label for label in GOOD.values() if label in card.buttons), card)
    assert (club.said("Practice"), await ana.balance()) == ([], 1000)
    assert (await ana.says("/replay")).picture


async def test_a_duels_choice_typed_in_a_telegram_group_is_not_used(group):
    ana, ben = group.members("Ana", "Ben")
    match = await ana.opens("/shootout duel")
    await ben.says("/shootout join")
    await ben.says("/shootout practice")
    assert "Everyone can read" in (await ben.says("/shootout kick panenka", openly=True)).text
    refusal = await ben.says(f"/shootout kick panenka match:{match}", openly=True)
    assert "panenka" not in str(refusal.source.keyboard)
    assert "Pick your shot" in (await ben.presses("Choose in private", refusal)).text
    assert not (await group.view(match))["players"][1]["hasShot"]


async def test_a_move_on_the_thousandth_attempt_takes_the_same_work_and_space_as_on_the_first(
    console, monkeypatch
):
    services, ana = console.app.services, console.member("ana")
    ref = match_ref(await ana.opens("/shootout new 10 1"))
    await console.manager().says("/admin grant ana 1k")
    hall, player = (await services.store.load(ref)).hall, (await console.view(ref.id))["host"]
    statements = noted_statements(services.store, monkeypatch)
    # What the store has in memory depends on when its checkpoints fall.
    monkeypatch.setattr(services.store._known, "_is_usable", lambda: False)

    costs = {}
    for number in range(1, 1001):
        await services.engine.submit(hall, ref, Move("join", player))
        if number in (2, 1000):  # From the second on, the state also holds the last attempt's totals.
            await console.empty_live()
            statements.clear()
            await services.engine.submit(
                hall,
                ref,
                Move(
                    "kick", player, {"shot": {"aimX": 0, "aimY": 0, "contactX": 0, "contactY": 0, "power": 0}}
                ),
            )
            costs[number] = ([sql for sql, _ in statements], len((await services.live.get(ref)).blob))
        await services.engine.submit(hall, ref, Move("forfeit", player))
    assert costs[1000][0] == costs[2][0] != []
    assert not any("FROM journal" in statement for statement in costs[1000][0])
    assert costs[1000][1] - costs[2][1] < 30  # Longer numbers.
    [exported] = (await console.ask("ana", Typed("/verify"), "key")).message.files.values()
    assert record.verify(json.loads(exported), services.registry).moves == 2003


async def test_a_match_is_played_and_verified_by_the_rules_it_was_made_under(console):
    class GreedyPots(PotRules):
        creator_percent = 50

    class Second(Shootout):
        version, pots = 2, GreedyPots()

    ana, ben = console.members("ana", "ben")
    old = await ana.opens("/shootout new 100 10 1")
    console.plugins = [
        replace(each, rules=[*each.rules, Second()]) if each is shootout.plugin else each
        for each in console.plugins
    ]
    await console.restart()
    new = await ana.opens("/shootout new 100 10 1")

    for match, version, percent in ((old, 1, 20), (new, 2, 50)):
        while (view := await console.view(match))["phase"] != "won":
            move = (
                {"kick": "kick curler-left", "keep": "keep read"}[view["attempt"]["next"]]
                if view["attempt"]
                else "join"
            )
            await ben.says(f"/shootout {move} match:{match}")
        assert (view["rulesVersion"], view["creatorCut"]) == (version, view["pot"] * percent // 100)
        assert (await ben.says(f"/verify {match}")).data["verified"]
