"""The Bot API methods."""

import json
import re
from dataclasses import replace

from .chats import member_json
from .content import media_content, text_content
from .entities import utf16_length
from .ephemeral import IGNORES
from .errors import ApiError, bad_request, violation
from .flood import FloodControl
from .keyboards import checked_markup, start_payload

ANSWER_LENGTH = 200
ANSWER_SECONDS = 15
DELETE_SECONDS = 48 * 3600
COMMAND_COUNT = 100
MENU_BYTES, MENU_CHARACTERS = 7800, 5000  # Unpublished: refusals are reported from about here.
COMMAND_DESCRIPTION_LENGTH = 256

QUERY_TOO_OLD = "query is too old and response timeout expired or query ID is invalid"
NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the same "
    "as a current content and reply markup of the message"
)


class Methods:
    def __init__(self, world, leeway):
        self._world = world
        self._flood = FloodControl(world.now, leeway)
        self.handlers = {
            "answerCallbackQuery": self.answer_callback_query,
            "deleteEphemeralMessage": self.delete_ephemeral_message,
            "deleteMessage": self.delete_message,
            "deleteWebhook": self.delete_webhook,
            "editEphemeralMessageCaption": self.edit_ephemeral_message_caption,
            "editEphemeralMessageMedia": self.edit_ephemeral_message_media,
            "editEphemeralMessageText": self.edit_ephemeral_message_text,
            "editMessageCaption": self.edit_message_caption,
            "editMessageMedia": self.edit_message_media,
            "editMessageReplyMarkup": self.edit_message_reply_markup,
            "editMessageText": self.edit_message_text,
            "getChat": self.get_chat,
            "getChatMember": self.get_chat_member,
            "getFile": self.get_file,
            "getMe": self.get_me,
            "getUpdates": self.get_updates,
            "getWebhookInfo": self.get_webhook_info,
            "sendDocument": self.send_document,
            "sendAnimation": self.send_animation,
            "sendMessage": self.send_message,
            "sendPhoto": self.send_photo,
            "setMyCommands": self.set_my_commands,
            "setWebhook": self.set_webhook,
        }

    async def get_me(self, call):
        return {"can_join_groups": True, **self._world.bot}

    async def get_file(self, call):
        file = self._world.files.downloadable(call.params["file_id"])
        return {"file_id": file.id, "file_unique_id": f"unique-{file.id}", "file_path": file.id}

    async def get_updates(self, call):
        if self._world.webhook.url:
            raise ApiError(409, "Conflict: can't use getUpdates method while webhook is active")
        return await self._world.updates.poll(call.params)

    async def set_webhook(self, call):
        secret, updates = call.params.get("secret_token", ""), self._world.updates
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
            raise violation("secret token contains unallowed characters")
        if call.params.get("drop_pending_updates"):
            updates.drop_all()
        updates.allowed = call.params.get("allowed_updates", updates.allowed)
        self._world.webhook.set(call.params["url"], secret)
        return True

    async def delete_webhook(self, call):
        self._world.webhook.set("", "")
        if call.params.get("drop_pending_updates"):
            self._world.updates.drop_all()
        return True

    async def get_webhook_info(self, call):
        updates = self._world.updates
        info = {"has_custom_certificate": False, "pending_update_count": len(updates.unconfirmed)}
        info |= {"url": self._world.webhook.url, **self._world.webhook.last_error}
        return {**info, "allowed_updates": updates.allowed} if updates.allowed else info

    async def set_my_commands(self, call):
        commands, scope = call.params["commands"], call.params.get("scope", {})
        size = len(json.dumps(commands, ensure_ascii=False).encode())
        described = sum(len(command["description"]) for command in commands)
        if len(commands) > COMMAND_COUNT or size > MENU_BYTES or described > MENU_CHARACTERS:
            raise violation("BOT_COMMANDS_TOO_MUCH")
        for command in commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]):
                raise violation("BOT_COMMAND_INVALID", repr(command))
            if not 1 <= utf16_length(command["description"].strip()) <= COMMAND_DESCRIPTION_LENGTH:
                raise violation("BOT_COMMAND_DESCRIPTION_INVALID", repr(command))
        if not re.fullmatch(r"(?:[a-z]{2})?", call.params.get("language_code", "")):
            raise violation("invalid language code specified", call.params["language_code"])
        if "chat_id" in scope:
            chat = self._world.reach(scope["chat_id"])
            if chat.type == "private" and scope["type"] != "chat":
                raise violation("can't use specified scope in private chats")
        self._world.menus[scope.get("type", "default"), call.params.get("language_code", "")] = commands
        return True

    async def get_chat(self, call):
        chat = self._world.reach(call.params["chat_id"])
        gifts = (
            "unlimited_gifts",
            "limited_gifts",
            "unique_gifts",
            "premium_subscription",
            "gifts_from_channels",
        )
        return chat.to_json() | {
            "accent_color_id": 0,
            "max_reaction_count": 11,
            "accepted_gift_types": dict.fromkeys(gifts, False),
            "permissions": chat.permissions,
        }

    async def get_chat_member(self, call):
        world, user_id = self._world, call.params["user_id"]
        chat = world.reach(call.params["chat_id"])
        if user_id == world.bot["id"]:
            return member_json(world.bot, chat.bot_status)
        if user_id not in world.users:
            raise bad_request("user not found")
        return member_json(world.users[user_id].to_json(), chat.statuses.get(user_id, "left"))

    async def send_message(self, call):
        return self._send(call.params, text_content(call.params, self._world.users))

    async def send_photo(self, call):
        return self._send_file(call, "photo")

    async def send_document(self, call):
        return self._send_file(call, "document")

    async def send_animation(self, call):
        return self._send_file(call, "animation")

    async def edit_message_text(self, call):
        content = text_content(call.params, self._world.users)
        message = self._editable(call.params)
        if message.content.file:
            raise violation("there is no text in the message to edit")
        return self._edit(message, content)

    async def edit_message_caption(self, call):
        message = self._editable(call.params)
        if not message.content.file:
            raise violation("there is no caption in the message to edit")
        return self._edit(message, media_content(message.content.file, call.params, self._world.users))

    async def edit_message_media(self, call):
        content = self._new_media(call)
        message = self._editable(call.params)
        message.chat.require_right(content)
        return self._edit(message, content)

    async def edit_message_reply_markup(self, call):
        markup = checked_markup(call.params.get("reply_markup"))
        message = self._editable(call.params)
        return self._edit(message, replace(message.content, markup=markup))

    async def edit_ephemeral_message_text(self, call):
        return self._edit_ephemeral(call.params, text_content(call.params, self._world.users))

    async def edit_ephemeral_message_caption(self, call):
        file = self._ephemeral(call.params).content.file
        if not file:
            raise violation("there is no caption in the message to edit")
        return self._edit_ephemeral(call.params, media_content(file, call.params, self._world.users))

    async def edit_ephemeral_message_media(self, call):
        return self._edit_ephemeral(call.params, self._new_media(call))

    async def delete_ephemeral_message(self, call):
        message = self._ephemeral(call.params)
        message.chat.ephemerals.delete(message)
        return True

    async def delete_message(self, call):
        chat = self._world.reach(call.params["chat_id"])
        message = chat.find(call.params["message_id"])
        if message is None:
            raise bad_request("message to delete not found")
        entitled = message.from_bot or chat.type == "private" or chat.bot_status == "administrator"
        recent = self._world.now() - message.date < DELETE_SECONDS
        is_service = message not in chat.messages
        if is_service or not (entitled and recent):
            raise bad_request("message can't be deleted")
        chat.delete(message)
        return True

    async def answer_callback_query(self, call):
        world, text, url = self._world, call.params.get("text"), call.params.get("url")
        if text and utf16_length(text) > ANSWER_LENGTH:
            raise violation("MESSAGE_TOO_LONG", f"an answer of {utf16_length(text)} UTF-16 units")
        if url and start_payload(url, world.bot["username"]) is None:
            raise violation("URL_INVALID", url)
        press = world.presses.get(call.params["callback_query_id"])
        if press is None:
            raise violation(QUERY_TOO_OLD, "no such query")
        # A bot that is given a press again cannot know whether its first answer arrived.
        if press.answered and world.updates.deliveries[press.update["update_id"]] <= 1:
            raise violation(QUERY_TOO_OLD, "answered twice")
        if press.answered or world.now() - press.time > ANSWER_SECONDS:
            raise bad_request(QUERY_TOO_OLD)
        press.answered, press.text, press.url = True, text, url
        press.show_alert = call.params.get("show_alert", False)
        return True

    def _file(self, call, kind, source):
        return self._world.files.resolve(kind, call.attachments.get(source, source))

    def _new_media(self, call):
        media = call.params["media"]
        if media["type"] not in ("photo", "document"):
            raise violation("unsupported media type", "this server keeps only photos and documents")
        file = self._file(call, media["type"], media["media"])
        fields = {**media, "reply_markup": call.params.get("reply_markup")}
        return media_content(file, fields, self._world.users)

    def _send_file(self, call, kind):
        file = self._file(call, kind, call.params[kind])
        return self._send(call.params, media_content(file, call.params, self._world.users))

    def _send(self, params, content):
        chat = self._world.reach(params["chat_id"])
        topic = params.get("message_thread_id") or None
        if topic is not None and topic not in chat.topics:
            raise bad_request("message thread not found")
        if "ephemeral_message_parameters" in params and self._world.ephemeral != IGNORES:
            chat.require_right(content)
            self._flood.spend(chat, ephemeral=True)
            return chat.ephemerals.send(params, content, topic).to_json()
        reply = params.get("reply_parameters")
        reply_to = chat.find(reply.get("message_id")) if reply else None
        if reply and reply_to is None and not reply.get("allow_sending_without_reply"):
            raise bad_request("message to be replied not found")
        chat.require_right(content)
        self._flood.spend(chat)
        return chat.post(self._world.bot, content, topic=topic, reply_to=reply_to).to_json()

    def _ephemeral(self, params):
        return self._world.reach(params["chat_id"]).ephemerals.find(params)

    def _edit_ephemeral(self, params, content):
        message = self._ephemeral(params)
        self._flood.spend(message.chat, ephemeral=True)
        if content == message.content:
            raise bad_request(NOT_MODIFIED)
        message.chat.ephemerals.edit(message, content)
        return True

    def _editable(self, params):
        if "chat_id" not in params or "message_id" not in params:
            raise violation("message identifier is not specified")
        if not params["message_id"]:
            raise violation("message to edit not found", "an ephemeral message has methods of its own")
        message = self._world.reach(params["chat_id"]).find(params["message_id"])
        if message is None:
            raise bad_request("message to edit not found")
        if not message.from_bot:
            raise bad_request("message can't be edited")
        if message.content.markup and not message.keyboard:
            raise violation("message can't be edited", "it has a forced reply or a reply keyboard")
        return message

    def _edit(self, message, content):
        # An edit that changes nothing has still used up the allowance.
        self._flood.spend(message.chat)
        if content == message.content:
            raise bad_request(NOT_MODIFIED)
        message.revise(content)
        return message.to_json()
