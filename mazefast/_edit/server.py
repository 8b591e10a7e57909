"""The editor's server. It answers only its own page, at an address that cannot be guessed, and writes no file."""

import json
import secrets
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Lock
from typing import Any

from .._errors import MazeError
from . import answers
from .document import Document
from .state import checked_state

MOST_BYTES = 1 << 22  # of one request
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Editor(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, document: Document) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.document, self.state, self.lock = document, document.first, Lock()  # A reloaded page gets `state` back.
        self.host, self.token = f"127.0.0.1:{self.server_address[1]}", secrets.token_urlsafe(16)
        self.address = f"http://{self.host}/{self.token}/"

    def reply_to(self, action: str, body: bytes | None) -> tuple[str, bytes] | None:
        """Return the type and the content of the reply, or None if there is no such action."""
        document = self.document
        if body is None and action == "":
            return "text/html; charset=utf-8", answers.page_of(document, self.state)
        if body is None and action == "photo" and document.photo is not None:
            return "image/bmp", answers.photo_of(document)
        if body is None or action not in ("solve", "replay", "download"):
            return None
        try:
            request = dict(json.loads(body))
        except (ValueError, TypeError, RecursionError):
            raise MazeError("a request is an object in JSON") from None
        state = checked_state(request.get("state"), document.shape)
        if action == "download":
            return "application/octet-stream", answers.downloaded(document, state, request.get("format"))
        if action == "replay":
            return "application/json", json.dumps(answers.replayed(document, state)).encode()
        reply, self.state = answers.solved(document, state, request.get("ground")), state
        return "application/json", json.dumps(reply).encode()


class Handler(BaseHTTPRequestHandler):
    server: Editor
    timeout = 30  # seconds that a client may stay silent
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._serve(has_body=False)

    def do_POST(self) -> None:
        self._serve(has_body=True)

    def _serve(self, has_body: bool) -> None:
        editor, origin = self.server, f"http://{self.server.host}"
        token, slash, action = self.path.removeprefix("/").partition("/")
        is_ours = self.headers.get_all("Host") == [editor.host] and self.headers.get("Origin", origin) == origin
        if not (is_ours and slash and secrets.compare_digest(token.encode(), editor.token.encode())):
            return self._refuse(HTTPStatus.FORBIDDEN, "use the address that mazefast edit printed")
        length = self.headers.get("Content-Length", "") if has_body else "0"
        if not length.isdecimal():
            return self._refuse(HTTPStatus.LENGTH_REQUIRED, "a request must state its length")
        if len(length) > len(str(MOST_BYTES)) or int(length) > MOST_BYTES:
            return self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a request may have at most {MOST_BYTES:,} bytes")
        body = self.rfile.read(int(length)) if has_body else None
        try:
            with editor.lock:
                reply = editor.reply_to(action, body)
        except (MazeError, MemoryError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, str(error) or "out of memory")
        return (
            self._send(HTTPStatus.OK, *reply) if reply else self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        )

    def _refuse(self, status: HTTPStatus, why: str) -> None:
        self._send(status, "text/plain; charset=utf-8", why.encode(errors="replace"))

    def _send(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        for name, value in (HEADERS | {"Content-Type": kind, "Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        with suppress(ConnectionError):  # The page was closed or reloaded.
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keep the terminal quiet, and the token out of any log."""
