"""How the challenge looks: a player's own kicks, the hall's scores, and a day that is over."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bots.api import Bold, Button, Card, Code, Footnote, Joined, Text, When, msg, nmsg, short_name
from bots.games.shootout.challenge.picture import draw_challenge
from bots.games.shootout.challenge.words import ARROWS, HABITS, HOW_TO_PLAY, KEEPERS, SIDES, TITLE, TODAY
from bots.games.shootout.words import description_with
from core.games.shootout.challenge.day import KICKS
from core.games.shootout.challenge.keeper import CONFIG
from core.games.shootout.challenge.views import DayView, KickView, RowView
from core.games.shootout.records import KickRecord

CONTEST, HELP = "challenge", "shootout_challenge"
ROWS_SHOWN, ROWS_WITH_PICTURE = 25, 8  # A picture's caption has a quarter of a message's room.
TODAYS_KEEPER = Button(TODAY, "shootout challenge", style="primary")


def keeper_mark(view: DayView) -> str:
    """What ties a button to one keeper. The date would not, since paired halls each had one that day."""
    return view["commitment"][:8]


def help_card() -> Card:
    habits = [Joined(["•", habit], " ") for habit in HABITS.values()]
    return Card([*HOW_TO_PLAY, *habits], TITLE, [[TODAYS_KEEPER]])


def own_card(view: DayView, last: KickRecord | None = None) -> Card:
    """A player's private card: the report, their kicks so far, and the `last` one if it was just taken."""
    if view["phase"] == "closed":
        return day_card(view, ROWS_WITH_PICTURE)
    own, keeper = view["own"], KEEPERS[view["keeper"]]
    told = [description_with(last, keeper, CONFIG)] if last else []
    card = Card(told, picture=partial(draw_challenge, view, last), data=view)
    if len(own) == KICKS:
        return _finished(view, card)
    if own:
        verdict = msg("⚽ Goal!") if own[-1]["outcome"] == "goal" else msg("❌ No goal.")
        title: Text = Joined([verdict, msg("Kick {n} of {all}: your shot.", n=len(own) + 1, all=KICKS)], " ")
        lines = [*told, *_report_lines(view), *_own_lines(own)]
    else:
        title = msg("🧤 Today's keeper is {keeper}. You have five kicks.", keeper=keeper)
        lines = [msg("He has a habit. Find it, and shoot where he will not be."), *_report_lines(view)]
    this_kick: dict[str, str | int] = {"keeper": keeper_mark(view), "at": len(own)}
    shots = [
        Button(label, "shootout shoot", {**this_kick, "side": side}, replaces=True, style="primary")
        for side, label in SIDES.items()
    ]
    others = [Button(msg("Habits"), "help", {"topic": HELP}), *([] if own else _earlier(view))]
    return replace(card, title=title, lines=[*lines, _commitment(view)], buttons=[shots, others])


def scores_card(view: DayView, most_rows: int = ROWS_SHOWN, *, with_kicks: bool = False) -> Card:
    """The hall's one card for a day. Until the day is over, it gives no kick or dive away."""
    keeper, is_open = KEEPERS[view["keeper"]], view["phase"] == "open"
    lines = [_row_line(row, with_kicks) for row in view["players"][:most_rows]]
    if hidden := len(view["players"][most_rows:]):
        lines.append(nmsg("…and {n} more player.", "…and {n} more players.", hidden))
    lines += [*_streak_lines(view), Joined([TITLE, Code(view["day"])], " "), _commitment(view)]
    if is_open:
        title = msg("🧤 Can you read {keeper}? Everyone has five kicks today.", keeper=keeper)
        lines.insert(-2, _next_keeper(view))
        buttons = [
            replace(TODAYS_KEEPER, label=msg("Take my kicks")),
            Button(msg("Rules"), "help", {"topic": HELP}),
        ]
    else:
        title = msg("🧤 {keeper} has gone home. This was his habit:", keeper=keeper)
        secret = Footnote(msg("Secret: {secret}", secret=Code(view["secret"] or "")))
        lines = [Bold(HABITS[view["habit"] or ""]), *lines, secret]
        buttons = [TODAYS_KEEPER, Button(msg("Verify"), "verify", {"match": f"{CONTEST}-{view['day']}"})]
    brief = Joined(["🧤", Code(view["day"]), keeper], " ")
    return Card(lines, title, [buttons], data=view, brief=brief, live=is_open, stays=True)


def day_card(view: DayView, most_rows: int | None = None) -> Card:
    """A day to look back on, or to follow on the web: its scores with its report, and the viewer's kicks."""
    card = scores_card(view, most_rows or len(view["players"]), with_kicks=True)
    return replace(
        card,
        lines=[*card.lines, "", *_report_lines(view), *_own_lines(view["own"])],
        buttons=[[replace(TODAYS_KEEPER, replaces=True), *card.buttons[0][1:]], _earlier(view)],
        picture=partial(draw_challenge, view, None),
        live=False,
    )


def _finished(view: DayView, card: Card) -> Card:
    goals = [kick["outcome"] == "goal" for kick in view["own"]]
    title = msg("{marks} You score {goals} of {all} today.", marks=_marks(goals), goals=sum(goals), all=KICKS)
    shown = msg("The hall sees your score, but not where you shot.")
    daily = Button(msg("Daily chips"), "daily", style="primary", offered_if=lambda hall: hall.daily_chips > 0)
    return replace(
        card,
        title=title,
        lines=[*card.lines, shown, *_streak_lines(view), _next_keeper(view), _commitment(view)],
        buttons=[[daily, Button(msg("Play"), "play")], _earlier(view)],
    )


def _earlier(view: DayView) -> list[Button]:
    day = view["previous"]
    return [Button(msg("◀ Last keeper"), "shootout challenge", {"day": day}, replaces=True)] if day else []


def _report_lines(view: DayView) -> list[Text]:
    sides, dives = _arrows(view["report"])
    return [
        Bold(msg("His last ten, oldest first")),
        msg("{arrows} the kicks", arrows=sides),
        msg("{arrows} his dives", arrows=dives),
    ]


def _own_lines(own: Sequence[KickView]) -> list[Text]:
    if not own:
        return []
    sides, dives = _arrows(own)
    return [
        Bold(msg("Then against you")),
        msg("{arrows} your kicks", arrows=sides),
        msg("{arrows} his dives", arrows=dives),
        _marks([kick["outcome"] == "goal" for kick in own]),
    ]


def _arrows(kicks: Sequence[KickView]) -> tuple[str, str]:
    return "".join(ARROWS[kick["side"]] for kick in kicks), "".join(ARROWS[kick["dive"]] for kick in kicks)


def _marks(goals: Sequence[bool]) -> str:
    return "".join("⚽" if goal else "❌" for goal in goals)


def _row_line(row: RowView, with_kicks: bool) -> Text:
    shots = [_arrows(row["kicks"])[0]] if with_kicks and row["kicks"] else []
    line = Joined([_marks(row["goals"]), *shots, Bold(sum(row["goals"])), short_name(row["addr"])], " ")
    return msg("{score} (another keeper)", score=line) if row["carried"] else line


def _streak_lines(view: DayView) -> list[Text]:
    days = view["streak"]
    return [nmsg("🔥 The hall's streak: {n} day", "🔥 The hall's streak: {n} days", days)] if days else []


def _next_keeper(view: DayView) -> Text:
    return msg("His habit, and the next keeper: {when}", when=When(view["endsAt"]))


def _commitment(view: DayView) -> Text:
    return Footnote(msg("Commitment: {hash}", hash=Code(view["commitment"])))
