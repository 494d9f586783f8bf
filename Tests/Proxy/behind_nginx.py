"""Runs docs/nginx.conf in front of `geoquery serve` and a stand-in for the old server, all on loopback.

Usage, from the repository's root: behind_nginx.py GEOQUERY
"""

import hashlib
import http.client
import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

HEADERS = {"X-Parse-Application-Id": "app", "Content-Type": "application/json"}
failures: list[str] = []
passes: list[str] = []


class OldServer(http.server.BaseHTTPRequestHandler):
    """Says what it was asked. After an upgrade it echoes one line."""

    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        if self.headers["Upgrade"] == "websocket" and self.headers["Connection"] == "upgrade":
            self.send_response(101)
            self.send_header("Upgrade", "websocket")
            self.send_header("Connection", "Upgrade")
            self.end_headers()
            self.wfile.write(self.rfile.readline())
            self.close_connection = True
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = json.dumps(seen(self.command, self.path, body)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_: object) -> None:
        pass


def seen(method: str, path: str, body: bytes) -> dict[str, str]:
    return {"old server": f"{method} {path}", "body": hashlib.sha256(body).hexdigest()}


def check(name: str, actual: object, expected: object) -> None:
    (passes if actual == expected else failures).append(name)
    print(f"ok    {name}" if actual == expected else f"FAIL  {name}: expected {expected}, actual {actual}")


def ask(port: int, method: str, path: str, body: bytes | Iterable[bytes] = b"", **headers: str) -> tuple[int, object]:
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, body or None, HEADERS | {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        return response.status, json.loads(response.read())


def check_passed_on(name: str, port: int, method: str, path: str, body: bytes = b"", is_chunked: bool = False) -> None:
    check(name, ask(port, method, path, iter([body]) if is_chunked else body), (200, seen(method, path, body)))


def echo_after_upgrade(port: int) -> tuple[bytes, bytes]:
    with socket.create_connection(("127.0.0.1", port), timeout=60) as client, client.makefile("rb") as stream:
        client.sendall(b"GET /parse HTTP/1.1\r\nHost: example.com\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n")
        status = stream.readline().split()[1]
        while stream.readline().strip():
            pass
        client.sendall(b"subscribe\n")
        return status, stream.readline()


def start_nginx(stack: ExitStack, gateway_port: int, old_port: int) -> int:
    """Changes only the ports, and where nginx keeps its files."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    with socket.create_server(("127.0.0.1", 0)) as trial:
        port = trial.getsockname()[1]
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    changes = {
        "127.0.0.1:1337": f"127.0.0.1:{gateway_port}",
        "127.0.0.1:1338": f"127.0.0.1:{old_port}",
        "listen 8080": f"listen 127.0.0.1:{port}",
        "http {": "http { access_log off; " + "".join(f"{kind}_temp_path {folder}/{kind}; " for kind in kinds),
    }
    text = Path("docs/nginx.conf").read_text()
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    (folder / "nginx.conf").write_text(text)
    program = shutil.which("nginx", path=os.environ["PATH"] + ":/usr/sbin") or sys.exit("nginx is not installed")
    settings = f"daemon off; master_process off; pid {folder}/pid;"
    command = [program, "-e", f"{folder}/log", "-c", f"{folder}/nginx.conf", "-g", settings]
    nginx = stack.enter_context(subprocess.Popen(command))
    stack.callback(nginx.terminate)
    while not (folder / "pid").exists():
        if nginx.poll() is not None:
            sys.exit("nginx did not start")
        time.sleep(0.05)
    return port


def drive(port: int, gateway: subprocess.Popen[str]) -> None:
    count, counted = "/parse/classes/Cafe?count=1&limit=0", (200, {"results": [], "count": 10})
    sdk_count = b'{"_method":"GET","count":1,"limit":0}'
    search = json.dumps({"_method": "GET", "where": {"name": {"$text": {"$search": {"$term": "mill"}}}}}).encode()
    save = json.dumps({"notes": "x" * 3_000_000}).encode()

    check("a read", ask(port, "GET", count), counted)
    check("a read as the SDKs send it", ask(port, "POST", "/parse/classes/Cafe", sdk_count), counted)
    check("a read with a long address", ask(port, "GET", count + "&comment=" + "x" * 12_000), counted)
    check("a refusal is not passed on", ask(port, "GET", "/parse/classes/Cafe?order=takings")[0], 400)
    url = ask(port, "GET", "/parse/classes/Cafe/c2", Host="example.com")[1]
    check("a File has the public address", "http://example.com/parse/files/app/spoon.png" in str(url), True)
    check_passed_on("a declined read", port, "POST", "/parse/classes/Cafe", search)
    check_passed_on("a class with triggers", port, "GET", "/parse/classes/Stamp?limit=1")
    check_passed_on("a route that the gateway lacks", port, "GET", "/parse/config")
    check_passed_on("a save", port, "POST", "/parse/classes/Cafe", b'{"name":"New"}')
    check_passed_on("a save of 3 MB", port, "POST", "/parse/classes/Cafe", save)
    check_passed_on("a save of 3 MB in chunks", port, "POST", "/parse/classes/Cafe", save, is_chunked=True)
    check_passed_on("an update of 3 MB", port, "PUT", "/parse/classes/Cafe/c1", save)
    check_passed_on("a delete", port, "DELETE", "/parse/classes/Cafe/c1")
    check("a WebSocket", echo_after_upgrade(port), (b"101", b"subscribe\n"))
    check("the gateway still reads", ask(port, "GET", count), counted)

    gateway.terminate()
    check("the gateway stops", gateway.wait(), 0)
    check_passed_on("a read while it is down", port, "GET", count)
    check_passed_on("an SDK's read while it is down", port, "POST", "/parse/classes/Cafe", sdk_count)


def main() -> None:
    with ExitStack() as stack:
        old = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), OldServer))
        threading.Thread(target=old.serve_forever, daemon=True).start()
        stack.callback(old.shutdown)
        command = [sys.argv[1], "serve", "Specs/apps/cafes", "--app-id", "app", "--triggers", "Stamp", "--port", "0"]
        gateway = stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        stack.callback(gateway.terminate)
        line = gateway.stderr.readline() if gateway.stderr else ""
        if not line.startswith("listening on http://127.0.0.1:"):
            sys.exit(f"the gateway did not start: {line}")
        drive(start_nginx(stack, int(line.split(":")[-1].split("/")[0]), old.server_port), gateway)
    print(f"{len(passes)} passed, {len(failures)} failed")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
