"""What each refusal says: what was wrong, and what to do."""

from collections.abc import Callable, Mapping, Sequence

from bots.dispatch.buttons import fits
from bots.dispatch.call import Call
from bots.features.tournaments import refusals as tournaments
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Lasting, Room, Text, When, Who, chips, msg
from core.machines.machine import Data
from core.machines.refusals import Refusal

QUOTED_LENGTH = 40


def quoted(text: str) -> Code:
    return Code(text if len(text) <= QUOTED_LENGTH else text[:QUOTED_LENGTH] + "…")


def busy_line(still_open: Sequence[str]) -> Text:
    return msg(
        "This hall's matches and cups must end first, and {void} ends a match. Still open: {ids}.",
        void=Code("/admin void"),
        ids=Joined([Code(each) for each in still_open]),
    )


# Keyed by `code.why`, or by `code` alone.
WORDING: Mapping[str, Callable[[Data], Text]] = {
    "unknown_command": lambda d: msg("I don't know that command. {help} lists them all.", help=Code("/help")),
    "unknown_command.near": lambda d: msg(
        "I don't know that command. Did you mean {nearest}?", nearest=Code(f"/{d['nearest'][0]}")
    ),
    "unknown_command.button": lambda d: msg(
        "I don't know that button. {play} has fresh ones.", play=Code("/play")
    ),
    "bad_option": lambda d: msg("That is not a value that {option} can take.", option=Code(d["option"])),
    "bad_option.amount": lambda d: msg(
        "{given} is not an amount. Write whole chips, like 1000, 1,000 or 1k.", given=quoted(d["given"])
    ),
    "bad_option.dotted_amount": lambda d: msg(
        "The dot in {given} could mark thousands or decimals. Write whole chips without it, like 1000.",
        given=quoted(d["given"]),
    ),
    "bad_option.spaced_amount": lambda d: msg(
        "{given} could be one amount or two. Leave out the space, or put {option} before the last number.",
        given=quoted(d["given"]),
        option=Code(f"{d['option']}:"),
    ),
    "bad_option.duration": lambda d: msg(
        "{given} is not a length of time. Write it like 90s, 5m, 2h or 1d12h.", given=quoted(d["given"])
    ),
    "bad_option.choice": lambda d: msg(
        "{option} must be one of: {choices}.",
        option=Code(d["option"]),
        choices=Joined([Code(choice) for choice in d["choices"]]),
    ),
    "bad_option.timezone": lambda d: msg(
        "{given} is not a time zone. Write it like Europe/Berlin or UTC.", given=quoted(d["given"])
    ),
    "bad_option.role": lambda d: msg("Mention the role or give its id, or write none."),
    "bad_option.twice": lambda d: msg("{option} is given twice. Give it once.", option=Code(d["option"])),
    "bad_option.empty": lambda d: msg("{option} needs a value after it.", option=Code(d["option"])),
    "bad_option.surplus": lambda d: msg("I don't know what to do with {given}.", given=quoted(d["given"])),
    "bad_option.no_such_player": lambda d: msg(
        "I know nobody here called {given}. Mention them, or ask them to use {play} first.",
        given=quoted(d["given"]),
        play=Code("/play"),
    ),
    "bad_option.shared_name": lambda d: msg(
        "More than one player is called {given}. Mention the one you mean.", given=quoted(d["given"])
    ),
    "bad_option.other_bot": lambda d: msg("Bots have no wallet or seat here. Name a person."),
    "bad_option.self_gift": lambda d: msg("Those chips are yours already. Name another player."),
    "out_of_range": lambda d: msg(
        "{option} must be a whole number from {least} to {most}.",
        option=Code(d["option"]),
        least=d["least"],
        most=d["most"],
    ),
    "out_of_range.duration": lambda d: msg(
        "{option} must be from {least} to {most}.",
        option=Code(d["option"]),
        least=Lasting(d["least"]),
        most=Lasting(d["most"]),
    ),
    "out_of_range.zero": lambda d: msg("Give an amount above 0 to add chips, or below 0 to take them."),
    "out_of_range.supply": lambda d: msg(
        "This hall has reached its limit of {most}. A manager must take some back first.",
        most=chips(d["most"]),
    ),
    "too_long": lambda d: msg("That is too long. Keep a command within {most} characters.", most=d["most"]),
    "too_long.option": lambda d: msg(
        "{option} is too long. Keep it within {most} characters.", option=Code(d["option"]), most=d["most"]
    ),
    "no_such_match": lambda d: msg(
        "This hall has no such match as {id}. {games} lists them.", id=quoted(d["id"]), games=Code("/games")
    ),
    "no_such_match.none": lambda d: msg(
        "There is no match for that here. Start one with {play}.", play=Code("/play")
    ),
    "ambiguous_match": lambda d: msg("More than one match fits. Which do you mean?"),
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
    "not_allowed": lambda d: msg("Only those who manage this server or group can do that."),
    "not_allowed.treasurer": lambda d: msg(
        "Only the hall's treasurer can do that. Until one is named, the managers are treasurers."
    ),
    "not_allowed.no_hall": lambda d: msg(
        "Games are played in a group or server. "
        "Add me to one, or go to one that has me, and send {play} there.",
        play=Code("/play"),
    ),
    "not_allowed.anonymous": lambda d: msg(
        "I can't tell who you are while you write as the group or a channel. Press the button instead."
    ),
    "not_allowed.secret": lambda d: msg(
        "Everyone can read what is typed here, so I did not use it. Press the button to choose in private."
    ),
    "not_allowed.bots_play_free": lambda d: msg(
        "House bots play only at free tables. Open one with no stake."
    ),
    "not_allowed.barred": lambda d: msg(
        "A manager has barred you from this hall's games. Your chips are still yours."
    ),
    "bad_option.self_ban": lambda d: msg("You cannot bar yourself."),
    "bad_option.barred_already": lambda d: msg("{player} is barred already.", player=Who(d["player"])),
    "bad_option.not_barred": lambda d: msg("{player} is not barred.", player=Who(d["player"])),
    "not_allowed.bots_off": lambda d: msg("House bots are switched off in this hall."),
    "not_allowed.daily_off": lambda d: msg("This hall gives no daily chips."),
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
    "too_early.daily": lambda d: msg("You have had your daily chips. The next: {when}.", when=When(d["at"])),
    "too_early.new_wallet": lambda d: msg(
        "A new wallet can't give chips yet. Yours can from: {when}.", when=When(d["at"])
    ),
    "turn_not_resolved": lambda d: msg(
        "That turn has not been played. Pick one from 1 to {latest}.", latest=d["latest"]
    ),
    "turn_not_resolved.none": lambda d: msg("No turn of that match has been played yet."),
    "too_late": lambda d: msg("The deadline for that has passed."),
    "insufficient_funds": lambda d: msg(
        "That takes {needed}, and the wallet of {player} holds {balance}. {daily} gives more each day.",
        needed=chips(d["needed"]),
        player=Who(d["player"]),
        balance=chips(d["balance"]),
        daily=Code("/daily"),
    ),
    "insufficient_funds.house": lambda d: msg(
        "That takes {needed}, and the house holds {balance}.",
        needed=chips(d["needed"]),
        balance=chips(d["balance"]),
    ),
    "insufficient_funds.taking": lambda d: msg(
        "The wallet of {player} holds only {balance}.", player=Who(d["player"]), balance=chips(d["balance"])
    ),
    "try_again.platform": lambda d: msg("I could not check who you are in the group. Please try again."),
    "try_again.in_doubt": lambda d: msg(
        "I lost touch with my records, and that may have gone through. Please check before you repeat it."
    ),
    "try_again.cut_off": lambda d: msg("I have lost touch with a paired chat, so deadlines wait for now."),
    "try_again.retired": lambda d: msg("Your wallet has just moved. Please try again."),
    "no_such_code": lambda d: msg("That code is wrong, used or expired. Get a new one, and try again."),
    "no_data": lambda d: msg("I hold no name or chat id of yours."),
    "not_allowed.own_pairing_code": lambda d: msg(
        "That code is this hall's own. Enter it in the other chat."
    ),
    "not_allowed.own_link_code": lambda d: msg(
        "That code is this account's own. Enter it from your other one."
    ),
    "not_allowed.paired_already": lambda d: msg(
        "This chat is paired already, so it can join no other hall. Give the other chat a code instead."
    ),
    "not_allowed.too_many_chats": lambda d: msg("A hall can have at most {most} chats.", most=d["most"]),
    "not_allowed.not_paired": lambda d: msg("There is no such pairing to undo."),
    "not_allowed.founder": lambda d: msg("Only the chat that founded the hall can unpair another."),
    "not_allowed.same_platform": lambda d: msg(
        "A player has one account on each platform, so these cannot be linked."
    ),
    "not_allowed.game_off": lambda d: msg(
        "That game is switched off in this hall. {play} has the others.", play=Code("/play")
    ),
    "not_allowed.table_channels": lambda d: msg(
        "Tables can be opened only in: {rooms}.", rooms=Joined([Room(room) for room in d["rooms"]])
    ),
    "bad_option.last_table_channel": lambda d: msg(
        "First choose {here} in each channel where tables may open.", here=Code("here")
    ),
    "bad_option.must_play_first": lambda d: msg("They must use {play} themselves first.", play=Code("/play")),
    "out_of_range.table_channels": lambda d: msg("At most {most} channels can be named.", most=d["most"]),
    "wrong_phase.hall_busy": lambda d: busy_line(d["open"]),
    "already_seated.both_playing": lambda d: msg(
        "Both accounts are in a match or cup, and nobody may hold two seats. Finish those of one first."
    ),
    "too_early.link": lambda d: msg("Enter the code from your other account and confirm there first."),
    "slow_down.guessing": lambda d: msg(
        "That is too many codes. You can try again: {when}.", when=When(d["at"])
    ),
    "slow_down.exports": lambda d: msg(
        "You have just had a copy. Try again in {time}.", time=Lasting(d["seconds"])
    ),
    **tournaments.WORDING,
    "slow_down": lambda d: msg("That is too fast for me. Wait a moment and try again."),
    "try_again": lambda d: msg("I can't reach my records just now. Please try again in a moment."),
}


def refusal_text(refusal: Refusal, own: Mapping[str, Callable[[Data], Text]] | None = None) -> Text:
    """`own` is a game's wording, which comes before the shared one."""
    wording = {**WORDING, **(own or {})}
    word = wording.get(f"{refusal.code}.{refusal.why}") or wording.get(refusal.code)
    return word(refusal.details) if word else msg("That was refused: {code}.", code=Code(refusal.code))


def refusal_card(refusal: Refusal, call: Call) -> Card:
    command = call.command
    game = call.services.games.get(command.group) if command else None
    lines = [refusal_text(refusal, game.refusals if game else None)]
    buttons = []
    if command and refusal.code == "ambiguous_match":
        option = refusal.details.get("option", "match")
        choices = [
            Button(match, command.name, {**call.carried(), option: match}, replaces=True, once=call.token)
            for match in refusal.details["matches"]
        ]
        buttons = [button for button in choices if fits(button, call.services.commands)]
        if not buttons:
            named = Joined([Code(f"{option}:{match}") for match in refusal.details["matches"]])
            lines.append(msg("Send it again with one of: {matches}", matches=named))
    elif game and (remedy := game.remedies.get(f"{refusal.code}.{refusal.why}")) and call.given("match"):
        buttons.append(Button(*remedy, call.carried("match"), replaces=True))
    elif command and refusal.why == "secret":
        buttons.append(Button(msg("Choose in private"), command.name, call.carried(), style="primary"))
    elif command and refusal.code == "bad_option" and not command.hidden:
        lines.append(msg("Use it like this: {usage}", usage=Code(command.usage)))
    return Card(
        lines, buttons=rows(buttons), match=call.values.get("match"), refusal=refusal.code, private=True
    )
