"""Runs the work on the peers that are libraries."""

import subprocess
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import workload
from scipy.spatial import cKDTree
from timing import Answers, Times, median_seconds, printed_times, process_seconds, read_answers
from workload import Query

PEERS = Path(__file__).resolve().parent / "Peers"


def outline(query: Query) -> list[list[float]]:
    """The open ring of a polygon query, or the centre of any other."""
    ((operator, operand),) = query["filter"]["_geoloc"].items()
    if operator == "$nearSphere":
        return [operand]
    return operand["$geometry"]["coordinates"][0][:-1] if "$geometry" in operand else operand["$centerSphere"][:1]


def centres(queries: list[Query]) -> np.ndarray:
    return workload.unit_vectors([outline(query)[0] for query in queries])


def compiled(name: str, folder: Path, *flags: str) -> Path:
    source, program = PEERS / f"{name}.cc", folder / name
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        subprocess.run(["c++", "-O3", "-DNDEBUG", "-std=c++17", source, "-o", program, *flags], check=True)
    return program


def s2(folder: Path, positions: np.ndarray, queries: dict[str, list[Query]]) -> tuple[Times, Answers]:
    flags = subprocess.check_output(["pkg-config", "--libs", "absl_btree", "absl_flat_hash_map"], text=True).split()
    positions.tofile(folder / "positions.raw")
    arguments: list[str | Path] = []
    for work, batch in queries.items():
        np.array([outline(query) for query in batch[: 2000 if work == "polygon" else None]]).tofile(
            folder / f"{work}.raw"
        )
        arguments += [work, folder / f"{work}.raw", folder / f"{work}.s2"]
    times = printed_times(compiled("s2", folder, "-ls2", *flags), folder / "positions.raw", *arguments)
    return times, {work: read_answers(folder / f"{work}.s2") for work in queries}


def nanoflann(folder: Path, positions: np.ndarray, nearest: list[Query]) -> tuple[Times, Answers]:
    files = [folder / name for name in ["vectors.raw", "centres.raw", "nearest.nanoflann"]]
    workload.unit_vectors(positions).tofile(files[0])
    centres(nearest).tofile(files[1])
    return printed_times(compiled("nanoflann", folder), *files), {"nearest": read_answers(files[2])}


def r_tree(folder: Path, positions: np.ndarray, circles: list[Query]) -> tuple[Times, Answers]:
    files = [folder / name for name in ["vectors.raw", "centres.raw", "circle.rtree"]]
    workload.unit_vectors(positions).tofile(files[0])
    centres(circles).tofile(files[1])
    chord = repr(float(2 * np.sin(workload.RADIUS / 2)))
    times = printed_times(compiled("rtree", folder), "circle", *files[:2], chord, files[2])
    return times, {"circle": read_answers(files[2])}


def r_tree_standing(folder: Path, fences: np.ndarray, changes: np.ndarray) -> tuple[Times, list[list[int]]]:
    """The rows are those of `workload.standing`."""
    files = [folder / name for name in ["fences.raw", "changes.raw", "changes.rtree"]]
    # GeoQuery, like MongoDB, counts a point just outside the rim as on it.
    chords = 2 * np.sin((fences[:, 4:] + workload.TOLERANCE) / 2)
    np.hstack([workload.unit_vectors(fences[:, :2]), fences[:, 2:4], chords]).tofile(files[0])
    places = changes.reshape(-1, 4)
    np.hstack([workload.unit_vectors(places[:, :2]), places[:, 2:]]).tofile(files[1])
    return printed_times(compiled("rtree", folder), "standing", *files), read_answers(files[2])


def simdjson_scan(path: Path, longitude: float, latitude: float) -> tuple[Times, list[int]]:
    """The whole process, which is written for this one query."""
    program = compiled("simdjson", path.parent, "-march=native", "-lsimdjson")
    command = [program, path, *map(str, [longitude, latitude, workload.RADIUS])]
    return process_seconds(command), list(map(int, subprocess.check_output(command, text=True).split()))


def kd_tree(positions: np.ndarray, queries: dict[str, list[Query]]) -> tuple[Times, Answers]:
    """All the queries go in one call, so Python costs nothing. The circle is only counted."""
    vectors = workload.unit_vectors(positions)
    times = {"index": median_seconds(lambda: cKDTree(vectors))}
    tree, chord = cKDTree(vectors), 2 * np.sin(workload.RADIUS / 2)
    nearest, circle = centres(queries["nearest"]), centres(queries["circle"])
    times["nearest"] = median_seconds(lambda: tree.query(nearest, k=10)) / len(nearest)
    times["circle"] = median_seconds(lambda: tree.query_ball_point(circle, chord, return_length=True)) / len(circle)
    return times, {"nearest": tree.query(nearest, k=10)[1].tolist()}


def duckdb_scan(path: Path, longitude: float, latitude: float) -> tuple[Times, list[int]]:
    """Timed from connecting to the last row, so DuckDB is not charged for starting Python."""
    reader, x, y = ("read_csv", "lng", "lat") if path.suffix == ".csv" else ("read_json", "_geoloc[1]", "_geoloc[2]")
    sql = f"""
        SELECT * FROM {reader}(?) WHERE stars >= 4 AND 2 * asin(sqrt(
            pow(sin(radians({y} - {latitude}) / 2), 2) + cos(radians({latitude})) * cos(radians({y}))
            * pow(sin(radians({x} - ({longitude})) / 2), 2))) <= {workload.RADIUS}"""

    def scan() -> list[int]:
        with duckdb.connect() as connection:
            return [row[0] for row in connection.execute(sql, [str(path)]).fetchall()]

    return {"scan": median_seconds(scan, rounds=5)}, scan()


def polars_scan(path: Path, longitude: float, latitude: float) -> tuple[Times, list[int]]:
    """Timed from opening the table to the last row, likewise."""
    x, y = pl.col("lng").radians(), pl.col("lat").radians()
    east, north = np.radians([longitude, latitude]).tolist()
    haversine = ((y - north) / 2).sin() ** 2 + y.cos() * np.cos(north) * ((x - east) / 2).sin() ** 2

    def scan() -> list[int]:
        found = pl.scan_csv(path).filter(pl.col("stars") >= 4, haversine <= np.sin(workload.RADIUS / 2) ** 2)
        return found.collect()["id"].to_list()

    return {"scan": median_seconds(scan, rounds=5)}, scan()


def node_json(path: Path) -> float:
    return float(subprocess.check_output(["node", PEERS / "json.js", path], text=True).split()[0])
