from alembic import command
from sqlalchemy import column, insert, table

from bots.settings.model import revealed
from core.store.directory import Person, Place
from core.store.reads import FindPlayers, Names, RecentChannels
from storage.repos.directory import find_players, read_names, read_recent_channels
from storage.sql.connections import alembic_config, connect, database_url, migrate

WHERE = {"platform": "telegram", "hall": "h"}
UNLEASED = {"holder": "", "leased_until": 0, "retry_at": 0, "closed_until": 0}
OLD_ROWS = {
    "chat": [
        {"id": "-1", "route": 0, "moved_to": "-100"} | WHERE,
        {"id": "-100", "route": 0, "moved_to": None} | WHERE,
    ],
    "channel": [
        {"id": "a", "chat": "1", "room": "private"} | WHERE | UNLEASED,
        {"id": "b", "chat": "-100", "room": ""} | WHERE | UNLEASED,
    ],
    "identity": [
        {"platform": "telegram", "id": "1", "player": "ana", "channel": "in another hall"},
        {"platform": "telegram", "id": "2", "player": "ben", "channel": None},
    ],
    "presence": [
        {"hall": "h", "player": "ana", "name": "Ana", "name_key": "ana", "handle": "an", "active_at": 5},
        {"hall": "h", "player": "ben", "name": "Ben", "name_key": "ben", "handle": "", "active_at": 0},
    ],
}


def test_players_from_before_pairing_keep_their_handles_mentions_and_halls(any_settings):
    any_settings.folder.mkdir()
    writer = connect(database_url(revealed(any_settings.database_url), any_settings.folder), writing=True)
    with writer.begin() as connection:
        command.upgrade(alembic_config(connection), "0002")
        for name, rows in OLD_ROWS.items():
            connection.execute(insert(table(name, *map(column, rows[0]))), rows)
        migrate(connection)

        assert find_players([FindPlayers("h", "h", "@an")], connection) == [["ana"]]
        [named] = read_names([Names("h", ["ana", "ben"], "telegram", "-100")], connection)
        assert {player: each.account for player, each in named.items()} == {"ana": "1", "ben": "2"}
        played, mentioned = (
            read_recent_channels(RecentChannels(Person("telegram", each, ""), 5), connection) for each in "12"
        )
        assert ([each.place for each in played], mentioned) == ([Place("telegram", "-100")], [])
    writer.dispose()
