spec: 2
name: What a Kinvey predicate can say and a filter cannot
data: []
cases:
  - name: a function of a key
    query:
      kinvey: {format: "lowercase(name) == 'a'"}
    expect: {error: unsupported}
  - name: a function as a value
    query:
      kinvey: {format: "since < now()"}
    expect: {error: unsupported}
  - name: CAST
    query:
      kinvey: {format: "since < CAST(0, 'NSDate')"}
    expect: {error: unsupported}
  - name: FUNCTION
    query:
      kinvey: {format: "FUNCTION(name, 'length') > 2"}
    expect: {error: unsupported}
  - name: arithmetic on values
    query:
      kinvey: {format: "seats > 2 + 3"}
    expect: {error: unsupported}
  - name: arithmetic in parentheses
    query:
      kinvey: {format: "(seats - 1) * 2 > 3"}
    expect: {error: unsupported}
  - name: a negated key
    query:
      kinvey: {format: "-seats > 3"}
    expect: {error: unsupported}
  - name: an average
    query:
      kinvey: {format: "marks.@avg > 1"}
    expect: {error: unsupported}
  - name: a minimum
    query:
      kinvey: {format: "marks.@min > 1"}
    expect: {error: unsupported}
  - name: a maximum
    query:
      kinvey: {format: "marks.@max > 1"}
    expect: {error: unsupported}
  - name: the last element
    query:
      kinvey: {format: "marks[LAST] == 1"}
    expect: {error: unsupported}
  - name: a subquery that counts past one
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m > 1).@count > 1"}
    expect: {error: unsupported}
  - name: a subquery that looks outside its element
    query:
      kinvey: {format: "SUBQUERY(marks, $m, $m > 1 AND open == YES).@count > 0"}
    expect: {error: unsupported}
  - name: a key inside a string
    query:
      kinvey: {format: "name IN 'abc'"}
    expect: {error: unsupported}
  - name: a string that begins with a key
    query:
      kinvey: {format: "'abc' BEGINSWITH name"}
    expect: {error: unsupported}
  - name: a string that contains a key
    query:
      kinvey: {format: "'abc' CONTAINS name"}
    expect: {error: unsupported}
  - name: accents under MATCHES
    query:
      kinvey: {format: "name MATCHES[d] 'a'"}
    expect: {error: unsupported}
  - name: an option on an ordering
    query:
      kinvey: {format: "name <[c] 'a'"}
    expect: {error: unsupported}
  - name: an option on BETWEEN
    query:
      kinvey: {format: "name BETWEEN[c] {'a', 'b'}"}
    expect: {error: unsupported}
  - name: ANYKEY
    query:
      kinvey: {format: "ANYKEY == 1"}
    expect: {error: unsupported}
  - name: UTI-CONFORMS-TO
    query:
      kinvey: {format: "kind UTI-CONFORMS-TO 'public.image'"}
    expect: {error: unsupported}
  - name: UTI-EQUALS
    query:
      kinvey: {format: "kind uti-equals 'public.png'"}
    expect: {error: unsupported}
  - name: two constants
    query:
      kinvey: {format: "'name' == 'Elm'"}
    expect: {error: unsupported}
  - name: an unknown option
    query:
      kinvey: {format: "name ==[n] 'a'"}
    expect: {error: syntax}
  - name: IN with a number
    query:
      kinvey: {format: "seats IN 4"}
    expect: {error: argument}
  - name: BETWEEN with one bound
    query:
      kinvey: {format: "seats BETWEEN {4}"}
    expect: {error: argument}
  - name: ENDSWITH with a number
    query:
      kinvey: {format: "name ENDSWITH 4"}
    expect: {error: argument}
  - name: LIKE with null
    query:
      kinvey: {format: "name LIKE nil"}
    expect: {error: argument}
  - name: MATCHES with a list
    query:
      kinvey: {format: "name MATCHES {'a'}"}
    expect: {error: argument}
  - name: a pattern that would break out of its anchors
    query:
      kinvey: {format: "name MATCHES 'a)|(b'"}
    expect: {error: invalid-query}
  - name: a function that is named by its selector
    query:
      kinvey: {format: "modulus:by:(n, %@) < 100", args: [7]}
    expect: {error: unsupported}
