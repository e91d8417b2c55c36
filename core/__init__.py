"""Rules and decisions. Nothing here knows a database, a chat service or a word that players read."""
