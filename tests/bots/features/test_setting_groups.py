from bots.dispatch.setting_groups import SettingGroup
from bots.presentation.text import Words


async def test_every_setting_is_two_presses_from_the_overview(console):
    admin = console.member("admin")
    everything, reached = (await admin.says("/admin set")).data, []
    for group in SettingGroup:
        label = Words().plain(group.value)
        if label in (await admin.says("/admin set")).buttons:
            page = await admin.presses(label)
            # A page with one setting goes straight to its choices.
            assert list(page.buttons) == [*page.data, "All settings"] or len(page.data) == 1
            reached += page.data
    assert sorted(reached) == sorted(everything)
