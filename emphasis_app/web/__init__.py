"""The Gradio page: one file for each tab, with the markup and figures in views/."""
