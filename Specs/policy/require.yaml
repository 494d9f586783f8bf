spec: 2
name: "Policy: require"
indexes: [{location: 2dsphere}]
data:
  - {_id: 1, tenant: acme, name: Mill, stars: 2, location: [3.731, 51.058]}
  - {_id: 2, tenant: other, name: Quay, stars: 3, location: [3.722, 51.054], _rperm: [bo]}
  - {_id: 3, tenant: acme, name: Orchard, stars: 5, location: [3.79, 51.02], _rperm: ["*"]}
  - {_id: 4, tenant: acme, name: Dunes, stars: 4, location: [2.92, 51.23], _rperm: [ada]}
cases:
  - name: it joins an empty query
    policy: &policy {require: {tenant: acme}}
    query: {mongo: {}}
    expect: {ids: [1, 3, 4], count: 3, mongo: {filter: {tenant: acme}}}
  - name: it holds over a predicate's OR
    policy: *policy
    query: {kinvey: {format: "stars == 3 OR TRUEPREDICATE"}}
    expect: {ids: [1, 3, 4]}
  - name: it holds over Parse's $or
    policy: *policy
    query: {parse: {where: {$or: [{stars: 3}, {stars: 5}]}}}
    expect: {ids: [3]}
  - name: a condition on the same field does not replace it
    policy: *policy
    query: {mongo: {filter: {tenant: other}}}
    expect: {ids: [], mongo: {filter: {$and: [{tenant: other}, {tenant: acme}]}}}
  - name: an $or of the client's does not replace an $or that is required
    policy: {require: {$or: [{stars: 2}, {stars: 3}]}}
    query: {mongo: {filter: {$or: [{stars: 3}, {stars: 5}]}}}
    expect: {ids: [2]}
  - name: it joins MongoDB's near before the limit
    policy: *policy
    query: {mongo: {filter: {location: {$near: {$geometry: {type: Point, coordinates: [3.72, 51.053]}}}}, limit: 2}}
    expect: {order: [1, 3]}
  - name: it joins Kinvey's near
    policy: *policy
    query: {kinvey: {query: {location: {$nearSphere: [3.72, 51.053], $maxDistance: 10}}}}
    expect: {order: [1, 3]}
  - name: it joins Parse's near and its count
    policy: *policy
    query:
      parse:
        where: {location: {$nearSphere: &here {__type: GeoPoint, latitude: 51.053, longitude: 3.72}}}
        limit: 1
        count: 1
    expect: {order: [1], count: 3}
  - name: a required shape joins near on the same field
    policy: {require: {location: {$geoWithin: {$centerSphere: [[3.79, 51.02], 0.002]}}}}
    query: {parse: {where: {location: {$nearSphere: *here}}}}
    expect: {order: [2, 1, 3]}
  - name: the other rules do not apply to it
    policy:
      fields: [name]
      patterns: false
      maxConditions: 1
      require: {tenant: {$regex: "^ac.e$"}, stars: {$gte: 4}}
    query: {kinvey: {format: "name != 'Dunes'"}}
    expect: {documents: [{_id: 3, name: Orchard}]}
  - name: a required field is not thereby open to the client
    policy: {fields: [name], require: {tenant: acme}}
    query: {mongo: {filter: {tenant: acme}}}
    expect: {error: forbidden}
  - name: it can state Parse's read permissions
    policy: {require: {_rperm: {$in: [null, "*", ada]}}}
    query: {parse: {}}
    expect: {ids: [1, 3, 4]}
