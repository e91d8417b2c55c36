"""An operator's tools: backup, restore and inspection."""
