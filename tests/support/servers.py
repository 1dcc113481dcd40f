"""Servers that tests start on loopback."""

import json
import os
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from tests.support.making import wait_for


@contextmanager
def serving(command, port, environment=None, cwd=None):
    """Run the app, and yield its address once it answers."""
    address = f"http://127.0.0.1:{port}"
    process = subprocess.Popen(command, env=environment or os.environ, cwd=cwd)

    def answers():
        assert process.poll() is None, "the app exited"
        with suppress(httpx.TransportError):
            return httpx.get(f"{address}/config", timeout=30).is_success
        return False

    try:
        wait_for(answers)
        yield address
    finally:
        process.kill()
        process.wait()


@contextmanager
def http_server(respond):
    """`respond` maps a method, a path and a body to a status, a body and perhaps headers."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content, *headers = respond(self.command, self.path, body)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            for name, value in {"Content-Length": str(len(content)), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(content)

        do_GET = do_HEAD = do_POST = handle_any  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def call(address, name, *data):
    """Call a handler as any visitor can, shown on the page or not. Gives the final message."""
    dependencies = httpx.get(f"{address}/config").json()["dependencies"]
    (index,) = (d["id"] for d in dependencies if d["api_name"] == name)
    session = os.urandom(6).hex()
    request = {"fn_index": index, "data": data, "session_hash": session}
    httpx.post(f"{address}/gradio_api/queue/join", json=request).raise_for_status()
    with httpx.stream(
        "GET", f"{address}/gradio_api/queue/data?session_hash={session}", timeout=120
    ) as stream:
        messages = (
            json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")
        )
        return next(message for message in messages if message["msg"] == "process_completed")
