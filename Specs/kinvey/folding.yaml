spec: 2
name: Kinvey text with case, accents and wildcards
data:
  - {_id: 1, name: "Crème brûlée"}
  - {_id: 2, name: "Cre\u0300me bru\u0302le\u0301e"}
  - {_id: 3, name: "Creme brulee"}
  - {_id: 4, name: "CRÈME BRÛLÉE"}
  - {_id: 5, name: "a\nb"}
  - {_id: 6, name: 'a\b'}
  - {_id: 7, name: "Việt"}
  - {_id: 8, name: [party]}
  - {_id: 9}
cases:
  - name: accents are ignored, composed or not
    query:
      kinvey: {format: "name ==[d] 'Creme brulee'"}
    expect: {ids: [1, 2, 3]}
  - name: the operand loses its accents
    query:
      kinvey: {format: "name ==[d] 'Crème brûlée'"}
    expect: {ids: [1, 2, 3]}
  - name: and its combining marks
    query:
      kinvey: {format: "name ENDSWITH[d] 'le\\u0301e'"}
    expect: {ids: [1, 2, 3]}
  - name: a letter with two accents
    query:
      kinvey: {format: "name CONTAINS[d] 'iet'"}
    expect: {ids: [7]}
  - name: case and accents together
    query:
      kinvey: {format: "name ==[cd] 'creme BRULEE'"}
    expect: {ids: [1, 2, 3, 4]}
  - name: not equal ignoring case keeps a missing field
    query:
      kinvey: {format: "name !=[c] 'crème brûlée'"}
    expect: {ids: [2, 3, 5, 6, 7, 8, 9]}
  - name: IN ignoring case
    query:
      kinvey: {format: "name IN[c] {'CREME BRULEE', 'PARTY', 4}"}
    expect: {ids: [3, 8]}
  - name: a value IN a field, ignoring case
    query:
      kinvey: {format: "'PARTY' IN[c] name"}
    expect: {ids: [8]}
  - name: CONTAINS is a substring test on each element
    query:
      kinvey: {format: "name CONTAINS 'art'"}
    expect: {ids: [8]}
  - name: membership is not
    query:
      kinvey: {format: "'art' IN name"}
    expect: {ids: []}
  - name: a question mark takes a line break
    query:
      kinvey: {format: "name LIKE 'a?b'"}
    expect: {ids: [5, 6]}
  - name: a backslash in LIKE is text
    query:
      kinvey: {format: "name LIKE 'a\\\\*'"}
    expect: {ids: [6]}
  - name: several stars
    query:
      kinvey: {format: "name LIKE 'C*m*br*e'"}
    expect: {ids: [1, 2, 3]}
  - name: stars keep their order
    query:
      kinvey: {format: "name LIKE '*br*me*'"}
    expect: {ids: []}
  - name: a star alone is any string
    query:
      kinvey: {format: "name LIKE '*'"}
    expect: {ids: [1, 2, 3, 4, 5, 6, 7, 8]}
  - name: a question mark takes a letter with its marks
    query:
      kinvey: {format: "name LIKE[d] 'Cr?me*'"}
    expect: {ids: [1, 2, 3]}
  - name: MATCHES ignoring case
    query:
      kinvey: {format: "name MATCHES[c] 'cr.me .*'"}
    expect: {ids: [1, 3, 4]}
  - name: MATCHES with a quotation left open
    query:
      kinvey: {format: "name MATCHES %@", args: ['\QCreme brulee']}
    expect: {ids: [3]}
