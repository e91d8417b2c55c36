"""Expected failures: a refused request changes nothing and is worded later from its code."""

from typing import Any


class Refusal(Exception):
    """A move or request that the rules turn down, changing nothing.

    `code` is public and stable. `why` picks among a code's wordings; `details` fill them in.
    """

    def __init__(self, code: str, why: str = "", **details: Any) -> None:
        super().__init__(code)  # Details may be secret, so they stay out of tracebacks.
        self.code = code
        self.why = why
        self.details = details


def whole_number(option: str, value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise Refusal("out_of_range", option=option, least=least, most=most)
    return value
