"""Text as people save and paste it: decoding a file, and dropping the marks that nobody can see."""

import math

from charset_normalizer import from_bytes

# Phones and copying add these: a soft hyphen, zero-width spaces and joiners, and marks of direction.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\ufeff"
JOINERS = "\u200c\u200d"  # Part of the spelling in emoji, and in Persian and Indic names.

UNICODE = ["utf_8", "utf_16", "utf_32"]  # The last two with a byte order mark.
UNMARKED = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
CODE_PAGES = ["cp1252", "cp1251"]  # What Windows calls ANSI, in the languages that Playhall speaks.


class NotText(ValueError):
    """A file is in no encoding that was allowed."""

    def __init__(self, content: bytes) -> None:
        self.line = content.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
        super().__init__(f"not UTF-8 at line {self.line}")


def decode_file(content: bytes, *, guess_code_page: bool = False) -> str:
    """The text of a file saved as UTF-8, 16 or 32, with a byte order mark or without. Raises `NotText`.

    Use `guess_code_page` only where a wrong letter would be seen and do no harm: not for a path or a secret.
    """
    # Left to itself, the library takes some short UTF-8 for other encodings, and keys and emoji for no text.
    is_wide = b"\0" in content[:4]
    allowed = UNICODE + (UNMARKED if is_wide else CODE_PAGES if guess_code_page else [])
    readings = from_bytes(content, cp_isolation=allowed, threshold=math.inf, preemptive_behaviour=False)
    if not readings:
        raise NotText(content)
    return str(min(readings, key=lambda reading: is_wide or reading.encoding != "utf_8"))


def without_invisible(text: str, *, keep: str = "") -> str:
    """Pasted text without the `INVISIBLE` marks, but for those to `keep`."""
    return text.translate({ord(mark): None for mark in INVISIBLE if mark not in keep})
