"""The setting that tells a visitor to a hall's web pages how to join its chat."""

import re
from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.options import Phrase
from bots.dispatch.setting_groups import SettingGroup
from bots.presentation.text import msg
from core.halls.settings import HallSettings
from core.machines.refusals import Refusal

MOST_LINKS = 3  # A paired hall has an invitation for each chat.
# A host in plain letters, with no user name before it, so that the host shown is where the link leads.
ADDRESS = re.compile(
    r"(?:https://)?(?P<host>(?:[a-z0-9-]+\.)+[a-z]{2,})(?P<path>/[\w\-.~/+=?&%#@]*)?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class JoinLinks(Phrase):
    """A few https addresses, kept with spaces between them, or `none`."""

    async def read(self, text: str, call: Call) -> str:
        if text.lower() in ("none", "off"):
            return ""
        # Discord's users put a link in angle brackets to stop its preview.
        given = [ADDRESS.fullmatch(word.strip("<>,")) for word in (await super().read(text, call)).split()]
        links = [f"https://{each['host'].lower()}{each['path'] or ''}" for each in given if each]
        if not 1 <= len(links) == len(given) <= MOST_LINKS:
            raise Refusal("bad_option", "join_link", most=MOST_LINKS)
        return " ".join(dict.fromkeys(links))


JOIN_LINK = JoinLinks(
    "join_link", msg("The invitation that this hall's web pages link to"), default="", group=SettingGroup.HALL
)


def join_links(settings: HallSettings) -> list[tuple[str, str]]:
    """Each invitation's host, and its whole address."""
    return [(link.split("/")[2], link) for link in settings.value(JOIN_LINK.name, "").split()]
