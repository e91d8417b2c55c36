"""A message of the bot's. It is live: later edits show in the same object."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from . import limits, mentions
from .components import BUTTON, of_type
from .errors import Violation, reject_body
from .ids import snowflake

EPHEMERAL, LOADING = 1 << 6, 1 << 7
OWN_FILE = "attachment://"


@dataclass
class Upload:
    filename: str
    data: bytes
    id: int = field(default_factory=snowflake)


class Message:
    def __init__(self, channel, *, only_for=None, default_mentions=mentions.CHANNEL_DEFAULT):
        self.id = snowflake()
        self.channel = channel
        self.only_for = only_for
        self.content = ""
        self.embeds = []
        self.components = []
        self.pinged = []
        self.pinged_roles = []
        self.edits = 0
        self.loading = True  # Until first written: a deferred answer shows as "thinking".
        self.deleted = False
        self._default_mentions = default_mentions
        self._attachments = []
        self._created_at = datetime.now(UTC).isoformat()
        self._edited_at = None

    def __repr__(self):
        return f"<Message {self.text!r} buttons={self.buttons}>"

    @property
    def ephemeral(self):
        return self.only_for is not None

    @property
    def text(self):
        parts = [self.content]
        for embed in self.embeds:
            parts += [embed.get("title"), embed.get("description"), (embed.get("footer") or {}).get("text")]
        return "\n".join(filter(None, parts))

    @property
    def buttons(self):
        return [button.get("label", "") for button in of_type(BUTTON, self.components)]

    @property
    def files(self):
        return {attachment.filename: attachment.data for attachment in self._attachments}

    def write(self, body, uploads):
        """Apply a send or an edit, wholly or not at all. Fields left out keep their value."""
        reject_body(limits.message_problems(body, uploads))
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        attachments = self._attachments_after(body.get("attachments"), uploads)
        if not (content.strip() or embeds or components or attachments):
            raise Violation(400, 50006, "Cannot send an empty message")
        self.content, self.embeds, self.components = content, embeds, components
        self._attachments = attachments
        if not self.loading:  # Edits notify nobody, whatever they mention.
            self.edits += 1
            self._edited_at = datetime.now(UTC).isoformat()
        elif not self.ephemeral:
            allowed = body.get("allowed_mentions")
            allowed = self._default_mentions if allowed is None else allowed
            self.pinged = mentions.notified(content, allowed)
            self.pinged_roles = mentions.notified_roles(
                content, allowed, self.channel.guild.mentionable_roles
            )
        self.loading = False

    def _attachments_after(self, listed, uploads):
        if listed is None:
            return [*self._attachments, *uploads.values()]
        # A list replaces the old files. It names those kept by id, and new ones by their index.
        known = {attachment.id: attachment for attachment in self._attachments} | uploads
        wanted = [int(entry["id"]) for entry in listed]
        reject_body(f"attachment {key} was not uploaded" for key in wanted if key not in known)
        return [known[key] for key in wanted]

    def _address(self, attachment):
        return f"{self.channel.guild.server.api_url}/attachments/{attachment.id}"

    def _resolved(self, embed):
        """An image that names a file of the message's gets its signed address, or else is dropped."""
        named = (embed.get("image") or {}).get("url", "")
        if not named.startswith(OWN_FILE):
            return embed
        found = {OWN_FILE + each.filename: each for each in self._attachments}.get(named)
        rest = {key: value for key, value in embed.items() if key != "image"}
        return rest | {"image": {"url": f"{self._address(found)}?ex={self.edits}"}} if found else rest

    def payload(self):
        server = self.channel.guild.server
        embedded = {embed["image"]["url"] for embed in self.embeds if embed.get("image")}
        return {
            "id": str(self.id),
            "type": 0,
            "channel_id": str(self.channel.id),
            "author": server.bot.payload(),
            "content": self.content,
            "embeds": [self._resolved(embed) for embed in self.embeds],
            "components": self.components,
            "attachments": [
                {
                    "id": str(attachment.id),
                    "filename": attachment.filename,
                    "size": len(attachment.data),
                    "url": self._address(attachment),
                    "proxy_url": self._address(attachment),
                }
                for attachment in self._attachments
                if OWN_FILE + attachment.filename not in embedded  # Discord lists only the others.
            ],
            "flags": EPHEMERAL * self.ephemeral | LOADING * self.loading,
            "timestamp": self._created_at,
            "edited_timestamp": self._edited_at,
            "mention_everyone": "everyone" in self.pinged,
            "mentions": [],
            "mention_roles": self.pinged_roles,
            "pinned": False,
            "tts": False,
        }
