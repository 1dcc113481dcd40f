"""Models, and the folders that hold them."""
