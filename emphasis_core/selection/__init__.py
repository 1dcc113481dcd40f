"""From scored words to the words that are emphasised."""
