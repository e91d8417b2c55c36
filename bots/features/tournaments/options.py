"""Options that name a tournament, one of its entrants or tables, a start, teams and prizes."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bots.dispatch.call import Call
from bots.dispatch.options import Duration, Option, Phrase
from bots.dispatch.player_option import PICKER_SIZE, Player
from bots.dispatch.vocabulary import Vocabulary
from bots.features.tournaments.names import table_name
from bots.features.tournaments.times import looks_like_start, parse_start
from bots.presentation.text import Joined, Lasting, Sentence, Text, Who, cmsg, msg
from core.machines.machine import typed
from core.machines.refusals import Refusal
from core.store.reads import Listed
from core.tournaments.cup import BEFORE_START, BY_CHAT, tournament_ref
from core.tournaments.view import CupView, EntrantView, has_entered

BOARDS = ("cups", "past_cups")
MOST_LISTED = 12
FORMAT_WORDS = Vocabulary(
    cmsg(
        "words to type",
        "knockout: single elimination, single elim, single, elimination, ko; "
        "double: double elimination, double elim, double knockout; roundrobin: league, all play all, rr; "
        "swiss: swiss system; heats: heat; arena: drop in",
    )
)


async def tournament_view(call: Call, name: str) -> CupView:
    """One of this hall's tournaments by its id, or a refusal."""
    view = await call.services.engine.view(call.hall, tournament_ref(name))
    if view is None:
        raise Refusal("no_such_tournament", id=name)
    return typed(CupView, view)


async def tournaments(
    call: Call, boards: Sequence[str], offset: int = 0, limit: int = MOST_LISTED
) -> list[CupView]:
    refs = await call.read(Listed(call.hall, boards, offset=offset, limit=limit))
    return [await tournament_view(call, ref.id) for ref in refs]


class Guessed(str):
    """The id of a tournament that the caller did not give by its id."""


@dataclass(frozen=True)
class Tournament(Option):
    """An option that names a tournament, by its id or its name.

    Left out, it is the current tournament that fits the first of `prefer` that any fits. Those on
    the board `also` count as current.
    """

    name: str = "tournament"
    description: Sentence = field(default_factory=lambda: msg("The tournament's id, if more than one fits"))
    prefer: Sequence[Callable[[CupView, str], bool]] = ()
    also: str = ""
    follows_options: bool = False  # Whether the call's `player` or `match` says which.

    completes = True
    runs_on = True

    async def read(self, text: str, call: Call) -> str:
        if await call.services.store.load(tournament_ref(text.lower())):
            return text.lower()
        return await self._choose(call, text) or text.lower()

    async def missing(self, call: Call) -> str:
        if chosen := await self._choose(call):
            return chosen
        raise Refusal("no_such_tournament", "none")

    async def _choose(self, call: Call, name: str | None = None) -> str | None:
        """The id of the tournament that the caller must mean, if any.

        A series has many editions of one name, so a name is narrowed down like no name at all.
        """

        async def named(board: str) -> list[CupView]:
            return [
                view
                for view in await tournaments(call, [board])
                if name is None or view["name"].casefold() == name.casefold()
            ]

        current = [*await named(BOARDS[0]), *(await named(self.also) if self.also else ())]
        if self.follows_options:
            current = [view for view in current if _has_what_is_named(view, call)] or current
        for found in (
            *([view for view in current if fits(view, call.player)] for fits in self.prefer),
            current,
        ):
            if len(found) > 1:
                raise Refusal(
                    "ambiguous_match",
                    "tournament",
                    option=self.name,
                    matches=[view["id"] for view in found],
                    names=[view["name"] for view in found],
                )
            if found:
                return Guessed(found[0]["id"])
        return next((view["id"] for view in await named(BOARDS[1])), None)

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        found = await tournaments(call, [*filter(None, [self.also]), *BOARDS])
        return [(Joined([view["name"], view["id"]], " "), view["id"]) for view in found]


MINE = Tournament(
    prefer=[lambda view, player: has_entered(view, player) and view["phase"] not in BEFORE_START, has_entered]
)


def _has_what_is_named(view: CupView, call: Call) -> bool:
    """Whether the table or the entrant that a call names is this tournament's."""
    if match := call.values.get("match"):
        return bool(match.startswith(view["id"]))
    return has_entered(view, call.values.get("player") or "")


async def _in_question(call: Call) -> list[CupView]:
    """The call's tournament or, while its options are still being typed, every current one."""
    chosen = call.values.get("tournament")
    return [await tournament_view(call, chosen)] if chosen else await tournaments(call, BOARDS[:1])


@dataclass(frozen=True)
class Entrant(Player):
    """A player. Its picker offers the tournament's entrants `where` that holds."""

    where: Callable[[EntrantView], bool] = lambda entrant: True

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        players = [
            each["addr"] for view in await _in_question(call) for each in view["entrants"] if self.where(each)
        ]
        return [(Who(each), self.carry(each)) for each in list(dict.fromkeys(players))[:PICKER_SIZE]]


@dataclass(frozen=True)
class TableId(Option):
    """One of a tournament's tables. Its picker names each by its players."""

    open_only: bool = False

    completes = True

    async def read(self, text: str, call: Call) -> str:
        return text.removeprefix("#").lower()

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        tables = [table for view in await _in_question(call) for table in reversed(view["tables"])]
        tables.sort(key=lambda table: not table["open"])
        return [
            (table_name(table), table["match"])
            for table in tables
            if table["match"] and (table["open"] or not self.open_only)
        ][:PICKER_SIZE]


@dataclass(frozen=True)
class Delay(Duration):
    """A duration with some usual ones in its picker."""

    async def suggestions(self, call: Call) -> Sequence[tuple[Text, str]]:
        return [
            (Lasting(seconds), text)
            for text, seconds in {"15m": 900, "1h": 3600, "1d": 86400, "3d": 259200}.items()
        ]


@dataclass(frozen=True)
class Teams(Option):
    """An option for an arena's sides: `chats`, names such as `Red,Blue`, or `off`."""

    runs_on = True

    async def read(self, text: str, call: Call) -> list[str]:
        if text.casefold() in ("off", "no", "none"):
            return []
        return list(BY_CHAT) if (text.casefold(),) == BY_CHAT else [name.strip() for name in text.split(",")]

    def carry(self, value: list[str]) -> str:
        return ",".join(value) or "off"


@dataclass(frozen=True)
class Start(Phrase):
    """An option for a start time, as people write it or as a button holds it: `@` and Unix seconds."""

    is_free_text = False
    is_slow = True

    async def read(self, text: str, call: Call) -> int:  # type: ignore[override]
        if re.fullmatch("@[0-9]{1,11}", text):
            return int(text[1:])
        now = int(call.services.clock.now())
        return await asyncio.to_thread(parse_start, text, now, call.settings.timezone)

    def recognises(self, text: str) -> bool:
        return looks_like_start(text)

    def carry(self, value: int) -> str:
        return f"@{value}"


@dataclass(frozen=True)
class Prizes(Option):
    """An option for percentages by place, such as `50,30,20`."""

    runs_on = True

    async def read(self, text: str, call: Call) -> list[int]:
        shares = re.split(r"[\s,/%]+", text.strip(" ,%"))
        if not all(re.fullmatch("[0-9]{1,3}", share) for share in shares) or len(shares) > 100:
            raise Refusal("bad_option", "prizes")
        return list(map(int, shares))

    def carry(self, value: list[int]) -> str:
        return ",".join(map(str, value))
