"""Commands for plans that a player seals on their own machine."""

from bots.api import Call, Card, Code, Command, Option, Outcome, Refusal, Text, msg, nmsg, parse_whole
from bots.games.showdown import timelock
from bots.games.showdown.options import FIGHT, TURN, turn_given
from bots.games.showdown.views import fight_view
from core.games.showdown.moves import Commit, Reveal, RevealMany


async def commit(call: Call) -> Card | Outcome:
    if not call.given("hash", "locked"):
        return await _instructions(call)
    locked = call["locked"] or ""
    args = Commit(hash=call["hash"] or "", locked=locked)
    if (number := timelock.round_of(locked)) is not None:
        args["locked_to"] = number
    return await call.play("commit", **args | turn_given(call))


async def reveal(call: Call) -> Outcome:
    """Reveal one plan or several. Each is taken exactly as it is typed, because that is what was hashed."""
    view = await fight_view(call, call["match"])
    if view["phase"] == "planning" and view["awaited"] != [call.player]:
        call.refuse_if_overheard()  # Others could still plan against it.
    seats, salts = call["seat"] or "", call["salt"]
    written = ";".join("" if plan.lower() == "pass" else plan for plan in (call["plan"] or "").split(";"))
    if ";" in seats + salts + written:
        return await call.play(
            "reveal_many", **RevealMany(seats=seats, salts=salts, plans=written, **turn_given(call))
        )
    seat = parse_whole(seats) if seats else None
    args = Reveal(seat=-1 if seats and seat is None else seat, salt=salts, plan=written, **turn_given(call))
    return await call.play("reveal", **args)


async def receipt(call: Call, outcome: Outcome) -> Card:
    assert outcome.ref is not None
    count = sum(event.name == "revealed" for event in outcome.events)
    lines: dict[str, Text] = {
        "commit": msg("🔒 Your hash is committed. Keep the salt and plan: you will be asked to reveal them."),
        "reveal": msg("The plan is revealed."),
        "reveal_many": nmsg("{n} plan was revealed.", "{n} plans were revealed.", count),
    }
    return Card([lines[outcome.move]]).about(await fight_view(call, outcome.ref.id))


async def _instructions(call: Call) -> Card:
    view = await fight_view(call, call["match"], as_player=True)
    if view["phase"] != "planning":
        raise Refusal("wrong_phase", "finished" if view["phase"] == "cancelled" else view["phase"])
    if "ownSeat" not in view:
        raise Refusal("not_seated")
    command = (
        f"playhall seal --match {view['id']} --turn {view['turn']} --seat {view['ownSeat']} "
        f"--round {view['lockRound']} PLAN"
    )
    lines: list[Text] = [
        msg("To keep your plan even from whoever runs this bot, run this on your own computer:"),
        Code(command),
        msg(
            "It prints the commands to send here. Most players just use {plan}.", plan=Code("/showdown plan")
        ),
    ]
    return Card(lines).about(await fight_view(call, view["id"]))


COMMANDS = [
    Command(
        "showdown commit",
        msg("Commit a plan that you sealed on your own computer"),
        commit,
        [
            Option("hash", msg("The hash that playhall seal printed")),
            Option("locked", msg("Its timelocked copy")),
            TURN,
            FIGHT,
        ],
        receipt=receipt,
        in_menu=False,
    ),
    Command(
        "showdown reveal",
        msg("Reveal a plan that you sealed, or several with ; between"),
        reveal,
        [
            Option("salt", msg("The salt that playhall seal printed"), required=True),
            Option("plan", msg("The plan, exactly as it was sealed")),
            Option("seat", msg("Its seat, from 0; yours, if left out")),
            TURN,
            FIGHT,
        ],
        receipt=receipt,
        in_menu=False,
        sometimes_secret=True,
    ),
]
