"""The rows of the benchmark's tables."""

import os
import platform
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Row:
    """One piece of work: GeoQuery's seconds, and each peer's in the same run."""

    work: str
    seconds: float
    peers: dict[str, float] = field(default_factory=dict)
    note: str = ""


@dataclass
class Memory:
    """Peak memory in bytes, beside the size of the file."""

    work: str
    peak: int
    file_size: int


def shown(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def time_line(runs: list[Row]) -> str:
    """The slowest of GeoQuery's times, and for each peer the lowest ratio, with the peer's time in that run."""
    cells = []
    for name in runs[0].peers:
        ratio, theirs = min((run.peers[name] / run.seconds, run.peers[name]) for run in runs)
        cells.append(f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 2 else 2}f} × {name} ({shown(theirs)})")
    cells += [runs[0].note] if runs[0].note else []
    return f"| {runs[0].work} | {shown(max(run.seconds for run in runs))} | {'; '.join(cells)} |"


def memory_line(runs: list[Memory]) -> str:
    peak = max(run.peak for run in runs)
    return f"| {runs[0].work} | {peak / 1e6:.0f} MB | {peak / runs[0].file_size:.2f} × |"


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def print_tables(results: Iterable[Row | Memory], run_count: int) -> None:
    times: dict[str, list[Row]] = {}
    memories: dict[str, list[Memory]] = {}
    for result in results:
        if isinstance(result, Row):
            times.setdefault(result.work, []).append(result)
        else:
            memories.setdefault(result.work, []).append(result)
    print(processor() + (f"; the worst of {run_count} runs" if run_count > 1 else ""))
    print("\n| Work | GeoQuery | How many times faster |\n| --- | --- | --- |")
    print(*map(time_line, times.values()), sep="\n")
    if memories:
        print("\n| Work | Peak memory | Against the file |\n| --- | --- | --- |")
        print(*map(memory_line, memories.values()), sep="\n")
