"""One folder for each `Feature`. None imports another, and `bots.wiring` lists them."""
