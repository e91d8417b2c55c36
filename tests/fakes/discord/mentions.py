"""Who a message's content notifies. Mentions in embeds never do."""

import re

# What Discord assumes when a request has no allowed_mentions.
CHANNEL_DEFAULT = {"parse": ["users", "roles", "everyone"]}
INTERACTION_DEFAULT = {"parse": ["users"]}


def notified(content, allowed):
    parse = allowed.get("parse") or []
    listed = {int(user) for user in allowed.get("users") or []}
    mentioned = dict.fromkeys(int(user) for user in re.findall(r"<@!?(\d+)>", content))
    pinged = [user for user in mentioned if "users" in parse or user in listed]
    if "everyone" in parse and re.search("@(everyone|here)", content):
        pinged.append("everyone")
    return pinged


def notified_roles(content, allowed, mentionable):
    """The bot lacks Mention Everyone, so it reaches only roles that anyone may mention."""
    listed = set(map(str, allowed.get("roles") or []))
    return [role for role in re.findall(r"<@&(\d+)>", content) if role in listed & mentionable]
