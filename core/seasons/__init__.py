"""Seasons: boards that start afresh, their champions, and the hall of fame."""
