"""What the timings of both sides share."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

# Seconds for one query or one step, and the ids that each query found, by the name of the work.
Times = dict[str, float]
Answers = dict[str, list[list[int]]]
Found = TypeVar("Found")


def median_seconds(work: Callable[[], object], rounds: int = 3) -> float:
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def process_seconds(command: list[str | Path]) -> Times:
    """A program's median times: by the clock under `scan`, and on all processors together under `processor`."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    processor = []

    def run() -> None:
        before = used()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        processor.append(used() - before)

    return {"scan": median_seconds(run, rounds=5), "processor": statistics.median(processor)}


def in_turns(sides: dict[str, Callable[[], tuple[Times, Found]]], turns: int = 3) -> dict[str, tuple[Times, Found]]:
    """Each side's median times, and what it last found. A shared machine changes its pace, so the sides take turns."""
    times: dict[str, list[Times]] = {name: [] for name in sides}
    found: dict[str, Found] = {}
    for _ in range(turns):
        for name, measure in sides.items():
            seconds, found[name] = measure()
            times[name].append(seconds)
    return {
        name: ({work: statistics.median(turn[work] for turn in taken) for work in taken[0]}, found[name])
        for name, taken in times.items()
    }


def printed_times(*command: str | Path) -> Times:
    """Runs a program that prints lines of `NAME SECONDS`."""
    output = subprocess.check_output(command, text=True)
    return {name: float(seconds) for name, seconds in map(str.split, output.splitlines())}


def read_answers(path: Path) -> list[list[int]]:
    return [list(map(int, line.split())) for line in path.read_text().split("\n")[:-1]]
