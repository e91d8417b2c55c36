"""Ephemeral messages (Bot API 10.3), which one member of a group and the bot see.

The fields are those of aiogram 3.31's generated types. The words of the refusals are made up.
"""

from itertools import count

from .errors import bad_request, violation
from .messages import Message

# What a server does with one: shows it, posts it to everyone as an old server does, or loses it in silence.
SUPPORTS, IGNORES, DROPS = BEHAVIOURS = ("supports", "ignores", "drops")
REPLY_SECONDS = 15


class EphemeralMessage(Message):
    """`owner` is the person who sent it or gets it."""

    def __init__(self, chat, ephemeral_id, owner, sender, content, **where):
        super().__init__(chat, 0, sender, content, **where)
        self.ephemeral_id = ephemeral_id
        self.owner = owner
        self.is_shown = True
        self.pinged = set()

    def to_json(self, *, nested=False):
        receiver = self.owner.to_json() if self.from_bot else self.chat.world.bot
        body = super().to_json(nested=nested) | {"ephemeral_message_id": self.ephemeral_id}
        if isinstance(self.reply_to, EphemeralMessage):  # Telegram may leave these out.
            body.pop("reply_to_message", None)
        return body | {"receiver_user": receiver}


class Ephemerals:
    """Those of one group."""

    def __init__(self, chat):
        self._chat = chat
        self._kept = {}
        self._ids = count(30_000_001)

    def shown_to(self, user):
        """The bot's, oldest first."""
        return [
            each for each in self._kept.values() if each.owner is user and each.from_bot and each.is_shown
        ]

    def add(self, owner, sender, content, **where):
        message = EphemeralMessage(self._chat, next(self._ids), owner, sender, content, **where)
        self._kept[message.ephemeral_id] = message
        return message

    def send(self, params, content, topic):
        world, wish = self._chat.world, params["ephemeral_message_parameters"]
        receiver = world.users.get(wish["receiver_user_id"])
        if self._chat.type == "private" or receiver is None:
            raise violation("ephemeral messages can be sent only to a member of a group")
        self._require_occasion(receiver, wish, params.get("reply_parameters", {}))
        message = self.add(receiver, world.bot, content, topic=topic)
        message.is_shown = world.ephemeral != DROPS
        return message

    def find(self, params):
        message = self._kept.get(params["ephemeral_message_id"])
        if message is None:
            raise bad_request("MESSAGE_NOT_FOUND")
        if not message.from_bot or message.owner.id != params["receiver_user_id"]:
            raise violation("MESSAGE_NOT_FOUND", "it is not the bot's message to that user")
        return message

    def edit(self, message, content):
        if (content.file and content.file.kind) != (message.content.file and message.content.file.kind):
            raise violation("MEDIA_PREV_INVALID", "nothing promises that a message can change its kind")
        if content.markup.get("force_reply", False) != message.force_reply:
            raise violation("REPLY_MARKUP_INVALID", "force_reply cannot be changed")
        message.revise(content)

    def delete(self, message):
        del self._kept[message.ephemeral_id]

    def _require_occasion(self, receiver, wish, reply):
        world = self._chat.world
        if "callback_query_id" in wish:
            press = world.presses[wish["callback_query_id"]]
            who, when = press.update["callback_query"]["from"]["id"], press.time
        elif "ephemeral_message_id" in reply:
            asked = self._kept[reply["ephemeral_message_id"]]
            who, when = asked.sender["id"], asked.date
        elif self._chat.bot_status == "administrator":
            return
        else:
            raise violation("BOT_NOT_ADMIN", "it answers neither a press nor an ephemeral message")
        if who != receiver.id:
            raise violation("USER_ID_INVALID", "it answers someone else")
        if world.now() - when > REPLY_SECONDS:
            raise bad_request("it is too late to reply")


def _field(name, *types, required=False):
    return {"name": name, "types": list(types), "required": required, "description": ""}


def add_to_spec(methods, types):
    """Add what is new to a specification from before 10.2."""
    types["EphemeralMessageParameters"] = {
        "fields": [
            _field("receiver_user_id", "Integer", required=True),
            _field("callback_query_id", "String"),
            _field("replace_callback_query_message", "Boolean"),
        ]
    }
    types["BotCommand"]["fields"].append(_field("is_ephemeral", "Boolean"))
    types["InlineKeyboardMarkup"]["fields"].append(_field("force_reply", "Boolean"))
    types["Message"]["fields"] += [_field("ephemeral_message_id", "Integer"), _field("receiver_user", "User")]
    replies = types["ReplyParameters"]
    replies["fields"] = [each | {"required": False} for each in replies["fields"]]
    replies["fields"].append(_field("ephemeral_message_id", "Integer"))
    for kind in ("Message", "Photo", "Document", "Animation"):
        methods[f"send{kind}"]["fields"].append(
            _field("ephemeral_message_parameters", "EphemeralMessageParameters")
        )
    names = ("chat_id", "receiver_user_id", "ephemeral_message_id")
    address = [_field(name, "Integer", required=True) for name in names]
    methods["deleteEphemeralMessage"] = {"fields": address}
    for kind in ("Text", "Caption", "Media"):
        content = [
            each for each in methods[f"editMessage{kind}"]["fields"] if not each["name"].endswith("_id")
        ]
        methods[f"editEphemeralMessage{kind}"] = {"fields": [*address, *content]}
