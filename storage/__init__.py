"""Implements `core.ports` on SQL and Redis."""
