"""Rocket: a race of secret loads."""
