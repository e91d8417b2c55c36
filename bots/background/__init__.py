"""What runs by itself: the scheduler fires timers, and the announcer delivers notices."""
