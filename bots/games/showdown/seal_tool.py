"""`playhall seal`: seals a plan on the player's own machine."""

import json
import secrets
from typing import Annotated

import typer

from bots.api import Refusal, Words, refusal_text
from bots.games.showdown import timelock
from bots.games.showdown.options import tidy
from bots.games.showdown.refusals import WORDING
from core.games.showdown import plans, sealing
from core.games.showdown.rule_data import GAME, SEALING


def seal(
    plan: Annotated[str, typer.Argument(help="Like 1f:ahead,9f:1:0, or pass.")],
    match: Annotated[str, typer.Option(help="The match's id.")],
    turn: Annotated[int, typer.Option(min=1, max=GAME["max_max_turns"])],
    seat: Annotated[int, typer.Option(min=0, max=GAME["max_players"] - 1, help="Your seat, from 0.")],
    lock_round: Annotated[
        int | None, typer.Option("--round", min=1, max=2**63, help="The match's lockRound.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Seal a showdown plan offline, so that not even the bot's operator can read it.

    /showdown commit, with no options, gives this command with the numbers filled in.
    """
    try:
        plan = plans.canonical(plans.parse(tidy(plan)))
    except Refusal as refusal:
        raise typer.BadParameter(Words().plain(refusal_text(refusal, WORDING)), param_hint="PLAN") from None
    match, salt, locked = match.strip().lower(), secrets.token_hex(SEALING["salt_bytes"]), sealing.NO_COPY
    if lock_round is not None and timelock.library():
        locked = timelock.lock(salt, plan, lock_round)
    else:
        needs = "--round" if lock_round is None else "the extra playhall[timelock]"
        typer.echo(
            f"Without {needs} there is no timelocked copy: reveal the plan yourself, or miss the turn.",
            err=True,
        )
    digest, where = sealing.plan_hash(match, turn, seat, salt, plan), f"turn:{turn} match:{match}"
    if as_json:
        typer.echo(json.dumps({"hash": digest, "salt": salt, "plan": plan, "locked": locked}))
        return
    typer.echo(f"Send this now:\n\n/showdown commit hash:{digest} locked:{locked} {where}\n")
    typer.echo("Keep this secret until you are asked to reveal. A plan that is not legal counts as a miss.\n")
    typer.echo(f"/showdown reveal salt:{salt} plan:{plan or 'pass'} seat:{seat} {where}")
