"""Subtitle files, and the captions that are cut from a transcript."""
