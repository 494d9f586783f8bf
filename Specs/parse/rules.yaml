spec: 2
name: Parse near, shapes and the two rule sets
data:
  - {_id: a, location: [0.0, 0.0], pickup: [5.0, 5.0]}
  - {_id: b, location: [0.0, 1.0], pickup: [6.0, 6.0]}
  - {_id: c, location: [0.0, 10.0]}
  - {_id: d}
indexes: [{location: "2d"}]
cases:
  - name: near with no distance warns of its bound
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}}
    expect: {order: [a, b], warnings: [near-capped]}
  - name: $maxDistance wins over the others
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistanceInKilometers: 1, $maxDistance: 1}}}
    expect: {order: [a, b, c], warnings: [ignored-key]}
  - name: kilometres win over miles
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistanceInMiles: 9000, $maxDistanceInKilometers: 1}}}
    expect: {order: [a]}
  - name: miles win over radians
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistanceInMiles: 70, $maxDistanceInRadians: 1}}}
    expect: {order: [a, b]}
  - name: a distance of zero is a distance
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistance: 0}}}
    expect: {order: [a]}
  - name: a distance as text
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $maxDistance: "1"}}}
    expect: {error: invalid-geometry}
  - name: Parse has no minimum distance
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}, $minDistance: 1}}}
    expect: {error: invalid-query}
  - name: near needs a GeoPoint
    query:
      parse: {where: {location: {$nearSphere: [0, 0]}}}
    expect: {error: invalid-geometry}
  - name: near inside $and
    query:
      parse: {where: {$and: [{location: {$nearSphere: {__type: GeoPoint, latitude: 1, longitude: 0}}}, {pickup: {$exists: true}}]}}
    expect: {order: [b, a]}
  - name: near inside an $or of one part
    query:
      parse: {where: {$or: [{location: {$nearSphere: {__type: GeoPoint, latitude: 1, longitude: 0}}}]}}
    expect: {order: [b, a]}
  - name: near inside $nor
    query:
      parse: {where: {$nor: [{location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}]}}
    expect: {error: invalid-query}
  - name: near twice
    query:
      parse: {where: {$and: [{location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}, {location: {$nearSphere: {__type: GeoPoint, latitude: 1, longitude: 0}}}]}}
    expect: {error: invalid-query}
  - name: a count alone may put near inside $nor
    query:
      parse: {where: {$nor: [{location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}]}, count: 1, limit: 0}
    expect: {ids: [], count: 2}
  - name: a count beside the documents may not
    query:
      parse: {where: {$nor: [{location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}]}, count: 1}
    expect: {error: invalid-query}
  - name: near with no bound can be counted
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 0, longitude: 0}}}, count: 1, limit: 1, rules: server}
    expect: {order: [a], count: 3}
  - name: a shape and another operator both hold
    query:
      parse: {where: {location: {$geoWithin: {$centerSphere: [{__type: GeoPoint, latitude: 0, longitude: 0}, 0.1]}, $ne: {__type: GeoPoint, latitude: 0, longitude: 0}}}}
    expect: {ids: [b]}
  - name: a Polygon object under $polygon warns
    query:
      parse: {where: {location: {$geoWithin: {$polygon: {__type: Polygon, coordinates: [[-1, 5], [1, 5], [0, 15]]}}}}}
    expect: {ids: [c], warnings: [polygon-order]}
  - name: bare pairs under $polygon are longitude first
    query:
      parse: {where: {location: {$geoWithin: {$polygon: [[-1, 5], [1, 5], [0, 15]]}}}}
    expect: {ids: [c]}
  - name: a box under $geoWithin
    note: Parse Server turns this into an empty object, which matches nothing.
    query:
      parse: {where: {location: {$geoWithin: {$box: [{__type: GeoPoint, latitude: 0, longitude: 0}, {__type: GeoPoint, latitude: 1, longitude: 1}]}}}}
    expect: {error: invalid-query}
  - name: a box with one corner
    query:
      parse: {where: {location: {$within: {$box: [{__type: GeoPoint, latitude: 0, longitude: 0}]}}}}
    expect: {error: invalid-geometry}
  - name: a box out of range
    query:
      parse: {where: {location: {$within: {$box: [{__type: GeoPoint, latitude: 0, longitude: 0}, {__type: GeoPoint, latitude: 91, longitude: 1}]}}}, rules: server}
    expect: {error: invalid-geometry}
  - name: a Polygon value with a repeated point
    query:
      parse: {where: {zone: {__type: Polygon, coordinates: [[0, 0], [1, 1], [0, 0]]}}}
    expect: {error: invalid-geometry}
  - name: the guide refuses the ends in a box
    query:
      parse: {where: {location: {$within: {$box: [{__type: GeoPoint, latitude: 5, longitude: -180}, {__type: GeoPoint, latitude: 20, longitude: 180}]}}}}
    expect: {error: invalid-geometry}
  - name: the server takes them
    query:
      parse: {where: {location: {$within: {$box: [{__type: GeoPoint, latitude: 5, longitude: -180}, {__type: GeoPoint, latitude: 20, longitude: 180}]}}}, rules: server}
    expect: {ids: [c]}
  - name: the guide refuses the ends in a comparison
    query:
      parse: {where: {location: {__type: GeoPoint, latitude: 90, longitude: 0}}}
    expect: {error: invalid-geometry}
  - name: the guide finds a second geo-point field anywhere
    query:
      parse: {where: {$or: [{location: {__type: GeoPoint, latitude: 0, longitude: 0}}, {pickup: {$in: [{__type: GeoPoint, latitude: 6, longitude: 6}]}}]}}
    expect: {error: invalid-query}
  - name: the server takes two geo-point fields
    query:
      parse: {where: {$or: [{location: {__type: GeoPoint, latitude: 0, longitude: 0}}, {pickup: {$in: [{__type: GeoPoint, latitude: 6, longitude: 6}]}}]}, rules: server}
    expect: {ids: [a, b]}
  - name: two conditions on one geo-point field
    query:
      parse: {where: {$or: [{location: {__type: GeoPoint, latitude: 0, longitude: 0}}, {location: {__type: GeoPoint, latitude: 1, longitude: 0}}]}}
    expect: {ids: [a, b]}
