spec: 2
name: Pipelines in other dialects
cases:
  - name: stages that one query can say
    query: {mongo: {pipeline: [{$match: {stars: 4}}, {$sort: {name: 1}}, {$match: {open: true}}, {$limit: 9}, {$skip: 2}]}}
    expect: {parse: {where: {stars: 4, open: true}, order: name, skip: 2, limit: 7}}
  - name: a projection before a match that it leaves alone
    query: {mongo: {pipeline: [{$project: {stars: 1}}, {$match: {stars: 4}}]}}
    expect: {kinvey: {format: "stars == %@", args: [4], fields: [stars]}}
  - name: a count
    query: {mongo: {pipeline: [{$match: {stars: 4}}, {$count: n}]}}
    expect: {parse: {where: {stars: 4}, limit: 0, count: 1}}
  - name: $geoNear whose distance is dropped, on Kinvey's own location
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$project: {d: 0}}]}}
    expect: {kinvey: {query: {_geoloc: {$nearSphere: [10, 50]}}}}
  - name: a match joins $geoNear's query
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at, maxDistance: 6378.1}}, {$match: {stars: 4}}]}}
    expect: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at, spherical: true, maxDistance: 6378.1, query: {stars: 4}}}]}}
  - name: Parse returns no distance
    to: parse
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at, maxDistance: 6378.1}}]}}
    expect: {error: unsupported}
  - name: Parse needs the location's name
    to: parse
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$project: {d: 0}}]}}
    expect: {error: unsupported}
  - name: a match after a limit is no single query
    to: kinvey
    query: {mongo: {pipeline: [{$limit: 2}, {$match: {stars: 4}}]}}
    expect: {error: unsupported}
  - name: Parse cannot cut an array
    to: parse
    query: {mongo: {projection: {a: {$slice: 1}}}}
    expect: {error: unsupported}
  - name: nor can Kinvey
    to: kinvey
    query: {mongo: {projection: {a: {$slice: 1}, b: 1}}}
    expect: {error: unsupported}
  - name: nor ask for distinct values
    to: kinvey
    query: {mongo: {distinct: a}}
    expect: {error: unsupported}
