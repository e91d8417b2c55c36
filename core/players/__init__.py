"""A player in a hall: wallet, seats, records, ratings and reminders. Also linking and erasing players."""
