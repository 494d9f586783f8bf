"""Runs the queries on MongoDB. Times are the server's own read latency, without the client."""

import json
import time
from pathlib import Path

import pymongo
from pymongo.collection import Collection
from timing import Times, median_seconds
from workload import Query

# How many of each kind of query are timed.
SAMPLE = 500


class Mongod:
    """A database of its own on a server, which loads each file once."""

    def __init__(self, uri: str) -> None:
        self.client: pymongo.MongoClient = pymongo.MongoClient(uri)
        self.database = self.client[f"geoquery_bench_{time.time_ns()}"]
        self.loaded: set[Path] = set()

    def close(self) -> None:
        if self.loaded:
            self.client.drop_database(self.database.name)

    def collection(self, path: Path) -> Collection:
        if path not in self.loaded:
            self.loaded.add(path)
            with path.open() as file:
                self.database[path.stem].insert_many(map(json.loads, file))
        return self.database[path.stem]

    def index(self, path: Path, field: str, kind: str | int) -> float:
        """Makes the index afresh, as the only one beside `_id`, and returns the seconds that it took."""
        collection = self.collection(path)
        collection.drop_indexes()
        seconds = median_seconds(lambda: collection.create_index([(field, kind)]), rounds=1)
        self.client.admin.command("fsync")
        return seconds

    def run(self, path: Path, queries: dict[str, list[Query]], whole: bool = False) -> tuple[Times, dict[str, list]]:
        """For each work, the seconds for one query, and what each found: ids, or whole documents."""
        times, found = {}, {}
        for work, batch in queries.items():
            times[work], found[work] = self.measure(path, batch, whole)
        return times, found

    def measure(self, path: Path, queries: list[Query], whole: bool) -> tuple[float, list[list]]:
        collection, queries = self.collection(path), queries[:SAMPLE]

        def latency() -> int:
            if "pipeline" in queries[0]:  # A collection's own figure leaves the stages out.
                return self.client.admin.command("serverStatus")["opLatencies"]["reads"]["latency"]
            statistics = next(collection.aggregate([{"$collStats": {"latencyStats": {}}}]))
            return statistics["latencyStats"]["reads"]["latency"]

        def find(query: Query) -> list:
            if "pipeline" in query:
                return list(collection.aggregate(query["pipeline"]))
            cursor = collection.find(query["filter"], None if whole else {"_id": 1}, limit=query.get("limit", 0))
            cursor = cursor.sort(list(query["sort"].items())) if "sort" in query else cursor
            # A batch size would keep a look-up off the server's quickest path.
            return list(cursor) if whole else [document["_id"] for document in cursor.batch_size(1_000_000)]

        for query in queries if len(queries) > 1 else []:  # Warms the cache.
            find(query)
        before = latency()
        answers = [find(query) for query in queries]
        return (latency() - before) / 1e6 / len(queries), answers
