spec: 2
name: "Policy: defaultLimit"
data: [{_id: 1, n: 1}, {_id: 2, n: 2}, {_id: 3, n: 3}, {_id: 4, n: 4}]
cases:
  - name: it is the limit of a query that gives none
    policy: &policy {defaultLimit: 2}
    query: {parse: {order: n}}
    expect: {order: [1, 2], mongo: {sort: {n: 1}, limit: 2}}
  - name: a query may give a larger one
    policy: *policy
    query: {kinvey: {sort: {n: 1}, limit: 3}}
    expect: {order: [1, 2, 3]}
  - name: a count ignores it
    policy: *policy
    query: {mongo: {}}
    expect: {count: 4}
  - name: it comes before maxLimit
    policy: {defaultLimit: 1, maxLimit: 3}
    query: {mongo: {sort: {n: 1}}}
    expect: {order: [1]}
  - name: maxLimit bounds it
    policy: {defaultLimit: 9, maxLimit: 3}
    query: {mongo: {sort: {n: 1}}}
    expect: {order: [1, 2, 3]}
