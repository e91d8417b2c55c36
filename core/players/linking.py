"""A link code: issued to one chat account, entered by another, and confirmed by both."""

from typing import NotRequired, TypedDict

from core.frozen import frozen, replace
from core.halls.codes import CODE_SECONDS, no_such_code
from core.halls.guests import AboutPlatform
from core.machines.follow_ups import carried_by
from core.machines.machine import Context, Event, Listing, Machine, Move, Step
from core.machines.refusals import Refusal
from core.players.closed_accounts import Leaving, retirement
from core.store.directory_changes import JoinPlayers

LINK = "link"


@frozen
class Link:
    """A code's state. Whoever entered it confirms first. `platforms` are where each side acted."""

    issuer: str
    platforms: tuple[str, ...]
    expires: int
    partner: str | None = None
    phase: str = "issued"  # Then "entered", "confirmed" and "linked"; or "declined".


class LinkView(TypedDict):
    id: NotRequired[str]  # The engine adds it.
    phase: str
    issuer: str
    partner: str | None
    platforms: list[str]
    expires: int


class ConfirmLink(TypedDict):
    heir: str  # The one of the two who lives on.
    halls: list[Leaving]  # The other's.


class LinkMachine(Machine[Link]):
    name = LINK
    state_type = Link

    def apply(self, state: Link | None, move: Move, context: Context) -> Step[Link]:
        if state is None:
            assert move.actor is not None
            return _now(Link(move.actor, (move.read(AboutPlatform)["platform"],), context.now + CODE_SECONDS))
        if state.phase in ("linked", "declined") or context.now >= state.expires:
            raise no_such_code()
        if move.name == "enter" and move.actor == state.issuer:
            raise Refusal("not_allowed", "own_link_code")
        if move.name == "enter" and state.partner is None:
            platforms = (*state.platforms, move.read(AboutPlatform)["platform"])
            return _now(replace(state, partner=move.actor, platforms=platforms, phase="entered"))
        if move.actor not in (state.issuer, state.partner):
            raise no_such_code()
        if move.name == "decline":
            return _now(replace(state, phase="declined"))
        if move.actor == state.partner:
            return _now(replace(state, phase="confirmed") if move.name == "confirm" else state)
        if state.phase != "confirmed":
            raise Refusal("too_early", "link")
        if "heir" not in move.args:  # They answered before the other side's confirmation had come.
            raise Refusal("try_again", "link")
        return _link(state, move)

    def view(self, state: Link, viewer: str | None) -> LinkView:
        return {
            "phase": state.phase,
            "issuer": state.issuer,
            "partner": state.partner,
            "platforms": list(state.platforms),
            "expires": state.expires,
        }

    def listings(self, state: Link) -> list[Listing]:
        return [Listing(LINK, "", state.expires, player=state.issuer)] if state.phase == "confirmed" else []


def _now(link: Link) -> Step[Link]:
    return Step(link, [Event(link.phase)])


def _link(link: Link, move: Move) -> Step[Link]:
    args = move.read(ConfirmLink)
    heir = args["heir"]
    [player] = {link.issuer, link.partner or ""} - {heir}
    return replace(
        _now(replace(link, phase="linked")),
        sends=[*retirement(player, heir, args["halls"]), *carried_by(move)],
        directory_changes=[JoinPlayers(player, heir)],
    )
