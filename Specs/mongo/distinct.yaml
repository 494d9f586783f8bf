# Documents and refusals are recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB distinct
data:
  - {_id: 1, a: 1}
  - {_id: 2, a: [2, [3], null, b]}
  - {_id: 3, a: []}
  - {_id: 4}
  - {_id: 5, a: {b: [5, 6]}}
  - {_id: 6, a: [{b: 7}, {b: [[8]]}, [{b: 9}], {"0": z}]}
  - {_id: 7, a: 1.0}
cases:
  - name: arrays are opened once, equal numbers count once, and values come in order
    query: {mongo: {distinct: a, filter: {_id: {$nin: [5, 6]}}}}
    expect: {order: [null, 1, 2, b, [3]]}
  - name: a path goes through one level of arrays
    query: {mongo: {distinct: a.b}}
    expect: {order: [5, 6, 7, [8]]}
  - name: digits after an array are only a position
    query: {mongo: {distinct: a.0}}
    expect: {order: [2, {b: 7}]}
  - name: a position leads into a nested array
    query: {mongo: {distinct: a.2.b}}
    expect: {order: [9]}
  - name: a missing field has no value
    query: {mongo: {distinct: a, filter: {_id: {$in: [3, 4]}}}}
    expect: {order: []}
  - name: a path with an empty part
    query: {mongo: {distinct: a..b}}
    expect: {error: invalid-query}
