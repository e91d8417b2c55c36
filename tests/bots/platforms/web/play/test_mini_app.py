from urllib.parse import quote

from bots.platforms.web.play.launching import FRESH_SECONDS

from .hall import Tab, board_link


async def launches(club, user, link):
    return await Tab(club).calls("launch", data=user.launch_data(link, club.server.token))


async def test_a_newcomer_in_the_group_is_signed_in_at_the_cards_match_in_their_language(telegram):
    ana, ben = telegram.members("Ana", "Бен & Co+")
    match = await ana.opens()
    telegram.speak(ben, "ru")
    launched = await launches(telegram, ben.user, board_link(telegram.card()))
    screen = await Tab(telegram, launched["token"]).screen(launched["match"])
    assert (screen["match"], screen["player"], screen["language"]) == (match, "Бен & Co+", "ru")
    from_profile = board_link(await ana.says("/web")).partition("=")[0]
    assert (await launches(telegram, ana.user, from_profile))["match"] == ""


async def test_altered_stale_and_another_bots_data_is_refused(telegram):
    ana, ben = telegram.members("Ana", "Ben")
    await ana.opens()
    link, token, tab = board_link(telegram.card()), telegram.server.token, Tab(telegram)
    good = ben.user.launch_data(link, token)
    bad = [
        good.replace(ben.account, ana.account),
        good.replace("auth_date=1", "auth_date=2"),
        good.replace("signature=for", "signature=to"),
        good.partition("&hash=")[0],
        f"{good}&user=" + quote(f'{{"id": {ana.account}, "first_name": "Ana"}}'),
        ben.user.launch_data(link, "654321:" + "z" * 35),
        *("", "hash=é", "&&="),
    ]
    assert [(await tab.calls("launch", data=each)).get("refusal") for each in bad] == ["bad_launch"] * len(
        bad
    )
    telegram.clock.advance(FRESH_SECONDS - 1)
    assert "token" in await tab.calls("launch", data=good)
    telegram.clock.advance(2)
    assert (await tab.calls("launch", data=good))["refusal"] == "bad_launch"


async def test_a_link_that_is_passed_on_lets_in_nobody_but_the_groups_members(telegram):
    ana, barred, leaver, newcomer = telegram.members("Ana", "Ben", "Cy", "Di")
    await ana.opens()
    link, stranger = board_link(telegram.card()), telegram.server.user("Eve")
    for each in (barred, leaver):
        await each.says("/balance")
    await telegram.manager().says("/admin ban Ben")
    telegram.group.remove(leaver.user)

    async def refusals(*users):
        return [(await launches(telegram, user, link)).get("refusal") for user in users]

    assert await refusals(stranger, leaver.user, barred.user) == ["not_in_chat", "not_in_chat", "not_allowed"]

    telegram.server.fail("getChatMember", 400, "Bad Request: user not found", times=None)
    assert await refusals(stranger, leaver.user, newcomer.user, ana.user) == [*["not_in_chat"] * 3, None]


async def test_a_launch_from_a_cups_private_table_opens_it_and_later_tables_go_to_the_group(telegram):
    ana, ben = telegram.members("Ana", "Ben")
    mod = telegram.manager()
    await mod.says("/tournament new game:rocket")
    for each in (ana, ben):
        await each.whispers("/start")
        await each.says("/tournament join")
    await mod.says("/tournament start")
    table = [each for each in ana.direct_messages() if "Play on the board" in each.buttons][-1]
    launched = await launches(telegram, ana.user, board_link(table))
    assert [launched["match"]] == telegram.matches()
    match = (await Tab(telegram, launched["token"]).acts("showdown new"))["match"]
    await telegram.settle()
    assert telegram.said(match)
