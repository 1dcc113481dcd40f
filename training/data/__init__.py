"""Labelled texts: where they come from, their formats, and their folds."""
