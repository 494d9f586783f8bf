# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB values, arrays and paths
data:
  - {_id: one, a: 1}
  - {_id: five, a: 5}
  - {_id: half, a: 5.5}
  - {_id: zero, a: 0}
  - {_id: minus-zero, a: {$numberDouble: "-0.0"}}
  - {_id: not-a-number, a: {$numberDouble: NaN}}
  - {_id: text-5, a: "5"}
  - {_id: text, a: apple}
  - {_id: is-true, a: true}
  - {_id: date, a: {$date: "2020-01-01T00:00:00.000Z"}}
  - {_id: is-null, a: null}
  - {_id: missing}
  - {_id: empty, a: []}
  - {_id: list, a: [1, 9]}
  - {_id: list-null, a: [null]}
  - {_id: nested, a: [[1, 9]]}
  - {_id: doc, a: {x: 1}}
cases:
  - name: comparison stays within one type
    query:
      mongo:
        filter: {a: {$gt: 1}}
    expect:
      ids: [five, half, list]

  - name: a string bound sees only strings
    query:
      mongo:
        filter: {a: {$gte: ""}}
    expect:
      ids: [text-5, text]

  - name: a date bound sees only dates
    query:
      mongo:
        filter: {a: {$lt: {$date: "2030-01-01T00:00:00.000Z"}}}
    expect:
      ids: [date]

  - name: true is not 1
    query:
      mongo:
        filter: {a: true}
    expect:
      ids: [is-true]

  - name: zero equals minus zero
    query:
      mongo:
        filter: {a: 0}
    expect:
      ids: [zero, minus-zero]

  - name: NaN equals NaN
    query:
      mongo:
        filter: {a: {$numberDouble: NaN}}
    expect:
      ids: [not-a-number]

  - name: NaN is not less than a number
    query:
      mongo:
        filter: {a: {$lt: 1}}
    expect:
      ids: [zero, minus-zero]

  - name: null matches null, missing and a null element
    query:
      mongo:
        filter: {a: null}
    expect:
      ids: [is-null, missing, list-null]

  - name: $ne null keeps the empty array
    query:
      mongo:
        filter: {a: {$ne: null}}
    expect:
      ids: [one, five, half, zero, minus-zero, not-a-number, text-5, text, is-true, date, empty, list, nested, doc]

  - name: $gte null is equality with null
    query:
      mongo:
        filter: {a: {$gte: null}}
    expect:
      ids: [is-null, missing, list-null]

  - name: $gt null matches nothing
    query:
      mongo:
        filter: {a: {$gt: null}}
    expect:
      ids: []

  - name: $exists counts null as present
    query:
      mongo:
        filter: {a: {$exists: false}}
    expect:
      ids: [missing]

  - name: $ne fails if any element is equal
    query:
      mongo:
        filter: {a: {$ne: 1}}
    expect:
      ids: [five, half, zero, minus-zero, not-a-number, text-5, text, is-true, date, is-null, missing, empty, list-null, nested, doc]

  - name: $nin keeps missing fields
    query:
      mongo:
        filter: {a: {$nin: [9, 5, apple]}}
    expect:
      ids: [one, half, zero, minus-zero, not-a-number, text-5, is-true, date, is-null, missing, empty, list-null, nested, doc]

  - name: $not $gt is not $lte
    query:
      mongo:
        filter: {a: {$not: {$gt: 1}}}
    expect:
      ids: [one, zero, minus-zero, not-a-number, text-5, text, is-true, date, is-null, missing, empty, list-null, nested, doc]

  - name: $in mixes null, values and patterns
    query:
      mongo:
        filter: {a: {$in: [null, 9, {$regularExpression: {pattern: "^app", options: ""}}]}}
    expect:
      ids: [text, is-null, missing, list, list-null]

  - name: an array equals the whole field or one element
    query:
      mongo:
        filter: {a: [1, 9]}
    expect:
      ids: [list, nested]

  - name: array equality is ordered
    query:
      mongo:
        filter: {a: [9, 1]}
    expect:
      ids: []

  - name: each bound may be met by a different element
    query:
      mongo:
        filter: {a: {$gt: 2, $lt: 4}}
    expect:
      ids: [list]

  - name: $elemMatch needs one element of an array to meet both bounds
    query:
      mongo:
        filter: {a: {$elemMatch: {$gt: 2, $lt: 6}}}
    expect:
      ids: []

  - name: $elemMatch opens one level each
    query:
      mongo:
        filter: {a: {$elemMatch: {$elemMatch: {$eq: 9}}}}
    expect:
      ids: [nested]

  - name: an array bound compares arrays
    query:
      mongo:
        filter: {a: {$gt: [1, 2]}}
    expect:
      ids: [list, nested]

  - name: $all matches a scalar too
    query:
      mongo:
        filter: {a: {$all: [1, 1]}}
    expect:
      ids: [one, list]

  - name: an empty $all matches nothing
    query:
      mongo:
        filter: {a: {$all: []}}
    expect:
      ids: []

  - name: $size does not look into elements
    query:
      mongo:
        filter: {a: {$size: 2}}
    expect:
      ids: [list]

  - name: $type null is not missing
    query:
      mongo:
        filter: {a: {$type: "null"}}
    expect:
      ids: [is-null, list-null]

  - name: $type number looks at elements
    query:
      mongo:
        filter: {a: {$type: number}}
    expect:
      ids: [one, five, half, zero, minus-zero, not-a-number, list]

  - name: $type takes a list of names and codes
    query:
      mongo:
        filter: {a: {$type: [array, 8]}}
    expect:
      ids: [is-true, empty, list, list-null, nested]

  - name: $in needs an array
    query:
      mongo:
        filter: {a: {$in: 5}}
    expect:
      error: invalid-query

  - name: $in takes no operators
    query:
      mongo:
        filter: {a: {$in: [{$gt: 1}]}}
    expect:
      error: invalid-query

  - name: $not needs an operator or a pattern
    query:
      mongo:
        filter: {a: {$not: 5}}
    expect:
      error: invalid-query

  - name: $size is not negative
    query:
      mongo:
        filter: {a: {$size: -1}}
    expect:
      error: invalid-query

  - name: $mod refuses a divisor that truncates to zero
    query:
      mongo:
        filter: {a: {$mod: [0.5, 0]}}
    expect:
      error: invalid-query

  - name: operators do not mix with field names
    query:
      mongo:
        filter: {a: {$gt: 1, x: 1}}
    expect:
      error: invalid-query

  - name: $or is not empty
    query:
      mongo:
        filter: {$or: []}
    expect:
      error: invalid-query

  - name: $not is no top-level operator
    query:
      mongo:
        filter: {$not: {a: 1}}
    expect:
      error: invalid-query

  - name: numbers of different types are equal
    data: &numbers
      - {_id: long-2p53, a: {$numberLong: "9007199254740992"}}
      - {_id: long-2p53-plus-1, a: {$numberLong: "9007199254740993"}}
      - {_id: double-2p53, a: {$numberDouble: "9007199254740992.0"}}
      - {_id: long-max, a: {$numberLong: "9223372036854775807"}}
      - {_id: double-2p63, a: {$numberDouble: "9.223372036854776e+18"}}
      - {_id: int-5, a: 5}
      - {_id: long-5, a: {$numberLong: "5"}}
      - {_id: double-5, a: {$numberDouble: "5.0"}}
      - {_id: fraction, a: 5.7}
      - {_id: negative, a: -5}
      - {_id: infinity, a: {$numberDouble: Infinity}}
    query:
      mongo:
        filter: {a: 5}
    expect:
      ids: [int-5, long-5, double-5]

  - name: a long is compared with a double exactly
    data: *numbers
    query:
      mongo:
        filter: {a: {$gt: {$numberDouble: "9007199254740992.0"}}}
    expect:
      ids: [long-2p53-plus-1, long-max, double-2p63, infinity]

  - name: the largest long is below two to the 63
    data: *numbers
    query:
      mongo:
        filter: {a: {$gt: {$numberLong: "9223372036854775807"}}}
    expect:
      ids: [double-2p63, infinity]

  - name: $type tells doubles from integers
    data: *numbers
    query:
      mongo:
        filter: {a: {$type: double}}
    expect:
      ids: [double-2p53, double-2p63, double-5, fraction, infinity]

  - name: $mod truncates the value and its arguments
    data: *numbers
    query:
      mongo:
        filter: {a: {$mod: [4.9, 1.9]}}
    expect:
      ids: [long-2p53-plus-1, int-5, long-5, double-5, fraction]

  - name: a remainder has the sign of the value
    data: *numbers
    query:
      mongo:
        filter: {a: {$mod: [4, -1]}}
    expect:
      ids: [negative]

  - name: composed and decomposed accents differ
    data: &strings
      - {_id: composed, a: "caf\u00e9"}
      - {_id: decomposed, a: "cafe\u0301"}
      - {_id: plain, a: cafe}
      - {_id: upper, a: Cafe}
      - {_id: wide, a: "\uff5e"}
      - {_id: emoji, a: "\U0001F600"}
    query:
      mongo:
        filter: {a: "caf\u00e9"}
    expect:
      ids: [composed]

  - name: strings compare by UTF-8 bytes
    data: *strings
    query:
      mongo:
        filter: {a: {$lt: caff}}
    expect:
      ids: [decomposed, plain, upper]

  - name: an emoji is above every 16-bit character
    data: *strings
    query:
      mongo:
        filter: {a: {$gt: "\uff5e"}}
    expect:
      ids: [emoji]

  - name: document equality needs the same keys in the same order
    data: &documents
      - {_id: p-q, a: {p: 1, q: 2}}
      - {_id: q-p, a: {q: 2, p: 1}}
      - {_id: doubles, a: {p: {$numberDouble: "1.0"}, q: {$numberDouble: "2.0"}}}
      - {_id: extra, a: {p: 1, q: 2, r: null}}
      - {_id: only-p, a: {p: 1}}
      - {_id: listed, a: [{p: 1, q: 2}]}
      - {_id: text, a: {b: z}}
    query:
      mongo:
        filter: {a: {p: 1, q: 2}}
    expect:
      ids: [p-q, doubles, listed]

  - name: documents compare by value type before key name
    data: *documents
    query:
      mongo:
        filter: {a: {$gt: {z: 0}}}
    expect:
      ids: [text]

  - name: a path crosses one array at each step
    data: &paths
      - {_id: scalar, a: 5}
      - {_id: empty, a: []}
      - {_id: scalars, a: [1, 2]}
      - {_id: doc, a: {b: 1}}
      - {_id: docs, a: [{b: 1}, {b: 2}]}
      - {_id: one-lacks, a: [{b: 1}, {}]}
      - {_id: with-scalar, a: [{b: 1}, 5]}
      - {_id: null-b, a: [{b: null}]}
      - {_id: nested, a: [[{b: 1}]]}
      - {_id: list-b, a: [{b: [1, 2]}]}
      - {_id: key-0, a: {"0": 1}}
      - {_id: pairs, a: [[1, 2]]}
      - {_id: missing}
    query:
      mongo:
        filter: {a.b: 1}
    expect:
      ids: [doc, docs, one-lacks, with-scalar, list-b]

  - name: null through an array needs a document element
    data: *paths
    query:
      mongo:
        filter: {a.b: null}
    expect:
      ids: [scalar, one-lacks, null-b, key-0, missing]

  - name: $ne null through an array keeps arrays of scalars
    data: *paths
    query:
      mongo:
        filter: {a.b: {$ne: null}}
    expect:
      ids: [empty, scalars, doc, docs, with-scalar, nested, list-b, pairs]

  - name: $exists false through an array needs every element to lack it
    data: *paths
    query:
      mongo:
        filter: {a.b: {$exists: false}}
    expect:
      ids: [scalar, empty, scalars, nested, key-0, pairs, missing]

  - name: a numeric part is a position or a key
    note: An array reached by position is not opened again, so pairs does not match.
    data: *paths
    query:
      mongo:
        filter: {a.0: 1}
    expect:
      ids: [scalars, key-0]

  - name: a position reaches into a nested array
    data: *paths
    query:
      mongo:
        filter: {a.0.b: 1}
    expect:
      ids: [docs, one-lacks, with-scalar, nested, list-b]

  - name: two positions in a row
    data: *paths
    query:
      mongo:
        filter: {a.0.1: 2}
    expect:
      ids: [pairs]

  - name: $all gathers values across elements
    data: *paths
    query:
      mongo:
        filter: {a.b: {$all: [1, 2]}}
    expect:
      ids: [docs, list-b]

  - name: $elemMatch with fields treats a nested array as a document
    data: *paths
    query:
      mongo:
        filter: {a: {$elemMatch: {b: null}}}
    expect:
      ids: [one-lacks, null-b, nested, pairs]

  - name: $all of $elemMatch
    data: *paths
    query:
      mongo:
        filter: {a: {$all: [{$elemMatch: {b: 1}}, {$elemMatch: {b: 2}}]}}
    expect:
      ids: [docs, list-b]
