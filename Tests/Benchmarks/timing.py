"""What the timings of both sides share."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

# Seconds for one query or one step, and the ids that each query found, by the name of the work.
Times = dict[str, float]
Answers = dict[str, list[list[int]]]


def median_seconds(work: Callable[[], object], rounds: int = 3) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def printed_times(*command: str | Path) -> Times:
    """Runs a program that prints lines of `NAME SECONDS`."""
    output = subprocess.check_output(command, text=True)
    return {name: float(seconds) for name, seconds in map(str.split, output.splitlines())}


def read_answers(path: Path) -> list[list[int]]:
    return [list(map(int, line.split())) for line in path.read_text().split("\n")[:-1]]
