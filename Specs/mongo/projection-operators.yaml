# Documents and refusals are recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB projections with $slice, $elemMatch and $meta
indexes: [{at: 2dsphere}]
data:
  - {_id: 1, a: [1, 2, 3, 4], o: [{k: 1, t: [1, 2]}, {k: 2, t: [3, 4]}, 5, [{t: [7, 8]}]], z: 1, at: [10.01, 50]}
cases:
  - name: a slice alone keeps the other fields
    query: {mongo: {projection: {a: {$slice: 2}}}}
    expect:
      documents:
        - {_id: 1, a: [1, 2], o: [{k: 1, t: [1, 2]}, {k: 2, t: [3, 4]}, 5, [{t: [7, 8]}]], z: 1, at: [10.01, 50]}
  - name: a slice from the end, beside an inclusion
    query: {mongo: {projection: {a: {$slice: -2}, z: 1}}}
    expect: {documents: [{_id: 1, a: [3, 4], z: 1}]}
  - name: a slice with a skip
    query: {mongo: {projection: {a: {$slice: [1, 2]}, _id: 1}}}
    expect: {documents: [{_id: 1, a: [2, 3]}]}
  - name: a skip from before the start
    query: {mongo: {projection: {a: {$slice: [-9, 2]}, _id: 1}}}
    expect: {documents: [{_id: 1, a: [1, 2]}]}
  - name: a slice of nothing, and of a scalar
    query: {mongo: {projection: {a: {$slice: 0}, z: {$slice: 1}, _id: 1}}}
    expect: {documents: [{_id: 1, a: [], z: 1}]}
  - name: a slice reaches through one level of arrays
    query: {mongo: {projection: {o.t: {$slice: 1}, _id: 1}}}
    expect: {documents: [{_id: 1, o: [{t: [1]}, {t: [3]}, [{t: [7, 8]}]]}]}
  - name: a slice with a count of zero after a skip
    query: {mongo: {projection: {a: {$slice: [1, 0]}}}}
    expect: {error: invalid-query}

  - name: the first matching element alone drops the other fields
    query: {mongo: {projection: {o: {$elemMatch: {k: 2}}}}}
    expect: {documents: [{_id: 1, o: [{k: 2, t: [3, 4]}]}]}
  - name: a matched element goes after included fields
    query: {mongo: {projection: {a: {$elemMatch: {$gt: 1}}, z: 1}}}
    expect: {documents: [{_id: 1, z: 1, a: [2]}]}
  - name: beside an exclusion it keeps its place
    query: {mongo: {projection: {a: {$elemMatch: {$gt: 1}}, o: 0}}}
    expect: {documents: [{_id: 1, a: [2], z: 1, at: [10.01, 50]}]}
  - name: with no match, or no array, the field goes
    query: {mongo: {projection: {o: {$elemMatch: {k: 9}}, z: {$elemMatch: {$gt: 0}}}}}
    expect: {documents: [{_id: 1}]}
  - name: beside a slice it keeps the other fields
    query: {mongo: {projection: {o: {$elemMatch: {k: 2}}, a: {$slice: 1}}}}
    expect: {documents: [{_id: 1, a: [1], o: [{k: 2, t: [3, 4]}], z: 1, at: [10.01, 50]}]}
  - name: $elemMatch on a nested field
    query: {mongo: {projection: {o.t: {$elemMatch: {$gt: 1}}}}}
    expect: {error: invalid-query}

  - name: a distance beside an exclusion
    query: {mongo: {filter: {at: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}}}}, projection: {d: {$meta: geoNearDistance}, o: 0}}}
    expect: {documents: [{_id: 1, a: [1, 2, 3, 4], z: 1, at: [10.01, 50], d: 715.5437425110965}]}
  - name: a distance beside an inclusion
    query: {mongo: {filter: {at: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}}}}, projection: {d: {$meta: geoNearDistance}, z: 1}}}
    expect: {documents: [{_id: 1, z: 1, d: 715.5437425110965}]}
  - name: a distance alone keeps the other fields, and takes a stored one's place
    query: {mongo: {filter: {at: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}}}}, projection: {a: {$meta: geoNearDistance}}}}
    expect:
      documents:
        - {_id: 1, a: 715.5437425110965, o: [{k: 1, t: [1, 2]}, {k: 2, t: [3, 4]}, 5, [{t: [7, 8]}]], z: 1, at: [10.01, 50]}
  - name: a distance from a pair is in radians
    query: {mongo: {filter: {at: {$nearSphere: [10, 50]}}, projection: {d: {$meta: geoNearDistance}, _id: 1}}}
    expect: {documents: [{_id: 1, d: 0.00011218760171698414}]}
  - name: a distance with no near
    query: {mongo: {projection: {d: {$meta: geoNearDistance}}}}
    expect: {error: invalid-query}
