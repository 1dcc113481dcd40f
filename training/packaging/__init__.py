"""What a finished search becomes: a model folder, with its report and its card."""
