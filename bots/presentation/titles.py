"""Shows the title that a player wears beside their name."""

from collections.abc import Mapping, Sequence

from bots.presentation.text import Bold, Joined, Sentence, Text, Who, msg
from core.frozen import replace


def title_text(name: str, season: int | None) -> Text:
    return name or msg("Champion of season {number}", number=season or 0)


def quoted_title(title: Text) -> Text:
    return Joined(["«", title, "»"], "")


def with_titles(lines: Sequence[Text], titles: Mapping[str, Text]) -> list[Text]:
    """The lines, with each player's title where they are first named, unless that is a call to them."""
    unshown = dict(titles)

    def titled(text: Text) -> Text:
        match text:
            case Who(player, ping=False) if player in unshown:
                return Joined([text, quoted_title(unshown.pop(player))], " ")
            case Bold():
                return Bold(titled(text.text))
            case Joined():
                return replace(text, parts=[titled(part) for part in text.parts])
            case Sentence():
                return replace(text, values={name: titled(value) for name, value in text.values.items()})
        return text

    return [titled(line) for line in lines]
