# The places are due north of latitude 50, longitude 4: about 11, 44, 56 and 222 km away.
spec: 2
name: "Policy: maxDistance"
indexes: [{location: 2dsphere}, {location: "2d"}]
data:
  - {_id: 1, location: [4, 50.1]}
  - {_id: 2, location: [4, 50.4]}
  - {_id: 3, location: [4, 50.5]}
  - {_id: 4, location: [4, 52]}
cases:
  - name: a Kinvey circle of exactly the bound
    policy: &policy {maxDistance: 50000}
    query: {kinvey: {format: "location = %@", args: [{circle: {latitude: 50, longitude: 4, radius: 50000}}]}}
    expect: {ids: [1, 2]}
  - name: a Kinvey circle one metre larger
    policy: *policy
    query: {kinvey: {format: "location = %@", args: [&over {circle: {latitude: 50, longitude: 4, radius: 50001}}]}}
    expect: &forbidden {error: forbidden}
  - name: a larger circle under OR and NOT
    policy: *policy
    query: {kinvey: {format: "_id == 1 OR NOT location = %@", args: [*over]}}
    expect: *forbidden
  - name: Kinvey's near of 31 miles
    policy: *policy
    query: {kinvey: {query: {location: {$nearSphere: [4, 50], $maxDistance: 31}}}}
    expect: &bounded {order: [1, 2]}
  - name: Kinvey's near of 32 miles
    policy: *policy
    query: {kinvey: {query: {location: {$nearSphere: [4, 50], $maxDistance: 32}}}}
    expect: *forbidden
  - name: Kinvey's near with no distance gets the bound
    policy: *policy
    query: {kinvey: {query: {location: {$nearSphere: [4, 50]}}}}
    expect: *bounded

  - name: Parse's near of exactly 50 kilometres
    policy: *policy
    query:
      parse:
        where:
          location: {$nearSphere: &here {__type: GeoPoint, latitude: 50, longitude: 4}, $maxDistanceInKilometers: 50}
    expect: *bounded
  - name: Parse's near of 50.001 kilometres
    policy: *policy
    query: {parse: {where: {location: {$nearSphere: *here, $maxDistanceInKilometers: 50.001}}}}
    expect: *forbidden
  - name: Parse's near of 100 miles, when the client wrote it
    policy: *policy
    query: {parse: {where: {location: {$nearSphere: *here, $maxDistanceInMiles: 100}}}}
    expect: *forbidden
  - name: Parse's own bound of 100 miles is trimmed, for the count too
    policy: *policy
    query: {parse: {where: {location: {$nearSphere: *here}}, count: 1}}
    expect: {order: [1, 2], count: 2}
  - name: Parse's own bound is trimmed inside an $or that is only counted
    policy: *policy
    query: {parse: {where: {$or: [{location: {$nearSphere: *here}}, {kind: none}]}, count: 1, limit: 0}}
    expect: {count: 2}
  - name: a wider policy does not widen Parse's own bound
    policy: {maxDistance: 500000}
    query: {parse: {where: {location: {$nearSphere: *here}}}}
    expect: {order: [1, 2, 3], warnings: [near-capped]}
  - name: Parse's near with no bound at all gets the bound
    policy: *policy
    query: {parse: {where: {location: {$nearSphere: *here}}, rules: server}}
    expect: *bounded
  - name: Parse's unsorted circle
    policy: *policy
    query: {parse: {where: {location: {$geoWithin: {$centerSphere: [*here, 0.01]}}}}}
    expect: *forbidden

  - name: exactly 50,000 of MongoDB's metres
    policy: *policy
    query:
      mongo: {filter: {location: {$near: {$geometry: &point {type: Point, coordinates: [4, 50]}, $maxDistance: 50000}}}}
    expect: *bounded
  - name: 50,001 of MongoDB's metres, although its Earth is larger
    policy: *policy
    query: {mongo: {filter: {location: {$near: {$geometry: *point, $maxDistance: 50001}}}}}
    expect: *forbidden
  - name: a GeoJSON near with no distance gets the bound in its own metres
    policy: *policy
    query: {mongo: {filter: {location: {$near: {$geometry: *point}}}}}
    expect:
      order: [1, 2]
      mongo: {filter: {location: {$near: {$geometry: *point, $maxDistance: 50000}}}}
  - name: a minimum alone does not escape the bound
    policy: *policy
    query: {mongo: {filter: {location: {$near: {$geometry: *point, $minDistance: 20000}}}}}
    expect: {order: [2]}
  - name: the radians of exactly 50,000 metres
    policy: *policy
    query: {mongo: {filter: {location: {$geoWithin: {$centerSphere: [[4, 50], 0.007848061528802386]}}}}}
    expect: {ids: [1, 2]}
  - name: more radians than that
    policy: *policy
    query: {mongo: {filter: {location: {$nearSphere: [4, 50], $maxDistance: 0.00785}}}}
    expect: *forbidden
  - name: a circle inside $elemMatch
    policy: *policy
    query: {mongo: {filter: {stops: {$elemMatch: {at: {$geoWithin: {$centerSphere: [[4, 50], 1]}}}}}}}
    expect: *forbidden
  - name: a flat circle of one degree, which is 111 km
    policy: *policy
    query: {mongo: {filter: {location: {$geoWithin: {$center: [[4, 50], 1]}}}}}
    expect: *forbidden
  - name: a flat near of one degree
    policy: *policy
    query: {mongo: {filter: {location: {$near: [4, 50], $maxDistance: 1}}}}
    expect: *forbidden
  - name: a flat near with no distance gets the bound in degrees
    policy: *policy
    query: {mongo: {filter: {location: {$near: [4, 50]}}}}
    expect: *bounded
  - name: a box has no distance to bound
    policy: *policy
    query: {mongo: {filter: {location: {$geoWithin: {$box: [[0, 40], [10, 60]]}}}}}
    expect: {ids: [1, 2, 3, 4]}
