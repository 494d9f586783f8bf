spec: 2
name: Kinvey counts, quantifiers and subqueries
data:
  - {_id: 1, marks: [2, 9], tags: [tea, cake], crew: [{age: 52, pets: [{kind: cat}]}, {age: 19}], room: {sizes: [3, 8]}}
  - {_id: 2, marks: [5, 6, 7], tags: [cake], crew: [{age: 24, pets: [{kind: dog}]}], room: {sizes: [6, 7]}}
  - {_id: 3, marks: [9], tags: [teacake], crew: [{age: 24}, {age: 30}]}
  - {_id: 4, marks: [], tags: [], crew: []}
  - {_id: 5}
cases:
  - name: count at least
    query:
      kinvey: {format: "marks.@count >= 2"}
    expect: {mongo: {filter: {marks.1: {$exists: true}}}, ids: [1, 2]}
  - name: count at most
    query:
      kinvey: {format: "marks.@count <= 1"}
    expect: {mongo: {filter: {marks.1: {$exists: false}}}, ids: [3, 4, 5]}
  - name: count less
    query:
      kinvey: {format: "marks.@count < 1"}
    expect: {ids: [4, 5]}
  - name: count at least zero
    query:
      kinvey: {format: "marks.@count >= 0"}
    expect: {ids: [1, 2, 3, 4, 5]}
  - name: count below zero
    query:
      kinvey: {format: "marks.@count < 0"}
    expect: {ids: []}
  - name: count equal to zero needs an array
    query:
      kinvey: {format: "marks.@count == 0"}
    expect: {ids: [4]}
  - name: count not equal
    query:
      kinvey: {format: "marks.@count != 2"}
    expect: {mongo: {filter: {marks: {$not: {$size: 2}}}}, ids: [2, 3, 4, 5]}
  - name: count against a fraction
    query:
      kinvey: {format: "marks.@count >= 1.5"}
    expect: {ids: [1, 2]}
  - name: count under NOT
    query:
      kinvey: {format: "NOT marks.@count > 1"}
    expect: {ids: [3, 4, 5]}
  - name: count with the number first
    query:
      kinvey: {format: "2 < marks.@count"}
    expect: {ids: [2]}
  - name: count in a list
    query:
      kinvey: {format: "marks.@count IN {1, 3}"}
    expect: {ids: [2, 3]}
  - name: count between bounds
    query:
      kinvey: {format: "marks.@count BETWEEN {1, 2}"}
    expect: {ids: [1, 3]}
  - name: count against text
    query:
      kinvey: {format: "marks.@count == 'two'"}
    expect: {error: argument}
  - name: a key after an index
    query:
      kinvey: {format: "crew[1].age == 19"}
    expect: {mongo: {filter: {crew.1.age: 19}}, ids: [1]}
  - name: equal to a list
    query:
      kinvey: {format: "marks == {2, 9}"}
    expect: {ids: [1]}
  - name: ALL holds for a missing field
    query:
      kinvey: {format: "ALL marks > 4"}
    expect: {mongo: {filter: {marks: {$not: {$elemMatch: {$not: {$gt: 4}}}}}}, ids: [2, 3, 4, 5]}
  - name: ALL equal
    query:
      kinvey: {format: "ALL tags == 'cake'"}
    expect: {ids: [2, 4, 5]}
  - name: ALL not equal
    query:
      kinvey: {format: "ALL marks != 9"}
    expect: {ids: [2, 4, 5]}
  - name: ALL in a list
    query:
      kinvey: {format: "ALL marks IN {2, 9}"}
    expect: {ids: [1, 3, 4, 5]}
  - name: ALL between bounds
    query:
      kinvey: {format: "ALL marks BETWEEN {5, 8}"}
    expect: {ids: [2, 4, 5]}
  - name: ALL with a text operator
    query:
      kinvey: {format: "ALL tags ENDSWITH 'cake'"}
    expect: {ids: [2, 3, 4, 5]}
  - name: ALL where the array ends the path
    query:
      kinvey: {format: "ALL room.sizes > 5"}
    expect: {ids: [2, 3, 4, 5]}
  - name: ANY not equal through objects
    query:
      kinvey: {format: "ANY crew.age != 24"}
    expect: {ids: [1, 3]}
  - name: ANY between bounds through objects
    query:
      kinvey: {format: "ANY crew.age BETWEEN {25, 50}"}
    expect: {ids: [3]}
  - name: ANY between bounds where the array ends the path
    query:
      kinvey: {format: "ANY room.sizes BETWEEN {4, 7}"}
    expect: {ids: [2]}
  - name: NONE between bounds
    query:
      kinvey: {format: "NONE marks BETWEEN {4, 8}"}
    expect: {ids: [1, 3, 4, 5]}
  - name: NONE not equal
    query:
      kinvey: {format: "NONE marks != 9"}
    expect: {ids: [3, 4, 5]}
  - name: a quantifier over a list of values
    query:
      kinvey: {format: "ALL {'tea', 'cake'} IN tags"}
    expect: {ids: [1]}
  - name: a subquery that finds nothing
    query:
      kinvey: {format: "SUBQUERY(crew, $p, $p.age < 25).@count == 0"}
    expect: {ids: [4, 5]}
  - name: a subquery with the number first
    query:
      kinvey: {format: "0 < SUBQUERY(marks, $m, $m > 5 AND $m < 9).@count"}
    expect: {ids: [2]}
  - name: a subquery with OR over plain values
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m < 3 OR $m == 6).@count > 0"}
    expect: {ids: [1, 2]}
  - name: a subquery with NOT over plain values
    query:
      kinvey: {format: "SUBQUERY(marks, $m, NOT ($m > 4 OR $m == 3)).@count > 0"}
    expect: {ids: [1]}
  - name: a subquery with two patterns on one element
    query:
      kinvey: {format: "SUBQUERY(tags, $t, $t BEGINSWITH 'tea' AND $t ENDSWITH 'cake').@count > 0"}
    expect: {ids: [3]}
  - name: a subquery that rules out two values
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m != 2 AND $m != 9).@count > 0"}
    expect: {ids: [2]}
  - name: a subquery with two lower bounds
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m > 1 AND $m > 8).@count > 0"}
    expect: {ids: [1, 3]}
  - name: a subquery that any element passes
    query:
      kinvey: {format: "SUBQUERY(marks, $m, TRUEPREDICATE).@count > 0"}
    expect: {ids: [1, 2, 3]}
  - name: a subquery inside a subquery
    query:
      kinvey: {format: "SUBQUERY(crew, $p, SUBQUERY($p.pets, $q, $q.kind == 'cat').@count > 0).@count > 0"}
    expect: {ids: [1]}
  - name: a variable inside a subquery
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m == $M).@count > 0", variables: {M: 6}}
    expect: {ids: [2]}
