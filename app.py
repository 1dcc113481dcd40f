"""What a Hugging Face Space runs. Elsewhere it is the same as `emphasis serve`."""

from emphasis_app.web.server import serve

if __name__ == "__main__":
    serve()
