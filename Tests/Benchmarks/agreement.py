"""Checks that a peer found what GeoQuery found."""

import sys

import numpy as np
import peers
import workload
from timing import Answers
from workload import Query

# MongoDB may answer either way for a point this close to a boundary.
EITHER_WAY = 0.014 / 6378100


def gap_to_boundary(work: str, query: Query, point: np.ndarray) -> float:
    """Roughly the angle from a point to the rim or outline of a query."""
    corners = workload.unit_vectors(peers.outline(query))
    if work in ["circle", "filtered"]:
        return abs(2 * np.arcsin(np.linalg.norm(corners[0] - point) / 2) - workload.RADIUS)
    edges = np.roll(corners, -1, axis=0) - corners
    along = np.clip(((point - corners) * edges).sum(axis=1) / (edges * edges).sum(axis=1), 0, 1)
    nearest = corners + edges * along[:, None]
    return np.linalg.norm(nearest / np.linalg.norm(nearest, axis=1)[:, None] - point, axis=1).min()


def check(name: str, theirs: Answers, ours: Answers, queries: dict[str, list[Query]], positions: np.ndarray) -> None:
    """A peer may have answered only the first queries of each kind."""
    for work, answers in theirs.items():
        excused = 0
        for query, their_ids, our_ids in zip(queries[work], answers, ours[work]):
            if their_ids == our_ids if work in ["nearest", "filtered"] else sorted(their_ids) == sorted(our_ids):
                continue
            odd = workload.unit_vectors(positions[list(set(their_ids) ^ set(our_ids))])
            if (
                work in ["nearest", "zones"]
                or not len(odd)
                or any(gap_to_boundary(work, query, p) > EITHER_WAY for p in odd)
            ):
                raise SystemExit(f"{name} disagrees on {work}: {workload.compact(query)[:300]}")
            excused += 1
        require(0 < len(answers) <= len(ours[work]), name, work)
        print(
            f"{name}, {work}: {len(answers)} answers agree, {excused} but for a point within 14 mm of the edge",
            file=sys.stderr,
        )


def check_documents(theirs: list[list[dict]], ours: list[list[dict]], work: str) -> None:
    """mongod's results of the first pipelines. Groups come in any order, and a distance `d` may differ by rounding."""
    for their_results, our_results in zip(theirs, ours):
        a, b = (sorted(results, key=lambda result: result["_id"]) for results in [their_results, our_results])
        require([x | {"d": 0} for x in a] == [y | {"d": 0} for y in b], "mongod", work)
        require(all(abs(x.get("d", 0) - y.get("d", 0)) < 1e-6 for x, y in zip(a, b)), "mongod", work)
    require(any(theirs), "mongod", work)


def require(agrees: bool, name: str, work: str) -> None:
    if not agrees:
        raise SystemExit(f"{name} disagrees on {work}")
