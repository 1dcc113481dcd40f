"""What to train and how: the schema of recipes, and the presets."""
