"""Putting a hall's chips right: finding farms, reversing deals and resetting wallets."""
