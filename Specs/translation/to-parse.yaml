spec: 2
name: Writing Parse constraints
data: []
cases:
  - name: storage names become REST names
    query:
      mongo: {filter: {_id: a, _created_at: {$gt: {$date: "2020-01-01T00:00:00Z"}}}, sort: {_updated_at: -1, name: 1}}
    expect: {parse: {where: {objectId: a, createdAt: {$gt: {__type: Date, iso: "2020-01-01T00:00:00.000Z"}}}, order: "-updatedAt,name"}}
  - name: a stored pointer becomes a Pointer
    query:
      mongo: {filter: {_p_owner: _User$u1}}
    expect: {parse: {where: {owner: {__type: Pointer, className: _User, objectId: u1}}}}
  - name: a pointer field that no operand shows goes in the schema
    query:
      mongo: {filter: {_p_owner: {$exists: true}}}
    expect: {parse: {where: {owner: {$exists: true}}, schema: {owner: {type: Pointer}}}}
  - name: a pair becomes a GeoPoint
    query:
      mongo: {filter: {location: [-30, 40]}}
    expect: {parse: {where: {location: {__type: GeoPoint, latitude: 40, longitude: -30}}}}
  - name: a ring becomes a Polygon, latitude first
    query:
      mongo: {filter: {zone: {type: Polygon, coordinates: [[[0, 5], [1, 5], [1, 6], [0, 5]]]}}}
    expect: {parse: {where: {zone: {__type: Polygon, coordinates: [[5, 0], [5, 1], [6, 1], [5, 0]]}}}}
  - name: equality with an object becomes $all
    query:
      mongo: {filter: {info: {floor: 2}}}
    expect: {parse: {where: {info: {$all: [{floor: 2}]}}}}
  - name: NOT becomes $nor
    query:
      kinvey: {format: "NOT stars > 4"}
    expect: {parse: {where: {$nor: [{stars: {$gt: 4}}]}}}
  - name: a pattern in a list becomes $or
    query:
      mongo: {filter: {name: {$in: [Elm, {$regularExpression: {pattern: ^A, options: i}}]}}}
    expect: {parse: {where: {$or: [{name: {$in: [Elm]}}, {name: {$regex: ^A, $options: i}}]}}}
  - name: ALL in a list becomes $containedBy
    query:
      kinvey: {format: "ALL tags IN {'a', 'b'}"}
    expect: {parse: {where: {tags: {$containedBy: [a, b]}}}}
  - name: a predicate that nothing matches
    query:
      kinvey: {format: "FALSEPREDICATE"}
    expect: {parse: {where: {objectId: {$in: []}}}}
  - name: a circle keeps its angle
    query:
      kinvey: {format: "location = %@", args: [{circle: {latitude: 40, longitude: -30, radius: 6371}}]}
    expect: {parse: {where: {location: {$geoWithin: {$centerSphere: [{__type: GeoPoint, latitude: 40, longitude: -30}, 0.001]}}}}}
  - name: GeoJSON metres become radians
    query:
      mongo: {filter: {location: {$near: {$geometry: {type: Point, coordinates: [-30, 40]}, $maxDistance: 6378.1}}}}
    expect: {parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 40, longitude: -30}, $maxDistance: 0.001}}}}
  - name: near with no bound needs the server's rules
    query:
      mongo: {filter: {location: {$nearSphere: [-30, 40]}}}
    expect: {parse: {where: {location: {$nearSphere: {__type: GeoPoint, latitude: 40, longitude: -30}}}, rules: server}}
  - name: so does the end of a range
    query:
      mongo: {filter: {location: [180, 0]}}
    expect: {parse: {where: {location: {__type: GeoPoint, latitude: 0, longitude: 180}}, rules: server}}
  - name: so do two geo-point fields
    query:
      mongo: {filter: {from: [1, 2], to: [3, 4]}}
    expect: {parse: {where: {from: {__type: GeoPoint, latitude: 2, longitude: 1}, to: {__type: GeoPoint, latitude: 4, longitude: 3}}, rules: server}}
  - name: keys and count survive
    query:
      parse: {keys: name, limit: 0, count: 1}
    expect: {parse: {limit: 0, keys: name, count: 1}}
  - name: an exclusion becomes excludeKeys
    query:
      mongo: {projection: {notes: 0}}
    expect: {parse: {excludeKeys: notes}}
  - name: the name _geoloc
    to: parse
    query:
      mongo: {filter: {_geoloc: [1, 2]}}
    expect: {error: unsupported}
  - name: a stored name that Parse would read as another
    to: parse
    query:
      mongo: {filter: {createdAt: 1}}
    expect: {error: unsupported}
  - name: a pointer and a plain field of one name
    to: parse
    query:
      mongo: {filter: {owner: 1, _p_owner: _User$u1}}
    expect: {error: unsupported}
  - name: $size
    to: parse
    query:
      mongo: {filter: {tags: {$size: 2}}}
    expect: {error: unsupported}
  - name: $type
    to: parse
    query:
      mongo: {filter: {tags: {$type: string}}}
    expect: {error: unsupported}
  - name: $mod
    to: parse
    query:
      mongo: {filter: {stars: {$mod: [2, 0]}}}
    expect: {error: unsupported}
  - name: $elemMatch on objects
    to: parse
    query:
      mongo: {filter: {crew: {$elemMatch: {role: cook, age: 30}}}}
    expect: {error: unsupported}
  - name: a flat circle
    to: parse
    query:
      mongo: {filter: {location: {$geoWithin: {$center: [[0, 0], 1]}}}}
    expect: {error: unsupported}
  - name: a polygon with great-circle edges
    to: parse
    query:
      mongo: {filter: {location: {$geoWithin: {$geometry: {type: Polygon, coordinates: [[[0, 0], [1, 0], [1, 1], [0, 0]]]}}}}}
    expect: {error: unsupported}
  - name: a box off the Earth
    to: parse
    query:
      mongo: {filter: {location: {$geoWithin: {$box: [[0, 0], [200, 1]]}}}}
    expect: {error: unsupported}
  - name: flat near
    to: parse
    query:
      mongo: {filter: {location: {$near: [0, 0]}}}
    expect: {error: unsupported}
  - name: a minimum distance
    to: parse
    query:
      mongo: {filter: {location: {$nearSphere: [0, 0], $minDistance: 0.1}}}
    expect: {error: unsupported}
  - name: an ObjectId
    to: parse
    query:
      mongo: {filter: {_id: {$oid: "507f1f77bcf86cd799439011"}}}
    expect: {error: unsupported}
  - name: an integer that a double would round
    to: parse
    query:
      mongo: {filter: {stars: 9007199254740993}}
    expect: {error: unsupported}
  - name: an ordering against an object
    to: parse
    query:
      mongo: {filter: {info: {$gt: {floor: 2}}}}
    expect: {error: unsupported}
  - name: a projection that keys would add to
    to: parse
    query:
      mongo: {projection: {name: 1}}
    expect: {error: unsupported}
  - name: a projection without the id
    to: parse
    query:
      mongo: {projection: {_id: 0}}
    expect: {error: unsupported}
