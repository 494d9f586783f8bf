spec: 2
name: "Policy: maxVertices"
data: [{_id: 1, location: [1, 1]}, {_id: 2, location: [9, 9]}]
cases:
  - name: a Kinvey polygon of exactly the bound
    policy: &four {maxVertices: 4}
    query: &kinvey
      kinvey:
        format: "location = %@"
        args:
          - polygon:
              - {latitude: 0, longitude: 0}
              - {latitude: 0, longitude: 2}
              - {latitude: 2, longitude: 2}
              - {latitude: 2, longitude: 0}
    expect: &inside {ids: [1]}
  - name: a Kinvey polygon of one more
    policy: &three {maxVertices: 3}
    query: *kinvey
    expect: &forbidden {error: forbidden}
  - name: a Parse polygon of exactly the bound
    policy: *four
    query: &parse
      parse:
        where:
          location:
            $geoWithin:
              $polygon:
                - {__type: GeoPoint, latitude: 0, longitude: 0}
                - {__type: GeoPoint, latitude: 0, longitude: 2}
                - {__type: GeoPoint, latitude: 2, longitude: 2}
                - {__type: GeoPoint, latitude: 2, longitude: 0}
    expect: *inside
  - name: a Parse polygon of one more
    policy: *three
    query: *parse
    expect: *forbidden
  - name: the point that closes a GeoJSON ring is no new vertex
    policy: *four
    query: &mongo
      mongo:
        filter:
          location: {$geoWithin: {$geometry: {type: Polygon, coordinates: [&ring [[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]]}}}
    expect: *inside
  - name: a GeoJSON ring of one more
    policy: *three
    query: *mongo
    expect: *forbidden
  - name: holes count
    policy: *four
    query:
      mongo:
        filter:
          location:
            $geoWithin:
              $geometry: {type: Polygon, coordinates: [*ring, [[0.1, 0.1], [0.3, 0.1], [0.3, 0.3], [0.1, 0.1]]]}
    expect: *forbidden
  - name: the vertices of a line count
    policy: *three
    query:
      mongo:
        filter:
          location: {$geoIntersects: {$geometry: {type: LineString, coordinates: [[0, 0], [1, 0], [2, 1], [3, 0]]}}}
    expect: *forbidden
  - name: shapes count together, so splitting one does not help
    policy: *four
    query:
      mongo:
        filter:
          $or:
            - {location: {$geoWithin: {$polygon: [[0, 0], [2, 0], [2, 2]]}}}
            - {location: {$not: {$geoWithin: {$polygon: [[0, 0], [2, 2], [0, 2]]}}}}
    expect: *forbidden
