import io
import json

import pytest
from PIL import Image

from core.matches import record
from tests.clubs.club import DAY, HOUR, MINUTE

PRESETS = ("Draw and aim", "Take aim", "Aim and fire", "Reload", "Run", "Take cover")


async def duel(club, options="timeout:5m"):
    ana, ben = club.members("Ana", "Ben")
    match = await ana.opens(f"/showdown new {options}")
    await ben.says(f"/showdown join match:{match}")
    return match, ana, ben


async def seal_first_preset(player, card):
    builder = await player.presses("Plan my turn", card)
    assert builder.private
    assert builder.upload
    answer = await player.presses(builder.buttons[0] if builder.buttons[0] in PRESETS else "Pass", builder)
    return await player.presses("Seal", answer)


@pytest.mark.full_chatter
async def test_a_four_seat_staked_fight_is_played_to_the_end_by_buttons_alone(club):
    players = ana, ben, cy, dee = club.members("Ana", "Ben", "Cy", "Dee")
    await ana.says("/play")
    pace = await ana.presses("New showdown")
    assert pace.buttons[:2] == ["Live: 5 minutes a turn", "Slow: 2 days a turn"]
    for label in (pace.buttons[0], "4 players", "50 chips"):
        await ana.presses(label)
    for player in players[1:]:
        await player.presses("Join for 50")
    [match] = club.matches()
    assert next(seen.pinged for seen in club.news("begins") if seen.pinged) == {
        player.account for player in players
    }

    await seal_first_preset(ana, club.card(match))
    assert "Draw" in (await ben.presses("Draw and aim", club.card(match))).text
    await club.restart()
    await seal_first_preset(cy, club.card(match))
    assert "Ready: ● Ana, ■ Ben, ◆ Cy" in club.card(match).text
    await club.wait(5 * MINUTE)
    assert len(club.news("Dee sealed no plan. 2 more misses")) == 1
    assert club.news("plan turn 2")[0].picture

    await dee.presses("Surrender", club.card(match))
    await dee.presses("Yes, surrender")
    assert len(club.news("Dee surrenders in")) == 1
    while (view := await club.view(match))["phase"] != "finished":
        waiting = next(seat["seat"] for seat in view["players"] if seat["addr"] in view["awaited"])
        await seal_first_preset(players[waiting], club.card(match))

    assert view["endReason"] in ("last_standing", "all_down", "max_turns")
    assert [await player.balance() for player in players] == [950 + paid for paid in view["payouts"]]
    assert (sum(view["payouts"]) + view["houseCut"], view["houseCut"] >= 10) == (200, True)
    assert not club.said("Ready: ") or hasattr(club, "recorder")  # The console keeps every edit on show.
    [result] = club.news("The house keeps")
    post_animation = await ana.presses("Animation", result)
    assert Image.open(io.BytesIO(post_animation.files[f"showdown-{match}.gif"])).n_frames > view["turn"]
    [exported] = (await ana.presses("Verify", result)).files.values()
    assert len(record.verify(json.loads(exported), club.app.services.registry).rounds) == view["turn"]


@pytest.mark.full_chatter
async def test_a_fight_that_everyone_abandons_ends_after_three_claims_with_full_refunds(club):
    match, ana, ben = await duel(club, "stake:100")
    await club.wait(6 * DAY - 100)
    assert (await club.view(match))["phase"] == "planning"
    await club.wait(100)
    claims = [[f"on turn {turn} of" in seen.text for turn in (1, 2, 3)] for seen in club.news("Time ran out")]
    assert claims == [[True, False, False], [False, True, False], [False, False, True]]
    assert [seen.pinged for seen in club.news("is waiting for you")] == [{ana.account, ben.account}] * 3
    assert len([seen for seen in club.news("the stakes went back") if seen.picture]) == 1
    assert (await ana.balance(), await ben.balance()) == (1000, 1000)


async def test_a_telegram_player_who_never_opens_the_private_chat_seals_from_the_group_card(group):
    match, ana, _ = await duel(group)
    assert "Draw gun, Aim at ■ Ben" in (await ana.presses("Draw and aim", group.card())).text
    assert ana.ephemerals() == []
    assert (await group.view(match))["players"][0]["committed"]
    assert ana.user.private.bot_messages == []
    assert not group.said("Sealed")


async def test_a_cancelled_lobby_loses_its_buttons(chat):
    ana = chat.member("Ana")
    await ana.says("/showdown new")
    await ana.presses("Cancel")
    assert (chat.channel[0].buttons, "was cancelled" in chat.channel[0].text) == ([], True)


async def test_a_plan_typed_in_a_telegram_group_is_not_used(group):
    match, ana, _ = await duel(group)
    refusal = await ana.says("/showdown plan 9f:1:0", openly=True)
    assert "Draw and aim" in (await ana.presses("Choose in private", refusal)).buttons
    assert not (await group.view(match))["players"][0]["committed"]


async def test_a_preset_that_does_not_fit_names_those_that_do(console):
    _, ana, ben = await duel(console)
    await ana.presses("Draw and aim")
    await ben.presses("Pass")
    refused = await ben.presses("Aim and fire")
    assert (refused.refusal, "Draw and aim" in refused.text) == ("no_preset", True)


@pytest.mark.full_chatter
async def test_a_preset_from_an_earlier_turn_changes_nothing(chat):
    match, ana, ben = await duel(chat)
    [first] = [seen for seen in chat.news("begins") if seen.pinged]
    for player in (ana, ben):
        await player.presses("Pass", first)
    assert "another turn" in (await ana.presses("Pass", first)).text
    assert len((await chat.view(match))["awaited"]) == 2


@pytest.mark.parametrize(
    ("typed", "plan"),
    [
        ("1F:Ahead_Left , 2f : ahead", "1f:ahead_left,2f:ahead"),
        ("plan:1f:ahead left 9F:1:0", "1f:ahead_left,9f:1:0"),
        ("9f:1:0,5f:AIM:f6", "9f:1:0,5f:aim:F6"),
        ("7b, 6b:throw:@1", "7b:damage,6b:throw:@1"),
        ("1f:ahead,", "1f:ahead"),
        ("PASS", ""),
    ],
)
async def test_typed_plans_forgive_spaces_and_letter_case(console, typed, plan):
    _, ana, ben = await duel(console)
    await ana.says(f"/showdown plan {typed}")
    assert (await ben.says("/showdown plan pass")).data["lastTurn"]["plans"] == [plan, ""]


@pytest.mark.parametrize(
    ("typed", "code", "words"),
    [
        ("1f:ahead,2f:back", "bad_syntax", "2f:back. Write it like: 2f:ahead_left, 2f:ahead, 2f:ahead_right"),
        ("shoot him", "bad_syntax", "A plan looks like"),
        ("1f:ahead,1b:back", "card_reused", "1b:back uses"),
        ("1b:back,5b", "over_budget", "5b does not fit"),
        ("5f:aim:C4", "bad_target", "5f:aim:C4"),
        ("8b", "unavailable", "8b"),
    ],
)
async def test_a_refusal_points_at_the_bad_entry(console, typed, code, words):
    _, ana, _ = await duel(console)
    refused = await ana.says(f"/showdown plan {typed}")
    assert (refused.refusal, words in refused.text) == (code, True)


async def test_replay_steps_through_the_turns(club):
    match, ana, ben = await duel(club)
    assert "No turn" in (await ana.says("/replay")).text
    for presets in (("Draw and aim", "Pass"), ("Pass", "Draw and aim")):
        for player, preset in zip((ana, ben), presets, strict=True):
            await player.presses(preset, club.card(match))
    latest = await ana.says("/replay")
    assert ("turn 2 of 2" in latest.text, "Ben draws" in latest.text, "Later ▶" in latest.buttons) == (
        True,
        True,
        False,
    )
    earlier = await ana.presses("◀ Earlier", latest)
    assert ("Ana draws" in earlier.text, earlier.picture != latest.picture) == (True, True)
    assert "from 1 to 2" in (await ana.says("/replay turn:3")).text


async def test_the_other_json_views(console):
    match, ana, ben = await duel(console)
    await ana.says("/showdown plan 9f:1:0")
    own = (await ana.says("/showdown plan")).data
    assert own == {"id": match, "turn": 1, "seat": 0, "committed": True, "revealed": False, "plan": ""}
    last = (await ben.says("/showdown plan pass")).data["lastTurn"]
    assert (await ben.says("/replay turn:1")).data == (await ben.says("/show turn:1")).data == last
    history = (await ben.says("/showdown film")).data
    assert (list(history), history["turns"]) == (["id", "turn", "phase", "players", "turns"], [last])
    games = (await ben.says("/showdown games")).data
    assert (games["name"], games["open"], games["ended"]) == ("Ben", [], [])
    assert games["live"] == games["mine"] == (await ben.says("/games")).data["items"]
    assert set(games["live"][0]["players"][0]) == {"addr", "name", "char", "status", "committed", "revealed"}


async def test_a_house_bot_fights_to_the_end(console):
    ana = console.member("ana")
    match = await ana.opens("/showdown practice")
    while (await console.view(match))["phase"] != "finished":
        await ana.says("/showdown plan pass")
    assert (await console.view(match))["winner"] == 1
    assert "points" not in (await ana.says("/balance")).text


async def test_bots_that_fight_on_by_themselves_announce_only_the_result(console):
    ana = console.member("ana")
    match = await ana.opens("/showdown practice 4")
    await ana.says("/showdown surrender")
    assert (await console.view(match))["lastTurn"]["turn"] > 2
    assert len(console.news(": turn ")) <= 2


async def test_one_reminder_stands_for_all_of_a_players_slow_games(club):
    ana, rivals, matches = club.member("Ana"), club.members("Ben", "Cy", "Dee"), []
    for rival, pause in zip(rivals, (HOUR, 30 * HOUR, 0), strict=True):
        matches.append(await ana.opens("/showdown new"))
        await rival.says(f"/showdown join match:{matches[-1]}")
        await rival.presses("Pass", club.card(matches[-1]))
        await club.wait(pause)
    await club.wait(16 * HOUR)
    [reminder] = club.news("is waiting for you")
    assert ([match in reminder.text for match in matches], reminder.pinged) == (
        [True, True, False],
        {ana.account},
    )
    assert matches[1] in (await ana.presses(f"Plan my turn {matches[1]}", reminder)).text
    await club.wait(23 * HOUR)
    assert [matches[2] in seen.text for seen in club.news("is waiting for you")] == [False, True]


async def test_a_long_turns_reminder_is_not_used_up_early_by_a_short_ones(console):
    long, ana, _ = await duel(console, "timeout:30d")
    await console.wait(16 * DAY)
    await duel(console, "timeout:2h")
    await console.wait(8 * DAY - 1)
    assert not any(long in seen.text for seen in console.news("is waiting for you"))
    await console.wait(1)
    assert (
        ana.account in next(seen for seen in console.news("is waiting for you") if long in seen.text).pinged
    )


@pytest.mark.full_chatter
async def test_notify_moves_the_call_to_a_private_chat_or_silences_it(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    if hasattr(ana, "whispers"):
        await ana.whispers("/help")
    await ana.says("/notify dm")
    await ben.says("/notify off")
    match = await ana.opens("/showdown new seats:3 timeout:5m")
    for player in (ben, cy):
        await player.says("/showdown join")
    await club.wait(4 * MINUTE)
    assert [seen.pinged for seen in club.said(match) if seen.pinged] == [{cy.account}] * 2

    called, reminded = ana.direct_messages()[-2:]
    assert (f"your move in Showdown {match}" in called.text, "is waiting for you" in reminded.text) == (
        True,
        True,
    )
    builder = await ana.presses("Plan my turn", called)
    await ana.presses("Seal", await ana.presses("Draw and aim", builder))
    assert (await club.view(match))["players"][0]["committed"]


@pytest.mark.full_chatter
async def test_a_player_whose_dms_are_closed_is_called_and_reminded_in_the_channel(chat):
    ana, ben = chat.members("Ana", "Ben")
    await ana.says("/notify dm")
    await ben.says("/notify off")
    chat.close_dms(ana)
    await ana.says("/showdown new timeout:5m")
    await ben.says("/showdown join")
    await chat.wait(4 * MINUTE)
    assert [seen.pinged for words in ("your move", "is waiting for you") for seen in chat.news(words)] == [
        {ana.account}
    ] * 2
    assert (await ana.presses("Draw and aim", chat.card())).private
