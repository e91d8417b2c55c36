"""Tournaments as people meet them: commands, cards and pictures."""
