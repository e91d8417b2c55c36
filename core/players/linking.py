"""A link code: issued to one chat account, entered by another, and confirmed by both."""

from dataclasses import dataclass, replace

from core.halls.codes import CODE_SECONDS, no_such_code
from core.machines.machine import Context, Due, Event, Listing, Machine, Move, Step, View
from core.machines.refusals import Refusal
from core.matches.match import match_ref
from core.players.closed_accounts import retirement
from core.store.directory_changes import JoinPlayers
from core.tournaments.cup import tournament_ref

LINK = "link"


@dataclass(frozen=True, slots=True)
class Link:
    """Whoever entered the code confirms first. `platforms` are where each side acted."""

    issuer: str
    platforms: tuple[str, ...]
    expires: int
    partner: str | None = None
    phase: str = "issued"  # Then "entered", "confirmed" and "linked"; or "declined".


class LinkMachine(Machine[Link]):
    name = LINK
    state_type = Link

    def apply(self, state: Link | None, move: Move, context: Context) -> Step[Link]:
        if state is None:
            assert move.actor is not None
            return _now(Link(move.actor, (move.args["platform"],), context.now + CODE_SECONDS))
        if state.phase in ("linked", "declined") or context.now >= state.expires:
            raise no_such_code()
        if move.name == "enter" and move.actor == state.issuer:
            raise Refusal("not_allowed", "own_link_code")
        if move.name == "enter" and state.partner is None:
            platforms = (*state.platforms, move.args["platform"])
            return _now(replace(state, partner=move.actor, platforms=platforms, phase="entered"))
        if move.actor not in (state.issuer, state.partner):
            raise no_such_code()
        if move.name == "decline":
            return _now(replace(state, phase="declined"))
        if move.actor == state.partner:
            return _now(replace(state, phase="confirmed") if move.name == "confirm" else state)
        if state.phase != "confirmed":
            raise Refusal("too_early", "link")
        return _link(state, move, context.now)

    def view(self, state: Link, viewer: str | None) -> View:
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


def _link(link: Link, move: Move, now: int) -> Step[Link]:
    """Of the two, `heir` lives on. `halls` are the other's, each with its `pots` and cups `organised`."""
    heir = move.args["heir"]
    [player] = {link.issuer, link.partner or ""} - {heir}
    # Nobody could cancel an untried pot later. Each is a transaction of its own, since a tried one refuses.
    hand_over, close = Move("succeed", args={"heir": heir}), Move("cancel", player)
    later = [
        Due(last, now, ref, hall=each["hall"])
        for each in move.args["halls"]
        for last, ref in (
            *((hand_over, tournament_ref(cup)) for cup in each["organised"]),
            *((close, match_ref(pot)) for pot in each["pots"]),
        )
    ]
    return replace(
        _now(replace(link, phase="linked")),
        sends=[*retirement(player, heir, move.args["halls"]), *later],
        directory_changes=[JoinPlayers(player, heir)],
    )
