"""The translations: one gettext `.po` file for each language beside English."""

import gettext
import io
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

FOLDER = Path(__file__).parent
ENGLISH = "en"
ADDED_FOLDERS: list[Path] = []  # For a child process to add as well.


@cache
def languages() -> tuple[str, ...]:
    return (ENGLISH, *sorted(path.stem for path in FOLDER.glob("*.po")))


def spoken(tag: str | None, otherwise: str = ENGLISH) -> str:
    """Our language for a platform's tag, such as `es` for `es-419`."""
    language = (tag or "").replace("_", "-").partition("-")[0].lower()
    return language if language in languages() else otherwise


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    return gettext.NullTranslations() if language == ENGLISH else _compiled(FOLDER / f"{language}.po")


@cache
def add_catalogues(folder: Path) -> None:
    """Take another package's translations, such as `es.po`, for the sentences that ours lack."""
    ADDED_FOLDERS.append(folder)
    for language in languages()[1:]:
        if (path := folder / f"{language}.po").exists():
            catalogue(language).add_fallback(_compiled(path))


def _compiled(path: Path) -> gettext.GNUTranslations:
    """Compiled on first use, so that no built file can fall behind its source."""
    compiled = io.BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def native_name(language: str) -> str:
    return (Locale.parse(language).display_name or language).capitalize()
