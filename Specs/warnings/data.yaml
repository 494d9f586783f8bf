spec: 2
name: Warnings that depend on the data
indexes: [{location: 2dsphere}]
data:
  - {_id: 1, name: Mill, location: [3.731, 51.058], owner: {name: Ada}, staff: [{role: cook}]}
  - {_id: 2, name: Quay, location: [3.722, 51.054]}
cases:
  - name: a Kinvey circle with its centre swapped
    query: {kinvey: {format: "location = %@", args: [{circle: {latitude: 3.72, longitude: 51.05, radius: 5000}}]}}
    expect: &swapped {ids: [], warnings: [swapped-coordinates]}
  - name: a Kinvey point that is swapped
    query: {kinvey: {format: "location = %@", args: [{point: {latitude: 3.731, longitude: 51.058}}]}}
    expect: *swapped
  - name: a Parse point that is swapped, in whole degrees
    data: [{_id: 1, location: [4, 51]}]
    query: {parse: {where: {location: {__type: GeoPoint, latitude: 4, longitude: 51}}}}
    expect: *swapped
  - name: a Parse point that is swapped, under $eq
    query: {parse: {where: {location: {$eq: &mill {__type: GeoPoint, latitude: 3.731, longitude: 51.058}}}}}
    expect: *swapped
  - name: a Parse point that is swapped, in a list
    query: {parse: {where: {location: {$in: [*mill]}}}}
    expect: *swapped
  - name: a Parse box with its corners swapped
    query:
      parse:
        where:
          location:
            $within:
              $box: [{__type: GeoPoint, latitude: 3, longitude: 51}, {__type: GeoPoint, latitude: 4, longitude: 52}]
    expect: *swapped
  - name: a GeoJSON polygon written latitude first
    query:
      mongo:
        filter:
          location: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[51, 3], [52, 3], [52, 4], [51, 4], [51, 3]]]}}}
    expect: *swapped
  - name: a near written latitude first
    query: {mongo: {filter: {location: {$nearSphere: [51.05, 3.72], $maxDistance: 0.001}}}}
    expect: *swapped
  - name: pairs stored latitude first, where that puts them off the Earth
    indexes: []
    data: [{_id: tokyo, location: [35.68, 139.69]}]
    query: {kinvey: {format: "location = %@", args: [{circle: {latitude: 35.7, longitude: 139.7, radius: 9000}}]}}
    expect: *swapped
  - name: stored objects that read latitude first, even when something matches
    data:
      - {_id: 1, location: [3.731, 51.058]}
      - {_id: 2, location: {Latitude: 51.054, Longitude: 3.722}}
    query: {mongo: {filter: {location: {$geoWithin: {$box: [[3, 51], [4, 52]]}}}}}
    expect: {ids: [1], warnings: [swapped-coordinates]}

  - name: a misspelt key in a predicate
    query: {kinvey: {format: "nmae == 'Mill'"}}
    expect: &unknown {ids: [], warnings: [unknown-field]}
  - name: a misspelt dotted key in a Parse constraint
    query: {parse: {where: {owner.nam: Ada}}}
    expect: *unknown
  - name: a misspelt key inside $elemMatch
    query: {mongo: {filter: {staff: {$elemMatch: {roles: cook}}}}}
    expect: *unknown
  - name: a misspelt key under a negation, which everything passes
    query: {mongo: {filter: {nmae: {$ne: Mill}}}}
    expect: &unknownButAll {ids: [1, 2], warnings: [unknown-field]}
  - name: a misspelt sort key
    query: {parse: {order: nmae}}
    expect: *unknownButAll
  - name: a misspelt field to return
    query: {kinvey: {fields: [nmae]}}
    expect: *unknownButAll
  - name: a field that only hidden documents have is unknown
    policy: {require: {name: Quay}}
    query: {mongo: {filter: {owner.name: Ada}}}
    expect: *unknown
