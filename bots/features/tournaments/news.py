"""What a tournament tells its channel, or one of its players, in a message of its own."""

from collections.abc import Mapping, Sequence

from bots.features.tournaments.cards import (
    join_button,
    main_buttons,
    next_button,
    start_line,
    tournament_card,
)
from bots.features.tournaments.names import stage_name, title
from bots.gamekit.plugin import Plugin
from bots.presentation.cards import Button, Card
from bots.presentation.text import Code, Joined, Lasting, RoleTag, Text, When, Who, msg, nmsg, pinged
from core.frozen import replace
from core.machines.machine import Event
from core.matches.bookings import FIRST_DEADLINE_SECONDS
from core.tournaments.cup import BEFORE_START, ENDED
from core.tournaments.events import (
    Acted,
    Awarded,
    Dropped,
    EntrantsPinged,
    LeftOut,
    NewsLine,
    NewTableLine,
    OutLine,
    Postponed,
    Reinstated,
    Replaced,
    ResultLine,
    Seeded,
    Started,
    TablesNews,
    Told,
    line_length,
)
from core.tournaments.series import EMPTY_BEFORE_REST
from core.tournaments.view import CupView

LINES_PER_MESSAGE = 24


def lines_in(event: Event) -> int:
    """How many of a message's lines an event takes. Only tables' news may share a message."""
    if event.name != "tables":
        return LINES_PER_MESSAGE
    return sum(map(line_length, event.read(TablesNews)["lines"]))


def tournament_news(events: Sequence[Event], view: CupView, games: Mapping[str, Plugin]) -> Card | None:
    """The message for one event, or for several of tables' news. None if it is no longer worth sending."""
    event = events[0]
    if event.name == "tables":
        return _tables_card([line for each in events for line in each.read(TablesNews)["lines"]], view)
    if event.name in ("finished", "cancelled"):
        return replace(tournament_card(view, games), live=False)
    if event.name in ("reminded", "checkin_opened"):
        if view["phase"] not in BEFORE_START:
            return None
        when = When(view["startAt"])
        line = msg("⏰ It starts: {when}.", when=when)
        if event.name == "checkin_opened":
            line = msg("Check-in is open. Press Check in or lose your place. It starts: {when}.", when=when)
        return Card(
            [line, pinged(event.read(EntrantsPinged)["entrants"])],
            title(view),
            [main_buttons(view)],
            data=view,
        )
    if event.name in ("invited", "rested") and view["phase"] in ENDED:
        return None
    told = _personal_line(event) or _roster_line(event) or _event_line(event, view)
    return Card([told], title(view), [_buttons_for(event, view)], data=view)


def _buttons_for(event: Event, view: CupView) -> list[Button]:
    match event.name:
        case "invited":
            return [join_button(view)]
        case "rested":
            return [join_button(view, msg("Come back"))]
        case "series_rests":
            return [Button(msg("Resume"), "tournament resume", {"tournament": view["id"]}, style="primary")]
    return []


def invitation(view: CupView, role: str, games: Mapping[str, Plugin]) -> Card | None:
    """The message that pings the hall's tournament role, if it has one, when sign-up opens."""
    if role == "none" or view["phase"] not in BEFORE_START:
        return None
    line = msg(
        "{role}: sign-up is open for {game}.",
        role=RoleTag(role, ping=True),
        game=games[view["game"]].cup_title(view["options"]),
    )
    return Card([line, start_line(view)], title(view), [main_buttons(view)], data=view)


def _tables_card(lines: Sequence[NewsLine], view: CupView) -> Card | None:
    """Results, then the new tables that are still open."""
    still_open = {table["match"] for table in view["tables"] if table["open"]}
    results = [_result_line(line) for line in lines if "match" not in line]
    new_tables = [_new_table_line(line) for line in lines if "match" in line and line["match"] in still_open]
    if not results and not new_tables:
        return None
    if not new_tables:
        return Card(results, title(view), data=view)
    # The clocks start with this message, so a length of time is true where a time of day might not be.
    time = Lasting(max(view["timeout"], FIRST_DEADLINE_SECONDS))
    deadline = msg("Time for your first move, from now: {time}.", time=time)
    return Card([*results, *new_tables, deadline], title(view), [[next_button(view)]], data=view)


def _result_line(line: ResultLine) -> Text:
    if "out" in line:
        return _out_line(line)
    if "forgiven" in line:
        return msg(
            "{who} did not turn up, and loses the table but stays in. Misses still allowed: {left}.",
            who=Who(line["forgiven"], ping=True),
            left=line["left"],
        )
    if "walkover" in line:
        return msg("{who} wins by forfeit.", who=Who(line["walkover"]))
    if "bye" in line:
        return msg("{who} has a bye.", who=Who(line["bye"]))

    scores = line["scores"]

    def scored(player: str) -> Text:
        return msg("{who} ({score})", who=Who(player), score=scores[player]) if scores else Who(player)

    places = [Joined([scored(player) for player in place], " = ") for place in line["places"]]
    if len(places) == 1:
        return msg("Tied: {players}", players=places[0])
    return msg("{winner} beat {losers}.", winner=places[0], losers=Joined(places[1:]))


def _out_line(line: OutLine) -> Text:
    if line["why"] == "no_show":
        return msg("{who} did not turn up, and is out.", who=Who(line["out"], ping=True))
    if line["why"] == "struck":
        return msg(
            "{who} had played under half their games, so those count for nobody.", who=Who(line["out"])
        )
    return msg("{who} is out.", who=Who(line["out"]))


def _personal_line(event: Event) -> Text | None:
    """The sentence for an event that tells players why they are not playing."""
    if event.name == "left_out":
        left_out = event.read(LeftOut)
        players = pinged(left_out["entrants"])
        if left_out["why"] == "checkin":
            return msg("{players}: you did not check in, so it has begun without you.", players=players)
        return msg("{players}: no place came free, so it has begun without you.", players=players)
    if event.name not in ("barred", "rested", "series_rests"):
        return None
    who = Who(event.read(Told)["player"], ping=True)
    if event.name == "barred":
        return msg("{who}, you are out of it, because you are barred from this hall.", who=who)
    if event.name == "rested":
        return msg("{who}, you missed your table, so you are resting. You keep your points.", who=who)
    return msg(
        "{who}, nobody entered the last {count} editions, so the series rests until you resume it.",
        who=who,
        count=EMPTY_BEFORE_REST,
    )


def _roster_line(event: Event) -> Text | None:
    """The sentence for an organiser's act on one player."""
    if "by" not in event.data or "player" not in event.data:
        return None
    by, player = Who(event.read(Dropped)["by"]), Who(event.read(Dropped)["player"], ping=True)
    match event.name:
        case "added":
            return msg("{by} entered {player}.", by=by, player=player)
        case "invited":
            return msg("{player}, {by} invites you to play. It is up to you.", by=by, player=player)
        case "replaced":
            substitute = Who(event.read(Replaced)["substitute"], ping=True)
            return msg(
                "{by} gave the place of {player}, with its results, to {substitute}.",
                by=by,
                player=player,
                substitute=substitute,
            )
        case "seeded":
            return msg(
                "{by} made {player} seed {place}.", by=by, player=player, place=event.read(Seeded)["place"]
            )
        case "reinstated":
            line = msg("{by} brought {player} back in.", by=by, player=player)
            redrawn = msg("The tables that they missed are drawn again.")
            return Joined([line, redrawn], " ") if event.read(Reinstated)["redrawn"] else line
    return msg("{by} dropped {player}.", by=by, player=player)


def _new_table_line(line: NewTableLine) -> Text:
    stage = stage_name(line["bracket"], line["round"])
    if line["game"] != 1:
        stage = Joined(
            [
                stage,
                msg("play-off") if line["game"] == "playoff" else msg("game {number}", number=line["game"]),
            ]
        )
    return msg(
        "▶ {stage}: {players} at {match}",
        stage=stage,
        players=pinged(line["players"]),
        match=Code(line["match"]),
    )


def _event_line(event: Event, view: CupView) -> Text:
    """The sentence for an event that needs no more than one."""
    match event.name:
        case "started":
            started = event.read(Started)
            line = nmsg(
                "It has begun, with {n} player.", "It has begun, with {n} players.", started["entrants"]
            )
            left_out = nmsg(
                "{n} was left out, and got any fee back.",
                "{n} were left out, and got any fees back.",
                started["refunded"],
            )
            return Joined([line, left_out], " ") if started["refunded"] else line
        case "awarded":
            awarded = event.read(Awarded)
            line = msg(
                "The organiser awarded table {match} to {player}.",
                match=Code(awarded["match"]),
                player=Who(awarded["player"]),
            )
            lines = [line]
            if awarded["by_lot"]:
                lines.append(msg("Who else goes on was drawn by lot."))
            if awarded["redrawn"]:
                lines.append(msg("The tables that follow from it are drawn again."))
            return Joined(lines, " ")
        case "postponed":
            postponed = event.read(Postponed)
            return msg(
                "{by} gave {players} more time at {match}: {time}.",
                by=Who(postponed["by"]),
                players=pinged(postponed["players"]),
                match=Code(postponed["match"]),
                time=Lasting(postponed["seconds"]),
            )
        case "series_resumed":
            return msg("{by} resumed the series.", by=Who(event.read(Acted)["by"]))
        case "series_ended":
            return msg("{by} ended the series.", by=Who(event.read(Acted)["by"]))
        case "edited":
            return Joined(
                [msg("{by} changed its terms.", by=Who(event.read(Acted)["by"])), start_line(view)], " "
            )
        case "restored":
            return msg(
                "♻️ I was put back from a backup. Anything since is undone, and draws have a new secret."
            )
        case "paused":
            return msg("⏸️ {by} paused it. Every clock is stopped.", by=Who(event.read(Acted)["by"]))
    return msg("▶️ {by} resumed it. The clocks run again.", by=Who(event.read(Acted)["by"]))
