spec: 2
name: The keys of a query document
data:
  - {_id: 1, a: 1, b: 2}
  - {_id: 2, a: 1, b: 1}
cases:
  - name: a null says nothing to Kinvey
    query: {kinvey: {format: "b == 1", query: null, args: null, limit: null, fields: null}}
    expect: {mongo: {filter: {b: 1}}, ids: [2]}
  - name: a null says nothing to Parse
    query: {parse: {where: {b: 1}, order: null, limit: null, keys: null, include: null}}
    expect: {mongo: {filter: {b: 1}}, ids: [2]}
  - name: Parse's order may be a list
    query: {parse: {order: [-a, b]}}
    expect: {parse: {order: "-a,b"}, order: [2, 1]}
