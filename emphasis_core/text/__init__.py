"""From a text as typed to the passages that models read."""
