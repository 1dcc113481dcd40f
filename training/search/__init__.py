"""The hyperparameter search: trials, their folds, and the workers that share them."""
