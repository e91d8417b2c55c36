import pytest

from core.plain_text import JOINERS, NotText, decode_file, without_invisible

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
TEXTS = [
    "",
    "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08\r\n",
    "PLAYHALL_DATA=/srv/José\r\n\u200bA=1\xa0\n",
    "# 🎲🎲 ───────────\nA=1\n",
    "# coding: latin-1\n# Настройки бота\n",
]


@pytest.mark.parametrize("guess", [False, True])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_unicode_is_read_exactly_however_unlike_prose_it_is(encoding, guess):
    assert [decode_file(text.encode(encoding), guess_code_page=guess) for text in TEXTS] == TEXTS


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("name,chips\nJosé Muñoz,100\n", "cp1252"), ("name,chips\nИван Петров,100\n", "cp1251")],
)
def test_a_code_page_is_guessed_only_if_asked_and_otherwise_its_line_is_named(text, encoding):
    assert decode_file(text.encode(encoding), guess_code_page=True) == text
    with pytest.raises(NotText, match="not UTF-8 at line 2"):
        decode_file(text.encode(encoding))


def test_invisible_marks_are_dropped_but_for_those_to_keep():
    pasted = "\ufeff\u202a12\u00ad3\u200b 👩\u200d🚀"
    assert (without_invisible(pasted), without_invisible(pasted, keep=JOINERS)) == (
        "123 👩🚀",
        "123 👩\u200d🚀",
    )
