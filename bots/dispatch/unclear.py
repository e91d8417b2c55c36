"""The refusal of input that can mean more than one thing."""

from collections.abc import Mapping, Sequence
from typing import Any

from bots.presentation.text import Text, quoted
from core.frozen import frozen
from core.machines.refusals import Refusal


@frozen
class Reading:
    """One thing that may have been meant: a label for it, and the options that would say it plainly."""

    label: Text
    options: Mapping[str, str]


class Unclear(Refusal):
    """Its answer names each of the `readings`, with a button that runs the command in that way."""

    def __init__(self, readings: Sequence[Reading], why: str = "unclear", **details: Any) -> None:
        super().__init__("bad_option", why, **details)
        self.readings = readings

    def with_readings(self, readings: Sequence[Reading]) -> "Unclear":
        return Unclear(readings, self.why, **self.details)


def labelled(choices: Sequence[Mapping[str, str]]) -> list[Reading]:
    """Readings of a whole line, each labelled by what sets it apart, as `stake:5m` and `timeout:5m` are."""

    def label(options: Mapping[str, str]) -> Text:
        own = [name for name in options if any(other.get(name) != options[name] for other in choices)]
        return quoted(" ".join(f"{name}:{options[name]}" for name in own or options))

    return [Reading(label(options), options) for options in choices]
