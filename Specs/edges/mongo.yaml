# A point that is "in" or "out" lies 5 cm from its rim, or a millionth of a degree from its edge.
spec: 2
name: Rims and edges in MongoDB
indexes: [{_geoloc: 2dsphere}]
cases:
  - name: the rim of a circle
    data:
      - {_id: north-in, _geoloc: [10.0, 50.898320046]}
      - {_id: north-out, _geoloc: [10.0, 50.898320945]}
      - {_id: east-in, _geoloc: [11.397375299, 49.991608314]}
      - {_id: east-out, _geoloc: [11.397376698, 49.991608297]}
      - {_id: south-in, _geoloc: [10.0, 49.101679954]}
      - {_id: south-out, _geoloc: [10.0, 49.101679055]}
      - {_id: west-in, _geoloc: [8.602624701, 49.991608314]}
      - {_id: west-out, _geoloc: [8.602623302, 49.991608297]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$centerSphere: [[10, 50], 0.015678650381775138]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: the rim of near's bound
    data:
      - {_id: north-in, _geoloc: [10.0, 50.898320046]}
      - {_id: north-out, _geoloc: [10.0, 50.898320945]}
      - {_id: east-in, _geoloc: [11.397375299, 49.991608314]}
      - {_id: east-out, _geoloc: [11.397376698, 49.991608297]}
      - {_id: south-in, _geoloc: [10.0, 49.101679954]}
      - {_id: south-out, _geoloc: [10.0, 49.101679055]}
      - {_id: west-in, _geoloc: [8.602624701, 49.991608314]}
      - {_id: west-out, _geoloc: [8.602623302, 49.991608297]}
    query:
      mongo: {filter: {_geoloc: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}, $maxDistance: 100000}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: near orders by the sphere
    data:
      - {_id: south, _geoloc: [10.0, 49.101678157]}
      - {_id: west, _geoloc: [8.602622604, 49.991608289]}
      - {_id: north, _geoloc: [10.0, 50.898320944]}
      - {_id: east, _geoloc: [11.397375999, 49.991608306]}
    query:
      mongo: {filter: {_geoloc: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}}}}}
    expect: {order: [east, north, west, south]}
  - name: distances
    data:
      - {_id: a, _geoloc: [10.001, 50.001]}
      - {_id: b, _geoloc: [11, 50]}
      - {_id: c, _geoloc: [10, 51]}
      - {_id: d, _geoloc: [20, 54]}
    query:
      mongo: {filter: {_geoloc: {$nearSphere: {$geometry: {type: Point, coordinates: [10, 50]}}}}}
    expect: {distances: [132.33, 71553.84, 111318.85, 816150.91]}
  - name: a rim across the antimeridian
    data:
      - {_id: north-in, _geoloc: [179.9, -16.101679954]}
      - {_id: north-out, _geoloc: [179.9, -16.101679055]}
      - {_id: east-in, _geoloc: [-179.160641328, -16.997847034]}
      - {_id: east-out, _geoloc: [-179.160640387, -16.99784703]}
      - {_id: south-in, _geoloc: [179.9, -17.898320046]}
      - {_id: south-out, _geoloc: [179.9, -17.898320945]}
      - {_id: west-in, _geoloc: [178.960641328, -16.997847034]}
      - {_id: west-out, _geoloc: [178.960640387, -16.99784703]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$centerSphere: [[179.9, -17], 0.015678650381775138]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a rim across the pole
    data:
      - {_id: north-in, _geoloc: [-150.0, 89.601679954]}
      - {_id: north-out, _geoloc: [-150.0, 89.601679055]}
      - {_id: east-in, _geoloc: [90.902232223, 88.971915169]}
      - {_id: east-out, _geoloc: [90.9022566, 88.971914384]}
      - {_id: south-in, _geoloc: [30.0, 88.601679954]}
      - {_id: south-out, _geoloc: [30.0, 88.601679055]}
      - {_id: west-in, _geoloc: [-30.902232223, 88.971915169]}
      - {_id: west-out, _geoloc: [-30.9022566, 88.971914384]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$centerSphere: [[30, 89.5], 0.015678650381775138]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a flat polygon's edges
    data:
      - {_id: south-in, _geoloc: [20, 45.000001]}
      - {_id: south-out, _geoloc: [20, 44.999999]}
      - {_id: north-in, _geoloc: [20, 59.999999]}
      - {_id: north-out, _geoloc: [20, 60.000001]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$polygon: [[0, 45], [40, 45], [40, 60], [0, 60]]}}}}
    expect: {ids: [north-in, south-in]}
  - name: a box holds its edges
    data:
      - {_id: corner, _geoloc: [0, 45]}
      - {_id: east, _geoloc: [40, 50]}
      - {_id: north, _geoloc: [20, 60]}
      - {_id: out, _geoloc: [20, 60.000001]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$box: [[0, 45], [40, 60]]}}}}
    expect: {ids: [corner, east, north]}
  - name: GeoJSON's edges bow
    data:
      - {_id: south-in, _geoloc: [20, 46.78082211]}
      - {_id: south-out, _geoloc: [20, 46.78082011]}
      - {_id: north-in, _geoloc: [20, 61.51876072]}
      - {_id: north-out, _geoloc: [20, 61.51876272]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, 45], [40, 45], [40, 60], [0, 60], [0, 45]]]}}}}}
    expect: {ids: [north-in, south-in]}
  - name: the edge of a hole
    data:
      - {_id: beside, _geoloc: [18.999999, 52]}
      - {_id: in-the-hole, _geoloc: [19.000001, 52]}
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, 45], [40, 45], [40, 60], [0, 60], [0, 45]], [[19, 51], [19, 53], [21, 53], [21, 51], [19, 51]]]}}}}}
    expect: {ids: [beside]}
  - name: a bound holds itself
    data:
      - {_id: a, stars: 1.999999}
      - {_id: b, stars: 2}
      - {_id: c, stars: 4}
      - {_id: d, stars: 4.000001}
    query:
      mongo: {filter: {stars: {$gte: 2, $lte: 4}}}
    expect: {ids: [b, c]}
  - name: null exists
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      mongo: {filter: {stars: {$exists: true}}}
    expect: {ids: [empty, four]}
  - name: not equal keeps the missing
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      mongo: {filter: {stars: {$ne: 4}}}
    expect: {ids: [absent, empty]}
  - name: text sorts by its bytes
    data:
      - {_id: a, name: alder}
      - {_id: e, name: "Éclair"}
      - {_id: f, name: fir}
      - {_id: z, name: Zelkova}
    query:
      mongo: {sort: {name: 1}}
    expect: {order: [z, a, f, e]}
