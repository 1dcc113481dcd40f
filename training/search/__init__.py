"""The hyperparameter search, and the workers that share it."""
