"""Each call that an adapter makes in play fails in each known way in turn, during a match and a cup."""

from collections import Counter
from functools import partial

import pytest

from tests.clubs.club import MINUTE
from tests.slow_answers import defer_every_answer

MOST_STEPS = 150

# Status, code, and any details. With no status, the connection drops.
DOWN = [(503, 0, {}), (None, 0, {})]
LIMITED = [(429, 0, {"retry_after": 40}), (429, 0, {"retry_after": 3, "is_global": True})]
ANY = [*DOWN, *LIMITED, (401, 0, {})]
SHUT_OUT = [(403, 50001, {}), (403, 50013, {}), (404, 10003, {})]
ARRIVED = [(500, 0, {"after": True}), (None, 0, {"after": True})]
REFUSED = [(400, 50035, {}), (413, 40005, {})]
EXPIRED = [(401, 50027, {}), (404, 10015, {})]
DISCORD = {
    "POST /channels/*/messages": [
        *(*ANY, *SHUT_OUT, *ARRIVED, *REFUSED),
        *((400, 200000, {}), (403, 50007, {}), (403, 50278, {}), (403, 160005, {})),
    ],
    "PATCH /channels/*/messages/*": [
        *(*ANY, *SHUT_OUT, *ARRIVED, *REFUSED),
        *((404, 10008, {}), (429, 30046, {"retry_after": 5}), (400, 30046, {}), (400, 50083, {})),
    ],
    "DELETE /channels/*/messages/*": [*ANY, *SHUT_OUT, (404, 10008, {}), (400, 50083, {})],
    "GET /channels/*/messages": [*ANY, *SHUT_OUT],
    "POST /channels/*/threads": [*ANY, *SHUT_OUT, (400, 50024, {}), (400, 160006, {})],
    "POST /users/@me/channels": [*ANY, (400, 40003, {}), (400, 50033, {})],
    "GET /guilds/*/members/*": [*ANY, (404, 10007, {}), (403, 50001, {})],
    "POST /interactions/*/callback": [*DOWN, *REFUSED, (404, 10062, {}), (400, 40060, {})],
    "PATCH /webhooks/*/messages/*": [*DOWN, *REFUSED, *EXPIRED, (404, 10008, {})],
    "POST /webhooks/*": [*DOWN, *REFUSED, *EXPIRED],
}


def bad(*reasons):
    return [(400, f"Bad Request: {reason}", {}) for reason in reasons]


TG_ANY = [
    (500, "Internal Server Error", {}),
    (502, "Bad Gateway", {}),
    (None, "", {}),
    (429, "Too Many Requests: retry after 40", {"retry_after": 40}),
    (401, "Unauthorized", {}),
]
TG_SHUT_OUT = [
    (403, "Forbidden: bot was kicked from the supergroup chat", {}),
    *bad("chat not found", "TOPIC_CLOSED", "not enough rights to send text messages to the chat"),
]
TG_SEND = [
    *(*TG_ANY, *TG_SHUT_OUT, (None, "", {"after": True}), (504, "Gateway Timeout", {"after": True})),
    *bad("can't parse entities: unsupported start tag"),
]
TG_MEDIA = [(413, "Request Entity Too Large", {}), *bad("CHAT_SEND_MEDIA_FORBIDDEN", "IMAGE_PROCESS_FAILED")]
TG_EDIT = [*TG_SEND, *bad("message to edit not found", "message can't be edited", "message is not modified")]
TELEGRAM = {
    "sendMessage": [*TG_SEND, (403, "Forbidden: bot was blocked by the user", {})],
    "sendPhoto": [*TG_SEND, *TG_MEDIA],
    "sendDocument": [*TG_SEND, *TG_MEDIA],
    "sendAnimation": [(502, "Bad Gateway", {}), *bad("CHAT_SEND_GIFS_FORBIDDEN")],
    "editMessageText": TG_EDIT,
    "editMessageMedia": [*TG_EDIT, *TG_MEDIA],
    "deleteMessage": [*TG_ANY, *TG_SHUT_OUT, *bad("message to delete not found", "message can't be deleted")],
    "answerCallbackQuery": [*TG_ANY, *bad("query is too old", "URL_INVALID")],
    "getChatMember": [*TG_ANY, *TG_SHUT_OUT, *bad("user not found", "CHAT_ADMIN_REQUIRED")],
}


class Evening:
    """A duel and a cup are always under way, and people do the other things that make the bot call out."""

    def __init__(self, club, extras):
        self.club, self.venue, self.players = club, club.venue, club.players
        self._extras = extras
        self._gifts = 0

    async def prepare(self):
        for name in self.venue.people:
            await self.venue.say(name, "daily")

    async def until_struck(self, plan_failure):
        await self._keep_going()
        fault = plan_failure()
        for _ in range(MOST_STEPS):
            if not fault.times:
                break
            await self.players.random.choice([Evening._move, Evening._move, Evening._give, *self._extras])(
                self
            )
            await self._keep_going()
        assert not fault.times, f"nothing called for {fault}"
        await self.club.wait(11 * MINUTE)  # Until what was refused is tried again.

    async def end(self):
        await self._keep_going()
        await self.players.play_out()
        cups = await self.players.views("past_cups")
        assert self.venue.said(f"({cups[0]['id']})")[-1].buttons == ["Export"]
        gifts = Counter(
            line for each in self.venue.said("granted") for line in each.text.split("\n") if "granted" in line
        )
        assert set(gifts.values()) <= {1}

    async def _keep_going(self):
        await self._see_to("shootout duel", "shootout join", timeout="1d")
        cups = await self.players.views("cups")
        if not cups:
            await self.venue.say("P0", "tournament new", game="rocket", timeout="1d")
        while (cups := await self.players.views("cups")) and cups[0]["phase"] == "signup":
            for name in self.venue.people:
                await self.venue.say(name, "tournament join")
            await self.venue.say("P0", "tournament start")

    async def _see_to(self, opening, joining, **options):
        while not (
            duels := [each for each in await self.players.views("open", "live") if not each["tournament"]]
        ):
            await self.venue.say("P0", opening, **options)
        while await self.players.views("open"):
            await self.venue.say("P1", joining, match=duels[0]["id"])
        self.duel = duels[0]["id"]

    async def _move(self):
        await self.players.move(self.players.random.choice(await self.players.views("live")))

    async def _give(self):
        self._gifts += 1
        player = self.venue.people["P2"] if self.venue.platform == "discord" else "P2"
        await self.venue.say("P0", "admin grant", player=player, amount=self._gifts)


async def show(evening):
    await evening.venue.say("P3", "show", match=evening.duel)


async def verify(evening):
    await evening.venue.say("P3", "verify", match=evening.duel)


async def film(evening):
    if not [each for each in await evening.players.views("ended") if each["game"] == "showdown"]:
        match = await evening.players.open_match("showdown", "P2", "P3")
        for name, command in (("P2", "plan pass"), ("P3", "plan pass"), ("P3", "surrender")):
            await evening.venue.whisper(name, f"showdown {command}", match=match)
    await evening.venue.say("P3", "showdown film")


async def press(evening):
    if found := evening.venue.button("tournament next", (await evening.players.views("cups"))[0]["id"]):
        await evening.venue.press("P3", *found)


async def move_in_cup(evening):
    tables = [each for each in await evening.players.views("live") if each["tournament"]]
    await evening.players.move(tables[0])


async def use_private_messages(evening):
    evening.club.client._connection._private_channels_by_user.clear()
    player = evening.venue.people["P1"]
    await evening.venue.say("P1", "notify", mode="dm")
    await evening.club.wait(MINUTE)  # Nobody is called who answers at once.
    if offered := [each for each in player.private.messages if each.buttons]:
        await evening.venue.press("P1", offered[-1], offered[-1].buttons[0])


# What people do more of, so that a rare call comes sooner.
LEADING_TO = {
    "POST /channels/*/threads": [move_in_cup] * 9,
    "POST /users/@me/channels": [use_private_messages],
    "GET /guilds/*/members/*": [use_private_messages],
    "sendDocument": [verify] * 9,
    "sendAnimation": [film] * 9,
    "editMessageMedia": [move_in_cup] * 9,
}


@pytest.mark.parametrize("call", DISCORD)
async def test_play_goes_on_however_a_call_to_discord_fails(dc, monkeypatch, call):
    if "/webhooks/" in call:  # These follow only an answer that was slow.
        defer_every_answer(monkeypatch)
    evening = Evening(dc, LEADING_TO.get(call, [show, press]))
    await evening.prepare()
    for status, code, details in DISCORD[call]:
        await evening.until_struck(partial(dc.server.fail, *call.split(), status, code, **details))
    await evening.end()


@pytest.mark.parametrize("method", TELEGRAM)
async def test_play_goes_on_however_a_call_to_telegram_fails(tg, method):
    evening = Evening(tg, LEADING_TO.get(method, [show, press]))
    await evening.prepare()
    for status, description, details in TELEGRAM[method]:
        await evening.until_struck(partial(tg.server.fail, method, status, description, **details))
    await evening.end()
