"""The files that people send."""

import telegram

from bots.dispatch.requests import Upload
from bots.platforms.telegram.failures import translated

FETCH_SECONDS = 60


def attached(message: telegram.Message) -> Upload | None:
    """The document that a message has, or that it replies to."""
    document = message.document or (message.reply_to_message.document if message.reply_to_message else None)
    if document is None:
        return None

    async def read() -> bytes:
        with translated():
            file = await document.get_file(read_timeout=FETCH_SECONDS)
            return bytes(await file.download_as_bytearray(read_timeout=FETCH_SECONDS))

    return Upload(document.file_size or 0, read)
