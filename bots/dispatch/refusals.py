"""What each refusal says: what was wrong, and what to do."""

from contextlib import suppress

from bots.dispatch.buttons import fits
from bots.dispatch.call import Call
from bots.dispatch.commands import Commands, declared
from bots.dispatch.feature import Features, RefusalWording
from bots.presentation.cards import Button, Card, rows
from bots.presentation.text import Code, Joined, Lasting, Text, When, Who, chips, msg, quoted
from core.machines.refusals import Refusal

# Those that any command can meet. Each feature words its own.
WORDING: RefusalWording = {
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
    "bad_option.unclear": lambda d: msg("{given} can mean more than one thing.", given=quoted(d["given"])),
    "out_of_range.share": lambda d: msg(
        "{given} comes to {chips}, and this takes at least {least}.",
        given=quoted(d["given"]),
        chips=chips(d["amount"]),
        least=d["least"],
    ),
    "too_late.forgotten": lambda d: msg("I no longer have that question. Send the command again."),
    "bad_option.duration": lambda d: msg(
        "{given} is not a length of time. Write it like 90s, 5m, 2h or 1d12h.", given=quoted(d["given"])
    ),
    "bad_option.choice": lambda d: msg(
        "{option} must be one of: {choices}.",
        option=Code(d["option"]),
        choices=Joined([Code(choice) for choice in d["choices"]]),
    ),
    "bad_option.timezone": lambda d: msg(
        "{given} is not a time zone that I know. Name a large city, or write it like UTC+3.",
        given=quoted(d["given"]),
    ),
    "bad_option.role": lambda d: msg("Mention the role or give its id, or write none."),
    "bad_option.attach": lambda d: msg("Attach the file itself. I open no paths or links."),
    "bad_option.no_file": lambda d: msg("{given} is not a file that I can read.", given=Code(d["given"])),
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
    "out_of_range.supply": lambda d: msg(
        "This hall has reached its limit of {most}. A manager must take some back first.",
        most=chips(d["most"]),
    ),
    "too_long": lambda d: msg("That is too long. Keep a command within {most} characters.", most=d["most"]),
    "too_long.option": lambda d: msg(
        "{option} is too long. Keep it within {most} characters.", option=Code(d["option"]), most=d["most"]
    ),
    "ambiguous_match": lambda d: msg("More than one match fits. Which do you mean?"),
    "not_allowed": lambda d: msg("Only those who manage this server or group can do that."),
    "not_allowed.chat_only": lambda d: msg("That can be done only in the chat."),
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
    "not_allowed.barred_until": lambda d: msg(
        "A manager has barred you from this hall's games until {when}. Your chips are still yours.",
        when=When(d["at"]),
    ),
    "not_allowed.barred": lambda d: msg(
        "A manager has barred you from this hall's games. Your chips are still yours."
    ),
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
    "not_allowed.rules_missing": lambda d: msg(
        "That game is not working just now. A manager can end its matches, with refunds, by {void}.",
        void=Code("/admin void"),
    ),
    "try_again.platform": lambda d: msg("I could not check who you are in the group. Please try again."),
    "try_again.in_doubt": lambda d: msg(
        "I lost touch with my records, and that may have gone through. Please check before you repeat it."
    ),
    "try_again.resetting": lambda d: msg("Every wallet here is being reset. Try again in a minute."),
    "try_again.retired": lambda d: msg("Your wallet has just moved. Please try again."),
    "no_such_code": lambda d: msg("That code is wrong, used or expired. Get a new one, and try again."),
    "bad_option.must_play_first": lambda d: msg("They must use {play} themselves first.", play=Code("/play")),
    "slow_down.guessing": lambda d: msg(
        "That is too many codes. You can try again: {when}.", when=When(d["at"])
    ),
    "too_late.old_button": lambda d: msg("That button is too old to use. Send its command again."),
    "slow_down.own_share": lambda d: msg(
        "That takes a lot of work, and you have had your share for now. You can try again: {when}.",
        when=When(d["at"]),
    ),
    "slow_down.halls_share": lambda d: msg(
        "That takes a lot of work, and this hall has had its share for now. You can try again: {when}.",
        when=When(d["at"]),
    ),
    "slow_down.own_queue": lambda d: msg("I am still making what you asked for before. Wait for that first."),
    "slow_down.queue": lambda d: msg(
        "That takes a lot of work, and many are waiting already. Try again in a few minutes."
    ),
    "too_long.record": lambda d: msg(
        "That match has too many moves for me to check. The most is {most}.", most=d["most"]
    ),
    "too_long.costly": lambda d: msg("That takes more time or memory than I can give it."),
    "slow_down": lambda d: msg("That is too fast for me. Wait a moment and try again."),
    "refused_before": lambda d: msg("That was refused a moment ago, so nothing changed. Please try again."),
    "try_again": lambda d: msg("I can't reach my records just now. Please try again in a moment."),
}


def refusal_text(refusal: Refusal, own: RefusalWording | None = None) -> Text:
    """What a refusal says. `own` is the features' wording, which comes before the shared one."""
    wording = {**WORDING, **(own or {})}
    word = wording.get(f"{refusal.code}.{refusal.why}") or wording.get(refusal.code)
    # A game may raise one of our codes without the details that our sentence needs.
    with suppress(KeyError):
        if word:
            return word(refusal.details)
    return msg("That was refused: {code}.", code=Code(refusal.code))


def refusal_card(refusal: Refusal, call: Call) -> Card:
    command, features = declared(call), call.services[Features]
    owner = features.owner(command.name) if command else None
    lines = [refusal_text(refusal, features.refusals_for(command.name if command else ""))]
    buttons = []
    if command and refusal.code == "ambiguous_match" and "matches" in refusal.details:
        option = refusal.details.get("option", "match")
        names = dict(zip(refusal.details["matches"], refusal.details.get("names", ()), strict=False))
        choices = [
            Button(
                Joined([names[match], match], " ") if match in names else match,
                command.name,
                {**call.carried(), option: match},
                replaces=True,
                once=call.token,
                formerly=[match],
            )
            for match in refusal.details["matches"]
        ]
        buttons = [button for button in choices if fits(button, call.services[Commands])]
        if not buttons:
            named = Joined([Code(f"{option}:{match}") for match in refusal.details["matches"]])
            lines.append(msg("Send it again with one of: {matches}", matches=named))
    elif owner and (remedy := owner.remedies.get(f"{refusal.code}.{refusal.why}")) and _knows_match(call):
        buttons.append(Button(*remedy, call.carried("match"), replaces=True))
    elif command and refusal.why == "secret":
        buttons.append(Button(msg("Choose in private"), command.name, call.carried(), style="primary"))
    elif command and refusal.code == "bad_option" and not command.hidden:
        lines.append(msg("Use it like this: {usage}", usage=Code(command.usage)))
    return Card(
        lines, buttons=rows(buttons), match=call.values.get("match"), refusal=refusal.code, private=True
    )


def _knows_match(call: Call) -> bool:
    """Whether a remedy's button can be made: the command has its match, or takes none."""
    command = declared(call)
    return bool(call.given("match") or (command and all(each.name != "match" for each in command.options)))
