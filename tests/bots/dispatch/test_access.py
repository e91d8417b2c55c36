"""Every command, typed and as a button, from each kind of caller. docs/commands.md says who gets through."""

import re
from dataclasses import replace

import pytest
from sqlalchemy import select

from bots.dispatch.buttons import button_id
from bots.dispatch.player_option import Player
from bots.dispatch.requests import Pressed, Role, Slash, Typed
from bots.features.tournaments.options import Tournament
from bots.gamekit.lookups import Match
from bots.presentation.cards import Button
from bots.wiring import features_with, installed_plugins
from storage.sql import tables
from tests.clubs import DirectClub
from tests.paths import ROOT

COMMANDS = features_with(installed_plugins()).commands
REFERENCE = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
DENIALS = ("Only those who manage", "Only the hall's treasurer", "Only managers", "has barred you")
NO_HALL = "Games are played in a group or server"
SECRETS = ("Zelda", "Secret cup")


def documented(command):
    """A button-only command is for everyone who is not barred, but for those that continue a typed one."""
    if command.hidden and command.group == "admin":
        return "managers"
    name = {"cup": "tournament new", "linking": "link", "sign_out": "mydata"}.get(command.name, command.name)
    name = "admin item" if name in ("remove_item", "vouchers", "honour") else name
    row = re.search(rf"^\| `/{name}[ `].* \| ([^|]+) \|$", REFERENCE, re.MULTILINE)
    assert row or command.hidden
    return row[1] if row else "everyone"


def needs_role(command):
    """Anyone may be a table's host or a cup's organiser, which the table or cup itself checks."""
    return not documented(command).startswith(("everyone", "the host", "its organiser"))


class Hall:
    """A hall with a match of each game and a tournament, which the commands are aimed at."""

    @classmethod
    async def open(cls, club):
        hall, zelda = cls(), club.member("Zelda")
        hall.club = club
        hall.matches = {game: (await zelda.says(f"/{game} new")).match for game in ("rocket", "showdown")}
        hall.matches["shootout"] = (await zelda.says("/shootout new pot:50 fee:5")).match
        hall.cup = (await club.manager().says("/tournament new name:Secret cup game:rocket")).data["id"]
        view = await club.view(hall.matches["rocket"])
        hall.player, hall.channel = view["host"], view["channel"]
        hall.id = (club.sql(select(tables.chats.c.hall)))[0][0]
        return hall

    def aimed(self, command):
        values = {
            Match: self.matches.get(command.group, self.matches["rocket"]),
            Player: f"#{self.player}",
            Tournament: self.cup,
        }
        return {
            each.name: value
            for each in command.options
            for kind, value in values.items()
            if isinstance(each, kind)
        }

    def ways(self, command):
        aimed = self.aimed(command)
        yield Pressed(button_id(Button("", command.name, aimed), COMMANDS))
        yield Pressed(button_id(Button("", command.name), COMMANDS))
        if not command.hidden:
            typed = {name: value for name, value in aimed.items() if not command.option(name).hidden}
            yield Slash(command.name, typed)
            yield Typed(" ".join([f"/{command.name}", *(f"{name}:{value}" for name, value in typed.items())]))

    async def answers(self, caller, channel=None):
        return [
            (command, (await caller.asks(said, channel)).message)
            for command in COMMANDS.with_hidden()
            for said in self.ways(command)
        ]

    async def offers(self, caller, channel=None):
        complete = self.club.app.dispatcher.complete
        return [
            (command, offer)
            for command in COMMANDS
            for option in command.typed_options
            for offer in await complete(caller.request(channel), command.name, option.name)
        ]

    def state(self):
        return [
            self.club.sql(select(table).where(table.c.hall == self.id).order_by(*table.primary_key))
            for table in (tables.machines, tables.accounts, tables.presences)
        ]


@pytest.fixture
async def hall(settings):
    async with DirectClub(settings) as club:
        yield await Hall.open(club)


def is_denied(message):
    return any(words in message.text for words in DENIALS)


async def test_an_ordinary_member_is_refused_exactly_what_is_for_others(hall):
    ben = hall.club.member("Ben")
    for command, message in await hall.answers(ben):
        assert is_denied(message) == needs_role(command), (command.name, message.text)
    assert not any(needs_role(command) for command, _ in await hall.offers(ben))


async def test_a_manager_is_refused_nothing(hall):
    commands = [each for each in COMMANDS.with_hidden() if needs_role(each)]
    for command in commands:
        assert not is_denied(
            (await hall.club.manager().asks(Pressed(button_id(Button("", command.name), COMMANDS)))).message
        )
    assert len(commands) > 10


async def test_a_barred_member_keeps_only_what_is_documented_and_moves_no_chip(hall):
    ben = hall.club.member("Ben")
    await ben.balance()
    await hall.club.manager().says("/admin ban Ben")
    for command, message in await hall.answers(ben):
        is_open = "even if barred" in documented(command) and not needs_role(command)
        assert is_denied(message) != is_open, (command.name, message.text)
    assert all("even if barred" in documented(command) for command, _ in await hall.offers(ben))
    assert await ben.balance() == 1000


@pytest.mark.parametrize("outsider", ["stranger", "manager elsewhere", "former member"])
async def test_from_a_private_chat_an_outsider_reaches_only_what_needs_no_hall(hall, outsider):
    caller = replace(hall.club.member("Ben", None), role=Role.MANAGER)
    if outsider != "stranger":
        await replace(caller, chat="first" if outsider == "former member" else "second").balance()
    if outsider == "former member":
        caller.role = Role.OUTSIDER
    before = hall.state()
    for command, message in await hall.answers(caller, hall.channel):
        if "needs no hall" not in documented(command):
            assert NO_HALL in message.text, (command.name, message.text)
        assert not any(secret in repr(message) for secret in (*SECRETS, *hall.matches.values())), command.name
    assert all(
        "needs no hall" in documented(command) for command, _ in await hall.offers(caller, hall.channel)
    )
    assert hall.state() == before


async def test_from_a_hall_of_their_own_an_outsider_reads_and_moves_nothing_here(hall):
    caller, before = hall.club.manager("second"), hall.state()
    answers = await hall.answers(caller, hall.channel)
    for command, message in answers:
        assert not any(secret in repr(message) for secret in SECRETS), command.name
    for command in COMMANDS.with_hidden():
        if hall.aimed(command):
            message = (await caller.asks(next(hall.ways(command)))).message
            assert message.refusal or message.title, (
                command.name,
                message.text,
            )  # A title: it asks for more.
    offered = repr([offer for _, offer in await hall.offers(caller)])
    assert not any(secret in offered for secret in (*SECRETS, hall.cup, *hall.matches.values()))
    assert hall.state() == before


async def test_the_same_requests_do_reach_the_hall_from_inside(hall):
    """Or the outsiders' tests would prove nothing."""
    before, shown = hall.state(), repr(await hall.offers(hall.club.member("Ben")))
    shown += repr([message for _, message in await hall.answers(hall.club.member("Ben"))])
    assert all(secret in shown for secret in (*SECRETS, *hall.matches.values()))
    assert hall.state() != before
