# A point that is "in" or "out" lies 5 cm from its rim, or a millionth of a degree from its edge.
spec: 2
name: Rims and edges in Parse
indexes: [{location: 2dsphere}]
cases:
  - name: the rim of a circle
    data:
      - {_id: north-in, location: [10.0, 50.899321156]}
      - {_id: north-out, location: [10.0, 50.899322056]}
      - {_id: east-in, location: [11.398932207, 49.991589602]}
      - {_id: east-out, location: [11.398933606, 49.991589585]}
      - {_id: south-in, location: [10.0, 49.100678844]}
      - {_id: south-out, location: [10.0, 49.100677944]}
      - {_id: west-in, location: [8.601067793, 49.991589602]}
      - {_id: west-out, location: [8.601066394, 49.991589585]}
    query:
      parse: {where: {location: {$geoWithin: {$centerSphere: [{__type: GeoPoint, latitude: 50, longitude: 10}, 0.01569612305760477]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: the rim of near's bound
    data:
      - {_id: north-in, location: [10.0, 50.899321156]}
      - {_id: north-out, location: [10.0, 50.899322056]}
      - {_id: east-in, location: [11.398932207, 49.991589602]}
      - {_id: east-out, location: [11.398933606, 49.991589585]}
      - {_id: south-in, location: [10.0, 49.100678844]}
      - {_id: south-out, location: [10.0, 49.100677944]}
      - {_id: west-in, location: [8.601067793, 49.991589602]}
      - {_id: west-out, location: [8.601066394, 49.991589585]}
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 10}, $maxDistanceInKilometers: 100.0}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: the rim in miles
    data:
      - {_id: north-in, location: [10.0, 50.868336699]}
      - {_id: north-out, location: [10.0, 50.868337598]}
      - {_id: east-in, location: [11.350745234, 49.992159091]}
      - {_id: east-out, location: [11.350746632, 49.992159074]}
      - {_id: south-in, location: [10.0, 49.131663301]}
      - {_id: south-out, location: [10.0, 49.131662402]}
      - {_id: west-in, location: [8.649254766, 49.992159091]}
      - {_id: west-out, location: [8.649253368, 49.992159074]}
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 10}, $maxDistanceInMiles: 60}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: near orders by the sphere
    data:
      - {_id: south, location: [10.0, 49.100677045]}
      - {_id: west, location: [8.601065695, 49.991589577]}
      - {_id: north, location: [10.0, 50.899322056]}
      - {_id: east, location: [11.398932906, 49.991589593]}
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 10}, $maxDistanceInKilometers: 1000.0}}}
    expect: {order: [east, north, west, south]}
  - name: distances
    data:
      - {_id: a, location: [10.001, 50.001]}
      - {_id: b, location: [11, 50]}
      - {_id: c, location: [10, 51]}
      - {_id: d, location: [20, 54]}
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 10}, $maxDistanceInKilometers: 1000.0}}}
    expect: {distances: [132.18, 71474.19, 111194.93, 815242.39]}
  - name: a rim across the antimeridian
    data:
      - {_id: north-in, location: [179.9, -16.100678844]}
      - {_id: north-out, location: [179.9, -16.100677944]}
      - {_id: east-in, location: [-179.159594499, -16.997842233]}
      - {_id: east-out, location: [-179.159593558, -16.997842228]}
      - {_id: south-in, location: [179.9, -17.899321156]}
      - {_id: south-out, location: [179.9, -17.899322056]}
      - {_id: west-in, location: [178.959594499, -16.997842233]}
      - {_id: west-out, location: [178.959593558, -16.997842228]}
    query:
      parse: {where: {location: {$geoWithin: {$centerSphere: [{__type: GeoPoint, latitude: -17, longitude: 179.9}, 0.01569612305760477]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a rim across the pole
    data:
      - {_id: north-in, location: [-150.0, 89.600678844]}
      - {_id: north-out, location: [-150.0, 89.600677944]}
      - {_id: east-in, location: [90.929345907, 88.971040326]}
      - {_id: east-out, location: [90.929370243, 88.97103954]}
      - {_id: south-in, location: [30.0, 88.600678844]}
      - {_id: south-out, location: [30.0, 88.600677944]}
      - {_id: west-in, location: [-30.929345907, 88.971040326]}
      - {_id: west-out, location: [-30.929370243, 88.97103954]}
    query:
      parse: {where: {location: {$geoWithin: {$centerSphere: [{__type: GeoPoint, latitude: 89.5, longitude: 30}, 0.01569612305760477]}}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a flat polygon's edges
    data:
      - {_id: south-in, location: [20, 45.000001]}
      - {_id: south-out, location: [20, 44.999999]}
      - {_id: north-in, location: [20, 59.999999]}
      - {_id: north-out, location: [20, 60.000001]}
    query:
      parse: {where: {location: {$geoWithin: {$polygon: [{__type: GeoPoint, latitude: 45, longitude: 0}, {__type: GeoPoint, latitude: 45, longitude: 40}, {__type: GeoPoint, latitude: 60, longitude: 40}, {__type: GeoPoint, latitude: 60, longitude: 0}]}}}}
    expect: {ids: [north-in, south-in]}
  - name: a box holds its edges
    data:
      - {_id: corner, location: [0, 45]}
      - {_id: east, location: [40, 50]}
      - {_id: north, location: [20, 60]}
      - {_id: out, location: [20, 60.000001]}
    query:
      parse: {where: {location: {$within: {$box: [{__type: GeoPoint, latitude: 45, longitude: 0}, {__type: GeoPoint, latitude: 60, longitude: 40}]}}}}
    expect: {ids: [corner, east, north]}
  - name: a bound holds itself
    data:
      - {_id: a, stars: 1.999999}
      - {_id: b, stars: 2}
      - {_id: c, stars: 4}
      - {_id: d, stars: 4.000001}
    query:
      parse: {where: {stars: {$gte: 2, $lte: 4}}}
    expect: {ids: [b, c]}
  - name: null exists
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      parse: {where: {stars: {$exists: true}}}
    expect: {ids: [empty, four]}
  - name: not equal keeps the missing
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      parse: {where: {stars: {$ne: 4}}}
    expect: {ids: [absent, empty]}
  - name: text sorts by its bytes
    data:
      - {_id: a, name: alder}
      - {_id: e, name: "Éclair"}
      - {_id: f, name: fir}
      - {_id: z, name: Zelkova}
    query:
      parse: {order: name}
    expect: {order: [z, a, f, e]}
