"""Tournaments: pure formats, and the machine that runs one."""
