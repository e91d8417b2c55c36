"""Signing in to play in a browser. The page itself is an adapter: `bots/platforms/web/play/`."""

from bots.dispatch.call import Call
from bots.dispatch.feature import Feature, Membership
from bots.features.web_play import commands
from bots.presentation.text import msg
from core.machines.machine import Data, Due
from core.store.web_sessions import EndSessions, SessionsOf


async def _export(call: Call, member: Membership) -> Data:
    held = await call.read(SessionsOf(member.hall, member.player))
    return {
        "webSessions": [
            {
                "kind": "link" if each.is_link else "session",
                "started": each.started,
                "expires": each.expires,
                "channel": each.channel,
                "language": each.language,
            }
            for each in held
        ]
    }


async def _end_sessions(call: Call, member: Membership) -> list[Due]:
    await call.services.store.run(EndSessions(player=member.player, hall=member.hall))
    return []


FEATURE = Feature(
    name="web_play",
    commands=commands.COMMANDS,
    refusals={
        "not_allowed.no_site": lambda d: msg(
            "This bot has no web site to play on. Its operator can set one up. Everything works in chat."
        ),
    },
    export=_export,
    on_bar=_end_sessions,
)
