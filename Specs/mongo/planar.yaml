# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB planar shapes and stored forms
data:
  - {_id: middle, loc: [5, 5]}
  - {_id: left, loc: [0, 5]}
  - {_id: right, loc: [10, 5]}
  - {_id: bottom, loc: [5, 0]}
  - {_id: top, loc: [5, 10]}
  - {_id: origin, loc: [0, 0]}
  - {_id: corner, loc: [10, 10]}
  - {_id: just-out, loc: [10.000000001, 5]}
  - {_id: low-left, loc: [2.5, 2.5]}
  - {_id: low-right, loc: [7.5, 2.5]}
  - {_id: high-left, loc: [2.5, 7.5]}
  - {_id: high-right, loc: [7.5, 7.5]}
  - {_id: three-four, loc: [3, 4]}
  - {_id: east, loc: [175, 1]}
  - {_id: west, loc: [-175, 1]}
cases:
  - name: a box includes its edges and nothing beyond
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0], [10, 10]]}}}
    expect:
      ids: [middle, left, right, bottom, top, origin, corner, low-left, low-right, high-left, high-right, three-four]

  - name: box corners may be reversed
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[10, 10], [0, 0]]}}}
    expect:
      ids: [middle, left, right, bottom, top, origin, corner, low-left, low-right, high-left, high-right, three-four]

  - name: box corners may be the other diagonal
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 10], [10, 0]]}}}
    expect:
      ids: [middle, left, right, bottom, top, origin, corner, low-left, low-right, high-left, high-right, three-four]

  - name: a box never crosses the antimeridian
    note: The corners are sorted, so this is the band from -170 to 170.
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[170, 0], [-170, 3]]}}}
    expect:
      ids: [bottom, origin, low-left, low-right]

  - name: a box may reach past 180 but does not wrap
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[170, -10], [190, 10]]}}}
    expect:
      ids: [east]

  - name: a box of zero area holds its point
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[5, 5], [5, 5]]}}}
    expect:
      ids: [middle]

  - name: $within is an alias of $geoWithin
    query:
      mongo:
        filter: {loc: {$within: {$box: [[4, 4], [8, 8]]}}}
    expect:
      ids: [middle, high-right]

  - name: box corners may be documents
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [{x: 4, "y": 4}, {x: 8, "y": 8}]}}}
    expect:
      ids: [middle, high-right]

  - name: a box needs two corners
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0]]}}}
    expect:
      error: invalid-geometry

  - name: a box corner has exactly two numbers
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0, 0], [10, 10, 0]]}}}
    expect:
      error: invalid-geometry

  - name: a box corner is finite
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0], [{$numberDouble: Infinity}, 10]]}}}
    expect:
      error: invalid-geometry

  - name: a polygon includes upright and level edges
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [10, 0], [10, 10], [0, 10]]}}}
    expect:
      ids: [middle, left, right, bottom, top, origin, corner, low-left, low-right, high-left, high-right, three-four]

  - name: a closed clockwise polygon is the same polygon
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [0, 10], [10, 10], [10, 0], [0, 0]]}}}
    expect:
      ids: [middle, left, right, bottom, top, origin, corner, low-left, low-right, high-left, high-right, three-four]

  - name: a point on a slanted edge is in only on the east side
    note: The ray runs east and counts an edge that it starts on.
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[5, 0], [10, 5], [5, 10], [0, 5]]}}}
    expect:
      ids: [middle, left, right, bottom, top, low-right, high-right, three-four]

  - name: a self-crossing polygon follows the even-odd rule
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [10, 10], [10, 0], [0, 10]]}}}
    expect:
      ids: [middle, left, right, origin, corner, low-left, high-left, three-four]

  - name: a polygon traced twice has no inside
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [10, 0], [10, 10], [0, 10], [0, 0], [10, 0], [10, 10], [0, 10]]}}}
    expect:
      ids: [left, right, bottom, top, origin, corner]

  - name: a slanted polygon of zero area holds only its vertices
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [5, 5], [10, 10]]}}}
    expect:
      ids: [middle, origin, corner]

  - name: a level polygon of zero area holds its whole line
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 5], [2, 5], [10, 5]]}}}
    expect:
      ids: [middle, left, right]

  - name: a polygon never crosses the antimeridian
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[170, -1], [-170, -1], [-170, 3], [170, 3]]}}}
    expect:
      ids: [bottom, origin, low-left, low-right]

  - name: a polygon needs three points
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[0, 0], [10, 10]]}}}
    expect:
      error: invalid-geometry

  - name: a polygon is not a list of rings
    query:
      mongo:
        filter: {loc: {$geoWithin: {$polygon: [[[0, 0], [10, 0], [10, 10], [0, 10]]]}}}
    expect:
      error: invalid-geometry

  - name: a flat circle includes its rim
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[0, 0], 5]}}}
    expect:
      ids: [left, bottom, origin, low-left, three-four]

  - name: a flat circle of radius zero holds its centre
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[5, 5], 0]}}}
    expect:
      ids: [middle]

  - name: a flat circle does not wrap
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[179, 1], 10]}}}
    expect:
      ids: [east]

  - name: a flat radius is not negative
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[0, 0], -1]}}}
    expect:
      error: invalid-geometry

  - name: $geoWithin takes one shape
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0], [10, 10]], $center: [[0, 0], 1]}}}
    expect:
      error: invalid-query

  - name: $geoWithin needs a shape
    query:
      mongo:
        filter: {loc: {$geoWithin: {}}}
    expect:
      error: invalid-query

  - name: a geo operator shares its object with no other operator
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 0], [10, 10]]}, $exists: true}}
    expect:
      error: invalid-query

  - name: along an axis the radius is added to the smaller coordinate
    note: In doubles 52 - 51.9999 exceeds 0.0001, but 51.9999 + 0.0001 reaches 52.
    data:
      - {_id: on-rim, loc: [52, 0]}
      - {_id: beyond, loc: [52.0000001, 0]}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[51.9999, 0], 0.0001]}}}
    expect:
      ids: [on-rim]

  - name: stored forms that a box sees
    note: Planar shapes see points only, and never a MultiPoint.
    data: &forms
      - {_id: pair, loc: [2, 30]}
      - {_id: x-y, loc: {x: 2, "y": 30}}
      - {_id: lng-lat, loc: {lng: 2, lat: 30}}
      - {_id: lat-lng, loc: {lat: 30, lng: 2}}
      - {_id: triple, loc: [2, 30, 99]}
      - {_id: labelled, loc: {x: 2, "y": 30, name: a}}
      - {_id: label-first, loc: {name: a, x: 2, "y": 30}}
      - {_id: point, loc: {type: Point, coordinates: [2, 30]}}
      - {_id: altitude, loc: {type: Point, coordinates: [2, 30, 99]}}
      - {_id: type-last, loc: {coordinates: [2, 30], type: Point}}
      - {_id: no-type, loc: {coordinates: [2, 30]}}
      - {_id: lower-case, loc: {type: point, coordinates: [2, 30]}}
      - {_id: feature, loc: {type: Feature, geometry: {type: Point, coordinates: [2, 30]}}}
      - {_id: pairs, loc: [[80, 80], [2, 30]]}
      - {_id: points, loc: [{type: Point, coordinates: [80, 80]}, {type: Point, coordinates: [2, 30]}]}
      - {_id: too-deep, loc: [[[2, 30]]]}
      - {_id: line, loc: {type: LineString, coordinates: [[1, 29], [3, 31]]}}
      - {_id: area, loc: {type: Polygon, coordinates: [[[1, 29], [3, 29], [3, 31], [1, 31], [1, 29]]]}}
      - {_id: multi-point, loc: {type: MultiPoint, coordinates: [[2, 30]]}}
      - {_id: unclosed, loc: {type: Polygon, coordinates: [[[1, 29], [3, 29], [3, 31], [1, 31]]]}}
      - {_id: lng-362, loc: [362, 30]}
      - {_id: point-362, loc: {type: Point, coordinates: [362, 30]}}
      - {_id: strings, loc: ["2", "30"]}
      - {_id: single, loc: [2]}
      - {_id: empty, loc: []}
      - {_id: is-null, loc: null}
      - {_id: missing}
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[0, 25], [5, 35]]}}}
    expect:
      ids: [pair, x-y, lng-lat, triple, labelled, point, altitude, type-last, pairs, points]

  - name: stored forms that a flat circle sees
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoWithin: {$center: [[2, 30], 5]}}}
    expect:
      ids: [pair, x-y, lng-lat, triple, labelled, point, altitude, type-last, pairs, points]

  - name: stored forms that a spherical circle sees
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoWithin: {$centerSphere: [[2, 30], 0.1]}}}
    expect:
      ids: [pair, x-y, lng-lat, triple, labelled, point, altitude, type-last, pairs, points, line, area, multi-point]

  - name: stored forms that a GeoJSON polygon sees
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, 25], [5, 25], [5, 35], [0, 35], [0, 25]]]}}}}
    expect:
      ids: [pair, x-y, lng-lat, triple, labelled, point, altitude, type-last, pairs, points, line, area, multi-point]

  - name: stored forms that intersect a point
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoIntersects: {$geometry: {type: Point, coordinates: [2, 30]}}}}
    expect:
      ids: [pair, x-y, lng-lat, triple, labelled, point, altitude, type-last, pairs, points, area, multi-point]

  - name: field order decides which number is the longitude
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[25, 0], [35, 5]]}}}
    expect:
      ids: [lat-lng]

  - name: a legacy pair out of range still matches a planar shape
    data: *forms
    query:
      mongo:
        filter: {loc: {$geoWithin: {$box: [[360, 25], [365, 35]]}}}
    expect:
      ids: [lng-362]

  - name: a stored point in Parse's REST form is in no shape
    data: ../data/rest-point.jsonl
    query:
      mongo:
        filter: {$or: [{at: {$geoWithin: {$box: [[-400, -400], [400, 400]]}}}, {at: {$geoWithin: {$centerSphere: [[10, 50], 1]}}}]}
    expect:
      ids: []

  - name: $not keeps everything that is no location
    data: *forms
    query:
      mongo:
        filter: {loc: {$not: {$geoWithin: {$box: [[-400, -400], [400, 400]]}}}}
    expect:
      ids: [label-first, no-type, lower-case, feature, too-deep, line, area, multi-point, unclosed, point-362, strings, single, empty, is-null, missing]

  - name: $nor over a shape keeps null and missing
    data: &several
      - {_id: inside, loc: [5, 5]}
      - {_id: outside, loc: [50, 50]}
      - {_id: both, loc: [[5, 5], [50, 50]]}
      - {_id: wrapped, loc: [[5, 5]]}
      - {_id: is-null, loc: null}
      - {_id: missing}
    query:
      mongo:
        filter: {$nor: [{loc: {$geoWithin: {$box: [[0, 0], [10, 10]]}}}]}
    expect:
      ids: [outside, is-null, missing]

  - name: two shapes may be met by different points
    data: *several
    query:
      mongo:
        filter: {$and: [{loc: {$geoWithin: {$box: [[0, 0], [10, 10]]}}}, {loc: {$geoWithin: {$box: [[40, 40], [60, 60]]}}}]}
    expect:
      ids: [both]

  - name: $elemMatch with a shape needs an array of locations
    data: *several
    query:
      mongo:
        filter: {loc: {$elemMatch: {$geoWithin: {$box: [[0, 0], [10, 10]]}}}}
    expect:
      ids: [both, wrapped]

  - name: a dotted path reaches locations through one array
    data: &stops
      - {_id: 1, stops: [{at: [5, 5], open: false}, {at: [50, 50], open: true}]}
      - {_id: 2, stops: [{at: {type: Point, coordinates: [5, 5]}, open: true}]}
      - {_id: 3, stops: {at: [5, 5], open: true}}
      - {_id: 4, stops: [[{at: [5, 5], open: true}]]}
    query:
      mongo:
        filter: {stops.at: {$geoWithin: {$box: [[0, 0], [10, 10]]}}, stops.open: true}
    expect:
      ids: [1, 2, 3]

  - name: $elemMatch ties a shape to one element
    data: *stops
    query:
      mongo:
        filter: {stops: {$elemMatch: {at: {$geoWithin: {$box: [[0, 0], [10, 10]]}}, open: true}}}
    expect:
      ids: [2]
