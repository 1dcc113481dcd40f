"""Score a whole file of texts, and write the results as another file."""
