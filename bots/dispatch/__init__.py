"""From a request to its command and back, and the `Feature` and `Platform` that plug into that."""
