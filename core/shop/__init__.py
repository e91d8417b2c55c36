"""What a hall sells for chips, and what its members own."""
