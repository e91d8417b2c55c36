"""Implements `core.store.port` on SQL and Redis."""
