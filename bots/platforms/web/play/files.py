"""The page, its scripts and the games' boards. They are the same for everyone, and are served from memory."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bots.features.web_play.commands import PLAY_PATH
from bots.gamekit.plugin import Games
from bots.platforms.web.play.labels import labels
from bots.presentation.text import Words, msg

HERE = Path(__file__).parent
TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def board_path(game: str) -> str:
    return f"{PLAY_PATH}/boards/{game}"


def read_files(games: Games) -> dict[str, tuple[bytes, str]]:
    """Each file's content and type, by its path on the site."""
    # The page needs the site's own files too, even when a crawler has used up the spectators' allowance.
    found = {f"/static/{path.name}": path for path in _served(HERE.parent / "static")}
    found |= {f"{PLAY_PATH}/static/{path.name}": path for path in _served(HERE / "static")}
    for name, game in games.items():
        if game.board:
            folder = game.board.folder
            found |= {
                f"{board_path(name)}/{path.relative_to(folder).as_posix()}": path for path in _served(folder)
            }
    return {address: (path.read_bytes(), TYPES[path.suffix]) for address, path in found.items()}


@cache
def page_html(language: str) -> bytes:
    """The empty page. It says nothing of any hall or player, so a link preview learns nothing."""
    templates = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
    words = Words(language)
    values = {
        "language": language,
        "words": labels(words),
        "title": words.plain(msg("Play on the board")),
        "no_script": words.plain(
            msg("This page needs JavaScript. Everything can also be played in the chat.")
        ),
    }
    return templates.get_template("play.html").render(values).encode()


def _served(folder: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if path.suffix in TYPES and path.is_file())
