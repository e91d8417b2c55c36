"""Practice against house bots is private until it is shared."""

import pytest

PREFERRED = (
    "Seal",
    "Safe",
    "Aim and fire",
    "Draw and aim",
    "Reload",
    "Next turn",
    "Continue",
    "Curl ←",
    "Read it",
    "Pass",
)


async def practised(player, game):
    card = await player.says(f"/{game} practice")
    while "Share" not in card.buttons:
        assert card.private
        card = await player.presses(next(label for label in PREFERRED if label in card.buttons), card)
    return card


@pytest.mark.parametrize("game", ["rocket", "shootout", "showdown"])
async def test_practice_posts_nothing_until_it_is_shared_even_after_a_restart(club, game):
    ana = club.member("Ana")
    result = await practised(ana, game)
    await club.restart()
    assert club.channel == []
    assert "Share" not in (await ana.presses("Share", result)).buttons
    [shared] = club.channel
    assert shared.text.splitlines()[0] == result.text.splitlines()[0]
    assert ("shared by Ana" in shared.text, bool(shared.upload)) == (True, True)


async def test_only_its_player_shares_a_practice_and_only_once_it_is_over_and_once(console):
    ana, ben = console.members("Ana", "Ben")
    match = await ana.opens("/rocket practice")
    assert (await ana.says(f"/share {match}")).refusal
    await ana.presses("Safe")
    share = console.button("ana", "Share")
    assert (await console.ask("ben", share, "theirs")).message.refusal
    for key in ("one", "two"):
        await console.ask("ana", share, key)
    await console.settle()
    assert len(console.channel) == 1
    assert await ben.balance() == 1000


async def test_a_practice_is_played_in_the_private_chat_where_a_group_has_no_ephemeral_messages(old_group):
    ana = old_group.member("Ana")
    await ana.whispers("/help")
    await practised(ana, "rocket")
    assert old_group.channel == []
