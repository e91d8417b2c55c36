"""An edition of a game's contest, such as one day's challenge: its page, its JSON and its record."""

from dataclasses import dataclass

from aiohttp import web

from bots.gamekit.contests import editions
from bots.gamekit.plugin import Contest
from bots.gamekit.verification import CheckedRecord
from bots.platforms.web.records import checked_record, fairness_values, record_response
from bots.platforms.web.responses import json_response, page, picture
from bots.platforms.web.spectator import ID, PageError, Spectator
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Joined, msg
from core.engine.journal import Snapshot
from core.frozen import replace
from core.machines.machine import View

CONTEST = f"/hall/{{hall:{ID}}}/contest/{{contest:{ID}}}"
JSON = f"/json/contest/{{hall:{ID}}}/{{contest:{ID}}}"
EDITIONS_LISTED = 14
routes = web.RouteTableDef()


@dataclass(frozen=True)
class _Edition:
    spectator: Spectator
    contest: Contest
    snapshot: Snapshot
    view: View

    @classmethod
    async def at(cls, request: web.Request) -> "_Edition":
        spectator = await Spectator.of(request)
        services = spectator.services
        found = await editions(services, spectator.hall, request.match_info["contest"].lower(), 1)
        stored = await services.store.load(found.refs[0]) if found and found.refs else None
        if found is None or stored is None:
            raise web.HTTPNotFound
        snapshot = services.codec.snapshot(stored)
        return cls(spectator, found.contest, snapshot, snapshot.view(None))

    @property
    def card(self) -> Card:
        return self.contest.card(self.view)

    async def checked(self, request: web.Request) -> CheckedRecord:
        if self.snapshot.is_live:
            raise PageError(
                404, "too_early", msg("It can be checked once it is over, and its secret is out.")
            )
        return await checked_record(request, self.snapshot)


@routes.get(CONTEST)
async def contest_page(request: web.Request) -> web.Response:
    edition = await _Edition.at(request)
    card, path = edition.card, edition.contest.page(edition.snapshot.ref)
    card = replace(card, lines=[Bold(card.title or ""), *card.lines], brief=card.summary)
    spectator, contest, ref = edition.spectator, edition.contest, edition.snapshot.ref
    latest = await editions(spectator.services, spectator.hall, contest.name, EDITIONS_LISTED)
    assert latest is not None
    return page(
        request,
        "contest.html",
        spectator,
        await spectator.words(card),
        title=Joined([contest.title, contest.edition(ref)], " "),
        about=card.summary,
        card=card,
        rev=edition.snapshot.rev,
        path=path,
        name=f"{contest.name}-{contest.edition(ref)}",
        is_live=edition.snapshot.is_live,
        topic=contest.machine,
        latest={contest.page(each): contest.edition(each) for each in latest.refs},
        preview=card.picture and f"{path}/picture.png",
    )


@routes.get(f"{CONTEST}/picture.png")
async def contest_picture(request: web.Request) -> web.Response:
    edition = await _Edition.at(request)
    # Two editions at one revision must not share a tag, since the latest keeps one address.
    card, snapshot = edition.card, edition.snapshot
    return await picture(request, edition.spectator, card, snapshot.rev, subject=snapshot.ref.id)


@routes.get(f"{CONTEST}/fairness")
async def fairness(request: web.Request) -> web.Response:
    edition = await _Edition.at(request)
    spectator, contest, ref = edition.spectator, edition.contest, edition.snapshot.ref
    return page(
        request,
        "fairness.html",
        spectator,
        spectator.reader,
        title=msg("Fairness of {match}", match=contest.edition(ref)),
        rev=edition.snapshot.rev,
        path=contest.page(ref),
        back=contest.title,
        **fairness_values(await edition.checked(request), lambda number: contest.title),
    )


@routes.get(f"{CONTEST}/record.json")
async def record(request: web.Request) -> web.Response:
    edition = await _Edition.at(request)
    return record_response(request, await edition.checked(request), edition.snapshot.rev)


@routes.get(JSON)
async def contest_json(request: web.Request) -> web.Response:
    edition = await _Edition.at(request)
    return json_response(request, await edition.spectator.named(edition.view), edition.snapshot.rev)


@routes.get(f"{JSON}/rev")
async def contest_rev(request: web.Request) -> web.Response:
    rev = (await _Edition.at(request)).snapshot.rev
    return json_response(request, rev, rev)
