"""What every machine is made of: moves, steps, chips, chance, ids and refusals."""
