"""Training and evaluation. Use it through the `emphasis` command: its modules are not public."""
