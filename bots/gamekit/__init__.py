"""What every game's chat side shares: `Plugin`, lobby commands, table cards and rematches."""
