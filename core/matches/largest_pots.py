"""Which of a hall's running matches of one game is the largest, so that a new leader can be told."""

from dataclasses import field
from typing import TypedDict

from core.frozen import frozen
from core.machines.machine import Context, Due, Machine, Move, Ref, Step, View

NOW_LARGEST = "now_largest"


def leaders_ref(hall: str, game: str) -> Ref:
    return Ref("leaders", f"{hall}.{game}")


@frozen
class Leaders:
    sizes: dict[str, int] = field(default_factory=dict)
    largest: str | None = None


class Size(TypedDict):
    match: str
    size: int  # 0 once it has ended.


class LeadersMachine(Machine[Leaders]):
    name = "leaders"
    state_type = Leaders

    def apply(self, state: Leaders | None, move: Move, context: Context) -> Step[Leaders]:
        args = move.read(Size)
        before, match = state or Leaders(), args["match"]
        sizes = {name: size for name, size in {**before.sizes, match: args["size"]}.items() if size}
        largest = max(sizes, key=lambda name: (sizes[name], name == before.largest), default=None)
        # Being the only one, or being left as the largest, is no news.
        overtook = largest == match and before.largest not in (None, match)
        sends = [Due(Move(NOW_LARGEST), to=Ref("match", match))] if overtook else []
        return Step(Leaders(sizes, largest), sends=sends)

    def view(self, state: Leaders, viewer: str | None) -> View:
        return {"largest": state.largest}
