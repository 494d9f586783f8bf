spec: 2
name: Kinvey literals, specifiers and keys
data:
  - {_id: 1, "n": 9007199254740993, word: "A\tB\r\n", order: 1, first name: Ada, box: {size: 2}}
  - {_id: 2, "n": 9007199254740992, word: "😀", order: 2, Order: 1}
  - {_id: 3, "n": -255, word: 'a"b', ok: true}
  - {_id: 4, "n": 100000.0, word: "$5", ok: false, spot: {$ne: 1}}
cases:
  - name: an integer keeps all 64 bits
    query:
      kinvey: {format: "n == 9007199254740993"}
    expect: {ids: [1]}
  - name: the lowest integer
    query:
      kinvey: {format: "n > -9223372036854775808"}
    expect: {ids: [1, 2, 3, 4]}
  - name: an integer past 64 bits
    query:
      kinvey: {format: "n < 9223372036854775808"}
    expect: {error: syntax}
  - name: a negative hexadecimal number
    query:
      kinvey: {format: "n == -0xff"}
    expect: {ids: [3]}
  - name: an exponent without a point
    query:
      kinvey: {format: "n == 1E+5"}
    expect: {ids: [4]}
  - name: a number with a unit
    query:
      kinvey: {format: "n < 5km"}
    expect: {error: syntax}
  - name: a digit outside its base
    query:
      kinvey: {format: "n == 0b12"}
    expect: {error: syntax}
  - name: hexadecimal, octal and control escapes
    query:
      kinvey: {format: "word == '\\x41\\t\\102\\r\\n'"}
    expect: {ids: [1]}
  - name: a surrogate pair
    query:
      kinvey: {format: "word == '\\ud83d\\ude00'"}
    expect: {ids: [2]}
  - name: half a surrogate pair
    query:
      kinvey: {format: "word == '\\ud83d'"}
    expect: {error: syntax}
  - name: an escaped double quote
    query:
      kinvey: {format: 'word == "a\"b"'}
    expect: {ids: [3]}
  - name: an unknown escape
    query:
      kinvey: {format: "word MATCHES '\\d'"}
    expect: {error: syntax}
  - name: TRUE, FALSE and NULL in any case
    query:
      kinvey: {format: "ok IN {True, false} OR word == Null"}
    expect: {ids: [3, 4]}
  - name: white space of every kind
    query:
      kinvey: {format: "\torder\n==\r\n1 "}
    expect: {ids: [1]}
  - name: keys mind case
    query:
      kinvey: {format: "Order == 1"}
    expect: {ids: [2]}
  - name: every integer specifier
    query:
      kinvey: {format: "order IN {%d, %i, %u, %x, %ld, %llu}", args: [2, 3, 4, 5, 6, 7]}
    expect: {ids: [2]}
  - name: every number specifier
    query:
      kinvey: {format: "order IN {%f, %e, %g, %lf}", args: [1, 3.5, 4.5, 5.5]}
    expect: {ids: [1]}
  - name: a double for an integer specifier
    query:
      kinvey: {format: "order == %d", args: [1.0]}
    expect: {error: argument}
  - name: a Boolean for a number specifier
    query:
      kinvey: {format: "order == %f", args: [true]}
    expect: {error: argument}
  - name: an unknown specifier
    query:
      kinvey: {format: "word == %s", args: [a]}
    expect: {error: syntax}
  - name: a key with a space
    query:
      kinvey: {format: "%K == 'Ada'", args: [first name]}
    expect: {ids: [1]}
  - name: a dotted key with a reserved word, as an argument
    query:
      kinvey: {format: "%K == 2", args: [box.size]}
    expect: {ids: [1]}
  - name: a path goes on after a key argument
    query:
      kinvey: {format: "%K.#size == 2", args: [box]}
    expect: {ids: [1]}
  - name: a reserved word after a dot
    query:
      kinvey: {format: "box.size == 2"}
    expect: {error: syntax}
  - name: a reserved word that the grammar does not use
    query:
      kinvey: {format: "ci == 1"}
    expect: {error: syntax}
  - name: an empty key
    query:
      kinvey: {format: "%K == 1", args: [""]}
    expect: {error: argument}
  - name: a key with an operator as a later part
    query:
      kinvey: {format: "%K == 1", args: [spot.$ne]}
    expect: {error: argument}
  - name: a number as a key
    query:
      kinvey: {format: "%K == 1", args: [5]}
    expect: {error: argument}
  - name: an operator object is compared with $eq
    query:
      kinvey: {format: "spot == %@", args: [{$ne: 1}]}
    expect: {mongo: {filter: {spot: {$eq: {$ne: 1}}}}, ids: [4]}
  - name: an operator object in a list is data too
    query:
      kinvey: {format: "spot IN %@", args: [[5, {$ne: 1}]]}
    expect: {ids: [4]}
  - name: a pattern argument is data
    query:
      kinvey: {format: "word == %@", args: [{$regularExpression: {pattern: ".", options: ""}}]}
    expect: {ids: []}
  - name: a pattern in a list is data
    query:
      kinvey: {format: "word IN %@", args: [[{$regularExpression: {pattern: ".", options: ""}}]]}
    expect: {ids: []}
  - name: not equal to a pattern
    query:
      kinvey: {format: "word != %@", args: [{$regularExpression: {pattern: ".", options: ""}}]}
    expect: {ids: [1, 2, 3, 4]}
  - name: a variable may hold a list
    query:
      kinvey: {format: "order IN $WANTED", variables: {WANTED: [2, 3]}}
    expect: {ids: [2]}
  - name: an empty predicate
    query:
      kinvey: {format: ""}
    expect: {error: syntax}
  - name: a key in a list
    query:
      kinvey: {format: "order IN {n}"}
    expect: {error: syntax}
  - name: a syntax error comes before a missing argument
    query:
      kinvey: {format: "order == %@ AND"}
    expect: {error: syntax}
  - name: arguments without a predicate
    query:
      kinvey: {args: [1]}
    expect: {error: argument}
