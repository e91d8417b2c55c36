"""What every game's cards promise a newcomer."""

import re

import pytest

from bots.presentation.text import Percent, Words


@pytest.mark.parametrize(
    ("share", "shown"), [(0.746415, "75%"), (0.001, "1%"), (0.999, "99%"), (0, "0%"), (1, "100%")]
)
def test_percentages_are_whole_and_only_certainties_are_0_or_100(share, shown):
    assert Words().plain(Percent(share)) == shown


@pytest.mark.parametrize(
    ("opening", "label", "first_line"),
    [
        ("/rocket new", "Safe", "🚀 Ana may launch now. There is still time to pick a load and join!"),
        ("/shootout new 100 10", "Join for 10", "⚽ Ben takes on the house, and shoots first."),
        ("/shootout duel", "Accept", "kicks first. Ana, Ben: pick a shot and a dive for round 1."),
        ("/showdown new", "Join", "🤠 The fight begins. ● Ana, ■ Ben: plan turn 1."),
    ],
)
async def test_a_card_leads_with_whose_move_it_is_and_ends_with_the_whole_commitment(
    chat, opening, label, first_line
):
    ana, ben = chat.members("Ana", "Ben")
    match = await ana.opens(opening)
    await ben.presses(label, chat.channel[-1])
    card, small_print = chat.card(match), f"Commitment: {(await chat.view(match))['commitment']}"
    lines = card.text.splitlines()
    assert (lines[0].endswith(first_line), lines[-1]) == (True, small_print)
    assert not re.search(r"\d\.\d+%|[●■◆▲]\d", card.text)
    if hasattr(chat, "guild"):
        assert card.source.embeds[0].footer.text == small_print
    else:
        assert "<blockquote expandable>Commitment" in str([call.params for call in chat.server.calls])


@pytest.mark.parametrize(
    "steps",
    [("Race for chips", "50 chips"), ("New showdown", "Live: 5 minutes a turn", "2 players", "50 chips")],
)
async def test_a_finished_wizard_loses_its_buttons(chat, steps):
    ana = chat.member("Ana")
    card = await ana.says("/play")
    for label in steps:
        card = await ana.presses(label, card)
    assert [seen.buttons for seen in ana.visible() if seen.private] == [[]]
    assert len(chat.matches()) == 1


async def test_buttons_that_would_be_refused_are_left_out(console):
    ana = console.member("Ana")
    await console.manager().says("/admin set house_bots off")
    assert not {"Race bots", "Duel a bot", "Learn to duel"} & set((await ana.says("/play")).buttons)
    await ana.says("/rocket new")
    assert not {"Launch", "Remove", "Add bot"} & set(console.card().buttons)


async def test_a_relabelled_button_answers_to_its_old_label(console):
    ana, ben = console.members("Ana", "Ben")
    await ana.says("/showdown new")
    await ben.presses("Join")
    assert "Draw" not in (await ana.presses("Plan my turn")).buttons
    for label in ("Draw", "Aim at ■1", "Seal", "Check again"):
        answer = await ana.presses(label)
        assert answer.refusal is None
    assert "Slot 3: Draw gun\nSlot 5: Aim at ■ Ben" in answer.text


async def test_a_duels_card_says_who_scored(console):
    players = console.members("Ana", "Ben")
    match = await players[0].opens("/shootout duel")
    await players[1].presses("Accept")
    for player, shot in zip(players, ("placed-low-left", "placed-low-left aimx:6000"), strict=True):
        for line in (f"/shootout kick {shot}", "/shootout keep dive-high-right"):
            assert (await player.says(line)).refusal is None
    text = console.card(match).text
    assert text.startswith("⚽ Only Ana scores. Ana, Ben: pick")
    assert ("Ana scores!" in text, "Ben does not score." in text) == (True, True)


async def test_the_builder_says_what_to_press_next_and_calls_a_change_of_grip_that(console):
    ana, ben = console.members("Ana", "Ben")
    await ana.says("/showdown new")
    await ben.presses("Join")
    await ana.presses("Plan my turn")
    assert "Your turn is full. Press Seal" in (await ana.presses("Draw and aim")).text
    await ana.presses("Seal")
    await ben.says("/showdown plan pass")
    await ana.says("/showdown plan")
    assert "Hold gun in both hands" in (await ana.presses("Gun…")).buttons
    assert (await ana.presses("Draw, both hands")).refusal is None


async def test_a_duels_result_accounts_for_the_whole_pot(console):
    ana, ben = console.members("Ana", "Ben")
    await ana.says("/shootout duel stake:20")
    await ben.presses("Accept for 20")
    await ben.says("/shootout forfeit")
    [result] = console.said("The house keeps 2 chips.")
    assert "Ana wins 38 chips" in result.text
