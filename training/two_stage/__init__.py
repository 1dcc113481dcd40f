"""Training the two-stage ranker."""
