"""Drawing tools that every game's pictures share. All of them may be used from any thread.

Images that come from a cache are shared: paste them or copy them, but never draw on them.
"""
