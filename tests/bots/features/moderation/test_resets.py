from bots.app import back_up, restore
from bots.features.moderation import resets
from tests.bots.features.imports.test_importing import imported, people
from tests.bots.features.moderation.test_reversals import latest_id
from tests.clubs import DirectClub
from tests.clubs.club import DAY
from tests.core.imports.test_files import BEN, CY, sheet
from tests.storage.test_backups import unwatched


async def test_a_reset_asks_first_and_waits_for_chips_in_escrow(club):
    ana, ben, mod = club.member("Ana"), club.member("Ben"), club.manager()
    await ana.balance()
    await mod.says(f"/admin grant {ana.mention} 5000")
    pot = await ana.opens("/shootout new pot:4000 fee:10")
    await ben.says("/rocket new bid:50")
    await mod.says("/tournament new game:rocket fee:20")
    for each in (ana, ben):
        await each.says("/tournament join")
    await mod.says("/admin reset")
    waiting = await mod.presses("Ana")
    assert f"{pot} · 4,000 chips" in waiting.text
    asking = await mod.presses("Continue", await mod.presses("Void them", waiting))
    assert "from 6,000 chips to 1,000 chips" in asking.text
    await club.restart()
    await mod.presses("Confirm", asking)
    assert (await ana.balance(), await ben.balance()) == (1000, 930)
    assert "reset the wallet of Ana from 6,000 to 1,000" in (await mod.says("/admin log")).text


async def test_every_wallet_is_reset_by_buttons(club):
    ana, mod = club.member("Ana"), club.manager()
    await ana.says("/daily")
    await mod.says("/tournament new game:rocket fee:20")
    await ana.says("/tournament join")
    await mod.says("/admin reset")
    await mod.presses("Void them", await mod.presses("Every wallet"))
    await mod.presses("Confirm", await mod.presses("Continue"))
    assert (await ana.balance(), len(club.said("every wallet now has 1,000 chips"))) == (1000, 1)


async def test_play_stops_until_a_reset_that_was_cut_short_is_done(direct, monkeypatch):
    monkeypatch.setattr(resets, "WALLETS_AT_ONCE", 1)
    (ana, ben, cy), mod, stranger = people(direct), direct.manager(), direct.member("Di", "second")
    await imported(mod, sheet({BEN: 0, CY: 9000}))
    for each in (ana, stranger):
        await each.says("/daily")
    await ben.balance()
    asking = await mod.says("/admin reset all")
    assert "are dropped: 1" in asking.text
    await mod.presses("Confirm", asking)
    for _ in range(2):
        await resets.advance_resets(direct.app.services)
    assert "being reset" in (await ana.says("/rocket new bid:50")).text
    await direct.restart()
    assert [await each.balance() for each in (ana, ben, cy, stranger)] == [1000, 1000, 1000, 1100]
    await ben.says("/daily")
    assert "would go to" in (await mod.presses("Confirm", asking)).text
    assert await ben.balance() == 1100


async def test_a_stale_confirm_resets_nothing(direct):
    ana, mod = direct.member("Ana"), direct.manager()
    await ana.says("/daily")
    one, everyone = await mod.says("/admin reset Ana"), await mod.says("/admin reset all")
    await ana.says("/rocket new bid:50")
    for asking in (one, everyone):
        assert "must wait" in (await mod.presses("Confirm", asking)).text
    await ana.says("/rocket cancel")
    direct.clock.advance(DAY)
    for asking in (one, everyone):
        assert "would go" in (await mod.presses("Confirm", asking)).text
    assert await ana.balance() == 1100


async def test_imports_bars_reasons_and_reversals_survive_a_backup(settings, server_settings, tmp_path):
    settings = settings.model_copy(update={"key": server_settings.key, "data": tmp_path / "first"})
    async with DirectClub(settings) as club:
        (ana, ben, _), mod = people(club), club.manager()
        await ana.balance()
        await ben.balance()
        await mod.says("/admin grant Ana 5")
        grant = await latest_id(mod, "Ana")
        await mod.says(f"/admin reverse {grant}")
        await mod.says("/admin ban Ana lasts:1d reason:socks")
        await imported(mod, sheet({BEN: 7}))
        await mod.presses("Confirm", await mod.attaches(sheet({BEN: 7, CY: 9})))
        back_up(settings, tmp_path / "copy", unwatched)
    restore(server_settings, tmp_path / "copy", unwatched)
    async with DirectClub(server_settings) as club:
        (ana, ben, cy), mod = people(club), club.manager()
        club.app.services.entropy.seed("restored")
        await club.settle()
        assert (await ben.balance(), await cy.balance()) == (1007, 9)
        assert "reversed already" in (await mod.says(f"/admin reverse {grant}")).text
        assert "Reason: socks" in (await mod.says("/admin player Ana")).text
        await club.wait(DAY)
        assert (await ana.says("/daily")).refusal is None
