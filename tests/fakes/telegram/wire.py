"""Turn an HTTP request into Bot API parameters."""

import json
from typing import NamedTuple

from aiohttp import web

# Forms carry no types. These stay as sent, so that a message saying "42" is not read as a number.
TEXT_FIELDS = {
    "business_connection_id",
    "callback_query_id",
    "caption",
    "inline_message_id",
    "message_effect_id",
    "text",
}


class Upload(NamedTuple):
    filename: str
    data: bytes


async def read_request(request):
    """Return the parameters, and the uploads that they refer to by `attach://` address."""
    if request.content_type == "application/json":
        return await request.json(), {}
    fields = {**request.query, **await request.post()}
    texts = {name: value for name, value in fields.items() if isinstance(value, str)}
    params = {name: _decode(name, value) for name, value in texts.items()}
    attachments = {}
    for name, part in fields.items():
        if isinstance(part, web.FileField):
            with part.file as file:
                upload = Upload(part.filename, file.read())
            address = f"attach://{name}"
            if any(address in text for text in texts.values()):
                attachments[address] = upload
            else:
                params[name] = upload
    return params, attachments


def _decode(name, value):
    if name in TEXT_FIELDS:
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value
