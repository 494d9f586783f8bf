# A point that is "in" or "out" lies 5 cm from its rim, or a millionth of a degree from its edge.
spec: 2
name: Rims and edges in Kinvey
indexes: [{_geoloc: 2dsphere}]
cases:
  - name: the rim of a circle
    data:
      - {_id: north-in, _geoloc: [10.0, 50.899321156]}
      - {_id: north-out, _geoloc: [10.0, 50.899322056]}
      - {_id: east-in, _geoloc: [11.398932207, 49.991589602]}
      - {_id: east-out, _geoloc: [11.398933606, 49.991589585]}
      - {_id: south-in, _geoloc: [10.0, 49.100678844]}
      - {_id: south-out, _geoloc: [10.0, 49.100677944]}
      - {_id: west-in, _geoloc: [8.601067793, 49.991589602]}
      - {_id: west-out, _geoloc: [8.601066394, 49.991589585]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{circle: {latitude: 50, longitude: 10, radius: 100000}}]}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: the rim in miles
    data:
      - {_id: north-in, _geoloc: [10.0, 50.868390249]}
      - {_id: north-out, _geoloc: [10.0, 50.868391148]}
      - {_id: east-in, _geoloc: [11.350828515, 49.992158124]}
      - {_id: east-out, _geoloc: [11.350829914, 49.992158107]}
      - {_id: south-in, _geoloc: [10.0, 49.131609751]}
      - {_id: south-out, _geoloc: [10.0, 49.131608852]}
      - {_id: west-in, _geoloc: [8.649171485, 49.992158124]}
      - {_id: west-out, _geoloc: [8.649170086, 49.992158107]}
    query:
      kinvey: {query: {_geoloc: {$nearSphere: [10, 50], $maxDistance: 60}}}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: near orders by the sphere
    data:
      - {_id: south, _geoloc: [10.0, 49.100677045]}
      - {_id: west, _geoloc: [8.601065695, 49.991589577]}
      - {_id: north, _geoloc: [10.0, 50.899322056]}
      - {_id: east, _geoloc: [11.398932906, 49.991589593]}
    query:
      kinvey: {query: {_geoloc: {$nearSphere: [10, 50]}}}
    expect: {order: [east, north, west, south]}
  - name: distances
    data:
      - {_id: a, _geoloc: [10.001, 50.001]}
      - {_id: b, _geoloc: [11, 50]}
      - {_id: c, _geoloc: [10, 51]}
      - {_id: d, _geoloc: [20, 54]}
    query:
      kinvey: {query: {_geoloc: {$nearSphere: [10, 50]}}}
    expect: {distances: [132.18, 71474.19, 111194.93, 815242.39]}
  - name: a rim across the antimeridian
    data:
      - {_id: north-in, _geoloc: [179.9, -16.100678844]}
      - {_id: north-out, _geoloc: [179.9, -16.100677944]}
      - {_id: east-in, _geoloc: [-179.159594499, -16.997842233]}
      - {_id: east-out, _geoloc: [-179.159593558, -16.997842228]}
      - {_id: south-in, _geoloc: [179.9, -17.899321156]}
      - {_id: south-out, _geoloc: [179.9, -17.899322056]}
      - {_id: west-in, _geoloc: [178.959594499, -16.997842233]}
      - {_id: west-out, _geoloc: [178.959593558, -16.997842228]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{circle: {latitude: -17, longitude: 179.9, radius: 100000}}]}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a rim across the pole
    data:
      - {_id: north-in, _geoloc: [-150.0, 89.600678844]}
      - {_id: north-out, _geoloc: [-150.0, 89.600677944]}
      - {_id: east-in, _geoloc: [90.929345907, 88.971040326]}
      - {_id: east-out, _geoloc: [90.929370243, 88.97103954]}
      - {_id: south-in, _geoloc: [30.0, 88.600678844]}
      - {_id: south-out, _geoloc: [30.0, 88.600677944]}
      - {_id: west-in, _geoloc: [-30.929345907, 88.971040326]}
      - {_id: west-out, _geoloc: [-30.929370243, 88.97103954]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{circle: {latitude: 89.5, longitude: 30, radius: 100000}}]}
    expect: {ids: [east-in, north-in, south-in, west-in]}
  - name: a flat polygon's edges
    data:
      - {_id: south-in, _geoloc: [20, 45.000001]}
      - {_id: south-out, _geoloc: [20, 44.999999]}
      - {_id: north-in, _geoloc: [20, 59.999999]}
      - {_id: north-out, _geoloc: [20, 60.000001]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{polygon: [{latitude: 45, longitude: 0}, {latitude: 45, longitude: 40}, {latitude: 60, longitude: 40}, {latitude: 60, longitude: 0}]}]}
    expect: {ids: [north-in, south-in]}
  - name: a box holds its edges
    data:
      - {_id: corner, _geoloc: [0, 45]}
      - {_id: east, _geoloc: [40, 50]}
      - {_id: north, _geoloc: [20, 60]}
      - {_id: out, _geoloc: [20, 60.000001]}
    query:
      kinvey: {query: {_geoloc: {$geoWithin: {$box: [[0, 45], [40, 60]]}}}}
    expect: {ids: [corner, east, north]}
  - name: GeoJSON's edges bow
    data:
      - {_id: south-in, _geoloc: [20, 46.78082211]}
      - {_id: south-out, _geoloc: [20, 46.78082011]}
      - {_id: north-in, _geoloc: [20, 61.51876072]}
      - {_id: north-out, _geoloc: [20, 61.51876272]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{type: Polygon, coordinates: [[[0, 45], [40, 45], [40, 60], [0, 60], [0, 45]]]}]}
    expect: {ids: [north-in, south-in]}
  - name: the edge of a hole
    data:
      - {_id: beside, _geoloc: [18.999999, 52]}
      - {_id: in-the-hole, _geoloc: [19.000001, 52]}
    query:
      kinvey: {format: "_geoloc = %@", args: [{type: Polygon, coordinates: [[[0, 45], [40, 45], [40, 60], [0, 60], [0, 45]], [[19, 51], [19, 53], [21, 53], [21, 51], [19, 51]]]}]}
    expect: {ids: [beside]}
  - name: a bound holds itself
    data:
      - {_id: a, stars: 1.999999}
      - {_id: b, stars: 2}
      - {_id: c, stars: 4}
      - {_id: d, stars: 4.000001}
    query:
      kinvey: {format: "stars >= 2 AND stars <= 4"}
    expect: {ids: [b, c]}
  - name: null exists
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      kinvey: {query: {stars: {$exists: true}}}
    expect: {ids: [empty, four]}
  - name: not equal keeps the missing
    data:
      - {_id: absent}
      - {_id: empty, stars: null}
      - {_id: four, stars: 4}
    query:
      kinvey: {format: "stars != 4"}
    expect: {ids: [absent, empty]}
  - name: text sorts by its bytes
    data:
      - {_id: a, name: alder}
      - {_id: e, name: "Éclair"}
      - {_id: f, name: fir}
      - {_id: z, name: Zelkova}
    query:
      kinvey: {sort: {name: 1}}
    expect: {order: [z, a, f, e]}
