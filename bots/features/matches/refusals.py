"""What the refusals that all games share say."""

from bots.dispatch.feature import RefusalWording
from bots.presentation.text import Code, Joined, Room, When, Who, msg, quoted

REFUSALS: RefusalWording = {
    "no_such_match": lambda d: msg(
        "This hall has no such match as {id}. {games} lists them.", id=quoted(d["id"]), games=Code("/games")
    ),
    "no_such_match.none": lambda d: msg(
        "There is no match for that here. Start one with {play}.", play=Code("/play")
    ),
    "match_over": lambda d: msg(
        "That match is over and settled. Start another with {play}.", play=Code("/play")
    ),
    "match_over.cancelled": lambda d: msg(
        "That table was cancelled. Start another with {play}.", play=Code("/play")
    ),
    "match_over.expired": lambda d: msg("That table expired. Start another with {play}.", play=Code("/play")),
    "match_over.voided": lambda d: msg(
        "A manager voided that match. Start another with {play}.", play=Code("/play")
    ),
    "table_full": lambda d: msg("That table is full. Open your own with {play}.", play=Code("/play")),
    "already_seated": lambda d: msg("You are at this table already."),
    "already_seated.elsewhere": lambda d: msg(
        "You are still at table {match}. Finish or leave that one first.", match=Code(d["match"])
    ),
    "not_seated": lambda d: msg("You are not at this table. Join it first."),
    "not_seated.other": lambda d: msg("{player} is not at this table.", player=Who(d["player"])),
    "not_seated.alone": lambda d: msg("Nobody else is at your table."),
    "not_host": lambda d: msg("Only the host, {host}, can do that.", host=Who(d["player"])),
    "not_host.no_host": lambda d: msg("This table has no host: it runs by itself."),
    "not_allowed.bots_play_free": lambda d: msg(
        "House bots play only at free tables. Open one with no stake."
    ),
    "too_early.contest": lambda d: msg("It can be checked once it is over, and its secret is out."),
    "not_allowed.bots_off": lambda d: msg("House bots are switched off in this hall."),
    "not_allowed.share": lambda d: msg("You can share only a practice of your own, once it is over."),
    "not_allowed.remove_host": lambda d: msg("You are the host. Cancel the table if you want to go."),
    "not_allowed.too_many_matches": lambda d: msg(
        "You are at this hall's limit of running matches, which is {most}. Finish or leave one first.",
        most=d["most"],
    ),
    "wrong_phase": lambda d: msg(
        "That can't be done at this point. {show} has what is next.", show=Code("/show")
    ),
    "wrong_phase.under_way": lambda d: msg("That match is under way, so its table can no longer change."),
    "wrong_turn": lambda d: msg("It is not your turn. {show} has whose it is.", show=Code("/show")),
    "wrong_turn.old_button": lambda d: msg(
        "That button was for another round, so nothing changed. {show} has the current ones.",
        show=Code("/show"),
    ),
    "too_early": lambda d: msg("There is still time. The deadline: {when}.", when=When(d["at"])),
    "too_early.no_deadline": lambda d: msg("That match has no deadline running."),
    "turn_not_resolved": lambda d: msg(
        "That turn has not been played. Pick one from 1 to {latest}.", latest=d["latest"]
    ),
    "turn_not_resolved.none": lambda d: msg("No turn of that match has been played yet."),
    "too_late": lambda d: msg("The deadline for that has passed."),
    "try_again.cut_off": lambda d: msg("I have lost touch with a paired chat, so deadlines wait for now."),
    "not_allowed.game_off": lambda d: msg(
        "That game is switched off in this hall. {play} has the others.", play=Code("/play")
    ),
    "not_allowed.table_channels": lambda d: msg(
        "Tables can be opened only in: {rooms}.", rooms=Joined([Room(room) for room in d["rooms"]])
    ),
}
