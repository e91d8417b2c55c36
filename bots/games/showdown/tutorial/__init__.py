"""The tutorial: Hearts first, and then Classic for those who want it."""

from collections.abc import Sequence

from bots.api import Text
from bots.games.showdown.drafts import Draft
from bots.games.showdown.tutorial import classic, hearts
from bots.games.showdown.tutorial.lessons import Lesson
from core.games.showdown.records import TurnRecord
from core.games.showdown.views import FightView, is_hearts

__all__ = ["Lesson", "farewell", "lesson"]


def lesson(view: FightView, draft: Draft, played: Sequence[TurnRecord], menu: str | None) -> Lesson:
    """What to tell a pupil who has `played` these turns, and has this `menu` open."""
    return hearts.lesson(view, draft, menu) if is_hearts(view) else classic.lesson(view, draft, played, menu)


def farewell(view: FightView) -> Text:
    return hearts.FAREWELL if is_hearts(view) else classic.FAREWELL
