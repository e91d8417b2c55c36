"""Each badge's name, and what earns it."""

from bots.presentation.text import Joined, Text, chips, cmsg, msg
from core.badges import earning
from core.frozen import frozen


@frozen
class Badge:
    emoji: str
    name: Text
    how: Text

    @property
    def label(self) -> Text:
        return Joined([self.emoji, self.name], " ")


NAMES = {
    "first_win": Badge("🥇", cmsg("badge", "First win"), msg("Win a rated match")),
    "many_wins": Badge(
        "🎖️", cmsg("badge", "Winner"), msg("Win {count} rated matches", count=earning.MANY_WINS)
    ),
    "veteran": Badge(
        "🛡️", cmsg("badge", "Veteran"), msg("Play {count} rated matches", count=earning.MANY_MATCHES)
    ),
    "all_rounder": Badge(
        "🎯",
        cmsg("badge", "All-rounder"),
        msg("Win a rated match in {count} games", count=earning.MANY_GAMES),
    ),
    "upset": Badge(
        "🗡️",
        cmsg("badge", "Giant killer"),
        msg("Beat someone rated {count} above you", count=earning.UPSET_RATING),
    ),
    "big_win": Badge(
        "💰",
        cmsg("badge", "High roller"),
        msg("Gain {chips} in one rated match", chips=chips(earning.BIG_WIN)),
    ),
    "pot": Badge("🍯", cmsg("badge", "Pot breaker"), msg("Win someone else's pot")),
    "panenka": Badge(
        "🥄", cmsg("badge", "Panenka"), msg("Score a Panenka in a duel, or while winning a pot")
    ),
    "cup": Badge(
        "🏆", cmsg("badge", "Cup winner"), msg("Win a cup of {count} or more", count=earning.SMALLEST_CUP)
    ),
    "champion": Badge("👑", cmsg("badge", "Champion"), msg("Lead a board when a season ends")),
    "week": Badge(
        "🔥", cmsg("badge", "Regular"), msg("Reach a {count}-day streak", count=earning.STREAKS["week"])
    ),
    "month": Badge(
        "🌋", cmsg("badge", "Devotee"), msg("Reach a {count}-day streak", count=earning.STREAKS["month"])
    ),
}
