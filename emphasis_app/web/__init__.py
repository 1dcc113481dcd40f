"""The Gradio page: a folder for each tab."""
