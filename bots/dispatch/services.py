"""What commands and adapters work with. `bots.app` puts it together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bots.dispatch.commands import Commands
from bots.dispatch.metrics import Metrics
from bots.dispatch.priority import RequestPriority
from bots.dispatch.problems import Problems
from bots.gamekit.plugin import Plugin
from bots.presentation.locales import ENGLISH
from bots.presentation.messages import Wording
from bots.settings.model import Settings
from core.engine.clock import Clock
from core.engine.engine import Engine
from core.engine.journal import Codec
from core.engine.vault import Vault
from core.halls.hall import Hall, HallMachine, HallSettings, hall_ref
from core.machines.ids import Entropy
from core.machines.machine import Registry, View
from core.store.directory import Place
from core.store.port import Live, Store
from core.store.reads import ChatAt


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
    commands: Commands
    wording: Wording
    metrics: Metrics
    problems: Problems
    priority: RequestPriority = field(default_factory=RequestPriority)

    async def hall_view(self, hall: str) -> View:
        """A hall has no machine until its welcome or its first admin act."""
        return await self.engine.view(hall, hall_ref(hall)) or HallMachine().view(Hall(), None)

    async def settings_of(self, hall: str, chat: str = "") -> HallSettings:
        return HallSettings.of(await self.hall_view(hall), chat)

    async def language_at(self, place: Place | None) -> str:
        """That of the chat's hall, without making one."""
        chat = await self.store.read(ChatAt(place)) if place else None
        return (await self.settings_of(chat.hall)).language if chat else ENGLISH
