spec: 2
name: Kinvey shapes under each operator, and the REST form
data:
  - {_id: 1, _geoloc: [10.0, 50.0], since: "2021-03-01T09:00:00.000Z"}
  - {_id: 2, _geoloc: [10.0, 50.0723], since: {$date: "2021-03-01T09:00:00.000Z"}}
  - {_id: 3, _geoloc: [10.0, 50.0724], _kmd: {lmt: "2022-01-01T00:00:00.000Z"}}
  - {_id: 4, _geoloc: [20.0, 60.0]}
  - {_id: 5}
indexes: [{_geoloc: "2dsphere"}]
cases:
  - name: IN a shape
    query:
      kinvey: {format: "_geoloc IN %@", args: [{circle: {latitude: 50, longitude: 10, radius: 1000}}]}
    expect: {ids: [1]}
  - name: NOT of a shape
    query:
      kinvey: {format: "NOT _geoloc = %@", args: [{circle: {latitude: 50, longitude: 10, radius: 1000}}]}
    expect: {ids: [2, 3, 4, 5]}
  - name: the shape first
    query:
      kinvey: {format: "%@ = _geoloc", args: [{circle: {latitude: 50, longitude: 10, radius: 1000}}]}
    expect: {ids: [1]}
  - name: a shape in a variable
    query:
      kinvey: {format: "_geoloc = $AREA", variables: {AREA: {circle: {latitude: 50, longitude: 10, radius: 1000}}}}
    expect: {ids: [1]}
  - name: a list of shapes
    query:
      kinvey: {format: "_geoloc IN {%@, %@}", args: [{circle: {latitude: 50, longitude: 10, radius: 1000}}, {point: {latitude: 60, longitude: 20}}]}
    expect: {ids: [1, 4]}
  - name: not equal to a point
    query:
      kinvey: {format: "_geoloc != %@", args: [{point: {latitude: 50, longitude: 10}}]}
    expect: {ids: [2, 3, 4, 5]}
  - name: a radius of zero holds the centre
    query:
      kinvey: {format: "_geoloc = %@", args: [{circle: {latitude: 50, longitude: 10, radius: 0}}]}
    expect: {ids: [1]}
  - name: the ends of both ranges are allowed
    query:
      kinvey: {format: "_geoloc = %@", args: [{point: {latitude: -90, longitude: -180}}]}
    expect: {ids: []}
  - name: a MultiPolygon
    query:
      kinvey: {format: "_geoloc = %@", args: [{type: MultiPolygon, coordinates: [[[[19, 59], [21, 59], [20, 61], [19, 59]]]]}]}
    expect: {ids: [4]}
  - name: a Feature that holds a point
    query:
      kinvey: {format: "_geoloc = %@", args: [{type: Feature, geometry: {type: Point, coordinates: [10, 50]}}]}
    expect: {error: invalid-geometry}
  - name: a circle with no radius
    query:
      kinvey: {format: "_geoloc = %@", args: [{circle: {latitude: 50, longitude: 10}}]}
    expect: {error: invalid-geometry}
  - name: a polygon past the antimeridian
    query:
      kinvey: {format: "_geoloc = %@", args: [{polygon: [{latitude: 0, longitude: 0}, {latitude: 0, longitude: 181}, {latitude: 1, longitude: 1}]}]}
    expect: {error: invalid-geometry}
  - name: a shape under CONTAINS
    query:
      kinvey: {format: "_geoloc CONTAINS %@", args: [{circle: {latitude: 50, longitude: 10, radius: 1000}}]}
    expect: {error: argument}
  - name: a point has no order
    query:
      kinvey: {format: "_geoloc < %@", args: [{point: {latitude: 50, longitude: 10}}]}
    expect: {error: argument}
  - name: a date argument never matches a BSON date
    query:
      kinvey: {format: "since == %@", args: [{$date: "2021-03-01T09:00:00Z"}]}
    expect: {ids: [1]}
  - name: a date inside an object is text too
    query:
      kinvey: {format: "_kmd == %@", args: [{lmt: {$date: "2022-01-01T00:00:00Z"}}]}
    expect: {ids: [3]}
  - name: a date in the REST form is text
    query:
      kinvey: {query: {since: {$lte: {$date: "2021-03-01T09:00:00Z"}}}}
    expect: {ids: [1]}
  - name: REST near is bounded in miles
    note: Five miles is 0.07237 degrees.
    query:
      kinvey: {query: {_geoloc: {$nearSphere: [10, 50], $maxDistance: 5}}}
    expect: {order: [1, 2]}
  - name: and so is its minimum
    query:
      kinvey: {query: {_geoloc: {$nearSphere: [10, 50], $minDistance: 5}}}
    expect: {order: [3, 4]}
  - name: REST near on GeoJSON stays in metres
    query:
      kinvey: {query: {_geoloc: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}, $maxDistance: 5}}}}
    expect: {order: [1]}
  - name: REST takes $within with a box
    query:
      kinvey: {query: {_geoloc: {$within: {$box: [[15, 55], [25, 65]]}}}}
    expect: {ids: [4]}
  - name: a predicate and the REST form together
    query:
      kinvey: {format: "since == nil", query: {since: null}}
    expect: {error: invalid-query}
  - name: a limit of zero is no limit
    query:
      kinvey: {limit: 0}
    expect: {ids: [1, 2, 3, 4, 5]}
  - name: a negative skip
    query:
      kinvey: {skip: -1}
    expect: {error: invalid-query}
  - name: a sort direction that is no direction
    query:
      kinvey: {sort: {since: 2}}
    expect: {error: invalid-query}
