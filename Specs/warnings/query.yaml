spec: 2
name: Warnings that the query alone raises
indexes: [{location: 2dsphere}]
data:
  - {_id: 1, stars: 5, location: [4, 50.1]}
  - {_id: 2, stars: 2, location: [4, 50.4]}
  - {_id: 3, stars: 3, location: [4, 55]}
cases:
  - name: Parse's near with no distance stops at 100 miles
    query: {parse: {where: {location: {$nearSphere: &here {__type: GeoPoint, latitude: 50, longitude: 4}}}}}
    expect: {order: [1, 2], warnings: [near-capped]}

  - name: kilometres as the radians of a MongoDB circle
    query: {mongo: {filter: {location: {$geoWithin: {$centerSphere: [[4, 50], 20]}}}}}
    expect: {ids: [1, 2, 3], warnings: [suspicious-distance]}
  - name: metres as the radians of Parse's near
    query: {parse: {where: {location: {$nearSphere: *here, $maxDistance: 20000}}}}
    expect: {order: [1, 2, 3], warnings: [suspicious-distance]}
  - name: metres as the kilometres of Parse's near
    query: {parse: {where: {location: {$nearSphere: *here, $maxDistanceInKilometers: 50000}}}}
    expect: {order: [1, 2, 3], warnings: [suspicious-distance]}
  - name: metres as the miles of Kinvey's near
    query: {kinvey: {query: {location: {$nearSphere: [4, 50], $maxDistance: 50000}}}}
    expect: {order: [1, 2, 3], warnings: [suspicious-distance]}
  - name: radians as the metres of a GeoJSON near
    query:
      mongo: {filter: {location: {$near: {$geometry: {type: Point, coordinates: [4, 50]}, $maxDistance: 0.003}}}}
    expect: {order: [], warnings: [suspicious-distance]}

  - name: a MongoDB box whose west edge is east of its east edge
    query: {mongo: {filter: {location: {$geoWithin: {$box: [[170, 50], [-170, 51]]}}}}}
    expect: {ids: [1, 2], warnings: [box-wraps]}
  - name: the same in Kinvey's query form, inside $or
    query: {kinvey: {query: {$or: [{stars: 9}, {location: {$within: {$box: [[170, 50], [-170, 51]]}}}]}}}
    expect: {ids: [1, 2], warnings: [box-wraps]}

  - name: a MongoDB sort replaces near's order
    query: {mongo: {filter: {location: {$nearSphere: [4, 50], $maxDistance: 0.01}}, sort: {stars: 1}}}
    expect: {order: [2, 1], warnings: [order-replaces-distance]}
  - name: a Kinvey sort replaces near's order
    query: {kinvey: {query: {location: {$nearSphere: [4, 50], $maxDistance: 40}}, sort: {stars: 1}}}
    expect: {order: [2, 1], warnings: [order-replaces-distance]}
  - name: a Parse order replaces near's order, and both warnings are raised
    query: {parse: {where: {location: {$nearSphere: *here}}, order: stars}}
    expect: {order: [2, 1], warnings: [order-replaces-distance, near-capped]}

  - name: a Parse Polygon under $polygon is read longitude first
    query:
      parse:
        where:
          location: {$geoWithin: {$polygon: {__type: Polygon, coordinates: [[3, 50], [5, 50], [5, 51], [3, 51]]}}}
    expect: {ids: [1, 2], warnings: [polygon-order]}

  - name: a Kinvey ring around more than a hemisphere selects the smaller side
    query:
      kinvey:
        format: "location = %@"
        args:
          - type: Polygon
            coordinates: [[[-120, -40], [0, -40], [120, -40], [120, 40], [0, 40], [-120, 40], [-120, -40]]]
    expect: {ids: [1, 2, 3], warnings: [ring-inverted]}
  - name: a viewport of nearly the whole world selects the strip that it leaves out
    query:
      mongo:
        filter:
          location:
            $geoWithin:
              $geometry: {type: Polygon, coordinates: [[[-170, -60], [170, -60], [170, 60], [-170, 60], [-170, -60]]]}
    expect: {ids: [], warnings: [ring-inverted]}

  - name: a radius inside a Kinvey point has no effect
    query: {kinvey: {format: "location = %@", args: [{point: {latitude: 50, longitude: 4, radius: 50000}}]}}
    expect: {ids: [], warnings: [ignored-key]}
  - name: a unit inside a Kinvey circle has no effect
    query: {kinvey: {format: "location = $C", variables: {C: {circle: {latitude: 50, longitude: 4, radius: 50, unit: km}}}}}
    expect: {ids: [], warnings: [ignored-key]}
  - name: a distance inside a GeoPoint has no effect
    query:
      parse:
        where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 4, $maxDistanceInMiles: 10}}}
    expect: {order: [1, 2], warnings: [ignored-key, near-capped]}
