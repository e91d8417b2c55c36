"""A player's page: their record, tournaments, matches and attempts at pots."""

from collections.abc import Sequence

from aiohttp import web

from bots.features.profiles.profile import profile_card
from bots.features.tournaments.names import FORMATS
from bots.gamekit.lookups import RUNNING
from bots.gamekit.news import match_card
from bots.gamekit.plugin import Games, Plugin
from bots.platforms.web.hall_pages import ON_A_PAGE
from bots.platforms.web.responses import page, picture
from bots.platforms.web.spectator import ID, Spectator, match_title, query_number
from bots.presentation.cards import Card
from bots.presentation.text import Bold, Code, Joined, Text, When, Who, cmsg, msg
from core.machines import ledger
from core.matches.match import match_ref
from core.matches.views import MatchView
from core.players.state import MemberView, member_ref
from core.store.reads import Latest, Names, RoundsStaked
from core.tournaments.cup import tournament_ref
from core.tournaments.view import has_entered

PROFILE = f"/hall/{{hall:{ID}}}/player/{{player:{ID}}}"
STAKES_A_PAGE = 20
routes = web.RouteTableDef()


@routes.get(PROFILE)
async def profile(request: web.Request) -> web.Response:
    spectator, member, card = await _profile(request)
    player, games = member["addr"], spectator.services[Games]
    page_number, attempts_page = query_number(request, "page"), query_number(request, "attempts")
    views, more = await spectator.matches([*RUNNING, "ended"], ON_A_PAGE, page_number, player)
    matches = [_match_row(view, games[view["game"]], player) for view in views]
    attempts, more_attempts = await _attempt_rows(spectator, player, attempts_page)
    cups = await _cup_rows(spectator, member)
    return page(
        request,
        "profile.html",
        spectator,
        await spectator.words(card, *matches, *attempts),
        title=Who(player),
        about=Joined([line for line in card.lines if line], " · "),
        preview=card.picture and f"{card.page}/picture.png?rev={member['rev']}",
        card=card,
        cups=cups,
        matches=matches,
        at=page_number,
        more=more,
        attempts=attempts,
        attempts_at=attempts_page,
        more_attempts=more_attempts,
    )


@routes.get(f"{PROFILE}/picture.png")
async def chart(request: web.Request) -> web.Response:
    spectator, member, card = await _profile(request)
    return await picture(request, spectator, card, member["rev"])


async def _profile(request: web.Request) -> tuple[Spectator, MemberView, Card]:
    spectator, player = await Spectator.of(request), request.match_info["player"].lower()
    member = await spectator.view(MemberView, member_ref(spectator.hall, player))
    if member is None or not await spectator.services.store.read(Names(spectator.hall, [player], "")):
        raise web.HTTPNotFound  # Or they have been erased.
    return (
        spectator,
        member,
        await profile_card(member, spectator.hall, spectator.services, lists_places=False),
    )


def _row(path: str, heading: Text, *details: Text) -> Card:
    return Card([heading, Joined(details, " · ")], page=path)


def _match_row(view: MatchView, game: Plugin, player: str) -> Card:
    """A match as it went for one of its players."""
    rivals = [Who(seat["addr"]) for seat in view["players"] if seat["addr"] not in ("", player)]
    if view["status"] == "waiting" or not rivals or game.is_pot(view):
        heading = match_card(view, game).summary
    else:
        against = msg("against {players}", players=Joined(rivals))
        heading = Joined([Bold(_outcome(view, player)), *_score(view, game, player), against], " · ")
    cup = [msg("in a tournament")] if view["tournament"] else []
    return _row(
        f"/game/{view['id']}",
        heading,
        match_title(view, game),
        *cup,
        When(view["updatedAt"]),
        Code(view["id"]),
    )


def _outcome(view: MatchView, player: str) -> Text:
    places = view["placings"]
    if not places:
        return cmsg("outcome", "Under way")
    if player in places[0]:
        return cmsg("outcome", "Won") if len(places[0]) == 1 else cmsg("outcome", "Tied")
    return cmsg("outcome", "Lost")


def _score(view: MatchView, game: Plugin, player: str) -> Sequence[Text]:
    """A finished match's score, with this player's first, if its game keeps one."""
    scores = game.spectating.scores(view) if game.spectating.scores and view["placings"] else ()
    seats = sorted(zip(view["players"], scores, strict=False), key=lambda each: each[0]["addr"] != player)
    dash = (
        "–" if all(0 <= score < 1000 for score in scores) else " : "
    )  # A dash is lost among signs and commas.
    return [Joined([score for _, score in seats], dash)] if seats else []


async def _attempt_rows(spectator: Spectator, player: str, page_number: int) -> tuple[list[Card], bool]:
    """A page of a player's attempts at pots, newest first, and whether another page may follow."""
    games = spectator.services[Games]
    with_pots = [name for name, game in games.items() if game.spectating.attempt]
    offset, wallet = (page_number - 1) * STAKES_A_PAGE, ledger.wallet(spectator.hall, player)
    found = await spectator.services.store.read(RoundsStaked(wallet, with_pots, offset, STAKES_A_PAGE + 1))
    endings = [each for each in found[:STAKES_A_PAGE] if each]
    views = {
        name: await spectator.view(MatchView, match_ref(name)) for name in {each.ref.id for each in endings}
    }
    rows = []
    for entry in endings:
        if (view := views[entry.ref.id]) and (ending := spectator.attempt_ending(view, entry)):
            path, attempt = (
                f"/game/{view['id']}/replay/{entry.mark}/1",
                msg("Attempt {number}", number=entry.mark or 0),
            )
            rows.append(_row(path, ending, attempt, When(entry.at), Code(view["id"])))
    return rows, len(found) > STAKES_A_PAGE


async def _cup_rows(spectator: Spectator, member: MemberView) -> list[Card]:
    """The tournaments that a player is in, and then their latest places."""
    games = spectator.services[Games]
    running, _ = await spectator.tournaments(ON_A_PAGE, boards=["cups"])
    rows = [
        _row(
            f"/tournament/{view['id']}",
            Joined(
                [
                    Bold(cmsg("outcome", "Under way") if view["standings"] else cmsg("outcome", "Entered")),
                    view["name"],
                ],
                " · ",
            ),
            games[view["game"]].cup_title(view["options"]),
            FORMATS[view["format"]],
        )
        for view in running
        if has_entered(view, member["addr"])
    ]
    for placed in member["tournaments"]["latest"]:
        last_move = await spectator.services.store.read(Latest(tournament_ref(placed["id"]), 0, 1))
        heading = msg(
            "#{place} of {entrants} in {name}",
            place=placed["place"],
            entrants=placed["entrants"],
            name=placed["name"],
        )
        rows.append(
            _row(
                f"/tournament/{placed['id']}",
                heading,
                games[placed["game"]].title,
                *(When(each.at) for each in last_move),
            )
        )
    return rows
