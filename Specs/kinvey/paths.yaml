spec: 2
name: Kinvey paths from arguments and subscripts
data:
  - {_id: 1, ship: {name: Tern}, stock: {rye: 2, "no 5": 1}, marks: [7, 8], word: ""}
  - {_id: 2, ship: {name: Auk}, stock: {oat: 2}, marks: [8], word: [a]}
  - {_id: 3, word: 5}
cases:
  - name: a key argument after another
    query: {kinvey: {format: "%K.%K == 'Tern'", args: [ship, name]}}
    expect: {ids: [1]}
  - name: a key argument after a key
    query: {kinvey: {format: "ship.%K == 'Auk'", args: [name]}}
    expect: {ids: [2]}
  - name: a quoted subscript is a key
    query: {kinvey: {format: "stock['rye'] == 2 AND stock['no 5'] == 1"}}
    expect: {ids: [1]}
  - name: a subscript of SELF
    query: {kinvey: {format: "SELF['ship']['name'] == 'Auk'"}}
    expect: {ids: [2]}
  - name: a text argument as a subscript
    query: {kinvey: {format: "stock[%@] == %d", args: [oat, 2]}}
    expect: {ids: [2]}
  - name: a number argument as a subscript
    query: {kinvey: {format: "marks[%d] == 8", args: [1]}}
    expect: {ids: [1]}
  - name: a variable as a subscript
    query: {kinvey: {format: "stock[$grain] == 2", variables: {grain: rye}}}
    expect: {ids: [1]}
  - name: every string contains the empty one
    query: {kinvey: {format: "word CONTAINS ''"}}
    expect: {ids: [1, 2]}

  - name: a subscript cannot become an operator
    query: {kinvey: {format: "stock[%@] == 2", args: [$ne]}}
    expect: {error: argument}
  - name: nor can a key after a dot
    query: {kinvey: {format: "stock.%K == 2", args: [$ne]}}
    expect: {error: argument}
  - name: a subscript that is neither text nor a position
    query: {kinvey: {format: "marks[%@] == 8", args: [1.5]}}
    expect: {error: argument}
  - name: a key that holds a dot
    query: {kinvey: {format: "SELF['ship.name'] == 'Auk'"}}
    expect: {error: unsupported}
  - name: a subscript that is a key's value
    query: {kinvey: {format: "stock[word] == 2"}}
    expect: {error: unsupported}
  - name: the keys of an object
    query: {kinvey: {format: "'rye' IN stock.@allKeys"}}
    expect: {error: unsupported}
  - name: the values of an object
    query: {kinvey: {format: "ANY stock.@allValues > 1"}}
    expect: {error: unsupported}
  - name: a count of the document
    query: {kinvey: {format: "@count > 1"}}
    expect: {error: unsupported}
  - name: a path into an argument
    query: {kinvey: {format: "word == %@.name", args: [{name: a}]}}
    expect: {error: unsupported}
  - name: a list inside a list
    query: {kinvey: {format: "marks IN {{8}, {7}}"}}
    expect: {error: unsupported}
  - name: a set operator
    query: {kinvey: {format: "8 IN marks UNION word"}}
    expect: {error: unsupported}
  - name: a field of a subquery's results
    query: {kinvey: {format: "ANY SUBQUERY(marks, $m, $m > 7).kind == 1"}}
    expect: {error: unsupported}
  - name: an option that needs a locale
    query: {kinvey: {format: "word ==[cdl] 'a'"}}
    expect: {error: unsupported}
  - name: a key in parentheses
    query: {kinvey: {format: "(word) == 5"}}
    expect: {error: unsupported}
  - name: a value in parentheses
    query: {kinvey: {format: "word == (5)"}}
    expect: {error: unsupported}

  - name: a subquery's size as a subscript
    query: {kinvey: {format: "SUBQUERY(marks, $m, $m < 8)[SIZE] > 0"}}
    expect: {ids: [1]}
  - name: a number may start with its point
    query: {kinvey: {format: "word > .5"}}
    expect: {ids: [3]}
