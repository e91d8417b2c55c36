"""Selling a Discord role, through the real adapter."""

import discord
import pytest
from sqlalchemy import select

from bots.dispatch.sending import Unavailable
from bots.platforms.discord.roles import DiscordRoles
from core.roles.machine import RETRY_SECONDS
from storage.sql import tables
from tests.bots.features.pairing.test_across_platforms import pair
from tests.clubs.club import DAY
from tests.clubs.direct import code_in


class Server:
    """A server with a manager, and below the manager's role one to sell."""

    def __init__(self, club):
        self.club, self.backend = club, club.env.backend
        self.mod, self.ana = club.manager(), club.member("Ana")
        self.role = club.guild.create_role("VIP")
        self._guild = self.backend.get_guild(club.guild.id)
        [self.own] = [each for each in self._guild.roles.values() if each.managed]
        self.permissions = self.own.permissions

    async def sell(self, options="lasts:7d"):
        return await self.mod.says(f"/admin item name:Star price:300 role:<@&{self.role.id}> {options}")

    def held_by(self, member):
        return self._guild.members[member.actor.id].role_ids

    def has_role(self, member=None):
        return self.role.id in self.held_by(member or self.ana)

    def edit(self, **fields):
        for name, value in fields.items():
            setattr(self._guild.roles[self.role.id], name, value)

    def allow_roles(self, allowed):
        bit = discord.Permissions(manage_roles=True).value
        self.own.permissions = self.permissions if allowed else self.permissions & ~bit

    def changes(self):
        return [each.method for each in self.club.env.http_requests if f"/roles/{self.role.id}" in each.path]

    async def house(self):
        return (await self.mod.says("/admin house")).text


@pytest.fixture
def server(guild):
    return Server(guild)


async def test_a_manager_sells_a_role_that_later_lapses(guild, server):
    await server.mod.presses("Role", await server.mod.says("/admin item Star 300 lasts:7d"))
    assert "the role" in (await server.mod.types(role="vip")).text
    await server.ana.presses("Buy for 300", await server.ana.presses("Star", await server.ana.says("/shop")))
    assert server.has_role()
    assert await server.ana.balance() == 700
    assert "holds 300 chips" in await server.house()
    assert await guild.audit() == []

    await guild.restart()
    await guild.wait(7 * DAY - 10)
    assert server.has_role()
    await guild.wait(10)
    assert not server.has_role()
    assert server.changes() == ["PUT", "DELETE"]


async def test_buying_again_extends_it_and_one_for_good_is_bought_once(guild, server):
    await server.sell()
    for _ in range(2):
        await server.ana.says("/buy Star")
    await guild.wait(13 * DAY)
    assert server.has_role()
    await server.sell("lasts:none")
    await server.ana.says("/buy Star")
    assert "already" in (await server.ana.says("/buy Star")).text
    await guild.wait(400 * DAY)
    assert (server.has_role(), await server.ana.balance()) == (True, 100)


async def test_a_role_that_they_held_before_is_neither_sold_to_them_nor_taken(guild, server, monkeypatch):
    await server.sell()
    held_by = DiscordRoles.held_by

    async def given_meanwhile(*args):
        server.held_by(server.ana).append(server.role.id)
        monkeypatch.setattr(DiscordRoles, "held_by", held_by)
        return await held_by(*args)

    monkeypatch.setattr(DiscordRoles, "held_by", given_meanwhile)
    await server.ana.says("/buy Star")
    assert guild.said("They have that role already")
    assert "already" in (await server.ana.says("/buy Star")).text
    await guild.wait(8 * DAY)
    assert (server.has_role(), server.changes(), await server.ana.balance()) == (True, [], 1000)


async def test_a_role_whose_giving_went_unanswered_is_paid_for_once_and_still_lapses(
    guild, server, monkeypatch
):
    await server.sell()
    change = DiscordRoles.change

    async def unanswered(*args, **named):
        monkeypatch.setattr(DiscordRoles, "change", change)
        await change(*args, **named)
        raise Unavailable

    monkeypatch.setattr(DiscordRoles, "change", unanswered)
    await server.ana.says("/buy Star")
    assert (server.has_role(), await server.ana.balance()) == (True, 700)
    await guild.wait(7 * DAY)
    assert server.changes() == ["PUT", "PUT", "DELETE"]


async def make_organisers(server):
    await server.mod.says(f"/admin set organiser_role {server.role.id}")


async def let_delete_in_one_channel(server):
    allow = discord.PermissionOverwrite(manage_messages=True)
    server.club.guild.create_text_channel("staff", overwrites={server.role: allow})


SPOILED = {
    "can moderate": lambda server: server.edit(permissions=discord.Permissions(ban_members=True).value),
    "manage the server": let_delete_in_one_channel,
    "organisers'": make_organisers,
    "highest role of the manager": lambda server: server.edit(position=50),
    "belongs to a bot": lambda server: server.edit(managed=True),
    "lack Manage Roles": lambda server: server.allow_roles(False),
    "not below mine": lambda server: setattr(server.own, "position", 0),
    "no such role": lambda server: server.backend.delete_role(server.club.guild.id, server.role.id),
}


@pytest.mark.parametrize("why", SPOILED)
async def test_an_unfit_role_is_refunded_with_its_reason_and_cannot_be_offered_again(guild, server, why):
    await server.sell("stock:1")
    if spoiling := SPOILED[why](server):
        await spoiling
    await server.ana.says("/buy Star")
    [told] = guild.said("Refunded: 300 chips")
    assert (why in told.text, told.pinged) == (True, {server.ana.account})
    assert why in (await server.mod.says("/admin log")).text
    assert (server.changes(), await server.ana.balance()) == ([], 1000)
    assert "left: 1" in (await server.ana.says("/shop")).text
    assert why in (await server.sell()).text
    assert why in (await server.mod.says(f"/admin set champion_role {server.role.id}")).text


async def test_a_role_that_cannot_be_taken_back_is_told_once_and_tried_again(guild, server):
    await server.sell("lasts:1h")
    await server.ana.says("/buy Star")
    server.allow_roles(False)
    await guild.wait(DAY)
    assert (server.has_role(), len(guild.said("could not take"))) == (True, 1)
    server.allow_roles(True)
    await guild.wait(RETRY_SECONDS)
    assert not server.has_role()


async def test_erasure_takes_the_role_back_and_then_keeps_no_account(guild, server):
    await server.sell("")
    await server.ana.says("/buy Star")
    [file] = (await server.ana.says("/mydata")).files.values()
    assert str(server.role.id).encode() in file
    await server.ana.presses("Confirm", await server.ana.says("/forgetme"))
    assert not server.has_role()
    assert not guild.sql(select(tables.notes).where(tables.notes.c.key.startswith("erased_account")))


async def test_a_role_lapses_after_its_server_has_paired_linked_and_parted(both):
    guild, group = both
    server, ben = Server(guild), group.member("Ben")
    await ben.balance()
    await server.sell()
    await server.ana.says("/buy Star")
    _, mod = await pair(group, guild)
    assert "nothing for sale" in (await ben.says("/shop")).text
    assert "not for sale" in (await ben.says("/buy Star")).text

    issued = await ben.says("/link")
    await server.ana.presses("Confirm", await server.ana.says(f"/link {code_in(issued)}"))
    await ben.presses("Confirm", await ben.presses("Continue", issued))
    await server.ana.says("/buy Star")
    assert await ben.balance() == 1400
    asked = await mod.says("/admin unpair")
    await mod.presses(asked.buttons[0], asked)
    assert await server.ana.balance() == 1000

    await guild.wait(13 * DAY)
    assert server.has_role()
    await guild.wait(DAY)
    assert not server.has_role()
