"""Private chats and groups."""

from itertools import count

from .entities import finish
from .ephemeral import Ephemerals
from .errors import ApiError, bad_request
from .messages import Content, Message

ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
# Creates topics, upgrades groups and removes the bot, so that tests need not say who did.
OWNER = {"id": 4_999_999_999, "is_bot": False, "first_name": "Owner"}

RIGHTS = {
    "text messages": "can_send_messages",
    "photos": "can_send_photos",
    "documents": "can_send_documents",
    "animations": "can_send_other_messages",
}
ADMIN_RIGHTS = {
    "can_be_edited": False,
    "is_anonymous": False,
    "can_manage_chat": True,
    "can_delete_messages": True,
    "can_manage_video_chats": True,
    "can_restrict_members": True,
    "can_promote_members": False,
    "can_change_info": True,
    "can_invite_users": True,
    "can_post_stories": False,
    "can_edit_stories": False,
    "can_delete_stories": False,
}


def member_json(user_json, status):
    details = {"administrator": ADMIN_RIGHTS, "kicked": {"until_date": 0}}.get(status, {})
    return {"status": status, "user": user_json, **details}


def typed_content(text, entities=()):
    """What a person's typing becomes."""
    return Content(*finish(text, entities), html=text)


class Chat:
    def __init__(self, world, chat_id, chat_type, bot_status="member"):
        self.world = world
        self.id = chat_id
        self.type = chat_type
        self.topics = {}
        self.permissions = dict.fromkeys(RIGHTS.values(), True)
        self.statuses = {world.bot["id"]: bot_status}
        self.ephemerals = Ephemerals(self)
        self.ever_posted = []  # Also what has been deleted since.
        self._history = []
        self._reachable = {}
        # Only a supergroup numbers its own messages, in one sequence for all its topics.
        self._message_ids = count(1) if chat_type == "supergroup" else world.message_ids
        world.chats[chat_id] = self

    @property
    def messages(self):
        """Undeleted messages, oldest first, without service messages."""
        return list(self._history)

    @property
    def bot_messages(self):
        return [message for message in self._history if message.from_bot]

    @property
    def bot_status(self):
        return self.statuses[self.world.bot["id"]]

    def require_right(self, content):
        what = f"{content.file.kind}s" if content.file else "text messages"
        if self.bot_status != "administrator" and not self.permissions[RIGHTS[what]]:
            raise bad_request(f"not enough rights to send {what} to the chat")

    def find(self, message_id):
        return self._reachable.get(message_id)

    def post(self, sender, content, *, topic=None, reply_to=None, extra=None):
        if topic is None and reply_to:
            topic = reply_to.topic
        message_id = next(self._message_ids)
        message = Message(self, message_id, sender, content, topic=topic, reply_to=reply_to, extra=extra)
        self.ever_posted.append(message)
        self._history.append(message)
        self._reachable[message_id] = message
        return message

    def delete(self, message):
        self._history.remove(message)
        if self.find(message.id) is message:
            del self._reachable[message.id]

    def tell_bot(self, kind, payload):
        return self.world.updates.add(kind, payload, visible=self.bot_status != "kicked")

    def change_bot_status(self, status, actor):
        change = {
            "chat": self.to_json(),
            "from": actor,
            "date": int(self.world.now()),
            "old_chat_member": member_json(self.world.bot, self.bot_status),
            "new_chat_member": member_json(self.world.bot, status),
        }
        self.statuses[self.world.bot["id"]] = status
        return self.world.updates.add("my_chat_member", change)


class PrivateChat(Chat):
    def __init__(self, world, user):
        super().__init__(world, user.id, "private")
        self.user = user
        self.started = False
        self.statuses[user.id] = "member"

    def to_json(self):
        names = {
            key: value for key, value in self.user.to_json().items() if key in ("first_name", "username")
        }
        return {"id": self.id, "type": self.type, **names}

    def admit(self, user):
        """Writing to the bot starts it, and restarts it after a block."""
        if user is not self.user:
            raise ValueError(f"{user} cannot write in the private chat of {self.user}")
        self.started = True
        if self.bot_status == "kicked":
            self.change_bot_status("member", user.to_json())

    def check_access(self, chat_id):
        if self.bot_status == "kicked":
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if not self.started:
            raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")


class Group(Chat):
    def __init__(self, world, title, *, forum, supergroup, bot_is_admin):
        if forum and not supergroup:
            raise ValueError("only a supergroup can be a forum")
        chat_type = "supergroup" if supergroup else "group"
        bot_status = "administrator" if bot_is_admin else "member"
        super().__init__(world, world.new_id(chat_type), chat_type, bot_status)
        self.title = title
        self.forum = forum

    def __repr__(self):
        return f"<Group {self.id} {self.title!r}>"

    def to_json(self):
        body = {"id": self.id, "type": self.type, "title": self.title}
        return {**body, "is_forum": True} if self.forum else body

    def topic(self, name):
        """Create a topic and return its thread id."""
        if not self.forum:
            raise ValueError(f"{self} is not a forum")
        creation = self._service_message(OWNER, forum_topic_created={"name": name, "icon_color": 0x6FB9F0})
        creation.topic = creation.id
        self.topics[creation.id] = creation
        return creation.id

    def add(self, user, admin=False):
        self.statuses[user.id] = "administrator" if admin else "member"

    def remove(self, user, announce=False):
        self.statuses[user.id] = "left"
        if announce:
            note = self._service_message(user.to_json(), left_chat_member=user.to_json())
            self.tell_bot("message", note.to_json())

    def admit(self, user):
        """Whoever writes here is a member, unless the test has said otherwise."""
        self.statuses.setdefault(user.id, "member")

    def say_anonymously(self, text, topic=None):
        extra = {"sender_chat": self.to_json()}
        message = self.post(ANONYMOUS_ADMIN, typed_content(text), topic=topic, extra=extra)
        return self.tell_bot("message", message.to_json())

    def add_bot(self, by, status="member"):
        self.statuses[self.world.bot["id"]] = "left"
        return self.change_bot_status(status, by.to_json())

    def kick_bot(self):
        return self.change_bot_status("kicked", OWNER)

    def migrate(self, announce=True):
        """Become a supergroup and return the new id."""
        old_id, new_id = self.id, self.world.new_id("supergroup")
        farewell = self._service_message(OWNER, migrate_to_chat_id=new_id)
        self.id, self.type = new_id, "supergroup"
        self.world.chats[new_id] = self
        # People still see the history, but the new chat numbers its messages afresh.
        self._reachable = {}
        self._message_ids = count(1)
        greeting = self._service_message(
            ANONYMOUS_ADMIN, migrate_from_chat_id=old_id, sender_chat=self.to_json()
        )
        if announce:
            self.tell_bot("message", farewell.to_json())
            self.tell_bot("message", greeting.to_json())
        return new_id

    def check_access(self, chat_id):
        if chat_id != self.id:
            raise bad_request("group chat was upgraded to a supergroup chat", migrate_to_chat_id=self.id)
        if self.bot_status == "kicked":
            raise ApiError(403, f"Forbidden: bot was kicked from the {self.type} chat")

    def _service_message(self, sender, **fields):
        message = Message(self, next(self._message_ids), sender, Content(), extra=fields)
        self._reachable[message.id] = message
        return message
