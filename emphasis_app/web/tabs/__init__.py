"""The tabs: their layout and their handlers."""
