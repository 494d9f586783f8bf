# Shrunk from disagreements that `spec fuzz` found. Every expectation is MongoDB 8.0's.
spec: 2
name: Found by fuzzing
data:
  - {_id: 1, at: [3, 0]}
  - {_id: 2, at: [1, 0]}
  - {_id: 3}
indexes: [{at: 2dsphere}]
cases:
  - name: near is dropped from an $or that another branch makes true
    query: {mongo: {filter: {$or: [{at: &near {$nearSphere: [0, 0]}}, {}]}}}
    expect: {ids: [1, 2, 3], warnings: [ignored-key]}
  - name: near is dropped from a $nor that another branch makes false
    query: {mongo: {filter: {$nor: [{at: *near}, {x: {$nin: []}}]}}}
    expect: {ids: []}
  - name: near stays in an $or whose other branches are never true
    query: {mongo: {filter: {$or: [{at: *near}, {x: {$in: []}}, {$alwaysFalse: 1}, {x: {$elemMatch: {$all: []}}}]}}}
    expect: {order: [2, 1]}
  - name: near is still refused under $nor when the other branches are never true
    query: {mongo: {filter: {$nor: [{at: *near}, {x: {$all: []}}]}}}
    expect: {error: invalid-query}
  - name: Parse's count takes near as a circle, which must hold all of a line
    data:
      - {_id: 1, at: {type: LineString, coordinates: [[0, 0], [5, 0]]}}
    query:
      parse:
        where: {at: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistanceInKilometers: 100}}
        count: 1
    expect: {ids: [1], count: 0}

  - name: a near that is folded away gives no distance
    data: [{_id: 1, at: [1, 0]}]
    indexes: [{at: 2d}]
    query: {mongo: {filter: {$or: [{at: {$near: [0, 0]}}, {}]}, projection: {d: {$meta: geoNearDistance}}}}
    expect: {documents: [{_id: 1, at: [1, 0]}]}

  - name: a sort on parallel arrays fails even if only a count follows
    data: [{_id: 1, a: [], b: []}]
    query: {mongo: {pipeline: [{$sort: {a: 1, b: 1}}, {$count: n}]}}
    expect: {error: invalid-query}

  - name: of two locations at one place, includeLocs gives the lesser value
    data: [{_id: 1, s: [{at: {type: Point, coordinates: [-71.25, 41.5]}}, {at: {type: MultiPoint, coordinates: [[-71.25, 41.5]]}}]}]
    indexes: [{s.at: 2dsphere}]
    query:
      mongo:
        pipeline:
          - $geoNear: {near: {type: Point, coordinates: [-72.0692897, 41.5872322]}, distanceField: d, key: s.at, includeLocs: w}
          - $project: {w.type: 1}
    expect: {documents: [{_id: 1, w: {type: MultiPoint}}]}

  - name: a scalar beside documents in an array sorts as null under a dotted key
    data: [{_id: 1}, {_id: 2, b: [{p: 4}, -2.5]}]
    query: {mongo: {pipeline: [{$project: {tags: 0}}, {$sort: {b.p: 1, _id: -1}}]}}
    expect: {order: [2, 1]}

  - name: $all tests an element inside $elemMatch, after a $project too
    data: [{_id: 1, n: [4, 5]}, {_id: 2, n: [4]}]
    query: {mongo: {pipeline: [{$project: {n: 1}}, {$match: {n: {$elemMatch: {$all: [5]}}}}]}}
    expect: {ids: [1]}
  - name: the old binary subtype has its length before its bits
    data:
      - {_id: 1, b: {$binary: {base64: AAAA, subType: "02"}}}
      - {_id: 2, b: {$binary: {base64: AAAA, subType: "00"}}}
    query: {mongo: {filter: {b: {$bitsAllSet: [0, 1]}}}}
    expect: {ids: [1]}
  - name: the time of an ObjectId has a sign
    data: [{_id: {$oid: ff0000000000000000000002}}]
    query: {mongo: {pipeline: [{$project: {_id: {$year: $_id}}}]}}
    expect: {documents: [{_id: 1969}]}
  - name: a variable is no constant
    data: []
    query: {mongo: {pipeline: [{$set: {r: {$let: {vars: {v: 5}, in: {$size: $$v}}}}}]}}
    expect: {documents: []}
  - name: the constants of $min come last, and a capital X is hexadecimal
    data: [{_id: 1, n: 2.0, t: "0X1F"}]
    query: {mongo: {pipeline: [{$project: {_id: 0, n: {$min: [[1], $n, 3]}, t: {$toDouble: $t}}}]}}
    expect: {documents: [{n: 2.0, t: 31.0}]}
  - name: the default of $switch is always worked out
    data: []
    query: {mongo: {pipeline: [{$set: {r: {$switch: {branches: [{case: true, then: 1}], default: {$size: 1}}}}}]}}
    expect: {error: invalid-query}
