"""What the engine asks of storage: the port, its reads, and its writes outside the journal."""
