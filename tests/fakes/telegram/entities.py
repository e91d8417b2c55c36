"""Message entities: UTF-16 arithmetic, and the ones Telegram finds in plain text by itself."""

import re

VERBATIM = ("code", "pre")
DETECTED = {
    "bot_command": re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])"),
    "mention": re.compile(r"(?<!\w)@[A-Za-z0-9_]{2,32}(?!\w)"),
}


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


def end_of(entity):
    return entity["offset"] + entity["length"]


def covered_text(text, entity):
    return text.encode("utf-16-le")[2 * entity["offset"] : 2 * end_of(entity)].decode("utf-16-le")


def entity_at(kind, text, start, end, **extra):
    """An entity over `text[start:end]`."""
    offset, length = utf16_length(text[:start]), utf16_length(text[start:end])
    return {"type": kind, "offset": offset, "length": length, **extra}


def finish(text, entities):
    """Do what Telegram does to every text: trim it, then add commands and @mentions."""
    trimmed = text.strip(" \n")
    shift = len(text) - len(text.lstrip(" \n"))
    size = utf16_length(trimmed)
    kept = []
    for entity in entities:
        start, end = max(entity["offset"] - shift, 0), min(end_of(entity) - shift, size)
        if start < end:
            kept.append({**entity, "offset": start, "length": end - start})

    verbatim = [entity for entity in kept if entity["type"] in VERBATIM]
    for kind, pattern in DETECTED.items():
        for match in pattern.finditer(trimmed):
            found = entity_at(kind, trimmed, *match.span())
            if not any(_overlap(found, block) for block in verbatim):
                kept.append(found)
    return trimmed, sorted(kept, key=lambda entity: (entity["offset"], -entity["length"]))


def _overlap(first, second):
    return first["offset"] < end_of(second) and second["offset"] < end_of(first)
