"""Drawings for a child process, apart from their tests so that it need not import those."""

import os
import time


def held(folder):
    (folder / "begun").touch()
    while not (folder / "go").exists():
        time.sleep(0.01)
    return b"drawn"


def in_parent_only(parent):
    if os.getpid() != parent:
        raise LookupError
    return b"drawn"


def die(words):
    os._exit(1)
