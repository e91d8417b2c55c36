"""One module for each kind of read or write."""
