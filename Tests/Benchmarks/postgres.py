"""Runs GeoQuery's SQL, and SQL written by hand, on the same PostgreSQL table."""

import json
import subprocess
import time
from pathlib import Path

import psycopg
import workload
from timing import Answers, Times
from workload import Query

# How many of each kind of query are timed.
SAMPLE = 500
METRES = workload.RADIUS * 6371008.7714
COLUMNS = {"name": "text", "category": "text", "stars": "integer", "price": "double", "tags": "text[]"} | {
    "_id": {"column": "id", "type": "integer"},
    "_geoloc": {"column": "at", "type": "geography(point)"},
}
CIRCLE = f"SELECT * FROM places WHERE ST_DWithin(at, ST_Point($1, $2)::geography, {METRES}, false)"
Statement = tuple[str, list[str]]


def by_hand(work: str, query: Query) -> Statement:
    test = query["filter"]["_geoloc"]
    if work == "nearest":
        text = "SELECT * FROM places ORDER BY at <-> ST_Point($1, $2)::geography LIMIT 10"
        return text, list(map(str, test["$nearSphere"]))
    if work == "polygon":
        ring = ",".join(f"{x} {y}" for x, y in test["$geoWithin"]["$geometry"]["coordinates"][0])
        # On geography this is quicker than ST_Covers, since it keeps a tree of the edges.
        return "SELECT * FROM places WHERE ST_Intersects($1::geography, at)", [f"POLYGON(({ring}))"]
    rest = " AND stars >= 4 AND tags @> '{cafe}' ORDER BY price, id LIMIT 20" if work == "filtered" else ""
    return CIRCLE + rest, list(map(str, test["$geoWithin"]["$centerSphere"][0]))


def translated(binaries: Path, queries: list[Query]) -> list[Statement]:
    request = {"op": "translate", "to": "postgres", "table": {"table": "places", "columns": COLUMNS}}
    lines = "".join(workload.compact(request | {"query": {"mongo": query}}) + "\n" for query in queries)
    replies = subprocess.check_output([binaries / "geoquery", "batch"], input=lines, text=True).splitlines()
    return [(reply["text"], reply["values"]) for reply in (json.loads(line)["ok"]["postgres"] for line in replies)]


def load(cursor: psycopg.RawCursor, path: Path) -> None:
    cursor.execute(
        "CREATE TABLE places (id integer, name text, category text, stars integer, price float8, tags text[],"
        " at geography(point))"
    )
    with cursor.copy("COPY places FROM STDIN") as copy, path.open() as file:
        for place in map(json.loads, file):
            *values, (x, y) = place.values()
            copy.write_row([*values, f"POINT({x} {y})"])
    cursor.execute("CREATE INDEX ON places USING gist (at)")
    cursor.execute("VACUUM ANALYZE places")


def measure(
    uri: str, binaries: Path, path: Path, queries: dict[str, list[Query]]
) -> tuple[tuple[Times, Answers], tuple[Times, Answers]]:
    """For our SQL and then for the other: the seconds for one query with its rows, and the ids that each found."""
    sides: tuple[tuple[Times, Answers], tuple[Times, Answers]] = (({}, {}), ({}, {}))
    schema = f"geoquery_bench_{time.time_ns()}"
    with psycopg.connect(uri, autocommit=True, prepare_threshold=None) as connection:
        cursor = psycopg.RawCursor(connection)
        cursor.execute(f"CREATE SCHEMA {schema}; SET search_path = {schema}, public")
        try:
            load(cursor, path)
            for work, batch in queries.items():
                pairs = zip(translated(binaries, batch[:SAMPLE]), (by_hand(work, query) for query in batch))
                for pair in pairs:
                    for statement in pair:  # Warms the cache.
                        cursor.execute(*statement)
                    for (times, found), statement in zip(sides, pair):
                        start = time.perf_counter()
                        cursor.execute(*statement)
                        times[work] = times.get(work, 0) + (time.perf_counter() - start) / SAMPLE
                        column = [column.name for column in cursor.description or []].index("id")
                        found.setdefault(work, []).append([row[column] for row in cursor])
        finally:
            cursor.execute(f"DROP SCHEMA {schema} CASCADE")
    return sides
