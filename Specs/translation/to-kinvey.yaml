spec: 2
name: Writing Kinvey predicates and REST queries
data: []
cases:
  - name: values become arguments
    query:
      mongo: {filter: {city: York, seats: {$gt: 30}}, sort: {seats: -1}, limit: 5, projection: {name: 1}}
    expect: {kinvey: {format: "city == %@ AND seats > %@", args: [York, 30], sort: {seats: -1}, limit: 5, fields: [name]}}
  - name: parentheses stand only where needed
    query:
      mongo: {filter: {$or: [{a: 1, b: 2}, {c: 3}], $nor: [{d: 4}]}}
    expect: {kinvey: {format: "(a == %@ AND b == %@ OR c == %@) AND NOT d == %@", args: [1, 2, 3, 4]}}
  - name: reserved words, positions and odd keys
    query:
      mongo: {filter: {size: 1, marks.0: 2, first name: 3}}
    expect: {kinvey: {format: "#size == %@ AND marks[0] == %@ AND %K == %@", args: [1, 2, first name, 3]}}
  - name: a literal prefix
    query:
      parse: {where: {name: {$regex: '^\Qa.b\E', $options: i}}}
    expect: {kinvey: {format: "name BEGINSWITH[c] %@", args: [a.b]}}
  - name: a dollar sign also allows a final line break
    query:
      mongo: {filter: {name: {$regex: mill$}}}
    expect: {kinvey: {format: "name ENDSWITH %@ OR name ENDSWITH %@", args: [mill, "mill\n"]}}
  - name: any other pattern is widened to the whole string
    query:
      mongo: {filter: {name: {$regex: "a.b"}}}
    expect: {kinvey: {format: "name MATCHES %@", args: ["(?s:.*?)(?:a.b)(?s:.*)"]}}
  - name: $size is a count
    query:
      mongo: {filter: {tags: {$size: 2}}}
    expect: {kinvey: {format: "tags.@count == %@", args: [2]}}
  - name: $elemMatch is a subquery
    query:
      mongo: {filter: {crew: {$elemMatch: {age: {$lt: 30}}}}}
    expect: {kinvey: {format: "SUBQUERY(crew, $x1, $x1.age < %@).@count > 0", args: [30]}}
  - name: radians become metres
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$centerSphere: [[10, 50], 0.001]}}}}
    expect: {kinvey: {format: "_geoloc == %@", args: [{circle: {latitude: 50, longitude: 10, radius: 6371}}]}}
  - name: a box becomes its four corners
    query:
      mongo: {filter: {_geoloc: {$geoWithin: {$box: [[0, 1], [2, 3]]}}}}
    expect: {kinvey: {format: "_geoloc == %@", args: [{polygon: [{latitude: 1, longitude: 0}, {latitude: 1, longitude: 2}, {latitude: 3, longitude: 2}, {latitude: 3, longitude: 0}]}]}}
  - name: Parse's limit of zero matches nothing
    query:
      parse: {limit: 0}
    expect: {kinvey: {format: FALSEPREDICATE}}
  - name: near needs the REST form, in miles
    query:
      parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 50, longitude: 10}, $maxDistanceInKilometers: 1.609344}}}
    expect: {kinvey: {query: {location: {$nearSphere: [10, 50], $maxDistance: 1}}}}
  - name: $exists needs the REST form
    query:
      mongo: {filter: {name: {$exists: true}}}
    expect: {kinvey: {query: {name: {$exists: true}}}}
  - name: so does data that looks like a shape
    query:
      mongo: {filter: {spot: {point: {latitude: 1, longitude: 2}}}}
    expect: {kinvey: {query: {spot: {point: {latitude: 1, longitude: 2}}}}}
  - name: a BSON date
    to: kinvey
    query:
      mongo: {filter: {since: {$gt: {$date: "2020-01-01T00:00:00Z"}}}}
    expect: {error: unsupported}
  - name: a count
    to: kinvey
    query:
      parse: {count: 1}
    expect: {error: unsupported}
  - name: an exclusion
    to: kinvey
    query:
      mongo: {projection: {notes: 0}}
    expect: {error: unsupported}
  - name: a projection without the id
    to: kinvey
    query:
      mongo: {projection: {_id: 0, name: 1}}
    expect: {error: unsupported}
