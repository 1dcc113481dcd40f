"""What a model is, the folders that hold models, and the ones that run without torch."""
