# Unusual ways to write a filter. Every expectation is recorded from MongoDB 8.0.
spec: 2
name: MongoDB spellings
data:
  - {_id: 1, at: [5, 5], a: [1, {"": 2}]}
  - {_id: 2, at: [10, 10], a: {"": 1}}
  - {_id: 3, at: [0, 0], a: 1}
indexes: [{at: 2dsphere}]
cases:
  - name: near's bounds may come before its $geometry
    query:
      mongo:
        filter:
          at: {$near: {$maxDistance: 900000, $minDistance: 1, $geometry: {type: Point, coordinates: [0, 0]}}}
    expect: {order: [1]}
  - name: near's $geometry may leave its type out
    query: {mongo: {filter: {at: {$near: {$geometry: {coordinates: [0, 0]}}}}}}
    expect: {order: [3, 1, 2]}
  - name: near's $geometry may have no other type
    query: {mongo: {filter: {at: {$near: {$geometry: {type: point, coordinates: [0, 0]}}}}}}
    expect: {error: invalid-geometry}
  - name: nor may a bare point
    query: {mongo: {filter: {at: {$nearSphere: {type: LineString, coordinates: [0, 0]}}}}}
    expect: {error: invalid-geometry}
  - name: $uniqueDocs is passed over before the shape
    query: {mongo: {filter: {at: {$geoWithin: {$uniqueDocs: true, $center: [[5, 5], 1]}}}}}
    expect: {ids: [1]}
  - name: $uniqueDocs is refused after the shape
    query: {mongo: {filter: {at: {$geoWithin: {$center: [[5, 5], 1], $uniqueDocs: true}}}}}
    expect: {error: invalid-query}
  - name: but not under the old name $within
    query: {mongo: {filter: {at: {$within: {$center: [[5, 5], 1], $uniqueDocs: true}}}}}
    expect: {ids: [1]}
  - name: a final dot ends the path at an array, and is an empty key in a document
    query: {mongo: {filter: {"a.": 1}}}
    expect: {ids: [1, 2]}
  - name: a bound beside the point may be infinite
    query: {mongo: {filter: {at: {$nearSphere: [0, 0], $maxDistance: .inf}}}}
    expect: {order: [3, 1, 2]}
  - name: an infinite minimum leaves nothing
    query: {mongo: {filter: {at: {$near: {type: Point, coordinates: [0, 0]}, $minDistance: .inf}}}}
    expect: {ids: []}
  - name: a bound beside $geometry may not be infinite
    query: {mongo: {filter: {at: {$near: {$geometry: {type: Point, coordinates: [0, 0]}, $maxDistance: .inf}}}}}
    expect: {error: invalid-geometry}
  - name: equalities under $or see arrays, null and missing as they do alone
    query: {mongo: {filter: {$or: [{a: 1.0}, {a: {$eq: 7}}, {at.2: 5}, {at.2: null}]}}}
    expect: {ids: [1, 3]}
  - name: a pattern under $eq is still data beside other equalities
    data: [{_id: 1, s: a}, {_id: 2, s: {$regularExpression: {pattern: a, options: ""}}}, {_id: 3}]
    query: {mongo: {filter: {$or: [{s: {$eq: {$regularExpression: {pattern: a, options: ""}}}}, {s: null}]}}}
    expect: {ids: [2, 3]}
