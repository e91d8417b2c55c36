"""What commands and adapters work with. `bots.app` puts it together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bots.commands.table import CommandTable
from bots.locales import ENGLISH
from bots.messages import Wording
from bots.metrics import Metrics
from bots.plugins import Plugin
from bots.problems import Problems
from bots.right_of_way import RightOfWay
from bots.settings import Settings
from core.clock import Clock
from core.directory import Place
from core.engine import Engine
from core.halls import Hall, HallMachine, HallSettings, hall_ref
from core.ids import Entropy
from core.journal import Codec
from core.machine import Registry, View
from core.ports import Live, Store
from core.queries import ChatAt
from core.vault import Vault


@dataclass(frozen=True)
class Services:
    settings: Settings
    engine: Engine
    store: Store
    live: Live
    vault: Vault
    codec: Codec
    registry: Registry
    clock: Clock
    entropy: Entropy
    games: Mapping[str, Plugin]
    commands: CommandTable
    wording: Wording
    metrics: Metrics
    problems: Problems
    right_of_way: RightOfWay = field(default_factory=RightOfWay)

    async def hall_view(self, hall: str) -> View:
        """A hall has no machine until its welcome or its first admin act."""
        return await self.engine.view(hall, hall_ref(hall)) or HallMachine().view(Hall(), None)

    async def settings_of(self, hall: str, chat: str = "") -> HallSettings:
        return HallSettings.of(await self.hall_view(hall), chat)

    async def language_at(self, place: Place | None) -> str:
        """That of the chat's hall, without making one."""
        chat = await self.store.read(ChatAt(place)) if place else None
        return (await self.settings_of(chat.hall)).language if chat else ENGLISH
