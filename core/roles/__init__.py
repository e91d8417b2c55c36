"""Chat roles that the bot gives, and takes back when they lapse."""
