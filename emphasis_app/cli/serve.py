"""Serve the page."""

from argparse import ArgumentParser, Namespace

from emphasis_core import EmphasisError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, this machine only"
    )
    parser.add_argument("--port", type=int, help="default: the first free one from 7860")
    parser.add_argument("--open", action="store_true", help="also open the page in a browser")
    parser.add_argument("--mcp", action="store_true", help="also serve the endpoints as MCP tools")


def run(options: Namespace) -> None:
    if options.port is not None and not 0 < options.port < 65536:
        raise EmphasisError(f"There is no port {options.port}. Use one from 1 to 65535.")
    from emphasis_app.web.server import serve

    serve(options.host, options.port, open_browser=options.open, mcp=options.mcp)
