"""An ensemble taken apart: what each backbone makes of a text, and how the fusion joins them."""
