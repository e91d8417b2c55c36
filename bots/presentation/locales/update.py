"""Brings the catalogues into step with the source, and starts any that are named: `make words ARGS=de`."""

import sys

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bots.presentation.locales import FOLDER, languages

SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]


def in_source() -> Catalog:
    """Every sentence in the source."""
    found = Catalog()
    for _path, _line, sentence, _comments, context in extract_from_dir(
        FOLDER.parent.parent,
        SOURCES,
        {"**.html": {"silent": "false"}},
        {"msg": None, "nmsg": (1, 2), "cmsg": ((1, "c"), 2), "_": None},
    ):
        found.add(sentence, context=context)
    return found


def update(language: str) -> int:
    """Returns how many sentences are left to translate."""
    path, catalogue = FOLDER / f"{language}.po", Catalog(language, project="Playhall", fuzzy=False)
    if path.exists():
        with path.open("rb") as source:
            catalogue = read_po(source)
    catalogue.update(in_source(), no_fuzzy_matching=True, update_creation_date=False)
    for message in catalogue:
        message.flags.discard("python-format")  # A guess, wherever there is a per cent sign.
    with path.open("wb") as target:
        write_po(target, catalogue, width=0, ignore_obsolete=True, no_location=True, sort_output=True)
    return sum(not (all(each.string or [""]) if each.pluralizable else each.string) for each in catalogue)


if __name__ == "__main__":
    for each in sys.argv[1:] or languages()[1:]:
        print(f"{each}: {update(each)} to translate")
