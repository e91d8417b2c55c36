"""What commands and adapters work with. `bots.app` puts it together."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from bots.dispatch.chat_roles import RoleKeeper
from bots.dispatch.costly import CostlyAnswers
from bots.dispatch.metrics import Metrics
from bots.dispatch.mini_apps import MiniApp
from bots.dispatch.priority import RequestPriority
from bots.dispatch.problems import Problems
from bots.presentation.locales import ENGLISH
from bots.presentation.wording import Wording
from bots.settings.model import Settings
from core.engine.clock import Clock
from core.engine.engine import Engine
from core.engine.journal import Codec
from core.engine.vault import Vault
from core.halls.settings import HallSettings
from core.halls.state import HallView, hall_ref, viewed
from core.machines.ids import Entropy
from core.machines.machine import Registry, typed
from core.players.state import MemberView, member_ref
from core.store.directory import Place
from core.store.order import Attendee
from core.store.port import Live, Store
from core.store.reads import ChatAt

T = TypeVar("T")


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
    wording: Wording
    metrics: Metrics
    problems: Problems
    costly: CostlyAnswers
    priority: RequestPriority = field(default_factory=RequestPriority)
    # By platform, how to ask whether an account is still in a chat. It may raise `PlatformError`.
    rosters: dict[str, Callable[[Attendee], Awaitable[bool]]] = field(default_factory=dict)
    role_keepers: dict[str, RoleKeeper] = field(default_factory=dict)  # By platform.
    mini_apps: dict[str, MiniApp] = field(default_factory=dict)  # Likewise.
    _shared: dict[type, Any] = field(default_factory=dict)

    def share(self, *parts: object) -> None:
        """Add parts that are themselves built on `Services`, such as the commands, so cannot be its
        fields.
        """
        self._shared.update({type(part): part for part in parts})

    def __getitem__(self, kind: type[T]) -> T:
        """The shared part of that class: `services[Commands]`."""
        part: T = self._shared[kind]
        return part

    async def hall_view(self, hall: str) -> HallView:
        return viewed(await self.engine.view(hall, hall_ref(hall)))

    async def member_view(self, hall: str, player: str, *, own: bool = False) -> MemberView | None:
        """What anyone may see of a member or, with `own`, what they may themselves."""
        view = await self.engine.view(hall, member_ref(hall, player), player if own else None)
        return typed(MemberView, view) if view else None

    async def settings_of(self, hall: str, chat: str = "") -> HallSettings:
        return HallSettings.of(await self.hall_view(hall), chat)

    async def language_at(self, place: Place | None) -> str:
        """The language of a chat's hall, without making a hall for it."""
        chat = await self.store.read(ChatAt(place)) if place else None
        return (await self.settings_of(chat.hall)).language if chat else ENGLISH
