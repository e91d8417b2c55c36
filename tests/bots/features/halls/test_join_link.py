async def test_an_invitation_is_typed_as_it_was_copied(club):
    for typed, kept in (
        ("https://discord.gg/aB3", "https://discord.gg/aB3"),
        ("<https://discord.com/invite/a-b>, T.me/+x_Y", "https://discord.com/invite/a-b https://t.me/+x_Y"),
        ("off", "none"),
    ):
        answer = await club.manager().says(f"/admin set setting:join_link value:{typed}")
        assert f"is now {kept}." in answer.text.replace("*", "").replace("\\", "")


async def test_what_is_not_an_https_link_is_refused_and_the_old_one_stays(console):
    manager = console.manager()
    assert "join_link" in (await manager.says("/admin set public on")).text
    await manager.says("/admin set join_link t.me/hall")
    for bad in (
        "javascript:alert(1)",
        "http://t.me/x",
        "https://t.me@example.org/",
        "ask Ana",
        't.me/a"b',
        "t.me/a " * 4,
    ):
        assert "Give an https link" in (await manager.says(f"/admin set join_link {bad}")).text, bad
    assert (await manager.says("/admin set join_link")).data == {"join_link": "https://t.me/hall"}
