"""Fresh stores for the benchmarks, whatever the developer's own settings name."""

import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from bots.settings.model import Settings
from tests.servers import PostgresServer, RedisServer


@contextmanager
def fresh_stores(kind):
    """Gives a function that makes the settings of a new "sqlite" or "postgres" store."""
    with ExitStack() as stack:
        server = PostgresServer(durable=True) if kind == "postgres" else None
        if server:
            server.start()
            stack.callback(server.remove)

        def fresh():
            folder = Path(tempfile.mkdtemp(prefix="playhall-bench-"))
            stack.callback(shutil.rmtree, folder)
            url = server.new_database() if server else None
            return Settings(_env_file=None, data=folder, database_url=url, redis_url=None, key="ab" * 32)

        yield fresh


@contextmanager
def redis_url():
    server = RedisServer()
    server.start()
    try:
        yield server.url
    finally:
        server.stop()
