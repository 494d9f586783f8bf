# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB spherical shapes
data:
  - {_id: inner, loc: [12, 12]}
  - {_id: centre, loc: [15, 15]}
  - {_id: over-top, loc: [15, 20.04]}
  - {_id: over-bottom, loc: [15, 10.02]}
  - {_id: outer, loc: [25, 25]}
  - {_id: east, loc: [179, 1]}
  - {_id: west, loc: [-179, 1]}
  - {_id: arctic, loc: [100, 86]}
  - {_id: north-pole, loc: [0, 90]}
  - {_id: south-pole, loc: [0, -90]}
  - {_id: antipode, loc: [-165, -15]}
  - {_id: south, loc: [-100, -40]}
cases:
  - name: the radius is in radians
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 0.08]}}}
    expect:
      ids: [inner, centre]

  - name: a circle wraps the antimeridian
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[179.5, 1], 0.05]}}}
    expect:
      ids: [east, west]

  - name: a circle wraps a pole
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[-80, 88], 0.12]}}}
    expect:
      ids: [arctic, north-pole]

  - name: a circle of radius zero holds its centre
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 0]}}}
    expect:
      ids: [centre]

  - name: a radius just under pi leaves out the antipode
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 3.14]}}}
    expect:
      ids: [inner, centre, over-top, over-bottom, outer, east, west, arctic, north-pole, south-pole, south]

  - name: a radius past pi holds everything
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 6.3]}}}
    expect:
      ids: [inner, centre, over-top, over-bottom, outer, east, west, arctic, north-pole, south-pole, antipode, south]

  - name: a radius is not negative
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], -0.1]}}}
    expect:
      error: invalid-geometry

  - name: a radius is not NaN
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], {$numberDouble: NaN}]}}}
    expect:
      error: invalid-geometry

  - name: a centre has a longitude within 180
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[181, 0], 0.1]}}}
    expect:
      error: invalid-geometry

  - name: a centre has a latitude within 90
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[0, 91], 0.1]}}}
    expect:
      error: invalid-geometry

  - name: a centre is not a GeoJSON point
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [{type: Point, coordinates: [15, 15]}, 0.1]}}}
    expect:
      error: invalid-geometry

  - name: edges are great circles and bow towards the pole
    note: Latitude 20.04 is inside the top edge and 10.02 is outside the bottom edge.
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}
    expect:
      ids: [inner, centre, over-top]

  - name: winding does not matter by default
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [10, 20], [20, 20], [20, 10], [10, 10]]]}}}}
    expect:
      ids: [inner, centre, over-top]

  - name: a hole is left out
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}}}
    expect:
      ids: [inner, over-top]

  - name: a polygon takes the short way over the antimeridian
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[170, -10], [-170, -10], [-170, 10], [170, 10], [170, -10]]]}}}}
    expect:
      ids: [east, west]

  - name: a rectangle wider than 180 degrees flips to the far side
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[-110, -50], [110, -50], [110, 50], [-110, 50], [-110, -50]]]}}}}
    expect:
      ids: [east, west, antipode]

  - name: a ring round the pole holds the pole
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, 80], [120, 80], [-120, 80], [0, 80]]]}}}}
    expect:
      ids: [arctic, north-pole]

  - name: a ring means the smaller of its two sides
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, -10], [120, -10], [-120, -10], [0, -10]]]}}}}
    expect:
      ids: [south-pole, south]

  - name: repeated neighbouring vertices are dropped
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 10], [20, 20], [10, 20], [10, 10], [10, 10]]]}}}}
    expect:
      ids: [inner, centre, over-top]

  - name: altitudes are ignored, even in closing the ring
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10, 0], [20, 10, 1], [20, 20, 2], [10, 20, 3], [10, 10, 4]]]}}}}
    expect:
      ids: [inner, centre, over-top]

  - name: parts of a MultiPolygon may overlap
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: MultiPolygon, coordinates: [[[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]], [[[13, 13], [26, 13], [26, 26], [13, 26], [13, 13]]]]}}}}
    expect:
      ids: [inner, centre, over-top, outer]

  - name: one part may be an island in the hole of another
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: MultiPolygon, coordinates: [[[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[11, 11], [19, 11], [19, 19], [11, 19], [11, 11]]], [[[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]]}}}}
    expect:
      ids: [centre, over-top]

  - name: strict winding, anticlockwise, is the small side
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      ids: [inner, centre, over-top]

  - name: strict winding, clockwise, is the rest of the globe
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [10, 20], [20, 20], [20, 10], [10, 10]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      ids: [over-bottom, outer, east, west, arctic, north-pole, south-pole, antipode, south]

  - name: a hole may share one vertex with the shell
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[10, 10], [14, 12], [12, 14], [10, 10]]]}}}}
    expect:
      ids: [centre, over-top]

  - name: strict winding allows no hole
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      error: invalid-geometry

  - name: strict winding allows no MultiPolygon
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: MultiPolygon, coordinates: [[[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      error: invalid-geometry

  - name: an unknown CRS is refused
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]], crs: {type: name, properties: {name: "EPSG:3857"}}}}}}
    expect:
      error: invalid-geometry

  - name: a ring is closed
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20]]]}}}}
    expect:
      error: invalid-geometry

  - name: a ring has three different vertices
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 10], [10, 10]]]}}}}
    expect:
      error: invalid-geometry

  - name: a ring does not cross itself
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 20], [20, 10], [10, 20], [10, 10]]]}}}}
    expect:
      error: invalid-geometry

  - name: a ring does not revisit a vertex
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [15, 15], [20, 20], [10, 20], [15, 15], [10, 10]]]}}}}
    expect:
      error: invalid-geometry

  - name: a vertex is in range
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[170, 0], [190, 0], [190, 10], [170, 10], [170, 0]]]}}}}
    expect:
      error: invalid-geometry

  - name: the shell comes first
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]], [[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}
    expect:
      error: invalid-geometry

  - name: a hole does not cross the shell
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [26, 14], [26, 16], [14, 16], [14, 14]]]}}}}
    expect:
      error: invalid-geometry

  - name: holes do not overlap
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]], [[15, 15], [17, 15], [17, 17], [15, 17], [15, 15]]]}}}}
    expect:
      error: invalid-geometry

  - name: a hole has no hole
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[11, 11], [19, 11], [19, 19], [11, 19], [11, 11]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}}}
    expect:
      error: invalid-geometry

  - name: a MultiPolygon is not empty
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: MultiPolygon, coordinates: []}}}}
    expect:
      error: invalid-geometry

  - name: type names are case sensitive
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}
    expect:
      error: invalid-geometry

  - name: a Feature is not a geometry
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Feature, geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}}
    expect:
      error: invalid-geometry

  - name: nothing is within a line
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: LineString, coordinates: [[10, 10], [20, 20]]}}}}
    expect:
      error: invalid-geometry

  - name: a line has two different vertices
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: LineString, coordinates: [[10, 10], [10, 10]]}}}}
    expect:
      error: invalid-geometry

  - name: $geoIntersects refuses a box
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$box: [[10, 10], [20, 20]]}}}
    expect:
      error: invalid-geometry

  - name: a circle includes its rim
    note: "7000 m on a sphere of radius 6378100 m. The server allows up to about a centimetre beyond the rim."
    data:
      - {_id: "5cm-inside", loc: [-71.1271, 42.3761819855]}
      - {_id: on-rim, loc: [-71.1271, 42.3761824347]}
      - {_id: "5cm-outside", loc: [-71.1271, 42.3761828838]}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[-71.1271, 42.3133], 0.0010975055267242596]}}}
    expect:
      ids: ["5cm-inside", on-rim]

  - name: vertices and edges are inside, those of a hole too
    data: &border
      - {_id: vertex, loc: [10, 10]}
      - {_id: far-vertex, loc: [20, 20]}
      - {_id: on-meridian, loc: [10, 13]}
      - {_id: hole-vertex, loc: [14, 14]}
      - {_id: hole-edge, loc: [14, 15]}
      - {_id: in-hole, loc: [15, 15]}
      - {_id: a-metre-out, loc: [9.99999, 13]}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}}}
    expect:
      ids: [vertex, far-vertex, on-meridian, hole-vertex, hole-edge]

  - name: points on a line intersect it
    data: *border
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: LineString, coordinates: [[10, 5], [10, 15]]}}}}
    expect:
      ids: [vertex, on-meridian]

  - name: within needs the whole stored shape
    data: &shapes
      - {_id: point, loc: {type: Point, coordinates: [12, 12]}}
      - {_id: line-in, loc: {type: LineString, coordinates: [[11, 11], [13, 12]]}}
      - {_id: line-out, loc: {type: LineString, coordinates: [[11, 11], [24, 12]]}}
      - {_id: line-through, loc: {type: LineString, coordinates: [[5, 18], [25, 18]]}}
      - {_id: line-over-hole, loc: {type: LineString, coordinates: [[11, 15], [19, 15]]}}
      - {_id: area-in, loc: {type: Polygon, coordinates: [[[11, 11], [13, 11], [13, 13], [11, 13], [11, 11]]]}}
      - {_id: area-overlap, loc: {type: Polygon, coordinates: [[[18, 12], [24, 12], [24, 14], [18, 14], [18, 12]]]}}
      - {_id: area-around, loc: {type: Polygon, coordinates: [[[1, 1], [31, 1], [31, 31], [1, 31], [1, 1]]]}}
      - {_id: area-over-hole, loc: {type: Polygon, coordinates: [[[13, 13], [17, 13], [17, 17], [13, 17], [13, 13]]]}}
      - {_id: area-in-hole, loc: {type: Polygon, coordinates: [[[14.5, 14.5], [15.5, 14.5], [15.5, 15.5], [14.5, 15.5], [14.5, 14.5]]]}}
      - {_id: ring, loc: {type: Polygon, coordinates: [[[12, 12], [18, 12], [18, 18], [12, 18], [12, 12]], [[13, 13], [17, 13], [17, 17], [13, 17], [13, 13]]]}}
      - {_id: points-in, loc: {type: MultiPoint, coordinates: [[11, 11], [12, 13]]}}
      - {_id: points-split, loc: {type: MultiPoint, coordinates: [[11, 11], [24, 12]]}}
      - {_id: lines-split, loc: {type: MultiLineString, coordinates: [[[11, 11], [12, 12]], [[50, 50], [51, 51]]]}}
      - {_id: areas-split, loc: {type: MultiPolygon, coordinates: [[[[11, 11], [12, 11], [12, 12], [11, 12], [11, 11]]], [[[50, 50], [51, 50], [51, 51], [50, 51], [50, 50]]]]}}
      - {_id: mixed-in, loc: {type: GeometryCollection, geometries: [{type: Point, coordinates: [11, 11]}, {type: LineString, coordinates: [[12, 12], [13, 13]]}]}}
      - {_id: mixed-split, loc: {type: GeometryCollection, geometries: [{type: Point, coordinates: [11, 11]}, {type: Point, coordinates: [50, 52]}]}}
      - {_id: far-line, loc: {type: LineString, coordinates: [[-170, -15], [-160, -15]]}}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}
    expect:
      ids: [point, line-in, line-over-hole, area-in, area-over-hole, area-in-hole, ring, points-in, mixed-in]

  - name: intersects needs any part of the stored shape
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}}}
    expect:
      ids: [point, line-in, line-out, line-through, line-over-hole, area-in, area-overlap, area-around, area-over-hole, area-in-hole, ring, points-in, points-split, lines-split, areas-split, mixed-in, mixed-split]

  - name: a stored shape over a hole is not within
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}}}
    expect:
      ids: [point, line-in, area-in, ring, points-in, mixed-in]

  - name: a stored shape inside a hole does not intersect
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}}}
    expect:
      ids: [point, line-in, line-out, line-through, line-over-hole, area-in, area-overlap, area-around, area-over-hole, ring, points-in, points-split, lines-split, areas-split, mixed-in, mixed-split]

  - name: a line must fit one part of a MultiPolygon
    note: The members of a stored MultiPoint may lie in different parts.
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: MultiPolygon, coordinates: [[[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]], [[[19, 9], [30, 9], [30, 21], [19, 21], [19, 9]]]]}}}}
    expect:
      ids: [point, line-in, line-over-hole, area-in, area-over-hole, area-in-hole, ring, points-in, points-split, mixed-in]

  - name: stored shapes within a circle
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 0.11]}}}
    expect:
      ids: [point, line-in, line-over-hole, area-in, area-over-hole, area-in-hole, ring, points-in, mixed-in]

  - name: edges count, not only vertices, in a huge circle
    note: Both ends of far-line are inside and its middle is not.
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[15, 15], 3.1]}}}
    expect:
      ids: [point, line-in, line-out, line-through, line-over-hole, area-in, area-overlap, area-around, area-over-hole, area-in-hole, ring, points-in, points-split, lines-split, areas-split, mixed-in, mixed-split]

  - name: which stored shapes hold a point
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Point, coordinates: [15, 15.2]}}}}
    expect:
      ids: [area-around, area-over-hole, area-in-hole]

  - name: a line intersects what it crosses or lies in
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: LineString, coordinates: [[21, 10.5], [21, 19]]}}}}
    expect:
      ids: [line-out, line-through, area-overlap, area-around]

  - name: a MultiPoint intersects by any member
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: MultiPoint, coordinates: [[50.5, 50.2], [23, 13]]}}}}
    expect:
      ids: [area-overlap, area-around, areas-split]

  - name: a GeometryCollection intersects by any member
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: GeometryCollection, geometries: [{type: Point, coordinates: [50.5, 50.2]}, {type: LineString, coordinates: [[-165, -20], [-165, -10]]}]}}}}
    expect:
      ids: [areas-split, far-line]

  - name: within a GeometryCollection means within its polygons
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: GeometryCollection, geometries: [{type: Point, coordinates: [0, 0]}, {type: Polygon, coordinates: [[[10, 10], [14, 10], [14, 14], [10, 14], [10, 10]]]}]}}}}
    expect:
      ids: [point, line-in, area-in, points-in, mixed-in]

  - name: stored shapes within a polygon bigger than a hemisphere
    data: *shapes
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[14, 14], [14, 16], [16, 16], [16, 14], [14, 14]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      ids: [point, line-in, line-out, line-through, area-in, area-overlap, ring, points-in, points-split, lines-split, areas-split, mixed-in, mixed-split, far-line]

  - name: the points of a stored shape may lie on the ring of a polygon bigger than a hemisphere
    data:
      - {_id: point, loc: {type: Point, coordinates: [14, 14]}}
      - {_id: points, loc: {type: MultiPoint, coordinates: [[14, 14], [30, 30]]}}
      - {_id: mixed, loc: {type: GeometryCollection, geometries: [{type: Point, coordinates: [14, 14]}, {type: LineString, coordinates: [[30, 30], [31, 31]]}]}}
      - {_id: stray, loc: {type: MultiPoint, coordinates: [[14, 14], [15, 15]]}}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[14, 14], [14, 16], [16, 16], [16, 14], [14, 14]]], crs: {type: name, properties: {name: "urn:x-mongodb:crs:strictwinding:EPSG:4326"}}}}}}
    expect:
      ids: [point, points, mixed]

  - name: a point on a stored vertex intersects
    data: &zones
      - {_id: zone, loc: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]]]}}
      - {_id: holed, loc: {type: Polygon, coordinates: [[[10, 10], [20, 10], [20, 20], [10, 20], [10, 10]], [[14, 14], [16, 14], [16, 16], [14, 16], [14, 14]]]}}
      - {_id: road, loc: {type: LineString, coordinates: [[10, 10], [5, 5]]}}
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Point, coordinates: [10, 10]}}}}
    expect:
      ids: [zone, holed, road]

  - name: a point on the edge of a stored hole intersects
    data: *zones
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Point, coordinates: [14, 15]}}}}
    expect:
      ids: [zone, holed]
