"""An edit uploads its picture only if the message does not already show it."""

from dataclasses import replace

import pytest

from bots.platforms.discord.kept_pictures import KeptPictures
from bots.platforms.discord.sender import DiscordSender, place_of
from bots.presentation.messages import say
from bots.presentation.text import Words


def uploads(dc):
    return sum(len(call.uploads) for call in dc.server.calls)


def card(words, picture):
    return replace(say(words, Words()), picture=picture)


class Worker:
    def __init__(self, dc):
        self.dc, self.place = dc, place_of(dc.venue.guild.id, dc.venue.room.id)
        self.sender = DiscordSender(dc.client, dc.app.services, KeptPictures())

    async def post(self, picture):
        await self.sender.send(self.place, card("First", picture), "nonce")

    async def edit(self, words, picture):
        """How many files that took. The message must show just those words and that picture."""
        [shown], before = self.dc.venue.messages, uploads(self.dc)
        self.dc.clock.advance(10)
        edited = await self.sender.edit(self.place, str(shown.id), card(words, picture))
        assert (shown.text, list(shown.files.values())) == (words, [picture] if picture else [])
        assert (edited.has_picture, shown.payload()["attachments"]) == (bool(picture), [])
        return uploads(self.dc) - before


async def test_a_card_uploads_only_a_picture_that_has_changed(dc):
    worker = Worker(dc)
    await worker.post(b"one")
    pictures = [b"one", b"one", b"two", b"two", None, b"two"]
    assert [await worker.edit(f"Edit {n}", each) for n, each in enumerate(pictures)] == [0, 0, 1, 0, 0, 1]


@pytest.mark.parametrize("other", [b"two", None])
async def test_a_picture_that_another_worker_has_changed_is_put_back(dc, other):
    first, second = Worker(dc), Worker(dc)
    await first.post(b"one")
    await second.edit("Second", other)
    assert await first.edit("Third", b"one") == 1


async def test_a_refusal_to_keep_the_picture_does_not_cost_the_card_its_picture(dc):
    worker = Worker(dc)
    await worker.post(b"one")
    dc.server.fail("PATCH", "/channels/*/messages/*", 400, 50035)
    assert (await worker.edit("Second", b"one"), await dc.problems()) == (1, set())


@pytest.mark.no_shortcuts  # Placeholders for the same picture may differ.
async def test_a_private_answer_keeps_its_picture_until_a_press_changes_it(dc):
    venue = dc.venue
    match = await dc.players.open_match("showdown")
    builder = (await venue.press("P0", *venue.button("showdown plan", match))).message
    before = uploads(dc)
    await venue.press("P0", builder, "Move…")
    assert (builder.edits, uploads(dc) - before, "image" in builder.payload()["embeds"][0]) == (1, 0, True)
    await venue.press("P0", builder, "Back")
    await venue.press("P0", builder, "Run")
    assert (builder.edits, uploads(dc) - before, list(builder.files)) == (3, 1, ["picture.png"])
