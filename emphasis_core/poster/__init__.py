"""A document as a finished card, with its selection carried by size, weight and colour."""
