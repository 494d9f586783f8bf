# Every expectation is recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB regular expressions
data:
  - {_id: abc, s: abc}
  - {_id: upper, s: ABC}
  - {_id: newline, s: "abc\n"}
  - {_id: crlf, s: "abc\r\n"}
  - {_id: lines, s: "x\nabc\nz"}
  - {_id: cr, s: "x\rabc"}
  - {_id: dot, s: a.c}
  - {_id: split, s: "a\nc"}
  - {_id: space, s: "a c"}
  - {_id: e-acute, s: "\u00e9"}
  - {_id: upper-e-acute, s: "\u00c9"}
  - {_id: decomposed, s: "e\u0301"}
  - {_id: sharp-s, s: "\u00df"}
  - {_id: double-s, s: SS}
  - {_id: arabic-3, s: "\u0663"}
  - {_id: emoji, s: "\U0001F600"}
  - {_id: cafe, s: "caf\u00e9"}
  - {_id: digit, s: "3"}
  - {_id: number, s: 3}
  - {_id: list, s: [zz, abc]}
  - {_id: missing}
cases:
  - name: the end anchor also matches before a final newline
    query:
      mongo:
        filter: {s: {$regex: "^abc$"}}
    expect:
      ids: [abc, newline, list]

  - name: backslash z is the very end
    query:
      mongo:
        filter: {s: {$regex: "^abc\\z"}}
    expect:
      ids: [abc, list]

  - name: with m only a line feed ends a line
    query:
      mongo:
        filter: {s: {$regex: "^abc$", $options: m}}
    expect:
      ids: [abc, newline, lines, list]

  - name: a dot skips a line feed
    query:
      mongo:
        filter: {s: {$regex: "^a.c$"}}
    expect:
      ids: [abc, newline, dot, space, list]

  - name: with s a dot takes a line feed
    query:
      mongo:
        filter: {s: {$regex: "^a.c$", $options: s}}
    expect:
      ids: [abc, newline, dot, split, space, list]

  - name: a dot is one code point
    query:
      mongo:
        filter: {s: {$regex: "^.$"}}
    expect:
      ids: [e-acute, upper-e-acute, sharp-s, arabic-3, emoji, digit]

  - name: a letter matches inside a decomposed character
    query:
      mongo:
        filter: {s: {$regex: "^e"}}
    expect:
      ids: [decomposed]

  - name: i folds letters beyond ASCII
    query:
      mongo:
        filter: {s: {$regex: "^\u00e9$", $options: i}}
    expect:
      ids: [e-acute, upper-e-acute]

  - name: i does not expand sharp s
    query:
      mongo:
        filter: {s: {$regex: "^ss$", $options: i}}
    expect:
      ids: [double-s]

  - name: word characters are ASCII
    query:
      mongo:
        filter: {s: {$regex: "^\\w+$"}}
    expect:
      ids: [abc, upper, newline, double-s, digit, list]

  - name: digits are ASCII and numbers are not strings
    query:
      mongo:
        filter: {s: {$regex: "^\\d$"}}
    expect:
      ids: [digit]

  - name: an accented letter makes a word boundary
    query:
      mongo:
        filter: {s: {$regex: "caf\\b"}}
    expect:
      ids: [cafe]

  - name: Unicode properties work
    query:
      mongo:
        filter: {s: {$regex: "^\\p{L}$"}}
    expect:
      ids: [e-acute, upper-e-acute, sharp-s]

  - name: quoted text is literal
    query:
      mongo:
        filter: {s: {$regex: "^\\Qa.c\\E$"}}
    expect:
      ids: [dot]

  - name: x drops spaces and comments
    query:
      mongo:
        filter: {s: {$regex: "^a b c $ # the end", $options: x}}
    expect:
      ids: [abc, newline, list]

  - name: x keeps a space in a class
    query:
      mongo:
        filter: {s: {$regex: "^a[ ]c", $options: x}}
    expect:
      ids: [space]

  - name: a pattern value is a match
    query:
      mongo:
        filter: {s: {$regularExpression: {pattern: "^abc$", options: i}}}
    expect:
      ids: [abc, upper, newline, list]

  - name: $eq with a pattern is not a match
    query:
      mongo:
        filter: {s: {$eq: {$regularExpression: {pattern: abc, options: ""}}}}
    expect:
      ids: []

  - name: $not keeps other types and missing fields
    query:
      mongo:
        filter: {s: {$not: {$regularExpression: {pattern: ".", options: ""}}}}
    expect:
      ids: [number, missing]

  - name: an unknown option is refused
    query:
      mongo:
        filter: {s: {$regex: abc, $options: g}}
    expect:
      error: invalid-query

  - name: a malformed pattern is refused
    query:
      mongo:
        filter: {s: {$regex: "(abc"}}
    expect:
      error: invalid-query

  - name: a backslash u escape is refused
    query:
      mongo:
        filter: {s: {$regex: "\\u00e9"}}
    expect:
      error: invalid-query

  - name: $options needs $regex
    query:
      mongo:
        filter: {s: {$options: i}}
    expect:
      error: invalid-query

  - name: $ne refuses a pattern
    query:
      mongo:
        filter: {s: {$ne: {$regularExpression: {pattern: abc, options: ""}}}}
    expect:
      error: invalid-query
