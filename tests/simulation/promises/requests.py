import asyncio
from contextvars import ContextVar

from core.machines.refusals import Refusal

from .promise import Promise

ASKING = ContextVar("asking", default=None)  # The request that this task serves.
UNDECIDED = ("try_again", "slow_down")


class Requests(Promise):
    """A confirmed request took effect once, a refused one never, and neither saw an old state.

    A state is old if it was replaced before the request or delivery began, or by a move of its own.
    """

    def __init__(self, model):
        super().__init__(model)
        self.people = {}
        self._made = {}
        self._refused = {}
        self._spent = set()
        # For each task that is answering or delivering: the revisions that others have since moved on from.
        self._began_at = {}

    def watch(self, app):
        engine = app.services.engine
        submit, view = engine.submit, engine.view
        app.dispatcher.handle = self._noting_its_start(app.dispatcher.handle)
        app.announcer._attempt = self._noting_its_start(app.announcer._attempt)

        async def watched_submit(hall, ref, move, keys=None, **options):
            known = self.model.rev(ref)
            try:
                outcome = await submit(hall, ref, move, keys, **options)
            except Refusal as refusal:
                seen = getattr(refusal, "revisions", {}).get(ref, known)
                self.require(seen >= known, f"{ref} refused {move.name} on revision {seen}, after {known}")
                raise
            if _is_players(ref, move.name, move.actor):
                key = ASKING.get().key
                is_made = key in self._made or (outcome.repeat and keys.once in self._spent)
                self.require(is_made, f"{key} was confirmed, but is not in the journal")
                self.model.tally["repeats" if outcome.repeat else "confirmed"] += 1
            return outcome

        async def watched_view(hall, ref, viewer=None):
            known = self._began_at.get(asyncio.current_task(), {}).get(ref, self.model.rev(ref))
            seen = await view(hall, ref, viewer)
            self.require(not seen or seen["rev"] >= known, f"{ref} was shown as it was before {known}")
            return seen

        engine.submit, engine.view = watched_submit, watched_view

    def _noting_its_start(self, work):
        async def noted(*given):
            task = asyncio.current_task()
            self._began_at[task] = {}
            try:
                return await work(*given)
            finally:
                del self._began_at[task]

        return noted

    def answered(self, request, reply):
        refusal = reply.message.refusal
        self.model.note(f"{request.key} answered: {refusal}")
        self.model.tally[f"refused {refusal}" if refusal else "answered"] += 1
        if refusal and refusal not in UNDECIDED:
            self._refused[request.key] = refusal
            self.require(request.key not in self._made, f"{request.key} took effect, but was told {refusal}")

    def context(self, job):
        return ASKING.get(), asyncio.current_task()

    def committed(self, change, context):
        request, maker = context or (None, None)
        for task, revisions in self._began_at.items():
            for row, _ in change.journal:
                revisions[row.ref] = row.rev if task is maker else revisions.get(row.ref, row.rev - 1)
        first = change.journal[0][0] if change.journal else None
        if not (request and first and _is_players(first.ref, first.move, first.actor)):
            return
        key = request.key
        self.require(key not in self._made, f"{key} took effect twice")
        self.require(key not in self._refused, f"{key} was told {self._refused.get(key)}, but took effect")
        self._made[key] = (str(first.ref), first.rev, first.move)
        self.people[first.actor] = request.person
        for token in (each.key for each in change.receipts if each.key != key):
            self.require(token not in self._spent, f"the button {token} acted twice")
            self._spent.add(token)

    def finish(self):
        journal = set(self.sql("SELECT ref, rev, move FROM journal"))
        moves = self.model.tally["moves"]
        self.require(len(journal) == moves, f"the journal has {len(journal)} rows for {moves} moves")
        for key, row in self._made.items():
            self.require(row in journal, f"{key} has gone from the journal")


def _is_players(ref, move, actor):
    """A request may also open wallets, extend clocks and settle estates on its way."""
    return actor is not None and (ref.kind, move) != ("member", "open")
