"""A message, as tests read it and as the Bot API shows it."""

from dataclasses import dataclass, field

from .entities import covered_text
from .files import File

MENTIONS_NOTIFIED = 5


@dataclass(frozen=True)
class Content:
    """All that an edit can change. Equal contents make an edit "not modified"."""

    text: str = ""
    entities: list = field(default_factory=list)
    html: str = field(default="", compare=False)
    file: File | None = None
    markup: dict = field(default_factory=dict)


class Message:
    ephemeral_id = None

    def __init__(self, chat, message_id, sender, content, *, topic=None, reply_to=None, extra=None):
        self.id = message_id
        self.chat = chat
        self.sender = sender
        self.content = content
        self.versions = [content]
        self.topic = topic
        self.reply_to = reply_to
        self.date = chat.world.now()
        self.edits = 0
        # Only sending notifies; an edit that adds a mention shows in `mentioned` alone.
        self.pinged = set(self._mentions()[:MENTIONS_NOTIFIED])
        self._edit_date = None
        # A message from before a migration stays in the old chat.
        self._chat_json = chat.to_json()
        self._extra = extra or {}

    def __repr__(self):
        return f"<Message {self.id} from {self.sender['first_name']}: {self.text!r} {self.buttons}>"

    @property
    def from_bot(self):
        return self.sender["id"] == self.chat.world.bot["id"]

    @property
    def text(self):
        return self.content.text

    @property
    def html(self):
        return self.content.html

    @property
    def entities(self):
        return self.content.entities

    @property
    def keyboard(self):
        return self.content.markup.get("inline_keyboard", [])

    @property
    def buttons(self):
        return [button["text"] for row in self.keyboard for button in row]

    @property
    def force_reply(self):
        return self.content.markup.get("force_reply", False)

    @property
    def photo(self):
        file = self.content.file
        return file.data if file and file.kind == "photo" else None

    @property
    def document(self):
        file = self.content.file
        return (file.name, file.data) if file and file.kind != "photo" else None

    @property
    def mentioned(self):
        """Ids of the users that the text mentions now."""
        return set(self._mentions())

    def _mentions(self):
        users = self.chat.world.users.values()
        found = []
        for entity in self.entities:
            if entity["type"] == "text_mention":
                found.append(entity["user"]["id"])
            elif entity["type"] == "mention":
                handle = covered_text(self.text, entity).removeprefix("@").lower()
                found += [user.id for user in users if (user.username or "").lower() == handle]
        return found

    def revise(self, content):
        self.content = content
        self.versions.append(content)
        self.edits += 1
        self._edit_date = self.chat.world.now()

    def to_json(self, *, nested=False):
        body = {
            "message_id": self.id,
            "from": self.sender,
            "chat": self._chat_json,
            "date": int(self.date),
            **self._thread_json(),
            **self._content_json(),
            **self._extra,
        }
        if self._edit_date is not None:
            body["edit_date"] = int(self._edit_date)
        # In a topic, a message that replies to nothing replies to the topic's creation.
        replied = self.reply_to or self.chat.topics.get(self.topic)
        if replied and not nested:
            body["reply_to_message"] = replied.to_json(nested=True)
        return body

    def _thread_json(self):
        if self.topic is not None:
            return {"message_thread_id": self.topic, "is_topic_message": True}
        if self.reply_to and self._chat_json["type"] == "supergroup":
            # A chain of replies has a thread id too, but the bot cannot send to it.
            root = self.reply_to
            while root.reply_to:
                root = root.reply_to
            return {"message_thread_id": root.id}
        return {}

    def _content_json(self):
        file = self.content.file
        body = {file.kind: file.to_json()} if file else {}
        if self.text:
            body["caption" if file else "text"] = self.text
        if self.entities:
            body["caption_entities" if file else "entities"] = self.entities
        if self.keyboard:
            body["reply_markup"] = self.content.markup
        return body
