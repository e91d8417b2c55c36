"""The adapters. None imports another, and none knows a game."""
