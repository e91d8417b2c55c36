"""The REST endpoints. Each takes a call and returns the JSON answer, or None for 204."""

from . import limits
from .errors import ApiError, Violation, reject_body
from .ids import snowflake
from .users import User

# Routes are spelled as in the spec, which is searched by them.
_MESSAGES = "/channels/{channel_id}/messages"
_WEBHOOK = "/webhooks/{webhook_id}/{webhook_token}"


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
            ("PUT", "/applications/{application_id}/commands", self.sync_commands),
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
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0}
        limit["max_concurrency"] = self._server.max_concurrency
        return {"url": self._server.gateway_url, "shards": self._server.shards, "session_start_limit": limit}

    def sync_commands(self, call, application_id):
        if application_id != str(self._server.bot.id):
            raise Violation(404, 10002, "Unknown Application")
        reject_body(limits.command_problems(call.body))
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
        message = self._channel(channel_id).find(int(message_id))
        message.write(call.body, call.uploads)
        return message.payload()

    def delete_message(self, call, channel_id, message_id):
        channel = self._channel(channel_id)
        channel.delete(channel.find(int(message_id)))

    def _interaction(self, webhook_id, webhook_token):
        if webhook_id != str(self._server.bot.id) or webhook_token not in self._server.interactions:
            raise Violation(404, 10015, "Unknown Webhook")
        return self._server.interactions[webhook_token]

    def _channel(self, channel_id):
        for guild in self._server.guilds:
            for channel in guild.channels:
                if str(channel.id) == channel_id:
                    return channel
        raise ApiError(404, 10003, "Unknown Channel")
