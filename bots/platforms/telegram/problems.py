"""What Telegram may refuse without stopping play, and each remedy."""

from bots.dispatch.problems import ProblemKind

MENU = ProblemKind(
    "menu",
    "The command menu could not be set. Commands can still be typed, and buttons work.",
    "Playhall keeps trying. If it lasts, remove any game that you added, or report the reason given.",
)
CONFLICT = ProblemKind(
    "conflict",
    "Another program polls with TELEGRAM_TOKEN, or has given it a webhook, so Playhall gets no updates.",
    "Stop that program, or give Playhall a bot of its own.",
)
POSTING = ProblemKind(
    "posting",
    "The bot cannot post here, so cards and results are lost.",
    "Let it send messages there, and reopen the topic if it is closed.",
)
PICTURES = ProblemKind(
    "pictures",
    "Cards are posted without their pictures.",
    "Let the bot send photos there, or make it an admin.",
)
FILES = ProblemKind(
    "files", "Records cannot be posted.", "Let the bot send files there, or make it an admin."
)
FILMS = ProblemKind("films", "Films cannot be posted.", "Let the bot send GIFs there, or make it an admin.")
DELETION = ProblemKind(
    "deletion",
    "A message could not be deleted: an old card, or a secret move typed in the group.",
    "Make the bot an admin who may delete messages. A card over 48 hours old stays in any case.",
)
CONTENT = ProblemKind(
    "content", "A message was refused as it was, and went out in a plainer form.", "Report the reason given."
)
UNANSWERED = ProblemKind(
    "unanswered",
    "Telegram did not answer a message. It has most likely arrived, so it was not sent again.",
    "If this is frequent, check this machine's connection and any proxy.",
)
OLD_SERVER = ProblemKind(
    "old_server",
    "The Bot API server has no ephemeral messages, so players get private answers in their private chats.",
    "Update the server at PLAYHALL_TELEGRAM_API_URL to Bot API 10.3 or later.",
)
EPHEMERAL_LIMIT = ProblemKind(
    "ephemeral_limit",
    "Ephemeral messages met a flood limit, so private answers went to private chats for ten minutes.",
    "If this is frequent, report it.",
)
