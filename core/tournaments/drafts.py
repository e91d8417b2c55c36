"""An organiser's answers so far, while they set up a tournament by buttons. A button cannot hold them all."""

from typing import TypedDict

from core.frozen import frozen
from core.machines.machine import Context, Data, Machine, Move, Ref, Step
from core.machines.refusals import Refusal


def draft_ref(hall: str, player: str) -> Ref:
    return Ref("draft", f"{hall}.{player}")


class DraftView(TypedDict):
    token: str  # Its buttons carry it, so that those of an earlier draft are known.
    answers: Data


class Answer(DraftView):
    """The one move. An answer of None is taken back."""

    is_first: bool


@frozen
class Draft:
    token: str
    answers: Data


class DraftMachine(Machine[Draft]):
    """One player's draft in one hall. A new one replaces it."""

    name = "draft"
    state_type = Draft

    def apply(self, state: Draft | None, move: Move, context: Context) -> Step[Draft]:
        args = move.read(Answer)
        if state is None or args["is_first"]:
            state = Draft(args["token"], {})
        if state.token != args["token"]:
            raise Refusal("too_late", "old_draft")
        answers = {
            name: value for name, value in (state.answers | args["answers"]).items() if value is not None
        }
        return Step(Draft(state.token, answers))

    def view(self, state: Draft, viewer: str | None) -> DraftView:
        return {"token": state.token, "answers": state.answers}
