# A point that is "in" or "out" lies 5 cm from its rim, or a millionth of a degree from its edge.
# The replies follow from the queries; no server of Kinvey's recorded them.
spec: 2
name: Rims and edges in Kinvey's REST API
indexes: [{_geoloc: 2dsphere}]
keys: {applicationId: kid, masterKey: secret, kinvey: true, public: true}
cases:
  - name: the rim of a circle
    collections:
      Place:
        - {_id: north-in, _geoloc: [10.0, 50.899321156]}
        - {_id: north-out, _geoloc: [10.0, 50.899322056]}
        - {_id: east-in, _geoloc: [11.398932207, 49.991589602]}
        - {_id: east-out, _geoloc: [11.398933606, 49.991589585]}
        - {_id: south-in, _geoloc: [10.0, 49.100678844]}
        - {_id: south-out, _geoloc: [10.0, 49.100677944]}
        - {_id: west-in, _geoloc: [8.601067793, 49.991589602]}
        - {_id: west-out, _geoloc: [8.601066394, 49.991589585]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$centerSphere":[[10,50],0.01569612305760477]}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: east-in}, {_id: north-in}, {_id: south-in}, {_id: west-in}]}
  - name: the rim in miles
    collections:
      Place:
        - {_id: north-in, _geoloc: [10.0, 50.868390249]}
        - {_id: north-out, _geoloc: [10.0, 50.868391148]}
        - {_id: east-in, _geoloc: [11.350828515, 49.992158124]}
        - {_id: east-out, _geoloc: [11.350829914, 49.992158107]}
        - {_id: south-in, _geoloc: [10.0, 49.131609751]}
        - {_id: south-out, _geoloc: [10.0, 49.131608852]}
        - {_id: west-in, _geoloc: [8.649171485, 49.992158124]}
        - {_id: west-out, _geoloc: [8.649170086, 49.992158107]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$nearSphere":[10,50],"$maxDistance":60}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: east-in}, {_id: north-in}, {_id: south-in}, {_id: west-in}]}
  - name: near orders by the sphere
    collections:
      Place:
        - {_id: south, _geoloc: [10.0, 49.100677045]}
        - {_id: west, _geoloc: [8.601065695, 49.991589577]}
        - {_id: north, _geoloc: [10.0, 50.899322056]}
        - {_id: east, _geoloc: [11.398932906, 49.991589593]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$nearSphere":[10,50]}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, body: [{_id: east}, {_id: north}, {_id: west}, {_id: south}]}
  - name: a rim across the antimeridian
    collections:
      Place:
        - {_id: north-in, _geoloc: [179.9, -16.100678844]}
        - {_id: north-out, _geoloc: [179.9, -16.100677944]}
        - {_id: east-in, _geoloc: [-179.159594499, -16.997842233]}
        - {_id: east-out, _geoloc: [-179.159593558, -16.997842228]}
        - {_id: south-in, _geoloc: [179.9, -17.899321156]}
        - {_id: south-out, _geoloc: [179.9, -17.899322056]}
        - {_id: west-in, _geoloc: [178.959594499, -16.997842233]}
        - {_id: west-out, _geoloc: [178.959593558, -16.997842228]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$centerSphere":[[179.9,-17],0.01569612305760477]}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: east-in}, {_id: north-in}, {_id: south-in}, {_id: west-in}]}
  - name: a rim across the pole
    collections:
      Place:
        - {_id: north-in, _geoloc: [-150.0, 89.600678844]}
        - {_id: north-out, _geoloc: [-150.0, 89.600677944]}
        - {_id: east-in, _geoloc: [90.929345907, 88.971040326]}
        - {_id: east-out, _geoloc: [90.929370243, 88.97103954]}
        - {_id: south-in, _geoloc: [30.0, 88.600678844]}
        - {_id: south-out, _geoloc: [30.0, 88.600677944]}
        - {_id: west-in, _geoloc: [-30.929345907, 88.971040326]}
        - {_id: west-out, _geoloc: [-30.929370243, 88.97103954]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$centerSphere":[[30,89.5],0.01569612305760477]}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: east-in}, {_id: north-in}, {_id: south-in}, {_id: west-in}]}
  - name: a flat polygon's edges
    collections:
      Place:
        - {_id: south-in, _geoloc: [20, 45.000001]}
        - {_id: south-out, _geoloc: [20, 44.999999]}
        - {_id: north-in, _geoloc: [20, 59.999999]}
        - {_id: north-out, _geoloc: [20, 60.000001]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$polygon":[[0,45],[40,45],[40,60],[0,60]]}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: north-in}, {_id: south-in}]}
  - name: a box holds its edges
    collections:
      Place:
        - {_id: corner, _geoloc: [0, 45]}
        - {_id: east, _geoloc: [40, 50]}
        - {_id: north, _geoloc: [20, 60]}
        - {_id: out, _geoloc: [20, 60.000001]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$box":[[0,45],[40,60]]}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: corner}, {_id: east}, {_id: north}]}
  - name: GeoJSON's edges bow
    collections:
      Place:
        - {_id: south-in, _geoloc: [20, 46.78082211]}
        - {_id: south-out, _geoloc: [20, 46.78082011]}
        - {_id: north-in, _geoloc: [20, 61.51876072]}
        - {_id: north-out, _geoloc: [20, 61.51876272]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$geometry":{"type":"Polygon","coordinates":[[[0,45],[40,45],[40,60],[0,60],[0,45]]]}}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: north-in}, {_id: south-in}]}
  - name: the edge of a hole
    collections:
      Place:
        - {_id: beside, _geoloc: [18.999999, 52]}
        - {_id: in-the-hole, _geoloc: [19.000001, 52]}
    request:
      path: '/appdata/kid/Place?query={"_geoloc":{"$geoWithin":{"$geometry":{"type":"Polygon","coordinates":[[[0,45],[40,45],[40,60],[0,60],[0,45]],[[19,51],[19,53],[21,53],[21,51],[19,51]]]}}}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: beside}]}
  - name: a bound holds itself
    collections:
      Place:
        - {_id: a, stars: 1.999999}
        - {_id: b, stars: 2}
        - {_id: c, stars: 4}
        - {_id: d, stars: 4.000001}
    request:
      path: '/appdata/kid/Place?query={"stars":{"$gte":2,"$lte":4}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: b}, {_id: c}]}
  - name: null exists
    collections:
      Place:
        - {_id: absent}
        - {_id: empty, stars: null}
        - {_id: four, stars: 4}
    request:
      path: '/appdata/kid/Place?query={"stars":{"$exists":true}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: empty}, {_id: four}]}
  - name: not equal keeps the missing
    collections:
      Place:
        - {_id: absent}
        - {_id: empty, stars: null}
        - {_id: four, stars: 4}
    request:
      path: '/appdata/kid/Place?query={"stars":{"$ne":4}}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, anyOrder: true, body: [{_id: absent}, {_id: empty}]}
  - name: text sorts by its bytes
    collections:
      Place:
        - {_id: a, name: alder}
        - {_id: e, name: "Éclair"}
        - {_id: f, name: fir}
        - {_id: z, name: Zelkova}
    request:
      path: '/appdata/kid/Place?sort={"name":1}&fields=_id'
      headers: {Authorization: "Basic a2lkOnNlY3JldA=="}
    expect: {status: 200, body: [{_id: z}, {_id: a}, {_id: f}, {_id: e}]}
