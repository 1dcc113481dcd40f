"""Backbones, heads, members and the ranker: the only part of the core that needs torch."""
