"""Drives `geoquery serve` and Node's bare server with wrk, each on a loopback port of its own choosing."""

import json
import re
import subprocess
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import workload
from peers import PEERS

APP_ID = "bench"
SECONDS = 5


def paths(centres: np.ndarray) -> list[str]:
    """Parse's request for the ten places nearest to each centre."""

    def path(x: float, y: float) -> str:
        where = {"location": {"$nearSphere": {"__type": "GeoPoint", "latitude": y, "longitude": x}}}
        return "/parse/classes/Place?" + urllib.parse.urlencode({"where": workload.compact(where), "limit": 10})

    return [path(x, y) for x, y in centres.tolist()]


@contextmanager
def server(*command: str | Path) -> Iterator[str]:
    """Starts a server that prints its address on standard error, and yields its origin."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in process.stderr)), None)
            if not address:
                raise SystemExit(f"{command[0]} did not start")
            yield address[0]
        finally:
            process.terminate()


def get(url: str) -> bytes:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, headers={"X-Parse-Application-Id": APP_ID}), timeout=30) as reply:
        return reply.read()


def seconds_per_request(origin: str, path_file: Path) -> float:
    options = ["-t1", "-c8", f"-d{SECONDS}s", "-H", f"X-Parse-Application-Id: {APP_ID}", "-s", PEERS / "paths.lua"]
    output = subprocess.check_output(["wrk", *options, origin, "--", path_file], text=True)
    rate = re.search(r"Requests/sec:\s*([\d.]+)", output)
    if not rate or "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(f"some requests to {origin} failed:\n{output}")
    return 1 / float(rate[1])


def measure(binaries: Path, app: Path, centres: np.ndarray) -> tuple[float, float, list[list[int]]]:
    """The seconds for a request to `serve` and to Node, and the rows that `serve` finds for the first centres."""
    path_file, reply_file, requests = app.with_name("serve.paths"), app.with_name("serve.reply"), paths(centres)
    path_file.write_text("\n".join(requests) + "\n")
    with server(binaries / "geoquery", "serve", app, "--app-id", APP_ID, "--triggers", "none", "--port", "0") as origin:
        replies = [get(origin + path) for path in requests[:500]]
        ours = seconds_per_request(origin, path_file)
    reply_file.write_bytes(replies[0])
    with server("node", PEERS / "constant.js", reply_file) as origin:
        node = seconds_per_request(origin, path_file)
    return ours, node, [[int(place["objectId"]) for place in json.loads(reply)["results"]] for reply in replies]
