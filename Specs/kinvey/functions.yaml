spec: 2
name: Kinvey functions of a key
data:
  - {_id: 1, n: 10, at: [10.0, 50.0]}
  - {_id: 2, n: 10.5, at: [10.0, 50.01]}
  - {_id: 3, n: 8, at: [10.0, 50.1]}
  - {_id: 4, n: -1}
  - {_id: 5, n: ten}
indexes: [{at: 2dsphere}]
cases:
  - name: a distance is in metres
    query:
      kinvey: {format: "distanceToLocation:fromLocation:(at, %@) < 6371", args: [&here {point: {latitude: 50, longitude: 10}}]}
    expect:
      mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.001]}}}}
      ids: [1, 2]
  - name: the point and the bound may come first
    query: {kinvey: {format: "%f >= distanceToLocation:fromLocation:(%@, %K)", args: [1000, *here, at]}}
    expect: {ids: [1]}
  - name: a document without a location is not far away
    query: {kinvey: {format: "distanceToLocation:fromLocation:(at, %@) > 1000", args: [*here]}}
    expect: {ids: [2, 3]}
  - name: nothing is nearer than zero
    query: {kinvey: {format: "distanceToLocation:fromLocation:(at, %@) < 0", args: [*here]}}
    expect: {ids: []}
  - name: a distance needs a point
    query: {kinvey: {format: "distanceToLocation:fromLocation:(at, %@) < 100", args: [[10, 50]]}}
    expect: {error: argument}
  - name: a distance cannot be tested for equality
    query: {kinvey: {format: "distanceToLocation:fromLocation:(at, %@) == 100", args: [*here]}}
    expect: {error: unsupported}
  - name: a difference below a bound
    query: {kinvey: {format: "abs(n - 9) < 1.5"}}
    expect:
      mongo: {filter: {n: {$gt: 7.5, $lt: 10.5}}}
      ids: [1, 3]
  - name: a difference at most a bound, with the key second
    query: {kinvey: {format: "ABS(%f - n) <= %f", args: [9, 1.5]}}
    expect: {ids: [1, 2, 3]}
  - name: a difference above a bound keeps only numbers
    query: {kinvey: {format: "abs(n - 9) > 1"}}
    expect: {ids: [2, 4]}
  - name: a sum, a negative number and a bare key
    query: {kinvey: {format: "abs(n + 1) < 1 AND abs:(n - -1) < 1 AND abs(n) >= 1"}}
    expect: {ids: [4]}
  - name: the difference of two keys
    query: {kinvey: {format: "abs(n - m) < 1"}}
    expect: {error: unsupported}
  - name: other arithmetic
    query: {kinvey: {format: "abs(n * 2) < 1"}}
    expect: {error: unsupported}
  - name: the bound must be a number
    query: {kinvey: {format: "abs(n - 2) < 'a'"}}
    expect: {error: argument}
  - name: an area round the point is not far away
    data: [{_id: 1, at: {type: Polygon, coordinates: [[[9, 49], [11, 49], [10, 51], [9, 49]]]}}]
    query: {kinvey: {format: "distanceToLocation:fromLocation:(at, %@) > 1000", args: [*here]}}
    expect: {ids: []}
  - name: no difference is below zero, even between two elements
    data: [{_id: 1, n: [0, 10]}]
    query: {kinvey: {format: "abs(n - 5) < 0"}}
    expect: {ids: []}
