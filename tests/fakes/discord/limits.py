"""Discord's documented limits. The spec misses several, and may be absent."""

import re
from collections import Counter

from .components import BUTTON, LABEL, ROW, TEXT_INPUT, of_type, walk

FILE_BYTES = 10 * 1024 * 1024


def message_problems(body, uploads):
    yield from _size("content", body.get("content"), 2000)
    yield from _size("nonce", str(body.get("nonce") or ""), 25)
    yield from _embed_problems(body.get("embeds") or [])
    yield from _row_problems(body.get("components") or [])
    yield from _size("files", uploads, 10)
    for upload in uploads.values():
        yield from _size(f"file {upload.filename}", upload.data, FILE_BYTES)
    mentions = body.get("allowed_mentions") or {}
    for kind in ("users", "roles"):
        yield from _size(f"allowed {kind}", mentions.get(kind), 100)
        if mentions.get(kind) and kind in (mentions.get("parse") or []):
            yield f"allowed_mentions both parses and lists {kind}"


def modal_problems(modal):
    components = modal.get("components") or []
    yield from _size("modal title", modal.get("title"), 45, least=1)
    yield from _size("modal custom_id", modal.get("custom_id"), 100, least=1)
    yield from _size("modal components", components, 5, least=1)
    yield from _custom_id_problems(components)
    for field in of_type(TEXT_INPUT, components) + of_type(LABEL, components):
        yield from _size("input label", field.get("label"), 45)
        yield from _size("placeholder", field.get("placeholder"), 100)


def choice_problems(choices):
    yield from _size("choices", choices, 25)
    for choice in choices:
        yield from _size("choice name", choice["name"], 100, least=1)


def command_problems(commands):
    yield from _size("commands", commands, 100)
    # Context menu entries have free-form names and no description.
    yield from _option_problems([command for command in commands if command.get("type", 1) == 1])
    for command in commands:
        yield from _size(f"/{command['name']} in all", _all_text(command), 8000)


def _descriptions(option):
    return [option.get("description"), *(option.get("description_localizations") or {}).values()]


def _all_text(option):
    """Of each description, only the longest translation counts."""
    choices = [f"{each['name']}{each['value']}" for each in option.get("choices") or []]
    longest = max(filter(None, _descriptions(option)), key=len, default="")
    return "".join([option["name"], longest, *choices, *map(_all_text, option.get("options") or [])])


def _option_problems(options):
    yield from _repeats("name", [option["name"] for option in options])
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield "required options must come first"
    for option in options:
        name, children = option["name"], option.get("options") or []
        if not re.fullmatch(r"[-\w]{1,32}", name) or name != name.lower():
            yield f"name {name!r} is not 1-32 lowercase word characters"
        for description in _descriptions(option):
            yield from _size(f"description of {name}", description, 100, least=1)
        yield from _size(f"options of {name}", children, 25)
        yield from choice_problems(option.get("choices") or [])
        yield from _option_problems(children)


def _embed_problems(embeds):
    yield from _size("embeds", embeds, 10)
    texts = []
    for embed in embeds:
        fields = embed.get("fields") or []
        yield from _size("embed fields", fields, 25)
        texts += [
            ("embed title", embed.get("title"), 256),
            ("embed description", embed.get("description"), 4096),
            ("embed footer", (embed.get("footer") or {}).get("text"), 2048),
            ("embed author", (embed.get("author") or {}).get("name"), 256),
            *(("field name", field.get("name"), 256) for field in fields),
            *(("field value", field.get("value"), 1024) for field in fields),
        ]
    for what, text, most in texts:
        yield from _size(what, text, most)
    yield from _size("all embed text", "".join(text or "" for _, text, _ in texts), 6000)


def _row_problems(rows):
    yield from _size("rows", rows, 5)
    for row in rows:
        if row["type"] != ROW:
            yield "top-level components must be rows (Components V2 is not modelled)"
            continue
        only_buttons = all(item["type"] == BUTTON for item in row["components"])
        yield from _size("row", row["components"], 5 if only_buttons else 1, least=1)
    for button in of_type(BUTTON, rows):
        yield from _size("button label", button.get("label"), 80, least=0 if button.get("emoji") else 1)
        if ("custom_id" in button) == ("url" in button):
            yield "a button needs either a custom_id or a url"
    yield from _custom_id_problems(rows)


def _custom_id_problems(components):
    custom_ids = [component["custom_id"] for component in walk(components) if "custom_id" in component]
    for custom_id in custom_ids:
        yield from _size("custom_id", custom_id, 100, least=1)
    yield from _repeats("custom_id", custom_ids)


def _repeats(what, values):
    return [f"{what} {value!r} is repeated" for value, count in Counter(values).items() if count > 1]


def _size(what, value, most, least=0):
    size = len(value or "")
    if not least <= size <= most:
        yield f"{what} has length {size}, outside {least}-{most}"
