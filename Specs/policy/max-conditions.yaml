spec: 2
name: "Policy: maxConditions"
indexes: [{location: 2dsphere}]
data:
  - {_id: 1, a: 1, b: 2, c: 3, location: [4, 50], items: [{x: 1, y: 2, z: 3}]}
  - {_id: 2, a: 5, b: 6, c: 7, location: [4, 51]}
cases:
  - name: a predicate of exactly the bound
    policy: &policy {maxConditions: 2}
    query: {kinvey: {format: "a == 1 AND NOT (b == 6)"}}
    expect: &first {ids: [1]}
  - name: a predicate of one more
    policy: *policy
    query: {kinvey: {format: "a == 1 AND (b == 2 OR c == 3)"}}
    expect: &forbidden {error: forbidden}
  - name: Parse constraints of exactly the bound
    policy: *policy
    query: {parse: {where: {a: {$gt: 0, $lt: 2}}}}
    expect: *first
  - name: Parse constraints of one more
    policy: *policy
    query: {parse: {where: {$or: [{a: {$gt: 0, $lt: 2}}, {b: 2}]}}}
    expect: *forbidden
  - name: a MongoDB filter of exactly the bound
    policy: *policy
    query: {mongo: {filter: {$and: [{$or: [{a: 1}]}, {items: {$elemMatch: {x: 1}}}]}}}
    expect: *first
  - name: conditions inside $elemMatch count
    policy: *policy
    query: {mongo: {filter: {items: {$elemMatch: {x: 1, y: 2, z: 3}}}}}
    expect: *forbidden
  - name: conditions inside $not count
    policy: *policy
    query: {mongo: {filter: {a: {$not: {$gt: 1, $lt: 9, $ne: 4}}}}}
    expect: *forbidden
  - name: near counts
    policy: *policy
    query: {mongo: {filter: {location: {$nearSphere: [4, 50]}, a: 1, b: 2}}}
    expect: *forbidden
  - name: empty branches count
    policy: *policy
    query: {mongo: {filter: {$or: [{}, {}, {}]}}}
    expect: *forbidden
  - name: a list of values is one condition
    policy: {maxConditions: 1}
    query: {kinvey: {format: "a IN {1, 2, 3, 4}"}}
    expect: *first
  - name: each pattern in a list counts
    policy: *policy
    query:
      mongo:
        filter:
          a:
            $in:
              - {$regularExpression: {pattern: "a+", options: ""}}
              - {$regularExpression: {pattern: "b+", options: ""}}
              - {$regularExpression: {pattern: "c+", options: ""}}
    expect: *forbidden
