"""`playhall setup` and `playhall doctor`: for whoever runs the bot."""
