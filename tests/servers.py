"""Real Redis and PostgreSQL servers on loopback, where their programs are installed."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from itertools import count
from pathlib import Path

import psycopg
import pytest

REQUIRED = "PLAYHALL_TEST_REQUIRE_SERVERS"


def program(name):
    """Debian keeps PostgreSQL's programs off the PATH."""
    found = [shutil.which(name), *sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), reverse=True)]
    if path := next(filter(None, found), None):
        return Path(path).resolve() if name == "initdb" else Path(path)
    if os.environ.get(REQUIRED):
        pytest.fail(f"{name} is not installed, and {REQUIRED} is set")
    return pytest.skip(f"{name} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self):
        self.port = free_port()
        self.process = None

    def launch(self, command, is_ready, **options):
        self.process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
        )
        for _ in range(1200):
            if self.process.poll() is not None:
                break
            if is_ready():
                return
            time.sleep(0.05)
        pytest.fail(f"{command[0]} did not start")


class RedisServer(Server):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        def is_ready():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

        self.launch(
            [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""], is_ready
        )

    def stop(self):
        self.process.kill()
        self.process.wait()


class PostgresServer(Server):
    def __init__(self, *, durable=False):
        super().__init__()
        self._durable = durable
        initdb = program("initdb")
        self._postgres = initdb.with_name("postgres")
        self._folder = Path(tempfile.mkdtemp(prefix="playhall-postgres-"))
        self._databases = count()
        # PostgreSQL refuses to run as root.
        self._options = {"cwd": self._folder, "user": "nobody" if os.geteuid() == 0 else None}
        if self._options["user"]:
            shutil.chown(self._folder, "nobody")
        command = [
            initdb,
            "-D",
            "data",
            "-U",
            "playhall",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        ]
        subprocess.run(command, check=True, capture_output=True, **self._options)

    def url(self, database="postgres"):
        return f"postgresql://playhall@127.0.0.1:{self.port}/{database}"

    def start(self):
        def is_ready():
            try:
                psycopg.connect(self.url()).close()
            except psycopg.OperationalError:
                return False
            return True

        command = [self._postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        command += [] if self._durable else ["-F", "-c", "autovacuum=off"]
        self.launch(command, is_ready, **self._options)

    def stop(self):
        self.process.send_signal(2)  # Its fast shutdown, which does not wait for clients.
        self.process.wait()

    def crash(self):
        self.process.send_signal(signal.SIGQUIT)  # No checkpoint, so the next start recovers from its log.
        self.process.wait()

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self):
        name = f"hall{next(self._databases)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
