"""What Discord may refuse without stopping play, and each remedy."""

from bots.dispatch.problems import ProblemKind

COMMANDS = ProblemKind(
    "commands",
    "The slash commands could not be registered. Those registered earlier, and all buttons, still work.",
    "Playhall keeps trying. If it lasts, remove any game that you added, or report the reason given.",
)
IDENTIFIES = ProblemKind(
    "identifies",
    "The bot has connected so often that it now waits between tries, or Discord would reset its token.",
    "Find in the log why it keeps restarting, and stop any other program that uses the token.",
)
POSTING = ProblemKind(
    "posting",
    "The bot cannot post here, so cards and results are lost.",
    "Give it View Channel and Send Messages there, unless the channel is gone.",
)
EMBEDS = ProblemKind("embeds", "Cards are posted as plain text.", "Give the bot Embed Links there.")
FILES = ProblemKind("files", "Cards are posted without their pictures.", "Give the bot Attach Files there.")
THREADS = ProblemKind(
    "threads",
    "Tournaments' tables get no threads, and are played in the channel itself.",
    "Give the bot Create Public Threads and Send Messages in Threads there.",
)
ONE_THREAD = ProblemKind(
    "one_thread",
    "A tournament's table did not get or keep its thread, and is played in the channel itself.",
    "Leave tables' threads unlocked. Discord also rations new ones, which passes by itself.",
)
DELETION = ProblemKind(
    "deletion",
    "An old card could not be deleted. Its buttons still work.",
    "Give the bot View Channel there.",
)
ROLE_MENTION = ProblemKind(
    "role_mention",
    "The role for cups was named, but its members were not notified.",
    "In the role's settings, allow anyone to mention it.",
)
CONTENT = ProblemKind(
    "content",
    "A message was refused as it was, and went out in a plainer form.",
    "Check the server's AutoMod rules and upload limit. If neither is the cause, report the reason given.",
)
