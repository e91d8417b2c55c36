"""A hall's settings, house and bars, and pairing its chats."""
