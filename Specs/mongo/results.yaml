# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB sort, skip, limit and projection
data:
  - {_id: 1, z: 1, a: {c: 2, b: 1}}
  - {_id: 2, z: 2, a: [{b: 1, c: 2}, 5, {c: 3}, [{b: 4}, 6], null]}
  - {_id: 3, z: 3, a: 5}
  - {_id: 4, a: {c: 1}}
cases:
  - name: skip comes before limit
    query:
      mongo:
        sort: {_id: -1}
        skip: 1
        limit: 2
    expect:
      order: [3, 2]

  - name: limit zero is no limit
    query:
      mongo:
        sort: {_id: 1}
        limit: 0
    expect:
      order: [1, 2, 3, 4]

  - name: skip past the end leaves nothing
    query:
      mongo:
        sort: {_id: 1}
        skip: 9
    expect:
      order: []

  - name: a negative skip is refused
    query:
      mongo:
        skip: -1
    expect:
      error: invalid-query

  - name: a negative limit is refused
    note: The server refuses it. A driver may send the absolute value instead.
    query:
      mongo:
        limit: -2
    expect:
      error: invalid-query

  - name: a sort direction is 1 or -1
    query:
      mongo:
        sort: {z: 2}
    expect:
      error: invalid-query

  - name: a dotted inclusion drops scalars and keeps empty documents
    query:
      mongo:
        sort: {_id: 1}
        projection: {a.b: 1}
    expect:
      documents:
        - {_id: 1, a: {b: 1}}
        - {_id: 2, a: [{b: 1}, {}, [{b: 4}]]}
        - {_id: 3}
        - {_id: 4, a: {}}

  - name: a dotted exclusion keeps scalars
    query:
      mongo:
        sort: {_id: 1}
        projection: {a.b: 0}
    expect:
      documents:
        - {_id: 1, z: 1, a: {c: 2}}
        - {_id: 2, z: 2, a: [{c: 2}, 5, {c: 3}, [{}, 6], null]}
        - {_id: 3, z: 3, a: 5}
        - {_id: 4, a: {c: 1}}

  - name: fields come in stored order
    query:
      mongo:
        filter: {_id: 1}
        projection: {a.b: 1, a.c: 1, z: 1}
    expect:
      documents:
        - {_id: 1, z: 1, a: {c: 2, b: 1}}

  - name: a numeric part of a projection is a key, not a position
    query:
      mongo:
        filter: {_id: 2}
        projection: {a.0: 1}
    expect:
      documents:
        - {_id: 2, a: [{}, {}, [{}]]}

  - name: the id can be left out of an inclusion
    query:
      mongo:
        sort: {_id: 1}
        projection: {z: 1, _id: 0}
    expect:
      documents:
        - {z: 1}
        - {z: 2}
        - {z: 3}
        - {}

  - name: the sort key need not be projected
    query:
      mongo:
        sort: {z: -1}
        projection: {_id: 1}
    expect:
      documents:
        - {_id: 3}
        - {_id: 2}
        - {_id: 1}
        - {_id: 4}

  - name: inclusion and exclusion do not mix
    query:
      mongo:
        projection: {z: 1, a: 0}
    expect:
      error: invalid-query

  - name: a path and its prefix collide
    query:
      mongo:
        projection: {a: 1, a.b: 1}
    expect:
      error: invalid-query

  - name: types sort in a fixed order
    data: &types
      - {_id: date, a: {$date: "2020-01-01T00:00:00.000Z"}}
      - {_id: old-date, a: {$date: {$numberLong: "-315619200000"}}}
      - {_id: is-true, a: true}
      - {_id: is-false, a: false}
      - {_id: oid, a: {$oid: "507f1f77bcf86cd799439011"}}
      - {_id: nested, a: [[1]]}
      - {_id: doc, a: {x: 1}}
      - {_id: text, a: "1"}
      - {_id: ten, a: {$numberLong: "10"}}
      - {_id: half, a: 2.5}
      - {_id: minus-infinity, a: {$numberDouble: "-Infinity"}}
      - {_id: not-a-number, a: {$numberDouble: NaN}}
      - {_id: is-null, a: null}
      - {_id: empty, a: []}
    query:
      mongo:
        sort: {a: 1}
    expect:
      order: [empty, is-null, not-a-number, minus-infinity, half, ten, text, doc, nested, oid, is-false, is-true, old-date, date]

  - name: descending reverses the order of types
    data: *types
    query:
      mongo:
        sort: {a: -1}
    expect:
      order: [date, old-date, is-true, is-false, oid, nested, doc, text, ten, half, minus-infinity, not-a-number, is-null, empty]

  - name: null and missing tie, above the empty array
    data:
      - {_id: 1, a: null}
      - {_id: 2}
      - {_id: 3, a: [null]}
      - {_id: 4, a: null}
      - {_id: 5, a: []}
      - {_id: 6, a: 0}
    query:
      mongo:
        sort: {a: 1, _id: -1}
    expect:
      order: [5, 4, 3, 2, 1, 6]

  - name: ascending uses the smallest element
    data: &lists
      - {_id: wide, a: [1, 9]}
      - {_id: narrow, a: [4, 6]}
      - {_id: scalar, a: 5}
      - {_id: mixed, a: [7, x]}
    query:
      mongo:
        sort: {a: 1}
    expect:
      order: [wide, narrow, scalar, mixed]

  - name: descending uses the largest element
    data: *lists
    query:
      mongo:
        sort: {a: -1}
    expect:
      order: [mixed, wide, narrow, scalar]

  - name: the filter does not narrow the sort key
    data: *lists
    query:
      mongo:
        filter: {a: {$gt: 5}}
        sort: {a: 1}
    expect:
      order: [wide, narrow, mixed]

  - name: strings sort by UTF-8 bytes
    data:
      - {_id: lower, a: a}
      - {_id: upper, a: B}
      - {_id: composed, a: "\u00e9"}
      - {_id: decomposed, a: "e\u0301"}
      - {_id: f, a: f}
      - {_id: ten, a: "10"}
      - {_id: nine, a: "9"}
      - {_id: emoji, a: "\U0001F600"}
      - {_id: wide, a: "\uff5e"}
    query:
      mongo:
        sort: {a: 1}
    expect:
      order: [ten, nine, upper, lower, decomposed, f, composed, wide, emoji]

  - name: keys under one array come from the same element
    note: An element that lacks the key counts as null.
    data:
      - {_id: 1, a: [{p: 1, q: 9}, {p: 2, q: 0}]}
      - {_id: 2, a: [{p: 1, q: 5}]}
      - {_id: 3, a: [{p: 8, q: 1}, {q: 2}]}
    query:
      mongo:
        sort: {a.p: 1, a.q: 1}
    expect:
      order: [3, 2, 1]

  - name: sorting on two separate arrays is refused
    data:
      - {_id: 1, a: [1, 2], b: [3, 4]}
      - {_id: 2, a: 1, b: 1}
    query:
      mongo:
        sort: {a: 1, b: 1}
    expect:
      error: invalid-query
