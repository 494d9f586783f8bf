# Every expectation is recorded from MongoDB 8.0.23.
spec: 2
name: A decimal beside a double compares by exact value
data:
  - {_id: rounded-down, a: {$numberDecimal: "0.1000000000000000055511151231257827"}}
  - {_id: next-up, a: {$numberDecimal: "0.1000000000000000055511151231257828"}}
  - {_id: rounded-up, a: {$numberDecimal: "0.2999999999999999888977697537484346"}}
  - {_id: negative, a: {$numberDecimal: "-0.1000000000000000055511151231257827"}}
  - {_id: half, a: {$numberDecimal: "0.5000000000000000000000000000000000"}}
  - {_id: large, a: {$numberDecimal: "1267650600228229401496703205376"}}
cases:
  - name: a double does not equal its rounding to 34 digits
    query: {mongo: {filter: {a: {$in: [0.1, 0.3, -0.1]}}}}
    expect: {ids: []}
  - name: a rounding down is below the double
    query: {mongo: {filter: {a: {$lt: 0.1}}}}
    expect: {ids: [rounded-down, negative]}
  - name: a rounding up is above the double
    query: {mongo: {filter: {a: {$gt: 0.3}}}}
    expect: {ids: [rounded-up, half, large]}
  - name: a negative rounding towards zero is above the double
    query: {mongo: {filter: {a: {$gt: -0.1, $lt: 0}}}}
    expect: {ids: [negative]}
  - name: a double of at most 34 digits equals its decimal
    query: {mongo: {filter: {a: {$in: [0.5, 1.2676506002282294e30]}}}}
    expect: {ids: [half, large]}
  - name: a sort puts a double between its two roundings
    data:
      - {_id: above, a: {$numberDecimal: "0.1000000000000000055511151231257828"}}
      - {_id: double, a: 0.1}
      - {_id: below, a: {$numberDecimal: "0.1000000000000000055511151231257827"}}
    query: {mongo: {sort: {a: 1}}}
    expect: {order: [below, double, above]}
