"""Badges, which mark a member's firsts and feats."""
