"""The page's own few words. Its scripts hold none."""

from bots.presentation.text import Words, msg

LABELS = {
    "hall": msg("The hall"),
    "signOut": msg("Sign out"),
    "waiting": msg("Waiting for you"),
    "running": msg("Your matches"),
    "close": msg("Close"),
    "send": msg("Send"),
    "cancel": msg("Cancel"),
    "answer": msg("For you alone"),
    "smallPrint": msg("Small print"),
    "loading": msg("Loading…"),
    "offline": msg("The connection is lost. Trying again…"),
    "unsent": msg("I got no answer. Check whether that went through before you repeat it."),
}


def labels(words: Words) -> dict[str, str]:
    return {name: words.plain(label) for name, label in LABELS.items()}
