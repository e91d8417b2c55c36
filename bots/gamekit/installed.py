"""Finds and loads the games that are installed."""

from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points

from bots.dispatch.feature import Feature
from bots.gamekit.checks import first_fault
from bots.gamekit.plugin import Plugin
from bots.settings.model import BadSettings

PACKAGE, ENTRY_POINT = "playhall", "playhall.games"


class BadPlugin(BadSettings):
    """An installed game that cannot be loaded, which stops Playhall from starting."""

    def __init__(self, point: EntryPoint, fault: str) -> None:
        super().__init__(
            f"Cannot load the game {point.value} from the package {_package(point)}: {fault}. "
            "Mend or uninstall that package."
        )


def load_plugins(
    own: tuple[Feature, ...], on_fault: Callable[[BadPlugin], None] | None = None
) -> list[Plugin]:
    """Every game, checked against Playhall's `own` features.

    Ours come first, so that a clash is blamed on the newcomer. With `on_fault`, another package's game that
    cannot be loaded is reported to it and left out.
    """
    points = sorted(entry_points(group=ENTRY_POINT), key=lambda each: (_package(each) != PACKAGE, each.name))
    plugins: list[Plugin] = []
    packages: dict[str, str] = {}
    for point in points:
        try:
            plugin = _load(point, own)
            if plugin.name in packages:
                raise BadPlugin(point, f"{packages[plugin.name]} already has a game named {plugin.name!r}")
        except BadPlugin as fault:
            if on_fault is None or _package(point) == PACKAGE:
                raise
            on_fault(fault)
            continue
        packages[plugin.name] = _package(point)
        plugins.append(plugin)
    return plugins


def _load(point: EntryPoint, own: tuple[Feature, ...]) -> Plugin:
    try:
        plugin: Plugin = point.load()
        fault = first_fault(plugin, own) if isinstance(plugin, Plugin) else "it is not a bots.api.Plugin"
    except Exception as error:  # Another package's code can fail in any way.
        raise BadPlugin(point, f"{type(error).__name__}: {error}") from error
    if fault:
        raise BadPlugin(point, fault)
    return plugin


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module
