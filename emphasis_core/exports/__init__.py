"""A document's selection as markup, made by slicing the original text."""
