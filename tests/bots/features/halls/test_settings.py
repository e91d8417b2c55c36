from bots.features.halls.settings import settings_in
from bots.wiring import features_with
from tests.bots.features.pairing.test_across_platforms import pair


async def test_a_bare_set_shows_every_setting_with_its_value(club):
    mod = club.manager()
    await mod.says("/admin set public on")
    shown = await mod.says("/admin set")
    assert all(f"{name}: " in shown.text for name in settings_in(features_with(club.plugins)))
    assert all(words in shown.text for words in ("public: on", "table_channels: any", "rocket: on"))
    await mod.presses("off", await mod.presses("public", await mod.presses("Hall", shown)))
    assert "public is off" in (await mod.says("/admin set public")).text


async def test_a_game_that_is_off_opens_nothing_new_but_its_tables_go_on(console):
    ana, ben, mod = console.member("ana"), console.member("ben"), console.manager()
    await ana.opens("/rocket new")
    await mod.says("/admin set rocket off")
    assert "switched off" in (await ben.says("/rocket new")).text
    assert "switched off" in (await mod.says("/tournament new game:rocket")).text
    assert "Rocket:" not in (await ben.says("/play")).text
    assert (await ben.says("/rocket join 50 50")).refusal is None
    assert "set rocket to off" in (await mod.says("/admin log")).text
    await mod.says("/admin set rocket on")
    assert (await mod.says("/rocket new")).refusal is None


async def test_tables_open_only_in_the_chosen_channels(guild):
    ana, mod, other = guild.member("Ana"), guild.manager(), guild.guild.create_text_channel("other")
    assert "First choose" in (await mod.says("/admin set table_channels not_here")).text
    assert f"<#{other.id}>" in (await mod.says("/admin set table_channels here", other)).text
    assert f"only in: <#{other.id}>" in (await ana.says("/rocket new")).text
    assert "only in" not in (await ana.says("/shootout practice")).text
    assert "is open" in (await ana.says("/rocket new", other)).text
    await mod.says("/admin set table_channels any")
    assert "only in" not in (await ana.says("/showdown new")).text
    assert "changed table_channels" in (await mod.says("/admin log")).text


async def test_each_chat_of_a_hall_has_its_own_channels(both):
    guild, group = both
    mod, _ = await pair(guild, group)
    other = guild.guild.create_text_channel("other")
    await mod.says("/admin set announcements here", other)
    await mod.says("/admin set table_channels here", other)
    match = await group.member("Ben").opens("/rocket new")
    assert guild.said(match) == []
    assert len([seen for seen in map(guild.seen, other.history()) if match in seen.text]) == 1


async def test_the_cup_role_is_mentioned_once_for_each_new_tournament(guild):
    mod, role = guild.manager(), guild.guild.create_role("Racers")
    await mod.says("/tournament new game:rocket")
    await mod.says(f"/admin set cup_role <@&{role.id}>")
    await mod.says("/tournament new game:shootout")
    [invitation] = guild.news("sign-up is open")
    assert (invitation.source.content, "Join" in invitation.buttons) == (f"<@&{role.id}>", True)
    bodies = [request.json for request in guild.env.http_requests if isinstance(request.json, dict)]
    allowed = [roles for body in bodies if (roles := body.get("allowed_mentions", {}).get("roles"))]
    assert [list(map(int, roles)) for roles in allowed] == [[role.id]]
