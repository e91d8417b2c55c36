from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from bots.platforms.console.running import _Completer
from bots.presentation.text import Words, msg

RUSSIAN = Words("ru")


async def test_completion_and_refusals_are_in_the_halls_language_from_the_start(console):
    await console.line("/admin set language ru")
    await console.line("/play")
    await console.restart()

    def offered(typed):
        found = _Completer(console.session).get_completions(Document(typed), CompleteEvent())
        return {each.text: each.display_meta_text for each in found}

    assert offered("/play") == {"/play": RUSSIAN.plain(msg("Pick a game or join an open table"))}
    assert RUSSIAN.plain(msg("Race bots")) in offered("press гон")
    assert "no such button" not in (await console.line("press nothing")).text
