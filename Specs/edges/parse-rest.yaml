# A point that is "in" or "out" lies 5 cm from its rim, or a millionth of a degree from its edge.
# The replies follow from the queries; no server of Parse's recorded them.
spec: 2
name: Rims and edges in Parse's REST API
indexes: [{location: 2dsphere}]
keys: {applicationId: app, public: true}
cases:
  - name: the rim of a circle
    collections:
      Place:
        - {_id: north-in, location: [10.0, 50.899321156]}
        - {_id: north-out, location: [10.0, 50.899322056]}
        - {_id: east-in, location: [11.398932207, 49.991589602]}
        - {_id: east-out, location: [11.398933606, 49.991589585]}
        - {_id: south-in, location: [10.0, 49.100678844]}
        - {_id: south-out, location: [10.0, 49.100677944]}
        - {_id: west-in, location: [8.601067793, 49.991589602]}
        - {_id: west-out, location: [8.601066394, 49.991589585]}
    request:
      path: '/parse/classes/Place?where={"location":{"$geoWithin":{"$centerSphere":[{"__type":"GeoPoint","latitude":50,"longitude":10},0.01569612305760477]}}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: east-in}, {objectId: north-in}, {objectId: south-in}, {objectId: west-in}]}}
  - name: the rim of near's bound
    collections:
      Place:
        - {_id: north-in, location: [10.0, 50.899321156]}
        - {_id: north-out, location: [10.0, 50.899322056]}
        - {_id: east-in, location: [11.398932207, 49.991589602]}
        - {_id: east-out, location: [11.398933606, 49.991589585]}
        - {_id: south-in, location: [10.0, 49.100678844]}
        - {_id: south-out, location: [10.0, 49.100677944]}
        - {_id: west-in, location: [8.601067793, 49.991589602]}
        - {_id: west-out, location: [8.601066394, 49.991589585]}
    request:
      path: '/parse/classes/Place?where={"location":{"$nearSphere":{"__type":"GeoPoint","latitude":50,"longitude":10},"$maxDistanceInKilometers":100.0}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: east-in}, {objectId: north-in}, {objectId: south-in}, {objectId: west-in}]}}
  - name: the rim in miles
    collections:
      Place:
        - {_id: north-in, location: [10.0, 50.868336699]}
        - {_id: north-out, location: [10.0, 50.868337598]}
        - {_id: east-in, location: [11.350745234, 49.992159091]}
        - {_id: east-out, location: [11.350746632, 49.992159074]}
        - {_id: south-in, location: [10.0, 49.131663301]}
        - {_id: south-out, location: [10.0, 49.131662402]}
        - {_id: west-in, location: [8.649254766, 49.992159091]}
        - {_id: west-out, location: [8.649253368, 49.992159074]}
    request:
      path: '/parse/classes/Place?where={"location":{"$nearSphere":{"__type":"GeoPoint","latitude":50,"longitude":10},"$maxDistanceInMiles":60}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: east-in}, {objectId: north-in}, {objectId: south-in}, {objectId: west-in}]}}
  - name: near orders by the sphere
    collections:
      Place:
        - {_id: south, location: [10.0, 49.100677045]}
        - {_id: west, location: [8.601065695, 49.991589577]}
        - {_id: north, location: [10.0, 50.899322056]}
        - {_id: east, location: [11.398932906, 49.991589593]}
    request:
      path: '/parse/classes/Place?where={"location":{"$nearSphere":{"__type":"GeoPoint","latitude":50,"longitude":10},"$maxDistanceInKilometers":1000.0}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, body: {results: [{objectId: east}, {objectId: north}, {objectId: west}, {objectId: south}]}}
  - name: a rim across the antimeridian
    collections:
      Place:
        - {_id: north-in, location: [179.9, -16.100678844]}
        - {_id: north-out, location: [179.9, -16.100677944]}
        - {_id: east-in, location: [-179.159594499, -16.997842233]}
        - {_id: east-out, location: [-179.159593558, -16.997842228]}
        - {_id: south-in, location: [179.9, -17.899321156]}
        - {_id: south-out, location: [179.9, -17.899322056]}
        - {_id: west-in, location: [178.959594499, -16.997842233]}
        - {_id: west-out, location: [178.959593558, -16.997842228]}
    request:
      path: '/parse/classes/Place?where={"location":{"$geoWithin":{"$centerSphere":[{"__type":"GeoPoint","latitude":-17,"longitude":179.9},0.01569612305760477]}}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: east-in}, {objectId: north-in}, {objectId: south-in}, {objectId: west-in}]}}
  - name: a rim across the pole
    collections:
      Place:
        - {_id: north-in, location: [-150.0, 89.600678844]}
        - {_id: north-out, location: [-150.0, 89.600677944]}
        - {_id: east-in, location: [90.929345907, 88.971040326]}
        - {_id: east-out, location: [90.929370243, 88.97103954]}
        - {_id: south-in, location: [30.0, 88.600678844]}
        - {_id: south-out, location: [30.0, 88.600677944]}
        - {_id: west-in, location: [-30.929345907, 88.971040326]}
        - {_id: west-out, location: [-30.929370243, 88.97103954]}
    request:
      path: '/parse/classes/Place?where={"location":{"$geoWithin":{"$centerSphere":[{"__type":"GeoPoint","latitude":89.5,"longitude":30},0.01569612305760477]}}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: east-in}, {objectId: north-in}, {objectId: south-in}, {objectId: west-in}]}}
  - name: a flat polygon's edges
    collections:
      Place:
        - {_id: south-in, location: [20, 45.000001]}
        - {_id: south-out, location: [20, 44.999999]}
        - {_id: north-in, location: [20, 59.999999]}
        - {_id: north-out, location: [20, 60.000001]}
    request:
      path: '/parse/classes/Place?where={"location":{"$geoWithin":{"$polygon":[{"__type":"GeoPoint","latitude":45,"longitude":0},{"__type":"GeoPoint","latitude":45,"longitude":40},{"__type":"GeoPoint","latitude":60,"longitude":40},{"__type":"GeoPoint","latitude":60,"longitude":0}]}}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: north-in}, {objectId: south-in}]}}
  - name: a box holds its edges
    collections:
      Place:
        - {_id: corner, location: [0, 45]}
        - {_id: east, location: [40, 50]}
        - {_id: north, location: [20, 60]}
        - {_id: out, location: [20, 60.000001]}
    request:
      path: '/parse/classes/Place?where={"location":{"$within":{"$box":[{"__type":"GeoPoint","latitude":45,"longitude":0},{"__type":"GeoPoint","latitude":60,"longitude":40}]}}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: corner}, {objectId: east}, {objectId: north}]}}
  - name: a bound holds itself
    collections:
      Place:
        - {_id: a, stars: 1.999999}
        - {_id: b, stars: 2}
        - {_id: c, stars: 4}
        - {_id: d, stars: 4.000001}
    request:
      path: '/parse/classes/Place?where={"stars":{"$gte":2,"$lte":4}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: b}, {objectId: c}]}}
  - name: null exists
    collections:
      Place:
        - {_id: absent}
        - {_id: empty, stars: null}
        - {_id: four, stars: 4}
    request:
      path: '/parse/classes/Place?where={"stars":{"$exists":true}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: empty}, {objectId: four}]}}
  - name: not equal keeps the missing
    collections:
      Place:
        - {_id: absent}
        - {_id: empty, stars: null}
        - {_id: four, stars: 4}
    request:
      path: '/parse/classes/Place?where={"stars":{"$ne":4}}&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, anyOrder: true, body: {results: [{objectId: absent}, {objectId: empty}]}}
  - name: text sorts by its bytes
    collections:
      Place:
        - {_id: a, name: alder}
        - {_id: e, name: "Éclair"}
        - {_id: f, name: fir}
        - {_id: z, name: Zelkova}
    request:
      path: '/parse/classes/Place?order=name&keys=objectId'
      headers: {X-Parse-Application-Id: app}
    expect: {status: 200, body: {results: [{objectId: z}, {objectId: a}, {objectId: f}, {objectId: e}]}}
