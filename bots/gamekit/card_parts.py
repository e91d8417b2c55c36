"""Lines and buttons that read the same on every game's cards."""

from collections.abc import Sequence

from bots.dispatch.once_tokens import once_token
from bots.presentation.cards import Button
from bots.presentation.text import Code, Footnote, Joined, Text, When, Who, msg
from core.halls.settings import HallSettings
from core.machines.machine import View, typed
from core.matches.views import MatchView, SeatView

SHAPES = "●■◆▲"  # As on the pictures' badges.
NAME_LENGTH = 16  # Of a name that a card repeats. With four players, a caption has room for no more.


def shape(seat: int) -> str:
    return SHAPES[seat % len(SHAPES)]


def known_as(seat: SeatView, longest: int | None = NAME_LENGTH) -> Text:
    """A player's shape and name, for a game whose pictures have seat badges."""
    return Joined([shape(seat["seat"]), Who(seat["addr"], longest=longest)], " ")


def short_name(player: str) -> Text:
    return Who(player, longest=NAME_LENGTH)


def to_move(view: MatchView) -> Sequence[SeatView]:
    """The seats whose move it is. House bots take only a moment, so they are left out."""
    return [seat for seat in view["players"] if seat["addr"] in view["awaited"] and not seat["bot"]]


def match_line(view: MatchView, title: Text, *details: Text) -> Text:
    """Which match a card is of, since its title is taken by what has just happened."""
    return Joined([Joined([title, Code(view["id"])], " "), *details], " · ")


def commitment_line(view: MatchView) -> Text:
    return Footnote(msg("Commitment: {hash}", hash=Code(view["commitment"] or "")))


def seal_line(seat: SeatView) -> Text:
    """The hash of a seat's sealed choice. It is whole, because a part of it would bind nobody."""
    return Footnote(msg("Seal of {who}: {hash}", who=short_name(seat["addr"]), hash=Code(seat["commit"])))


def deadline_line(view: MatchView) -> Text:
    return msg("Deadline: {when}", when=When(view["deadline"]))


def has_house_bots(settings: HallSettings) -> bool:
    """The `offered_if` of a button that seats a house bot."""
    return settings.house_bots


def join_button(view: MatchView) -> Button:
    label = msg("Join for {stake}", stake=view["stake"]) if view["stake"] else msg("Join")
    return Button(label, f"{view['game']} join", {"match": view["id"]}, style="primary")


def rules_button(view: MatchView) -> Button:
    return Button(msg("Rules"), "help", {"topic": view["game"]})


def share_buttons(view: MatchView) -> list[Button]:
    """The Share button for a result's card.

    Only a private table gets one: any other's result is announced.
    """
    return [] if view["channel"] else [Button(msg("Share"), "share", {"match": view["id"]}, replaces=True)]


def verify_button(view: MatchView) -> Button:
    return Button(msg("Verify"), "verify", {"match": view["id"]})


def add_bot_button(view: View | MatchView) -> Button:
    """Seats a house bot, once however often this card's button is pressed. It lasts as long as the lobby."""
    view = typed(MatchView, view)
    once = once_token(f"{view['id']}|{view['rev']}", max(view["deadline"], view["updatedAt"]))
    return Button(msg("Add bot"), "bot", {"match": view["id"]}, once=once, offered_if=has_house_bots)
