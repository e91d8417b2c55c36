"""Showdown: a gunfight of sealed plans on a hex map. docs/showdown.md has the rules."""
