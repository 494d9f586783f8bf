# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB near queries
data:
  - {_id: samoa, loc: [-171.8, -13.8], flat: [-171.8, -13.8], stars: 6}
  - {_id: fiji, loc: {type: Point, coordinates: [178.4, -18.1]}, flat: [178.4, -18.1], stars: 7}
  - {_id: paris, loc: [2.35, 48.86], flat: [2.35, 48.86], stars: 2}
  - {_id: town, loc: {type: Point, coordinates: [0.1, 51.55]}, flat: [0.1, 51.55], stars: 4}
  - {_id: north, loc: [0, 51.512], flat: [0, 51.512], stars: 1}
  - {_id: east, loc: {type: Point, coordinates: [0.015, 51.5]}, flat: [0.015, 51.5], stars: 5}
  - {_id: here, loc: [0, 51.5], flat: [0, 51.5], stars: 3}
  - {_id: is-null, loc: null, stars: 8}
  - {_id: missing, stars: 9}
indexes: [{loc: "2dsphere"}, {flat: "2d"}, {stops.at: "2dsphere"}]
cases:
  - name: nearest first, without the documents that have no location
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}
    expect:
      order: [here, east, north, town, paris, samoa, fiji]

  - name: legacy $nearSphere has the same order
    query:
      mongo:
        filter: {loc: {$nearSphere: [0, 51.5]}}
    expect:
      order: [here, east, north, town, paris, samoa, fiji]

  - name: legacy $near measures flat degrees
    note: North is nearer in degrees and east is nearer in metres.
    query:
      mongo:
        filter: {flat: {$near: [0, 51.5]}}
    expect:
      order: [here, north, east, town, paris, samoa, fiji]

  - name: legacy $near limits in degrees
    query:
      mongo:
        filter: {flat: {$near: [0, 51.5], $minDistance: 0.01, $maxDistance: 0.1}}
    expect:
      order: [north, east]

  - name: legacy $near does not wrap
    query:
      mongo:
        filter: {flat: {$near: [-179, -16]}}
    expect:
      order: [samoa, here, north, east, town, paris, fiji]

  - name: $nearSphere wraps the antimeridian
    query:
      mongo:
        filter: {loc: {$nearSphere: [-179, -16]}}
    expect:
      order: [fiji, samoa, town, north, here, east, paris]

  - name: a GeoJSON point limits in metres
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 1200}}}
    expect:
      order: [here, east]

  - name: GeoJSON $nearSphere limits in metres too
    query:
      mongo:
        filter: {loc: {$nearSphere: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 1400}}}
    expect:
      order: [here, east, north]

  - name: a legacy pair limits in radians
    query:
      mongo:
        filter: {loc: {$nearSphere: [0, 51.5], $maxDistance: 0.002}}
    expect:
      order: [here, east, north, town]

  - name: a bare GeoJSON point with a sibling limit is in metres
    query:
      mongo:
        filter: {loc: {$nearSphere: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 1200}}
    expect:
      order: [here, east]

  - name: a third number is the maximum distance
    query:
      mongo:
        filter: {loc: {$nearSphere: [0, 51.5, 0.002]}}
    expect:
      order: [here, east, north, town]

  - name: a ring between two distances
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $minDistance: 1200, $maxDistance: 20000}}}
    expect:
      order: [north, town]

  - name: a maximum of zero keeps the point itself
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 0}}}
    expect:
      order: [here]

  - name: a minimum above the maximum matches nothing
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $minDistance: 5000, $maxDistance: 100}}}
    expect:
      order: []

  - name: skip and limit follow distance
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}
        skip: 1
        limit: 2
    expect:
      order: [east, north]

  - name: a sort replaces distance order
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 20000}}}
        sort: {stars: -1}
    expect:
      order: [east, town, here, north]

  - name: a limit applies after the sort, not to the nearest
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}
        sort: {stars: -1}
        limit: 2
    expect:
      order: [fiji, samoa]

  - name: a near query can be counted
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 20000}}}
    expect:
      order: [here, east, north, town]
      count: 4

  - name: other conditions keep distance order
    query:
      mongo:
        filter: {stars: {$gte: 4}, loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}
    expect:
      order: [east, town, samoa, fiji]

  - name: near works inside $and beside a shape
    query:
      mongo:
        filter: {$and: [{loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}, {loc: {$geoWithin: {$box: [[0.01, 40], [10, 60]]}}}]}
    expect:
      order: [east, town, paris]

  - name: near works beside an $or
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}, $or: [{stars: 1}, {stars: {$gt: 4}}]}
    expect:
      order: [east, north, samoa, fiji]

  - name: near works in an $or of one branch
    query:
      mongo:
        filter: {$or: [{loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: 1400}}}]}
    expect:
      order: [here, east, north]

  - name: near is refused in an $or of two branches
    query:
      mongo:
        filter: {$or: [{loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}, {stars: 1}]}
    expect:
      error: invalid-query

  - name: near is refused in $nor
    query:
      mongo:
        filter: {$nor: [{loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}]}
    expect:
      error: invalid-query

  - name: near is refused in $not
    query:
      mongo:
        filter: {loc: {$not: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}}
    expect:
      error: invalid-query

  - name: near is refused in $elemMatch
    query:
      mongo:
        filter: {stops: {$elemMatch: {at: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}}}}
    expect:
      error: invalid-query

  - name: two near conditions are refused
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}}, flat: {$near: [0, 51.5]}}
    expect:
      error: invalid-query

  - name: $maxDistance may not come before the operator
    query:
      mongo:
        filter: {loc: {$maxDistance: 0.002, $nearSphere: [0, 51.5]}}
    expect:
      error: invalid-query

  - name: $maxDistance may not sit beside a $geometry form
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}}, $maxDistance: 1200}}
    expect:
      error: invalid-query

  - name: near shares its object with no other operator
    query:
      mongo:
        filter: {loc: {$nearSphere: [0, 51.5], $exists: true}}
    expect:
      error: invalid-query

  - name: a distance is not negative
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 51.5]}, $maxDistance: -1}}}
    expect:
      error: invalid-geometry

  - name: a spherical centre is in range
    query:
      mongo:
        filter: {loc: {$nearSphere: [181, 0]}}
    expect:
      error: invalid-geometry

  - name: the centre is a point
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: LineString, coordinates: [[0, 0], [1, 1]]}}}}
    expect:
      error: invalid-geometry

  - name: the Earth has a radius of 6378100 m
    note: The points are 10 cm either side of the limit. Radii of 6371000 and 6378137 both fail.
    data:
      - {_id: under, loc: [10, 20.898319597]}
      - {_id: over, loc: [10, 20.8983213937]}
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [10, 20]}, $maxDistance: 100000}}}
    expect:
      order: [under]

  - name: distance to a stored shape is to its nearest part
    data: &shapes
      - {_id: ring, loc: {type: Polygon, coordinates: [[[-9, -9], [9, -9], [9, 9], [-9, 9], [-9, -9]], [[-4, -4], [4, -4], [4, 4], [-4, 4], [-4, -4]]]}}
      - {_id: points, loc: {type: MultiPoint, coordinates: [[50, 0], [3, 0]]}}
      - {_id: point, loc: {type: Point, coordinates: [2, 0]}}
      - {_id: line, loc: {type: LineString, coordinates: [[1, -20], [1, 20]]}}
      - {_id: area, loc: {type: Polygon, coordinates: [[[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]]]}}
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 0]}}}}
    expect:
      order: [area, line, point, points, ring]

  - name: $minDistance tests the nearest part only
    data: *shapes
    query:
      mongo:
        filter: {loc: {$near: {$geometry: {type: Point, coordinates: [0, 0]}, $minDistance: 250000}}}
    expect:
      order: [points, ring]

  - name: a document with several locations comes once, at the nearest
    data: &stops
      - {_id: 1, stops: [{at: [2, 0]}]}
      - {_id: 2, stops: [{at: [50, 0]}, {at: [1, 0]}, {at: [1.2, 0]}]}
      - {_id: 3, stops: {at: [3, 0]}}
    query:
      mongo:
        filter: {stops.at: {$near: {$geometry: {type: Point, coordinates: [0, 0]}}}}
    expect:
      order: [2, 1, 3]

  - name: $minDistance drops a document whose nearest location is too near
    data: *stops
    query:
      mongo:
        filter: {stops.at: {$near: {$geometry: {type: Point, coordinates: [0, 0]}, $minDistance: 170000}}}
    expect:
      order: [1, 3]
