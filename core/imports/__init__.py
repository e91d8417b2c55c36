"""Balances from other bots: reading their files, and paying what they say."""
