spec: 2
name: "Policy: maxLimit"
data: [{_id: 1, n: 1}, {_id: 2, n: 2}, {_id: 3, n: 3}, {_id: 4, n: 4}]
cases:
  - name: a MongoDB limit above it
    policy: &policy {maxLimit: 2}
    query: {mongo: {limit: 3}}
    expect: &forbidden {error: forbidden}
  - name: a Parse limit above it
    policy: *policy
    query: {parse: {limit: 3}}
    expect: *forbidden
  - name: a Kinvey limit above it
    policy: *policy
    query: {kinvey: {limit: 3}}
    expect: *forbidden
  - name: a limit of exactly the bound
    policy: *policy
    query: {kinvey: {sort: {n: -1}, limit: 2}}
    expect: {order: [4, 3]}
  - name: a smaller limit is kept
    policy: *policy
    query: {mongo: {sort: {n: 1}, limit: 1}}
    expect: {order: [1]}
  - name: a Kinvey query with no limit gets it
    policy: *policy
    query: {kinvey: {sort: {n: 1}, skip: 1}}
    expect: {order: [2, 3], mongo: {sort: {n: 1}, skip: 1, limit: 2}}
  - name: a Parse query with no limit gets it, and still counts every match
    policy: *policy
    query: {parse: {order: n, count: 1}}
    expect: {order: [1, 2], count: 4}
  - name: MongoDB's limit of 0 is no limit, so it gets it
    policy: *policy
    query: {mongo: {sort: {n: 1}, limit: 0}}
    expect: {order: [1, 2]}
  - name: Parse's limit of 0 stays no documents
    policy: *policy
    query: {parse: {limit: 0}}
    expect: {ids: []}
