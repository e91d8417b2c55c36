"""Uploaded photos and documents, which the bot may send again by file id."""

from dataclasses import dataclass
from io import BytesIO

from PIL import Image

from .errors import violation
from .wire import Upload

MAX_BYTES = {"photo": 10 * 2**20, "document": 50 * 2**20, "animation": 50 * 2**20}
MAX_DOWNLOAD_BYTES = 20 * 2**20
PHOTO_SIDES_TOGETHER = 10_000
PHOTO_RATIO = 20


@dataclass(frozen=True)
class File:
    id: str
    kind: str
    name: str
    data: bytes
    dimensions: tuple[int, int] | None

    def to_json(self):
        common = {"file_id": self.id, "file_unique_id": f"unique-{self.id}", "file_size": len(self.data)}
        if self.kind == "photo":
            width, height = self.dimensions
            return [{**common, "width": width, "height": height}]
        if self.kind == "animation":
            common |= {"width": self.dimensions[0], "height": self.dimensions[1], "duration": 1}
        return {**common, "file_name": self.name}


class Files:
    def __init__(self):
        self._by_id = {}

    def from_person(self, name, data):
        file = File(f"file-{len(self._by_id) + 1}", "document", name, data, None)
        self._by_id[file.id] = file
        return file

    def downloadable(self, name):
        if len(self._by_id[name].data) > MAX_DOWNLOAD_BYTES:
            raise violation("file is too big")
        return self._by_id[name]

    def resolve(self, kind, source):
        """The file for a new upload or a known file id. URLs are never fetched."""
        if not isinstance(source, Upload):
            file = self._by_id.get(source)
            if file is None or file.kind != kind:
                raise violation("wrong file identifier/HTTP URL specified", repr(source))
            return file
        if not source.data:
            raise violation("file must be non-empty")
        if len(source.data) > MAX_BYTES[kind]:
            raise violation(f"file of size {len(source.data)} bytes is too big for a {kind}")
        dimensions = _photo_dimensions(source.data) if kind != "document" else None
        file = File(f"file-{len(self._by_id) + 1}", kind, source.filename, source.data, dimensions)
        self._by_id[file.id] = file
        return file


def _photo_dimensions(data):
    try:
        with Image.open(BytesIO(data)) as image:
            sides = image.size
    except OSError:
        raise violation("IMAGE_PROCESS_FAILED", "the photo is not an image") from None
    if sum(sides) > PHOTO_SIDES_TOGETHER or max(sides) > PHOTO_RATIO * min(sides):
        raise violation("PHOTO_INVALID_DIMENSIONS", str(sides))
    return sides
