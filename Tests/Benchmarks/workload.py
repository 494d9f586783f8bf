"""Writes the benchmark's seeded documents and queries."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
WORDS = "cafe bar gym park shop bank hotel museum school clinic".split()
RADIUS = 7000 / 6371000
# How far outside a rim GeoQuery still counts a point as on it, in radians.
TOLERANCE = 5e-10
QUERIES = 20_000

# The object under `mongo` in a query document.
Query = dict[str, Any]


def big_cities() -> np.ndarray:
    cities = map(json.loads, (ROOT / "Specs/data/cities.jsonl").read_text().splitlines())
    return np.array([city["_geoloc"] for city in cities if city["population"] >= 1_000_000])


def places(random: np.random.Generator, count: int) -> np.ndarray:
    """Positions around the cities of a million people or more."""
    cities = big_cities()
    return (cities[random.integers(len(cities), size=count)] + random.normal(0, 0.1, (count, 2))).round(6)


def write_documents(path: Path, count: int) -> np.ndarray:
    """Writes the documents unless they are there, and returns their positions."""
    random = np.random.default_rng(1)
    positions = places(random, count)
    if path.exists():
        return positions
    with open(path.with_suffix(".part"), "w") as file:
        for first in range(0, count, 100_000):
            block = positions[first : first + 100_000].tolist()
            words = random.integers(10, size=(len(block), 3)).tolist()
            stars = random.integers(1, 6, size=len(block)).tolist()
            prices = random.uniform(1, 200, size=len(block)).round(2).tolist()
            for row, ((x, y), (a, b, c), star, price) in enumerate(zip(block, words, stars, prices), first):
                file.write(
                    f'{{"_id":{row},"name":"Place {row}","category":"{WORDS[a]}","stars":{star},"price":{price},'
                    f'"tags":["{WORDS[b]}","{WORDS[c]}"],"_geoloc":[{x},{y}]}}\n'
                )
    path.with_suffix(".part").rename(path)
    return positions


def ring(centre: np.ndarray | list[float], radii: np.ndarray) -> list[list[float]]:
    """A closed anticlockwise ring with a vertex at each radius, in degrees."""
    angles = np.arange(len(radii)) * 2 * math.pi / len(radii)
    vertices = (centre + np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii[:, None]).round(6).tolist()
    return vertices + vertices[:1]


def polygon(vertices: list[list[float]]) -> dict[str, Any]:
    return {"type": "Polygon", "coordinates": [vertices]}


def queries() -> dict[str, list[Query]]:
    """MongoDB queries for each kind of work. Every one has a new centre."""
    random = np.random.default_rng(2)
    star = np.tile([0.08, 0.04], 32)
    turn = np.arange(100_000) * 2 * math.pi / 100_000
    coast = 50 + 8 * np.sin(7 * turn) + 2 * np.sin(131 * turn) + 0.2 * np.sin(2003 * turn)

    def centres() -> list[list[float]]:
        return places(random, QUERIES).tolist()

    def circle(centre: list[float]) -> dict[str, Any]:
        return {"_geoloc": {"$geoWithin": {"$centerSphere": [centre, RADIUS]}}}

    def within(vertices: list[list[float]]) -> Query:
        return {"filter": {"_geoloc": {"$geoWithin": {"$geometry": polygon(vertices)}}}}

    def holding(point: list[float]) -> Query:
        return {"filter": {"area": {"$geoIntersects": {"$geometry": {"type": "Point", "coordinates": point}}}}}

    return {
        "nearest": [{"filter": {"_geoloc": {"$nearSphere": centre}}, "limit": 10} for centre in centres()],
        "circle": [{"filter": circle(centre)} for centre in centres()],
        "polygon": [within(ring(centre, star)) for centre in centres()],
        "filtered": [
            {
                "filter": circle(centre) | {"stars": {"$gte": 4}, "tags": "cafe"},
                "sort": {"price": 1, "_id": 1},
                "limit": 20,
            }
            for centre in centres()
        ],
        "large": [within(ring(np.array([70.0, 20.0]), coast))],
        "zones": [holding(point) for point in centres()],
        "_id": [{"filter": {"_id": row}} for row in random.choice(1_000_000, 5 * QUERIES, replace=False).tolist()],
        "name": [{"filter": {"name": f"Place {row}"}} for row in random.choice(1_000_000, 5 * QUERIES, replace=False)],
    }


def pipelines() -> dict[str, list[Query]]:
    """What applications do after `$geoNear`."""
    random = np.random.default_rng(7)
    group = {"_id": "$category", "n": {"$sum": 1}, "stars": {"$avg": "$stars"}}
    join = {"$lookup": {"from": "details", "localField": "_id", "foreignField": "_id", "as": "details"}}

    def after_near(*stages: Query, **options: int) -> list[Query]:
        points = [{"type": "Point", "coordinates": centre} for centre in places(random, 3000).tolist()]
        near = {"distanceField": "d", "key": "_geoloc", **options}
        return [{"pipeline": [{"$geoNear": {"near": point, **near}}, *stages]} for point in points]

    return {
        "group": after_near({"$group": group}, maxDistance=7000),
        "least": after_near({"$group": group | {"d": {"$min": "$d"}}}, maxDistance=7000),
        "join": after_near({"$limit": 20}, join),
    }


def standing(watches: Path, changes: Path) -> tuple[np.ndarray, np.ndarray]:
    """Writes 100,000 standing queries, and changes in which a place moves about a kilometre.

    It returns them as rows of longitude, latitude, stars and category: a query's with its radius, a change's twice.
    """
    random = np.random.default_rng(8)

    def rows(count: int) -> np.ndarray:
        return np.column_stack([places(random, count), random.integers(1, 6, count), random.integers(10, size=count)])

    def watch(x: float, y: float, stars: float, category: float, radius: float) -> Query:
        circle = {"$geoWithin": {"$centerSphere": [[x, y], radius]}}
        return {"filter": {"_geoloc": circle, "stars": {"$gte": int(stars)}, "category": WORDS[int(category)]}}

    def place(row: int, x: float, y: float, stars: float, category: float) -> dict[str, Any]:
        return {"_id": row, "category": WORDS[int(category)], "stars": int(stars), "_geoloc": [x, y]}

    fences = np.column_stack([rows(100_000), random.uniform(500, 5000, 100_000) / 6371000])
    old = rows(QUERIES)
    moves = np.hstack([old, (old + np.pad(random.normal(0, 0.01, (QUERIES, 2)), [(0, 0), (0, 2)])).round(6)])
    write_requests(watches, "watch", [watch(*fence) for fence in fences.tolist()])
    pairs = ({"old": place(row, *move[:4]), "new": place(row, *move[4:])} for row, move in enumerate(moves.tolist()))
    changes.write_text("".join(compact(pair) + "\n" for pair in pairs))
    return fences, moves


def write_details(path: Path, count: int) -> None:
    """One document for each place, to join it with."""
    with open(path, "w") as file:
        file.writelines(f'{{"_id":{row},"phone":"+44 20 {row:08}","seats":{row % 90}}}\n' for row in range(count))


def write_requests(path: Path, operation: str, batch: list[Query], **keys: str) -> None:
    lines = (compact({"op": operation, **keys, "query": {"mongo": query}}) + "\n" for query in batch)
    path.write_text("".join(lines))


def write_table(path: Path, documents: Path) -> None:
    """The same places as a table, unless it is there."""
    if path.exists():
        return
    with open(path.with_suffix(".part"), "w") as table, open(documents) as lines:
        table.write("id,name,category,stars,price,lat,lng\n")
        for place in map(json.loads, lines):
            cells = [place[key] for key in ["_id", "name", "category", "stars", "price"]] + place["_geoloc"][::-1]
            table.write(",".join(map(str, cells)) + "\n")
    path.with_suffix(".part").rename(path)


def write_app(folder: Path) -> np.ndarray:
    """Writes a Parse app whose class `Place` has 100,000 objects, and returns their positions."""
    folder.mkdir(exist_ok=True)
    positions, date = places(np.random.default_rng(5), 100_000), {"$date": "2024-05-06T07:08:09.123Z"}
    fields = {"objectId": "string", "createdAt": "date", "updatedAt": "date", "name": "string", "stars": "number"}
    (folder / "_SCHEMA.jsonl").write_text(compact({"_id": "Place", **fields, "location": "geopoint"}) + "\n")
    with open(folder / "Place.jsonl", "w") as file:
        for row, position in enumerate(positions.tolist()):
            place = {"_id": f"{row:010}", "name": f"Place {row}", "stars": 1 + row % 5, "location": position}
            file.write(compact(place | {"_created_at": date, "_updated_at": date}) + "\n")
    return positions


def write_zones(path: Path) -> None:
    """100,000 polygons of twelve vertices, a few kilometres across."""
    random = np.random.default_rng(3)
    with open(path, "w") as file:
        for row, centre in enumerate(places(random, 100_000)):
            file.write(json.dumps({"_id": row, "area": polygon(ring(centre, random.uniform(0.01, 0.03, 12)))}) + "\n")


def write_translations(parse_path: Path, kinvey_path: Path) -> None:
    """The same conditions in both dialects, but for near, which a predicate spells as a circle."""
    with open(parse_path, "w") as parse, open(kinvey_path, "w") as kinvey:
        for x, y in places(np.random.default_rng(4), QUERIES).tolist():
            near = {"$nearSphere": {"__type": "GeoPoint", "latitude": y, "longitude": x}, "$maxDistanceInKilometers": 7}
            where = {"location": near, "stars": {"$gte": 4}, "category": {"$in": ["cafe", "bar"]}}
            arguments = [{"circle": {"latitude": y, "longitude": x, "radius": 7000}}, 4, ["cafe", "bar"]]
            predicate = {"format": "_geoloc = %@ AND stars >= %d AND category IN %@", "args": arguments}
            parse.write(compact(where) + "\n")
            kinvey.write(compact(predicate) + "\n")


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def unit_vectors(positions: np.ndarray | list[list[float]]) -> np.ndarray:
    longitude, latitude = np.radians(np.asarray(positions, dtype=float)).T
    return np.stack(
        [np.cos(longitude) * np.cos(latitude), np.sin(longitude) * np.cos(latitude), np.sin(latitude)], axis=-1
    )
