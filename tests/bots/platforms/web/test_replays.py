import re

from .site import duel, fight, part, plan, pot, race, read, text


async def steps(site, match):
    """Each page of a replay by its path, following Later."""
    path, pages = f"/game/{match}/replay/1/1", {}
    while path:
        pages[path] = await text(site, path)
        path = "".join(re.findall('rel="next" href="(.*?)"', pages[path]))
    return pages


async def told(site, match):
    return [read(part(page, "<main", "</main>")) for page in (await steps(site, match)).values()]


async def test_a_replay_ends_with_the_result_and_says_who_gave_up(console, site):
    ana, ben = console.members("Ana", "Ben")
    for play, command, words in (
        (fight, "/showdown surrender", "Ben surrenders."),
        (duel, "/shootout forfeit", "Ben gave up."),
    ):
        match = await play(ana, ben, 1)
        so_far = await told(site, match)
        assert "The match goes on" in so_far[-1]
        await ben.says(f"{command} match:{match}")
        *rounds, ending = await told(site, match)
        assert len(rounds) == len(so_far) and not any("wins" in each or "goes on" in each for each in rounds)
        assert "The result" in ending and "Ana wins" in ending and words in ending


async def test_a_voided_matchs_replay_says_so(console, site):
    match = await fight(*console.members("Ana", "Ben"), 1)
    await console.manager().says(f"/admin void {match}")
    await console.manager().presses("Confirm")
    assert "was voided by a manager" in (await told(site, match))[-1]


async def test_a_fights_replay_has_plans_in_words_and_a_surrender_along_the_way(console, site):
    ana, ben, cy = console.members("Ana", "Ben", "Cy")
    match = await ana.opens("/showdown new seats:3")
    for player in (ben, cy):
        await player.says(f"/showdown join match:{match}")
    for player, written in ((ana, "9f:1:0,5f:aim:@1"), (ben, "pass"), (cy, "pass")):
        await plan(player, match, written)
    await cy.says("/showdown surrender")
    for player, written in ((ana, "h1:g,1f:ahead"), (ben, "pass")):
        await plan(player, match, written)
    first, second = await told(site, match)
    assert "● Ana: Draw gun · Aim at ■ Ben ■ Ben: Pass" in first and "9f" not in first
    assert "Ana: Drop gun 1 · Walk" in second
    assert ("surrendered" in first, "Cy: 🏳️ surrendered" in second) == (False, True)


async def test_a_pots_attempts_are_labelled(console, site):
    ana, ben, cy = console.members("Ana", "Ben", "Cy")
    match = await pot(ana, ben)
    for move in ("join", "forfeit"):
        await cy.says(f"/shootout {move} match:{match}")
    for path in (f"/game/{match}", f"/game/{match}/replay/2/1"):
        links = re.findall(r'<a id="turn-.*?href=".*?/replay/(\d)/1".*?>(.*)</a>', await text(site, path))
        assert [(number, re.sub(r"\d–\d", "SCORE", read(label))) for number, label in links] == [
            ("2", "🏳️ Cy gave up at SCORE. Attempt 2"),
            ("1", "🏳️ Ben gave up at SCORE. Attempt 1"),
        ]


async def test_each_step_of_a_race_has_a_picture_of_its_own(console, site):
    pages = await steps(site, await race(*console.members("Ana", "Ben")))
    pictures = {await (await site.get(part(page, '<img src="', '"'))).read() for page in pages.values()}
    assert len(pictures) == len(pages) > 2
    assert all(each.startswith(b"\x89PNG") for each in pictures)
