"""Runs the work on GeoQuery: in process, through `batch`, and as a file scan."""

import json
import subprocess
import threading
from pathlib import Path

from timing import Answers, Times, median_seconds, printed_times, process_seconds, read_answers

# Where `make bench` builds this folder's package.
IN_PROCESS = Path(__file__).resolve().parents[2] / ".build/bench/build/release/GeoQueryBenchmark"


def in_process(*arguments: str | Path) -> Times:
    return printed_times(IN_PROCESS, *arguments)


def find(data: Path, works: list[str]) -> tuple[Times, Answers]:
    """Times for `load`, `index` and each work, whose requests lie beside the data."""
    times = in_process("find", data, *(data.with_name(f"{work}.requests") for work in works))
    return times, {work: read_answers(data.with_name(f"{work}.requests.answers")) for work in works}


def standing(watches: Path, changes: Path) -> tuple[Times, list[list[int]]]:
    return in_process("standing", watches, changes), read_answers(changes.with_name(changes.name + ".answers"))


def batch(binaries: Path, data: Path, works: list[str]) -> tuple[Times, tuple[dict[str, list[dict]], int]]:
    """Times for pipelined requests once the indexes exist, what each reply has under `ok`, and the peak memory."""
    times, replies = {}, {}
    with subprocess.Popen(
        [binaries / "geoquery", "batch", data], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:

        def send(requests: bytes) -> None:
            process.stdin.write(requests)
            process.stdin.flush()

        def exchange(requests: bytes, count: int) -> list[bytes]:
            writer = threading.Thread(target=send, args=[requests])
            writer.start()
            chunks = []
            while count > 0:
                chunks.append(process.stdout.read1(1 << 20))
                if not chunks[-1]:
                    raise SystemExit("geoquery batch ended early")
                count -= chunks[-1].count(b"\n")
            writer.join()
            return chunks

        def measure(work: str) -> None:
            requests = data.with_name(f"{work}.requests").read_bytes()
            count = requests.count(b"\n")
            replies[work] = [json.loads(line)["ok"] for line in b"".join(exchange(requests, count)).splitlines()]
            times[work] = median_seconds(lambda: exchange(requests, count)) / count

        for work in works:
            measure(work)
        status = Path(f"/proc/{process.pid}/status").read_text()
    return times, (replies, int(status.split("VmHWM:")[1].split()[0]) * 1024)


def scan(binaries: Path, path: Path, longitude: float, latitude: float) -> tuple[Times, tuple[list[int], int]]:
    """The whole process's times; the ids that it finds; and its peak memory in bytes."""
    circle = f"{latitude},{longitude},7km"
    command: list[str | Path] = [
        binaries / "geoquery",
        "find",
        "_geoloc = %@ AND stars >= 4",
        "--circle",
        circle,
        "--output",
        "jsonl",
        path,
    ]
    measured = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    ids = [json.loads(line)["id" if path.suffix == ".csv" else "_id"] for line in measured.stdout.splitlines()]
    return process_seconds(command), (ids, int(measured.stderr.split()[-1]) * 1024)
