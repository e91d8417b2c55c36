"""Lets anyone check that a match was fair, and says what that proves."""

from bots.dispatch.call import Call
from bots.dispatch.commands import Commands
from bots.gamekit.contests import Editions, editions
from bots.gamekit.plugin import Games
from bots.gamekit.verification import check_record, fairness_lines
from bots.presentation.cards import Card
from bots.presentation.text import Code, msg
from core.machines.refusals import Refusal
from core.matches.match import match_ref


def help_card(commands: Commands) -> Card:
    lines = [
        msg(
            "Each round's luck is fixed before anyone acts, and its card shows a hash of it: the commitment."
        ),
        msg("The draws mix that secret with all sealed choices, so no player can predict or steer them."),
        msg(
            "Afterwards the secret is published. {verify} replays the match and gives you its record.",
            verify=Code("/verify"),
        ),
        msg("What remains: whoever runs this bot holds its key, so they could peek and, by playing, steer."),
    ]
    return Card(lines, msg("How you know it is fair"))


ROUNDS_SHOWN = 3


async def verify(call: Call) -> Card:
    if found := await editions(call.services, call.hall, call["match"], limit=2):
        return await _verify_contest(call, found)
    snapshot = await call.services.engine.current(call.hall, match_ref(call["match"]))
    if snapshot is None:
        raise Refusal("no_such_match", id=call["match"])
    with call.waiting_long():
        checked = await check_record(call.services, snapshot, call.payer)
    game = call.services[Games][snapshot.machine.name]
    rounds = [each for each in checked.rounds if call["turn"] in (None, each["round"])]
    if not rounds:
        numbers = [each["round"] for each in checked.rounds] or [0]
        raise Refusal("out_of_range", option="turn", least=min(numbers), most=max(numbers))
    filename, content = checked.file
    return Card(
        fairness_lines(checked, rounds[-ROUNDS_SHOWN:], game.round_name, filename),
        title=msg("Fairness of {match}", match=snapshot.ref.id),
        files={filename: content},
        data=snapshot.view(None) | {"verified": checked.fault is None, "rounds": rounds},
        match=snapshot.ref.id,
    )


async def _verify_contest(call: Call, found: Editions) -> Card:
    """Check the latest of these editions that is over. Until then, all of one depends on its secret."""
    contest = found.contest
    loaded = [await call.services.engine.current(call.hall, ref) for ref in found.refs]
    snapshot = next((each for each in loaded if each and not each.is_live), None)
    if snapshot is None:
        raise Refusal("too_early", "contest") if any(loaded) else Refusal("no_such_match", id=call["match"])
    with call.waiting_long():
        checked = await check_record(call.services, snapshot, call.payer)
    filename, content = checked.file
    return Card(
        fairness_lines(checked, checked.rounds, lambda number: contest.title, filename),
        title=msg("Fairness of {match}", match=contest.edition(snapshot.ref)),
        files={filename: content},
        data=snapshot.view(None) | {"verified": checked.fault is None, "rounds": checked.rounds},
    )
