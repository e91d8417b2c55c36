"""Holds each machine that says it `reads_back_alike` to that, at every commit."""

from core.engine.journal import Codec


def install(patch):
    committed = Codec.committed

    def checked(codec, stored, snapshot):
        kept = committed(codec, stored, snapshot)
        read = codec.decode(stored)
        if read.machine is kept.machine:
            assert read == kept, (read.state, kept.state)
        return kept

    patch.setattr(Codec, "committed", checked)
