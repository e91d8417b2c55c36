"""Runs machines: loads one, decides a move, commits it to the journal, and replays that for the audit."""
