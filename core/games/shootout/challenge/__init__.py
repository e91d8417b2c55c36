"""The daily challenge: five kicks each at the hall's keeper of the day, who has a habit to be read."""
