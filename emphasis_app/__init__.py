"""The two front ends: the `emphasis` command, and the page."""
