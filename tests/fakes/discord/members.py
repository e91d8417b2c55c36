"""A person in a guild. What Discord's app would not let them do raises ValueError."""

from . import forms
from .channels import PrivateChannel
from .components import BUTTON, of_type
from .interactions import Interaction, Kind
from .limits import FILE_BYTES
from .permissions import APP_PERMISSIONS, MANAGE_GUILD, USE_COMMANDS
from .users import User


class Member:
    def __init__(self, guild, name, manager):
        self.guild = guild
        self.name = name
        self.user = User(name)
        self.id = self.user.id
        self.locale = "en-US"
        self.permissions = APP_PERMISSIONS | USE_COMMANDS | MANAGE_GUILD * manager
        self.private = PrivateChannel(self)

    async def slash(self, channel, command, /, **options):
        # Default permissions are not applied: guilds can override them, so the bot must check too.
        data = forms.command_data(self.guild.server.commands, command, options)
        return await self._interact(Kind.COMMAND, channel, data)

    async def autocomplete(self, channel, command, /, **options):
        """Type into the last of `options`. The result has `.choices`."""
        data = forms.command_data(self.guild.server.commands, command, options, focused=list(options)[-1])
        return await self._interact(Kind.AUTOCOMPLETE, channel, data)

    async def press(self, message, label):
        if message.deleted or message.only_for not in (None, self):
            raise ValueError(f"{self.name} cannot see {message}")
        for button in of_type(BUTTON, message.components):
            if button.get("label") == label and "custom_id" in button and not button.get("disabled"):
                data = {"component_type": BUTTON, "custom_id": button["custom_id"]}
                return await self._interact(Kind.COMPONENT, message.channel, data, message)
        raise ValueError(f"no enabled button {label!r} on {message}")

    async def submit(self, opened, values):
        if opened.modal is None or opened.member is not self:
            raise ValueError(f"{self.name} was shown no modal; the answer was {opened.message}")
        data = forms.modal_data(opened.modal, values)
        return await self._interact(Kind.MODAL_SUBMIT, opened.channel, data, opened.source)

    def payload(self):
        return self.user.member_payload() | {"permissions": str(self.permissions)}

    async def _interact(self, kind, channel, data, source=None):
        guild, server = self.guild, self.guild.server
        fields = {
            "version": 1,
            "application_id": str(server.bot.id),
            "data": data,
            "guild_id": str(guild.id),
            "guild": {"id": str(guild.id), "locale": "en-US", "features": []},
            "channel_id": str(channel.id),
            "channel": channel.payload(),
            "member": self.payload(),
            "app_permissions": str(channel.permissions),
            "locale": self.locale,
            "guild_locale": "en-US",
            "context": 0,
            "authorizing_integration_owners": {"0": str(guild.id)},
            "entitlements": [],
            "attachment_size_limit": FILE_BYTES,
        }
        if channel is self.private:
            outside = ("guild_id", "guild", "guild_locale", "member")
            fields = {key: value for key, value in fields.items() if key not in outside}
            fields |= {"user": self.user.payload(), "context": 1}
        if source:
            fields["message"] = source.payload()
        return await server.deliver(Interaction(kind, self, channel, source, fields))
