"""Runs GeoQuery and its peers on the same work, checks that the answers agree, and prints the ratios."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

import agreement
import numpy as np
import peers
import postgres
import product
import serving
import workload
from mongod import Mongod
from report import Memory, Row, print_tables, shown
from scipy.spatial import cKDTree
from timing import Times, in_turns
from workload import Query

LONDON = (-0.12574, 51.50853)
# The groups of rows that run by default. Each is a method of `Benchmark`, as is `tenfold`.
GROUPS = ["points", "standing", "shapes", "lookups", "pipelines", "sql", "jsonl", "csv", "serve", "translate", "models"]
PeerScan = Callable[[Path, float, float], tuple[Times, list[int]]]


class Benchmark:
    def __init__(self, binaries: Path, folder: Path, mongod: Mongod) -> None:
        self.binaries, self.folder, self.mongod = binaries, folder, mongod
        folder.mkdir(parents=True, exist_ok=True)
        self.places = folder / "places.jsonl"
        self.positions = workload.write_documents(self.places, 1_000_000)

    @cached_property
    def queries(self) -> dict[str, list[Query]]:
        """Writes each kind as a file of `batch` requests too."""
        queries = workload.queries()
        for work, batch in queries.items():
            workload.write_requests(
                self.folder / f"{work}.requests", "find" if work in ["_id", "name"] else "ids", batch
            )
        os.sync()
        return queries

    def points(self) -> Iterator[Row | Memory]:
        works, queries = ["nearest", "circle", "polygon", "filtered"], self.queries
        index_seconds = self.mongod.index(self.places, "_geoloc", "2dsphere")
        s2 = peers.s2(self.folder, self.positions, {work: queries[work] for work in works[:3]})
        sides = in_turns(
            {
                "cKDTree": lambda: peers.kd_tree(self.positions, queries),
                "nanoflann": lambda: peers.nanoflann(self.folder, self.positions, queries["nearest"]),
                "Boost's R-tree": lambda: peers.r_tree(self.folder, self.positions, queries["circle"]),
                "in process": lambda: product.find(self.places, works),
                "batch": lambda: product.batch(self.binaries, self.places, works),
                "mongod": lambda: self.mongod.run(self.places, {work: queries[work] for work in works}),
            }
        )
        (ours, answers), (piped, (replies, memory)) = sides.pop("in process"), sides.pop("batch")
        others = {"mongod": sides.pop("mongod"), "S2": s2} | sides
        mongod = others["mongod"][0]
        mongod["index"] = index_seconds
        for work in works:
            agreement.require([reply["ids"] for reply in replies[work]] == answers[work], "batch", work)
        for name, (_, theirs) in others.items():
            agreement.check(name, theirs, answers, queries, self.positions)

        def times(work: str) -> dict[str, float]:
            return {name: seconds[work] for name, (seconds, _) in others.items() if work in seconds}

        for work in works:
            theirs = times(work) | {f"{name} unsorted": time for name, time in times(f"{work}.unsorted").items()}
            yield Row(f"{work}, {np.mean([len(ids) for ids in answers[work]]):.0f} results", ours[work], theirs)
        yield Row("circle, and a look at each result's `_id`", ours["circle.ids"])
        for work in works:
            yield Row(f"{work}, reading the query", ours[f"{work}.read"])
        for work in works:
            yield Row(f"{work}, through `batch`", piped[work], {"mongod": mongod[work]})
        yield Row("index build", ours["index"], times("index"))
        yield Memory("loaded and indexed for those four queries", memory, self.places.stat().st_size)

    def standing(self) -> Iterator[Row]:
        files = [self.folder / "watches.jsonl", self.folder / "changes.jsonl"]
        fences, changes = workload.standing(*files)
        (ours, answers), (theirs, found) = in_turns(
            {
                "in process": lambda: product.standing(*files),
                "Boost": lambda: peers.r_tree_standing(self.folder, fences, changes),
            }
        ).values()
        agreement.require(any(answers) and answers == found, "Boost's R-tree", "standing queries")
        yield Row("a change among 100,000 standing queries", ours["change"], {"Boost's R-tree": theirs["change"]})
        yield Row("adding one of those queries", ours["watch"])
        yield Row("removing one", ours["unwatch"])

    def shapes(self) -> Iterator[Row]:
        queries, zones = self.queries, self.folder / "zones.jsonl"
        workload.write_zones(zones)
        for work, data, field in [("large", self.places, "_geoloc"), ("zones", zones, "area")]:
            ours, answers = product.find(data, [work])
            self.mongod.index(data, field, "2dsphere")
            seconds, found = self.mongod.run(data, {work: queries[work]})
            agreement.check("mongod", found, answers, queries, self.positions)
            times, mean = {"mongod": seconds[work]}, np.mean([len(ids) for ids in answers[work]])
            if work == "zones":
                yield Row(f"a point among 100,000 polygons, {mean:.1f} results", ours[work], times)
                continue
            s2, s2_answers = peers.s2(self.folder, self.positions, {work: queries[work]})
            agreement.check("S2", s2_answers, answers, queries, self.positions)
            yield Row(f"a polygon of 100,000 vertices, {mean:,.0f} results", ours[work], times | {"S2": s2[work]})

    def lookups(self) -> Iterator[Row]:
        works, queries = ["_id", "name"], self.queries
        self.mongod.index(self.places, "name", 1)
        (piped, (replies, _)), (mongod, found) = in_turns(
            {
                "batch": lambda: product.batch(self.binaries, self.places, works),
                "mongod": lambda: self.mongod.run(self.places, {work: queries[work] for work in works}, whole=True),
            },
            turns=9,  # One of mongod's lasts a tenth of a second, which is less than a change of pace.
        ).values()
        for work in works:
            ours = [reply["documents"] for reply in replies[work][: len(found[work])]]
            agreement.require(all(ours) and ours == found[work], "mongod", work)
            yield Row(f"one document by `{work}`, through `batch`", piped[work], {"mongod": mongod[work]})

    def pipelines(self) -> Iterator[Row]:
        (database := self.folder / "database").mkdir(exist_ok=True)
        (places := database / self.places.name).unlink(missing_ok=True)
        places.hardlink_to(self.places)
        workload.write_details(details := database / "details.jsonl", len(self.positions))
        queries = workload.pipelines()
        for work, batch in queries.items():
            workload.write_requests(self.folder / f"{work}.requests", "find", batch, collection=places.stem)
        self.mongod.collection(details)
        self.mongod.index(self.places, "_geoloc", "2dsphere")
        (piped, (replies, _)), (mongod, found) = in_turns(
            {
                "batch": lambda: product.batch(self.binaries, database, list(queries)),
                "mongod": lambda: self.mongod.run(self.places, queries),
            }
        ).values()
        names = ["`$geoNear` and `$group`", "the same with the least distance", "`$geoNear` and `$lookup`"]
        for work, name in zip(queries, names):
            agreement.check_documents(found[work], [reply["documents"] for reply in replies[work]], work)
            yield Row(f"{name}, through `batch`", piped[work], {"mongod": mongod[work]})

    def sql(self) -> Iterator[Row]:
        queries = {work: self.queries[work] for work in ["nearest", "circle", "polygon", "filtered"]}
        uri = os.environ["DATABASE_URL"]
        (ours, answers), (hand, found) = postgres.measure(uri, self.binaries, self.places, queries)
        agreement.check("SQL by hand", found, answers, queries, self.positions)
        for work in queries:
            yield Row(f"{work}, as SQL on PostgreSQL", ours[work], {"SQL by hand": hand[work]})

    def jsonl(self) -> Iterator[Row | Memory]:
        yield from self.scan("JSON Lines", self.places, DuckDB=peers.duckdb_scan, simdjson=peers.simdjson_scan)

    def csv(self) -> Iterator[Row | Memory]:
        workload.write_table(table := self.folder / "places.csv", self.places)
        yield from self.scan("CSV", table, Polars=peers.polars_scan, DuckDB=peers.duckdb_scan)

    def scan(self, kind: str, path: Path, **scans: PeerScan) -> Iterator[Row | Memory]:
        sides = {"GeoQuery": partial(product.scan, self.binaries)} | scans
        others = in_turns({name: partial(scan, path, *LONDON) for name, scan in sides.items()})
        ours, (ids, memory) = others.pop("GeoQuery")
        for name, (_, found) in others.items():
            agreement.require(bool(ids) and ids == found, name, f"the {kind} scan")
        size = path.stat().st_size
        theirs = {name: times["scan"] for name, (times, _) in others.items()}
        yield Row(f"{kind} scan, {size / 1e6:.0f} MB", ours["scan"], theirs)
        if used := {name: times["processor"] for name, (times, _) in others.items() if "processor" in times}:
            yield Row(f"{kind} scan, in processor time", ours["processor"], used)
        yield Memory(f"{kind} scan", memory, size)

    def serve(self) -> Iterator[Row]:
        positions = workload.write_app(app := self.folder / "app")
        centres = workload.places(np.random.default_rng(6), workload.QUERIES)
        ours, node, found = serving.measure(self.binaries, app, centres)
        nearest = cKDTree(workload.unit_vectors(positions)).query(workload.unit_vectors(centres[: len(found)]), k=10)[1]
        agreement.require(found == nearest.tolist(), "cKDTree", "serve")
        yield Row("`serve`, nearest ten, under `wrk`", ours, {"Node's constant reply": node})

    def translate(self) -> Iterator[Row]:
        workload.write_translations(parse := self.folder / "parse.jsonl", kinvey := self.folder / "kinvey.jsonl")
        ours, node = product.in_process("translate", parse, kinvey), peers.node_json(parse)
        for dialect in ["Parse", "Kinvey"]:
            yield Row(f"translate {dialect} text", ours[dialect.lower()], {"Node's bare JSON": node})

    def models(self) -> Iterator[Row]:
        """The program compares the answers itself."""
        workload.write_documents(path := self.folder / "models.jsonl", 200_000)
        times = product.in_process("models", path)
        yield Row("decode 200,000 models", times["decode"], {"`JSONDecoder`": times["foundation"]})
        yield Row("launch to the nearest 20 models", times["launch"], {"loading the documents": times["load"]})

    def tenfold(self) -> Iterator[Row | Memory]:
        workload.write_documents(path := self.folder / "tenfold.jsonl", 10_000_000)
        works = [work for work in self.queries if work == "nearest"]
        small, large = (product.find(data, works)[0] for data in [self.places, path])
        small |= product.scan(self.binaries, self.places, *LONDON)[0]
        scanned, (_, memory) = product.scan(self.binaries, path, *LONDON)
        large |= scanned
        for work in ["load", "scan", "nearest"]:
            note = f"{large[work] / small[work]:.1f} × the time on a million ({shown(small[work])})"
            yield Row(f"{work}, ten million documents", large[work], note=note)
        yield Memory("JSON Lines scan, ten million documents", memory, path.stat().st_size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="MONGODB_URI and DATABASE_URL name the servers.")
    parser.add_argument("binaries", type=Path, help="the folder of the release build")
    parser.add_argument("folder", type=Path, help="keeps the generated data between runs")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"some of {', '.join(GROUPS)} and tenfold")
    parser.add_argument("--runs", type=int, default=1, help="report the worst of this many runs")
    options = parser.parse_intermixed_args()
    if unknown := set(options.groups) - {*GROUPS, "tenfold"}:
        parser.error(f"no group is called {min(unknown)!r}; there are {', '.join(GROUPS)} and tenfold")
    if options.runs < 1:
        parser.error("--runs must be 1 or more")
    results: list[Row | Memory] = []
    with closing(Mongod(os.environ["MONGODB_URI"])) as mongod:
        benchmark = Benchmark(options.binaries.resolve(), options.folder.resolve(), mongod)
        for group in (options.groups or GROUPS) * options.runs:
            start = time.monotonic()
            results += getattr(benchmark, group)()
            print(f"{group} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    print_tables(results, options.runs)


if __name__ == "__main__":
    main()
