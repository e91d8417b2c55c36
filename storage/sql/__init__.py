"""Connections, the SQL tables, and helpers for writing statements."""
