"""Servers that tests start on loopback."""

import json
import os
import tempfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import psutil

from tests.support.making import wait_for
from tests.support.processes import launch

CHUNK = 16_384
_LOGS = []
# Making a client reads every root certificate. This one keeps no connection, since servers restart.
_CLIENT = httpx.Client(timeout=120, limits=httpx.Limits(max_keepalive_connections=0))
_POLL_SECONDS = 0.02  # How long a server may take to notice that it is to stop.


def tracebacks():
    """The logs of apps that have printed a traceback since this was last called."""
    news = [log.read() for log in _LOGS]
    return [text for text in news if "Traceback" in text]


@contextmanager
def serving(command, port, environment=None, cwd=None):
    """Run the app, and yield its address once it answers."""
    address = f"http://127.0.0.1:{port}"
    with tempfile.NamedTemporaryFile(delete=False) as log:
        process = launch(command, environment, cwd, log)
        _LOGS.append(Path(log.name).open(errors="replace"))  # noqa: SIM115

    def answers():
        assert process.poll() is None, _LOGS[-1].read()
        with suppress(httpx.TransportError):
            return _CLIENT.get(f"{address}/config").is_success
        return False

    try:
        wait_for(answers)
        yield address
    finally:
        process.kill()
        process.wait()
        Path(log.name).unlink()


@contextmanager
def http_server(respond, pace=lambda path, offset: None):
    """`respond` maps a method, a path and a body to a status, a body and perhaps headers.

    `pace` is called before each chunk of an answer is sent, and may hold it back.
    """

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, content, *headers = respond(self.command, self.path, body)
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            self.send_response(206 if start else status)
            size = {"Content-Length": str(len(content) - start)}
            for name, value in (size | dict(*headers)).items():
                self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                for offset in range(start, len(content) * (self.command != "HEAD"), CHUNK):
                    pace(self.path, offset)
                    self.wfile.write(content[offset : offset + CHUNK])

        do_GET = do_HEAD = do_POST = handle_any  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[_POLL_SECONDS], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def server_process(address):
    port = int(address.rpartition(":")[2])
    (pid,) = {c.pid for c in psutil.net_connections() if c.laddr.port == port and not c.raddr}
    return psutil.Process(pid)


def workers_at_work(address):
    """A worker has its status file open for just as long as its task lasts."""
    busy = []
    for child in server_process(address).children():
        with suppress(psutil.Error):
            busy += [child for file in child.open_files() if file.path.endswith("/status")]
    return busy


def call(address, name, *data, headers=None):
    """Call a handler as any visitor can, shown on the page or not. Gives the final message."""
    dependencies = _CLIENT.get(f"{address}/config").json()["dependencies"]
    (index,) = (d["id"] for d in dependencies if d["api_name"] == name)
    session = os.urandom(6).hex()
    request = {"fn_index": index, "data": data, "session_hash": session}
    _CLIENT.post(
        f"{address}/gradio_api/queue/join", json=request, headers=headers
    ).raise_for_status()
    with _CLIENT.stream("GET", f"{address}/gradio_api/queue/data?session_hash={session}") as stream:
        messages = (
            json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:")
        )
        return next(message for message in messages if message["msg"] == "process_completed")


def call_studio(address, function, draft, headers=None, view="heatmap"):
    """Call one of a view's own functions, as its script does."""
    components = _CLIENT.get(f"{address}/config").json()["components"]
    (heatmap,) = (c["id"] for c in components if c["props"].get("elem_id") == view)
    request = {
        "component_id": heatmap,
        "fn_name": function,
        "data": [draft, None],
        "session_hash": "a",
    }
    return (
        _CLIENT.post(f"{address}/gradio_api/component_server", json=request, headers=headers)
        .raise_for_status()
        .json()
    )
