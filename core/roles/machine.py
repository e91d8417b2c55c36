"""The roles that the bot has given one member, or owes them.

Each change is a notice in the outbox. Whoever delivers it does the task, which is harmless when repeated, and
reports back. A task that is never reported is asked for again.
"""

from collections.abc import Callable, Mapping
from dataclasses import field

from pydantic import TypeAdapter

from core.frozen import frozen, replace
from core.halls.acts import Act
from core.halls.state import hall_ref
from core.machines import ledger
from core.machines.machine import Context, Due, Event, Fact, Machine, Move, Notice, Step
from core.machines.refusals import Refusal
from core.players.heirs import BEQUEATH, INHERIT, Bequeath, Heir
from core.roles.holdings import (
    FOR_GOOD,
    ROLES,
    Claim,
    Failed,
    Fault,
    Holding,
    HoldingView,
    OrderRefunded,
    Report,
    RolesView,
    Task,
    Turn,
    Uncrown,
    extended,
    key_of,
)

TASK, FAILED = "role_task", "role_failed"
RETRY_SECONDS = 6 * 3600
MOST_TRIES = 120  # Thirty days.
_HOLDING = TypeAdapter(Holding)


@frozen
class Roles:
    """Once `is_closed`, each holding goes to the `heir` as soon as it has no task."""

    holdings: dict[str, Holding] = field(default_factory=dict)
    turns: int = 0
    is_closed: bool = False
    heir: Heir | None = None


class _Update:
    """Collects one move's effects."""

    def __init__(self, roles: Roles, context: Context) -> None:
        self.roles = roles
        self.context = context
        self.player = ROLES.owner(context.ref)
        self.wallet = ledger.wallet(context.hall, self.player)
        self.escrow = ledger.escrow(context.hall, context.ref)
        self.events: list[Event] = []
        self.transfers: list[ledger.Transfer] = []
        self.sends: list[Due] = []
        self.notices: list[Notice] = []
        self.facts: list[Fact] = []

    def step(self) -> Step[Roles]:
        return Step(self.roles, self.events, self.transfers, self.sends, self.notices, facts=self.facts)

    def awaiting(self, turn: Turn) -> Holding:
        holding = self.roles.holdings.get(turn["key"])
        if holding is None or holding.task is None or holding.turn != turn["turn"]:
            raise Refusal("too_late")
        return holding

    def keep(self, holding: Holding) -> None:
        self.roles = replace(self.roles, holdings=self.roles.holdings | {key_of(holding.offer): holding})

    def drop(self, holding: Holding) -> None:
        others = {key: each for key, each in self.roles.holdings.items() if key != key_of(holding.offer)}
        self.roles = replace(self.roles, holdings=others)

    def ask(self, holding: Holding, task: Task, tries: int = 0) -> None:
        self.roles = replace(self.roles, turns=self.roles.turns + 1)
        self.keep(replace(holding, task=task, turn=self.roles.turns, tries=tries))
        turn = Turn(key=key_of(holding.offer), turn=self.roles.turns)
        self.notices.append(Notice(holding.offer["channel"], Event(TASK, turn), reach="chat"))
        self.sends.append(Due(Move("retry", args=turn), self.context.now + RETRY_SECONDS))

    def settle(self, holding: Holding) -> None:
        """Keep a holding whose claims have changed, pass it on, or have its role taken back."""
        if not holding.is_wanted:
            if not holding.is_ours:
                self.drop(holding)
            elif holding.task != "take":
                self.ask(holding, "take")
        elif self.roles.heir and holding.task is None:
            self.drop(holding)
            self.sends += ROLES.to_heir(self.roles.heir, INHERIT, _HOLDING.dump_python(holding, mode="json"))
        else:
            self.keep(holding)

    def lapse_later(self, holding: Holding) -> None:
        if 0 < holding.until < FOR_GOOD:
            self.sends.append(Due(Move("lapse", args={"key": key_of(holding.offer)}), holding.until))

    def refund(self, holding: Holding) -> Holding:
        if order := holding.order:
            self.transfers += ledger.transfer(self.escrow, self.wallet, order["price"], "shop_refund")
            self.facts.append(OrderRefunded(self.context.hall, order["item"]))
        return replace(holding, order=None)

    def tell(self, holding: Holding, fault: Fault) -> None:
        """Say what went wrong, in the channel and in the admin log."""
        assert holding.task is not None
        failed = Failed(
            player=self.player,
            role=holding.offer["role"],
            task=holding.task,
            fault=fault,
            name=holding.order["name"] if holding.order else "",
            refund=holding.order["price"] if holding.order else 0,
        )
        self.events.append(Event(FAILED, failed))
        self.notices.append(Notice(holding.channel, self.events[-1], reach="chat"))
        logged = Move("act", args=Act(event=FAILED, data=dict(failed)), creates="hall")
        self.sends.append(Due(logged, to=hall_ref(self.context.hall)))


def _claim(update: _Update, move: Move) -> None:
    claim, roles = move.read(Claim), update.roles
    order, held = claim["order"], roles.holdings.get(key_of(claim["offer"]))
    if order and roles.is_closed:
        raise Refusal("try_again", "retired")
    if order and held and held.order:
        raise Refusal("wrong_phase", "role_on_its_way")
    if roles.is_closed and not held:
        update.sends += ROLES.to_heir(roles.heir, move.name, claim)
        return
    held = held or Holding(claim["offer"], claim["channel"])
    held = replace(held, offer=claim["offer"], channel=claim["channel"])
    if order:
        update.transfers += ledger.transfer(update.wallet, update.escrow, order["price"], "purchase")
    held = replace(held, order=order or held.order, season=claim["season"] or held.season)
    update.ask(held, "give" if held.is_ours else "check")


def _uncrown(update: _Update, move: Move) -> None:
    args = move.read(Uncrown)
    holding = update.roles.holdings.get(args["key"])
    if holding is None:
        update.sends += ROLES.to_heir(update.roles.heir, move.name, args)
    elif holding.season == args["season"]:
        update.settle(replace(holding, season=0))


def _lapse(update: _Update, move: Move) -> None:
    holding = update.roles.holdings.get(move.read(Turn)["key"])
    if holding is None or not 0 < holding.until <= update.context.now:
        raise Refusal("too_early")
    update.settle(replace(holding, until=0))


def _report(update: _Update, move: Move) -> None:
    report = move.read(Report)
    holding, fault = update.awaiting(report), report["fault"]
    if holding.task == "take":
        if fault in ("", "absent", "deleted"):
            update.drop(holding)
        elif holding.tries == 0:
            update.tell(holding, fault)
    elif fault:
        _not_given(update, holding, fault)
    elif holding.task == "check":
        update.ask(replace(holding, is_ours=True), "give")
    else:
        _given(update, holding)


def _given(update: _Update, holding: Holding) -> None:
    if order := holding.order:
        hall, heir = update.context.hall, update.roles.heir
        if heir and heir["hall"] != hall:
            update.transfers += ledger.passed_on(update.escrow, ledger.house(heir["hall"]), order["price"])
        else:
            update.transfers += ledger.transfer(update.escrow, ledger.house(hall), order["price"], "purchase")
        until = extended(holding.until, order["lasts"], update.context.now)
        holding = replace(holding, order=None, until=until)
        update.lapse_later(holding)
    update.settle(replace(holding, task=None))


def _not_given(update: _Update, holding: Holding, fault: Fault) -> None:
    # A champion who has the role anyway, or plays from another chat, is no news.
    if holding.order or fault not in ("held", "absent"):
        update.tell(holding, fault)
    season = holding.season if holding.is_ours else 0
    update.settle(replace(update.refund(holding), task=None, season=season))


def _retry(update: _Update, move: Move) -> None:
    holding = update.awaiting(move.read(Turn))
    assert holding.task is not None
    if holding.tries < MOST_TRIES:
        update.ask(holding, holding.task, holding.tries + 1)
    elif holding.task == "take":
        update.ask(holding, "take")  # Its delivery finds nothing to do, and clears what was kept for it.
        update.drop(holding)
    else:
        _not_given(update, holding, "no_answer")


def _bequeath(update: _Update, move: Move) -> None:
    heir = move.read(Bequeath)["heir"]
    update.roles = replace(update.roles, is_closed=True, heir=heir)
    for holding in update.roles.holdings.values():
        update.settle(holding if heir else replace(update.refund(holding), until=0, season=0))


def _inherit(update: _Update, move: Move) -> None:
    holding = _HOLDING.validate_python(move.args)
    if own := update.roles.holdings.get(key_of(holding.offer)):
        until, season = max(own.until, holding.until), own.season or holding.season
        holding = replace(own, until=until, season=season, is_ours=True)
    if update.roles.is_closed and not update.roles.heir:
        holding = replace(holding, until=0, season=0)
    update.lapse_later(holding)
    if holding.is_wanted and holding.task in ("check", "take"):
        update.ask(holding, "give")
    else:
        update.settle(holding)


MOVES: Mapping[str, Callable[[_Update, Move], None]] = {
    "claim_role": _claim,
    "uncrown": _uncrown,
    "lapse": _lapse,
    "report": _report,
    "retry": _retry,
    BEQUEATH: _bequeath,
    INHERIT: _inherit,
}


class RolesMachine(Machine[Roles]):
    name = ROLES.kind
    state_type = Roles

    def apply(self, state: Roles | None, move: Move, context: Context) -> Step[Roles]:
        update = _Update(state or Roles(), context)
        MOVES[move.name](update, move)
        return update.step()

    def view(self, state: Roles, viewer: str | None) -> RolesView:
        return RolesView(
            roles={
                key: HoldingView(
                    offer=each.offer, until=each.until, season=each.season, task=each.task, turn=each.turn
                )
                for key, each in state.holdings.items()
            }
        )

    def holds(self, state: Roles) -> int:
        return sum(each.order["price"] for each in state.holdings.values() if each.order)
