"""The REST endpoints. Each takes a call and returns the JSON answer, or None for 204."""

from . import limits
from .errors import ApiError, Violation, reject_body
from .ids import snowflake
from .rates import THREADS
from .users import User

# Routes are spelled as in the spec, which is searched by them.
_MESSAGES = "/channels/{channel_id}/messages"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"
ENTRY_POINT = 4


class Routes:
    def __init__(self, server):
        self._server = server
        self._owner = User("owner")
        self._command_ids = {}

    def table(self):
        return [
            ("GET", "/users/@me", self.current_user),
            ("GET", "/users/@me/guilds", self.own_guilds),
            ("GET", "/oauth2/applications/@me", self.application),
            ("GET", "/gateway/bot", self.gateway),
            ("GET", "/applications/{application_id}/commands", self.list_commands),
            ("PUT", "/applications/{application_id}/commands", self.sync_commands),
            ("POST", "/users/@me/channels", self.open_private_channel),
            ("GET", "/guilds/{guild_id}/members/{user_id}", self.get_member),
            ("POST", THREADS, self.start_thread),
            ("POST", "/interactions/{interaction_id}/{interaction_token}/callback", self.callback),
            ("POST", _WEBHOOK, self.follow_up),
            ("GET", _WEBHOOK + "/messages/{message_id}", self.get_answer),
            ("PATCH", _WEBHOOK + "/messages/{message_id}", self.edit_answer),
            ("DELETE", _WEBHOOK + "/messages/{message_id}", self.delete_answer),
            ("GET", _MESSAGES, self.list_messages),
            ("POST", _MESSAGES, self.send_message),
            ("GET", _MESSAGES + "/{message_id}", self.get_message),
            ("PATCH", _MESSAGES + "/{message_id}", self.edit_message),
            ("DELETE", _MESSAGES + "/{message_id}", self.delete_message),
        ]

    def current_user(self, call):
        return self._server.bot.payload()

    def own_guilds(self, call):
        limit, after = int(call.query.get("limit", 200)), int(call.query.get("after", 0))
        if not 1 <= limit <= 200:
            reject_body(["limit is outside 1-200"])
        guilds = sorted((each for each in self._server.guilds if each.id > after), key=lambda each: each.id)
        rest = {"icon": None, "banner": None, "owner": False, "features": []}
        return [
            {"id": str(each.id), "name": each.name, "permissions": str(each.permissions), **rest}
            for each in guilds[:limit]
        ]

    def application(self, call):
        return {
            "id": str(self._server.bot.id),
            "name": self._server.bot.name,
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": self._owner.payload(),
            "verify_key": "",
            "flags": 0,
            "interactions_endpoint_url": None,
            **getattr(self._server, "portal_settings", {}),  # What a test has set in the developer portal.
        }

    def gateway(self, call):
        total, used = self._server.daily_identifies, self._server.identifies
        limit = {"total": total, "remaining": max(0, total - used), "reset_after": 86_400_000}
        limit["max_concurrency"] = self._server.max_concurrency
        return {"url": self._server.gateway_url, "shards": self._server.shards, "session_start_limit": limit}

    def list_commands(self, call, application_id):
        return self._server.commands

    def sync_commands(self, call, application_id):
        if application_id != str(self._server.bot.id):
            raise Violation(404, 10002, "Unknown Application")
        reject_body(limits.command_problems(call.body))
        had, has = (
            any(each.get("type") == ENTRY_POINT for each in commands)
            for commands in (self._server.commands, call.body)
        )
        if had and not has:
            raise ApiError(400, 50240, "You cannot remove this app's Entry Point command in a bulk update")
        self._server.commands = [
            {
                "description": "",
                **command,
                "id": self._command_ids.setdefault(command["name"], str(snowflake())),
                "application_id": application_id,
            }
            for command in call.body
        ]
        self._server.synced = True
        return self._server.commands

    def callback(self, call, interaction_id, interaction_token):
        interaction = self._server.interactions.get(interaction_token)
        if interaction is None or str(interaction.id) != interaction_id:
            raise Violation(404, 10062, "Unknown interaction")
        receipt = interaction.respond(call.body, call.uploads)
        return receipt if call.query.get("with_response") in ("1", "true") else None

    def follow_up(self, call, **webhook):
        return self._interaction(**webhook).follow_up(call.body, call.uploads).payload()

    def get_answer(self, call, message_id, **webhook):
        return self._interaction(**webhook).find(message_id).payload()

    def edit_answer(self, call, message_id, **webhook):
        return self._interaction(**webhook).edit(message_id, call.body, call.uploads).payload()

    def delete_answer(self, call, message_id, **webhook):
        self._interaction(**webhook).delete(message_id)

    def list_messages(self, call, channel_id):
        page = {"limit": 50} | {key: int(value) for key, value in call.query.items()}
        if not 1 <= page["limit"] <= 100:
            reject_body(["limit is outside 1-100"])
        return [message.payload() for message in self._channel(channel_id).history(**page)]

    def send_message(self, call, channel_id):
        payload = self._channel(channel_id).send(call.body, call.uploads).payload()
        # Only this answer echoes the nonce: a bot cannot find it in the history later.
        return payload | {"nonce": call.body.get("nonce")}

    def get_message(self, call, channel_id, message_id):
        return self._channel(channel_id).find(int(message_id)).payload()

    def edit_message(self, call, channel_id, message_id):
        return self._channel(channel_id).edit(int(message_id), call.body, call.uploads).payload()

    def delete_message(self, call, channel_id, message_id):
        channel = self._channel(channel_id)
        channel.delete(channel.find(int(message_id)))

    def start_thread(self, call, channel_id):
        return self._channel(channel_id).start_thread(call.body["name"]).payload()

    def open_private_channel(self, call):
        return self._member(call.body["recipient_id"], self._server.guilds).private.payload()

    def get_member(self, call, guild_id, user_id):
        return self._member(
            user_id, [each for each in self._server.guilds if str(each.id) == guild_id]
        ).payload()

    def _member(self, user_id, guilds):
        for member in (member for guild in guilds for member in guild.members):
            if member.id == int(user_id):
                return member
        raise ApiError(404, 10007, "Unknown Member")

    def _interaction(self, webhook_id, webhook_token):
        if webhook_id != str(self._server.bot.id) or webhook_token not in self._server.interactions:
            raise Violation(404, 10015, "Unknown Webhook")
        return self._server.interactions[webhook_token]

    def _channel(self, channel_id):
        if channel_id not in self._server.channels:
            raise ApiError(404, 10003, "Unknown Channel")
        return self._server.channels[channel_id]
