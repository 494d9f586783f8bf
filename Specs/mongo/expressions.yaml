# Documents and refusals are recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB expressions
data:
  - _id: 1
    i: 7
    x: 2.5
    big: {$numberLong: "9223372036854775807"}
    t: "Straße 9, Köln"
    nothing: null
    l: [3, 1.5, null, 8]
    o: {p: 1, q: a}
    items: [{p: 1}, {q: 2}, {p: [2, 3]}, 4]
    w: {$date: "2021-01-03T09:05:07.250Z"}
    old: {$date: {$numberLong: "-1500"}}
cases:
  - name: a path through an array gives an array
    query: {mongo: {pipeline: [{$project: {_id: 0, r: $items.p}}]}}
    expect: {documents: [{r: [1, [2, 3]]}]}
  - name: a number in a path is a key, not a position
    query: {mongo: {pipeline: [{$project: {_id: 0, r: $l.0}}]}}
    expect: {documents: [{r: []}]}
  - name: a missing value is null in a list, and absent from an object
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [$absent, {a: $absent, b: $o.p}, $$REMOVE]}}]}}
    expect: {documents: [{r: [null, {b: 1}, null]}]}
  - name: a literal is data
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$literal: $i}, {$literal: {$add: [1, 2]}}]}}]}}
    expect: {documents: [{r: [$i, {$add: [1, 2]}]}]}
  - name: the whole document
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [$$ROOT.o, $$CURRENT.i]}}]}}
    expect: {documents: [{r: [{p: 1, q: a}, 7]}]}
  - name: now is one instant
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$eq: [$$NOW, $$NOW]}, {$gt: [$$NOW, $w]}]}}]}}
    expect: {documents: [{r: [true, true]}]}
  - name: an inner variable hides an outer one
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$let: {vars: {v: $i}, in: [{$let: {vars: {v: $o}, in: $$v.q}}, $$v]}}}}]}}
    expect: {documents: [{r: [a, 7]}]}
  - name: an undefined variable
    query: {mongo: {pipeline: [{$project: {_id: 0, r: $$item}}]}}
    expect: {error: invalid-query}
  - name: comparisons order all types
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$eq: [$i, 7.0]}, {$ne: [$l, 3]}, {$lt: [$i, $t]}, {$lte: [$nothing, 0]}, {$gt: [$w, $t]}, {$gte: [$o, $l]}, {$cmp: [$x, $i]}]}}]}}
    expect: {documents: [{r: [true, true, true, true, true, false, -1]}]}
  - name: missing is less than null
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$eq: [$absent, null]}, {$lt: [$absent, null]}]}}]}}
    expect: {documents: [{r: [false, true]}]}
  - name: only false, zero, null and missing are false
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$and: ["", [[]], $i]}, {$or: [0, $nothing, $absent]}, {$not: [0.0]}]}}]}}
    expect: {documents: [{r: [true, false, true]}]}
  - name: a branch that is not taken cannot fail
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$cond: [{$gt: [$i, 0]}, ok, {$divide: [$i, 0]}]}, {$cond: {if: $absent, then: 1, else: 2}}]}}]}}
    expect: {documents: [{r: [ok, 2]}]}
  - name: the first branch that holds
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$switch: {branches: [{case: $absent, then: a}, {case: $i, then: b}], default: c}}}}]}}
    expect: {documents: [{r: b}]}
  - name: no branch holds
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$switch: {branches: [{case: $absent, then: a}]}}}}]}}
    expect: {error: invalid-query}
  - name: the first value that is there
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$ifNull: [$absent, $nothing, $i]}}}]}}
    expect: {documents: [{r: 7}]}
  - name: whole numbers stay whole
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$add: [$i, 1]}, {$subtract: [$i, 9]}, {$multiply: [$i, $i]}, {$pow: [$i, 2]}, {$mod: [-9, $i]}, {$abs: -3}]}}]}}
    expect: {documents: [{r: [8, -2, 49, 49, -2, 3]}]}
  - name: a quotient is a double
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$divide: [$i, 7]}, {$pow: [$i, -1]}, {$sqrt: $i}]}}]}}
    expect: {documents: [{r: [1.0, 0.14285714285714285, 2.6457513110645907]}]}
  - name: an overflow widens the type
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$add: [2147483647, $i]}, {$add: [$big, 1]}]}}]}}
    expect: {documents: [{r: [2147483654, 9.223372036854776e+18]}]}
  - name: null and missing give null
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$add: [$i, $absent]}, {$multiply: [$nothing, 2]}, {$round: $absent}]}}]}}
    expect: {documents: [{r: [null, null, null]}]}
  - name: text is no number
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$add: [$i, $t]}}}]}}
    expect: {error: invalid-query}
  - name: both operands are evaluated
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$subtract: [$nothing, {$size: $i}]}}}]}}
    expect: {error: invalid-query}
  - name: division by zero
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$divide: [$i, 0]}}}]}}
    expect: {error: invalid-query}
  - name: a half rounds to the even digit
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$round: $x}, {$round: [2.675, 2]}, {$round: [1250, -2]}, {$floor: $x}, {$ceil: $x}]}}]}}
    expect: {documents: [{r: [2.0, 2.67, 1200, 2.0, 3.0]}]}
  - name: trigonometry
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$sin: $x}, {$cos: $x}, {$tan: $x}, {$asin: 0.5}, {$acos: 0.5}, {$atan: $x}, {$atan2: [$x, $i]}, {$degreesToRadians: $i}, {$radiansToDegrees: $x}]}}]}}
    expect: {documents: [{r: [0.5984721441039565, -0.8011436155469337, -0.7470222972386603, 0.5235987755982989, 1.0471975511965979, 1.1902899496825317, 0.3430239404207034, 0.12217304763960307, 143.2394487827058]}]}
  - name: an arc cosine beyond 1
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$acos: $x}}}]}}
    expect: {error: invalid-query}
  - name: arithmetic on a decimal
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$add: [{$numberDecimal: "1.5"}, 1]}}}]}}
    expect: {error: unsupported}
  - name: a decimal compares and converts
    data: [{_id: 1, price: {$numberDecimal: "1.50"}}]
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$gt: [$price, 1]}, {$toDouble: $price}, {$toString: $price}]}}]}}
    expect: {documents: [{r: [true, 1.5, "1.50"]}]}
  - name: elements
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$size: $l}, {$first: $l}, {$last: $l}, {$arrayElemAt: [$l, -2]}, {$arrayElemAt: [$l, 9]}, {$in: [8.0, $l]}]}}]}}
    expect: {documents: [{r: [4, 3, 8, null, null, true]}]}
  - name: the size of what is missing
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$size: $absent}}}]}}
    expect: {error: invalid-query}
  - name: parts of a list
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$slice: [$l, -2]}, {$slice: [$l, 1, 2]}, {$concatArrays: [$l, [$i]]}]}}]}}
    expect: {documents: [{r: [[null, 8], [1.5, null], [3, 1.5, null, 8, 7]]}]}
  - name: each element
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$map: {input: $l, in: {$multiply: [$$this, 2]}}}, {$filter: {input: $l, as: n, cond: {$gt: [$$n, 2]}, limit: 1}}]}}]}}
    expect: {documents: [{r: [[6, 3.0, null, 16], [3]]}]}
  - name: a key keeps its first place and its last value
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$mergeObjects: [$o, $nothing, {z: 1, p: $i}]}}}]}}
    expect: {documents: [{r: {p: 7, q: a, z: 1}}]}
  - name: totals skip what is no number
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$sum: $l}, {$avg: $l}, {$min: $l}, {$max: [$i, $t]}, {$sum: [$l, $i]}]}}]}}
    expect: {documents: [{r: [12.5, 4.166666666666667, 1.5, "Straße 9, Köln", 7]}]}
  - name: text is joined and split
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$concat: [$t, "!"]}, {$concat: [$t, $absent]}, {$split: [$t, ", "]}]}}]}}
    expect: {documents: [{r: ["Straße 9, Köln!", null, ["Straße 9", "Köln"]]}]}
  - name: only ASCII changes its case
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$toUpper: $t}, {$toLower: ÄB}, {$toLower: $nothing}]}}]}}
    expect: {documents: [{r: ["STRAßE 9, KöLN", "Äb", ""]}]}
  - name: bytes and code points
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$substr: [$t, 0, 4]}, {$substrBytes: [$t, 8, -1]}, {$substrCP: [$t, 4, 2]}, {$strLenCP: $t}]}}]}}
    expect: {documents: [{r: [Stra, "9, Köln", "ße", 14]}]}
  - name: a cut inside a character
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$substr: [$t, 0, 5]}}}]}}
    expect: {error: invalid-query}
  - name: conversions
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$toInt: $x}, {$toLong: "12"}, {$toDouble: $w}, {$toBool: ""}, {$toString: [$w]}, {$toString: 1e21}, {$toDate: "2021-03-01T09:00:00+02:00"}, {$toObjectId: 5f00000000000000000000aa}]}}]}}
    expect: {documents: [{r: [2, {"$numberLong": "12"}, 1609664707250.0, true, "2021-01-03T09:05:07.250Z", "1e+21", {"$date": "2021-03-01T07:00:00.000Z"}, {"$oid": "5f00000000000000000000aa"}]}]}
  - name: a failed conversion has a fallback
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$convert: {input: $t, to: int, onError: -1}}, {$convert: {input: $absent, to: int, onNull: 0}}]}}]}}
    expect: {documents: [{r: [-1, 0]}]}
  - name: a failed conversion without one
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$toInt: $t}}}]}}
    expect: {error: invalid-query}
  - name: a date in words
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$toDate: "March 1, 2021"}}}]}}
    expect: {error: unsupported}
  - name: the parts of a date
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$year: $w}, {$month: $w}, {$dayOfMonth: $w}, {$hour: {date: $w, timezone: UTC}}, {$minute: $w}, {$second: $w}, {$millisecond: $w}, {$dayOfYear: $w}, {$dayOfWeek: $w}, {$week: $w}]}}]}}
    expect: {documents: [{r: [2021, 1, 3, 9, 5, 7, 250, 3, 1, 1]}]}
  - name: an ISO week may belong to the year before
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$isoWeekYear: $w}, {$isoWeek: $w}, {$isoDayOfWeek: $w}]}}]}}
    expect: {documents: [{r: [{"$numberLong": "2020"}, 53, 7]}]}
  - name: a date as text
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$dateToString: {date: $w}}, {$dateToString: {date: $w, format: "%d %B %Y, %H:%M"}}]}}]}}
    expect: {documents: [{r: ["2021-01-03T09:05:07.250Z", "03 January 2021, 09:05"]}]}
  - name: a shorter month ends on its last day
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$dateAdd: {startDate: {$toDate: "2024-01-31"}, unit: month, amount: 1}}, {$dateSubtract: {startDate: $w, unit: week, amount: $i}}]}}]}}
    expect: {documents: [{r: [{"$date": "2024-02-29T00:00:00.000Z"}, {"$date": "2020-11-15T09:05:07.250Z"}]}]}
  - name: before 1970, a shift loses a second
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$dateAdd: {startDate: $old, unit: day, amount: 1}}}}]}}
    expect: {documents: [{r: {"$date": "1970-01-01T23:59:57.500Z"}}]}
  - name: dates and milliseconds
    query: {mongo: {pipeline: [{$project: {_id: 0, r: [{$add: [$w, 750]}, {$subtract: [$w, $old]}]}}]}}
    expect: {documents: [{r: [{"$date": "2021-01-03T09:05:08.000Z"}, 1609664708750]}]}
  - name: a time zone
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$hour: {date: $w, timezone: Europe/Paris}}}}]}}
    expect: {error: unsupported}
  - name: any other operator
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$reduce: {input: $l, initialValue: 0, in: 1}}}}]}}
    expect: {error: unsupported}
  - name: the limit of an empty $filter is not read
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$filter: {input: {$slice: [$l, 0]}, cond: true, limit: {$subtract: [0, $i]}}}}}]}}
    expect: {documents: [{r: []}]}
  - name: a $switch that cannot hold fails with no document
    query: {mongo: {pipeline: [{$match: {i: 0}}, {$set: {r: {$switch: {branches: [{case: false, then: $i}]}}}}]}}
    expect: {error: invalid-query}
  - name: a computed key stands where its parent is first named
    query: {mongo: {pipeline: [{$project: {new.p: 1, d: $i, new.z: $x}}]}}
    expect: {documents: [{_id: 1, new: {z: 2.5}, d: 7}]}
  - name: a branch that cannot be taken is not worked out
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$switch: {branches: [{case: false, then: {$size: 1}}, {case: true, then: $i}, {case: true, then: {$size: 1}}]}}}}]}}
    expect: {documents: [{r: 7}]}
  - name: $atan2 stops at null
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$atan2: [$nothing, {$size: $i}]}}}]}}
    expect: {documents: [{r: null}]}
  - name: an integer that MongoDB would wrap round
    query: {mongo: {pipeline: [{$project: {_id: 0, r: {$round: [-2147483648, -1]}}}]}}
    expect: {error: unsupported}
  - name: a constant fails though no document reaches it
    query: {mongo: {pipeline: [{$match: {i: 0}}, {$set: {r: {$size: {$ifNull: [1, $l]}}}}]}}
    expect: {error: invalid-query}
