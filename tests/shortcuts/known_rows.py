"""Holds all that the store answers from memory to what SQLite has at that moment."""

import pytest

from storage.known_rows import UNKNOWN, KnownRows
from storage.sql import kept, on_loop
from storage.sql.handlers import handle

_execute = kept._execute


def install(patch):
    # The check reads on the loop, so a stall of the machine must not send the loop's work to threads.
    patch.setattr(on_loop, "SLOW_SECONDS", 600)
    machine, names = KnownRows.machine, KnownRows.names

    def checked_machine(known, ref):
        found = machine(known, ref)
        if found is not UNKNOWN and not _has_just_been_overtaken(known):
            assert found == _from_sqlite(known, ref), f"{ref} is out of date"
        return found

    def checked_names(known, query):
        found, rest = names(known, query)
        if len(rest.players) < len(query.players) and not _has_just_been_overtaken(known):
            stored = _from_sqlite(known, query)
            assert found == {each: stored[each] for each in stored.keys() - set(rest.players)}, (
                "a name is out of date"
            )
        return found, rest

    patch.setattr(KnownRows, "machine", checked_machine)
    patch.setattr(KnownRows, "names", checked_names)


def _has_just_been_overtaken(known):
    """Whether another worker may have committed during this turn of the loop."""
    return not known._on_loop.is_writer_free or known._on_loop.read(on_loop._version) != known._version


def _from_sqlite(known, request):
    """Unseen by a test that counts statements."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kept, "_execute", _execute)
        return known._on_loop.read(lambda connection: handle(request, connection))
