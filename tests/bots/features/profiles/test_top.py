from sqlalchemy import select

from core.machines.machine import Move
from core.players.state import member_ref
from storage.sql.tables import chats


def ranks(seen):
    return [(item["rank"], item["player"]["name"], item["score"]) for item in seen.data["items"]]


async def test_the_richest_ten_are_listed_with_the_callers_own_rank(stored):
    admin = stored.manager()
    players = stored.members(*(f"p{number}" for number in range(12)))
    for player, extra in zip(players, [9, 8, 8, 7, 6, 5, 4, 3, 2, 1, -1, -1], strict=True):
        await player.balance()
        await admin.says(f"/admin grant {player.name} {extra}")
    board = await players[-1].says("/top")
    assert [(rank, score - 1000) for rank, _, score in ranks(board)] == [
        (1, 9), (2, 8), (2, 8), (4, 7), (5, 6), (6, 5), (7, 4), (8, 3), (9, 2), (10, 1),
    ]  # fmt: skip
    assert "…\n#12 p11 · 999" in board.text  # The manager's 1,000 is 11th.
    assert (await players[-2].says("/top")).data["you"]["rank"] == 12
    assert "…" not in (await players[0].says("/top")).text


async def test_points_rank_first_and_then_games_played(stored):
    scores = {"ana": (5, 1), "ben": (5, 3), "cy": (-2, 9), "di": (6, 1)}
    scores |= {f"p{number}": (7, 1) for number in range(8)}
    for name, (points, played) in scores.items():
        player = (await stored.member(name).says("/top")).data["you"]["player"]["addr"]
        [(hall,)] = stored.sql(select(chats.c.hall))
        for game, facts in {"showdown": (points, played), "shootout": (1, 50 - played)}.items():
            score = Move("score", args={"game": game, "points": facts[0], "played": facts[1], "tallies": {}})
            await stored.app.services.engine.submit(hall, member_ref(hall, player), score)
    board = await stored.member("ana").says("/top showdown points")
    assert ranks(board)[-2:] == [(9, "di", 6), (10, "ben", 5)]
    tied = [item["player"]["addr"] for item in board.data["items"][:8]]
    assert tied == sorted(tied, reverse=True)
    assert board.data["you"]["rank"] == 11
    assert "Showdown: Victory points" in board.text


async def test_a_race_moves_the_boards_which_buttons_reach(club):
    ana, ben, cy = club.members("Ana", "Ben", "Cy")
    await ana.opens("/rocket new bid:20")
    await ben.loads(50, 1)
    await ana.loads(60, 10)
    await ana.presses("Launch")
    await cy.says("/top")
    rated = await cy.presses("Rocket")
    assert all(words in rated.text for words in ("Rocket: Rating", "#1", "Ana", "Ben", "to get a rating"))
    assert "You are not on this list yet." in (await cy.presses("Mission points")).text
    for pilot in (ana, ben):  # The loser too, with no points.
        assert "not on this list" not in (await pilot.says("/top rocket points")).text
    assert "Chips" in (await cy.presses("Chips")).text
