"""What it takes to time a real process behind the loopback platforms, and the floor beside it."""
