"""Settings of the interpreter that save time."""

import gc

YOUNG_OBJECTS = 5000  # With ten times as many, a collection holds up presses for 100 ms.


def tune_garbage_collection() -> None:
    """Make the garbage collector run less.

    By default it takes a fifth of a busy process's time, mostly looking through the libraries again.
    """
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
