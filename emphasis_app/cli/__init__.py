"""The `emphasis` command. Each command imports its heavy libraries only when it runs."""
