"""One command being carried out: what a handler knows and can do."""

from collections.abc import Collection, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeVar

from bots.dispatch.costly import Payer, Prepare
from bots.dispatch.once_tokens import once_token, stored_until
from bots.dispatch.requests import Audience, Request, Role
from bots.dispatch.services import Services
from bots.presentation.currency import currency_of
from bots.presentation.locales import spoken
from bots.presentation.text import Words
from core.engine.engine import RequestKeys
from core.engine.journal import Outcome
from core.frozen import replace
from core.halls.acts import USED, Act, CommandUsed
from core.halls.settings import HallSettings
from core.halls.state import ManagersAct, hall_ref
from core.machines import ledger
from core.machines.chance import digest
from core.machines.follow_ups import carrying
from core.machines.ids import CHANNEL_ID_LENGTH, MATCH_ID_LENGTH
from core.machines.machine import Data, Due, Event, Fields, Move, Ref, View, typed
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.matches.moves import Open, TableMove
from core.matches.views import MatchView
from core.players.state import MemberView
from core.store.directory import Place, Visit
from core.store.port import Query
from core.store.reads import Marked, Places
from core.store.writes import OpenPrivateChannel

R = TypeVar("R")


class Carrier(Protocol):
    def carry(self, value: Any) -> str: ...


class Declared(Protocol):
    """What a call knows of its `Command`, which is itself built on calls."""

    @property
    def name(self) -> str: ...

    def option(self, name: str) -> Carrier: ...


@dataclass
class Call:
    """One use of a command: who asks, in which hall, and with what. `call["name"]` is an option's value."""

    services: Services
    request: Request
    visit: Visit
    place: Place | None
    settings: HallSettings
    treasurer: str | None = None
    barred: Sequence[str] = ()
    command: Declared | None = None
    once: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    accepted: bool = False  # A move of this call has been committed.
    exposed_secret: bool = False
    is_resetting: bool = False  # Every wallet of the hall is being reset.
    _role: Role | None = None

    def __getitem__(self, option: str) -> Any:
        return self.values[option]

    @property
    def player(self) -> str:
        return self.visit.player

    @property
    def hall(self) -> str:
        return self.visit.hall

    @property
    def now(self) -> int:
        return int(self.services.clock.now())

    @property
    def table_channel(self) -> str:
        """Where to post a card that the caller did not ask for: here, unless tables belong elsewhere."""
        allowed = self.settings.table_channels
        return allowed[0] if allowed and self.visit.channel not in allowed else self.visit.channel

    @cached_property
    def token(self) -> str:
        """A `once` token for the buttons of this call's answer."""
        return once_token(self.request.key, self.services.clock.now())

    def language_for(self, audience: Audience, *, replaces: bool = False) -> str:
        """The language to answer in: the hall's for what a whole chat sees, or else the player's own."""
        request = self.request
        in_chat = request.in_public or (replaces and request.on_shared_message)
        is_shared = audience is Audience.PUBLIC or (audience is Audience.ASIDE and in_chat)
        is_shared = is_shared and not request.signed_in
        return spoken("" if is_shared and request.place else request.language, self.settings.language)

    def given(self, *options: str) -> Data:
        """Those of these options that have a value."""
        return {name: self.values[name] for name in options if self.values.get(name) is not None}

    def carried(self, *options: str) -> dict[str, str]:
        """These options, or all with a value, as a button would hold them."""
        assert self.command is not None
        given = self.given(*(options or self.values))
        return {name: self.command.option(name).carry(value) for name, value in given.items()}

    async def role(self) -> Role:
        if self._role is None:
            self._role = await self.request.role_in(self.place) if self.place else Role.OUTSIDER
        return self._role

    async def is_manager(self) -> bool:
        return await self.role() is Role.MANAGER

    async def read(self, query: Query[R]) -> R:
        return await self.services.store.read(query)

    async def balance(self) -> int:
        return await self.services.engine.balance(ledger.wallet(self.hall, self.player))

    async def member(self) -> MemberView:
        view = await self.services.member_view(self.hall, self.player)
        assert view is not None
        return view

    async def is_new_wallet(self) -> bool:
        """Whether the caller must still wait before they can give chips away."""
        return self.services.clock.now() < (await self.member())["since"] + self.settings.give_wait

    async def view(self, ref: Ref, *, hall: str | None = None, viewer: str | None = None) -> View | None:
        """The caller's view of one of this hall's machines, if it exists.

        A hook that is given a `Membership` has a call in no hall, so it names the `hall` and the `viewer`.
        """
        return await self.services.engine.view(hall or self.hall, ref, viewer or self.player)

    async def settings_of(self, hall: str) -> HallSettings:
        return await self.services.settings_of(hall)

    def new_secret(self) -> str:
        """A random secret for a `Move`, from which its machine's rounds get theirs."""
        return self.services.entropy.secret()

    async def table_view(self, match: str) -> MatchView:
        """A spectator's view of a match, for code that needs only what all games share."""
        return typed(MatchView, await self.match_view(match))

    async def match_view(self, match: str, *, as_player: bool = False) -> View:
        """A spectator's view, or the caller's own, which belongs only in private answers."""
        view = await self.services.engine.view(
            self.hall, match_ref(match), self.player if as_player else None
        )
        if view is None:
            raise Refusal("no_such_match", id=match)
        return view

    async def past_events(self, match: str, since: int, moves: int) -> list[Event]:
        """The events of the moves that ended round `since` and later ones. Check the match's hall first."""
        rows = await self.read(Marked(match_ref(match), since, moves))
        return [event for row in rows for event in self.services.codec.entry(row).events]

    async def remember(self, name: str, text: str, seconds: int) -> None:
        """Keep something half done, such as a draft, for the caller alone.

        It is encrypted, and may be lost. With over a day left, it outlives a restart, though not a crash.
        """
        key = f"{name}:{self.player}"
        await self.services.live.remember(key, self.services.vault.pack(text.encode(), key), seconds)

    async def recall(self, name: str) -> str:
        """What `remember` kept, or ""."""
        key = f"{name}:{self.player}"
        blob = await self.services.live.recall(key)
        return self.services.vault.unpack(blob, key).decode() if blob else ""

    async def words(self, players: Collection[str], audience: Audience) -> Words:
        """Wording that knows these players' names, for a file that a handler makes itself."""
        return await self.services.wording.words(
            set(players),
            self.hall,
            "",
            Words(self.language_for(audience), currency=currency_of(self.settings)),
        )

    async def compute(self, prepare: Prepare[R], key: Hashable | None = None, *, draws: bool = False) -> R:
        """Work out something costly, such as a film, without holding up play. It may be refused as too much.

        When its turn comes, `prepare` reads what is needed, and returns a `partial` of a module's function
        to run in another process: if it `draws`, the pictures'. The result is shared with all in the hall
        who give this command the same `key`, so put in it all that the result depends on, such as a revision.
        """
        assert self.command is not None
        with self.waiting_long():
            shared = None if key is None else (self.hall, self.command.name, key)
            return await self.services.costly.get(self.payer, shared, prepare, draws=draws)

    @property
    def payer(self) -> Payer:
        account = self.request.person.account
        return Payer(account, self.hall or account, limited=self.request.is_limited)

    @contextmanager
    def waiting_long(self) -> Iterator[None]:
        """Let deliveries, and the chat's later requests, go ahead of this one."""
        self.request.on_long_wait()
        with self.services.priority.set_aside():
            yield

    async def submit(
        self,
        ref: Ref,
        move: Move,
        hall: str | None = None,
        *,
        unless_cut_off: bool = False,
        logged: bool = False,
    ) -> Outcome:
        """Make this call's one move, as the caller. A code's machine is in no hall, and says so.

        If it is `logged`, the admin log says that they used this command on that machine.
        """
        once = f"once:{self.player}:{self.once}" if self.once else None
        keys = RequestKeys(self.request.key, once, stored_until(self.once, self.services.clock.now()))
        home = self.hall if hall is None else hall
        also = [self._use_logged(ref)] if logged else []
        outcome = await self.services.engine.submit(
            home, ref, replace(move, actor=self.player), keys, unless_cut_off=unless_cut_off, also=also
        )
        self.accepted = True
        return outcome

    async def play(self, name: str, **args: Any) -> Outcome:
        """Make a move in the match named by the `match` option, with the `round` and `luck` options."""
        return await self.submit(match_ref(self["match"]), Move(name, args={**self._table_args(), **args}))

    async def claim(self, name: str = "claim") -> Outcome:
        """Play a move that holds others to a deadline. Like a timer, it waits while they may be cut off."""
        move = Move(name, args={**self._table_args()})
        return await self.submit(match_ref(self["match"]), move, unless_cut_off=True)

    async def open_table(
        self, game: str, stake: int = 0, bots: int = 0, *, private: bool = False, **options: Any
    ) -> Outcome:
        """Open a table in this channel, or one that no channel hears of, with the caller as its host."""
        self.require_game_on(game)
        if not private:
            await self.require_table_channel()
        if bots:
            self.require_house_bots()
        ref = await self.unused_ref("match")
        table: Open = {
            "channel": "" if private else self.visit.channel,
            "stake": stake,
            "seconds": self.settings.lobby_expiry,
            "bots": bots,
            "options": options,
            "notes_moves": True,
        }
        args = {**self._table_args(), **table}
        return await self.submit(ref, Move("open", args=args, creates=game, secret=self.new_secret()))

    async def unused_ref(self, kind: str) -> Ref:
        while await self.services.store.load(ref := Ref(kind, self.services.entropy.id(MATCH_ID_LENGTH))):
            pass
        return ref

    async def private_channel(self) -> str:
        """The caller's private chat, as a channel that notices can go to."""
        fresh = self.services.entropy.id(CHANNEL_ID_LENGTH)
        return await self.services.store.run(OpenPrivateChannel(self.request.person, self.hall, fresh))

    async def administer(self, name: str, args: Fields) -> Outcome:
        """Make a move on the hall itself, which puts it in the admin log."""
        where = ManagersAct(channel=self.visit.channel, chat=self.visit.chat, manager=await self.is_manager())
        move = Move(name, args={**where, **self.given("reason"), **args}, creates="hall")
        return await self.submit(hall_ref(self.hall), move)

    async def log_act(self, event: str, data: Fields, moves: Sequence[Due] = ()) -> Outcome:
        """Make these moves together with an entry in the admin log, which `Feature.log_lines` words."""
        return await self.administer("act", {**Act(event=event, data=dict(data)), **carrying(moves)})

    def refuse_if_overheard(self) -> None:
        """Refuse what was typed in public, for options that are secret in some matches only."""
        if self.request.in_public:
            self.values, self.exposed_secret = self.given("match"), True
            raise Refusal("not_allowed", "secret")

    def require_game_on(self, game: str) -> None:
        if game in self.settings.games_off:
            raise Refusal("not_allowed", "game_off")

    def require_house_bots(self) -> None:
        if not self.settings.house_bots:
            raise Refusal("not_allowed", "bots_off")

    async def rooms(self, channels: Sequence[str]) -> list[str]:
        places = await self.read(Places(channels))
        return [places[channel].room for channel in channels]

    async def require_table_channel(self) -> None:
        allowed = self.settings.table_channels
        if allowed and self.visit.channel not in allowed:
            raise Refusal("not_allowed", "table_channels", rooms=await self.rooms(allowed))

    def _use_logged(self, ref: Ref) -> Due:
        assert self.command is not None
        used = CommandUsed(command=self.command.name, id=ref.id)
        if self.given("player"):
            used["player"] = self["player"]
        args = {**Act(event=USED, data=dict(used)), **self.given("reason")}
        return Due(Move("act", self.player, args, creates="hall"), to=hall_ref(self.hall))

    def _table_args(self) -> TableMove:
        args = TableMove(nonce=digest(self.request.key), max_matches=self.settings.max_matches)
        if self.given("round"):
            args["round"] = self["round"]
        if self.given("luck"):
            args["luck"] = digest(self["luck"])
        return args
