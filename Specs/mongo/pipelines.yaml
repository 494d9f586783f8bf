# Documents and refusals are recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB pipelines
indexes: [{at: 2dsphere}]
data:
  - {_id: 1, name: Mill, stars: 5, tags: [tea, cake], at: {type: Point, coordinates: [10.001, 50.001]}}
  - {_id: 2, name: Quay, stars: 3, tags: [soup], at: {type: Point, coordinates: [10.01, 50.0]}}
  - {_id: 3, name: Birch, stars: 4, tags: [tea], at: {type: Point, coordinates: [10.5, 50.5]}}
  - {_id: 4, name: Van, stars: 2}
cases:
  - name: a GeoJSON point gives metres, nearest first
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$project: {d: 1}}]}}
    expect:
      documents:
        - {_id: 1, d: 132.33218520681964}
        - {_id: 2, d: 715.5437425110965}
        - {_id: 3, d: 66065.33963153967}
  - name: the distance goes after the stored fields
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at}}, {$limit: 1}]}}
    expect:
      documents:
        - {_id: 1, name: Mill, stars: 5, tags: [tea, cake], at: {type: Point, coordinates: [10.001, 50.001]}, d: 132.33218520681964}
  - name: a pair with spherical gives radians
    query: {mongo: {pipeline: [{$geoNear: {near: [10, 50], distanceField: d, spherical: true, maxDistance: 0.001}}, {$project: {d: 1}}]}}
    expect: {documents: [{_id: 1, d: 2.0747900661140408e-05}, {_id: 2, d: 0.00011218760171698414}]}
  - name: a pair alone gives flat degrees, and includeLocs the nearest point
    data: [{_id: 1, xy: [3, 4]}, {_id: 2, xy: [[9, 9], [0, 1]]}]
    indexes: [{xy: 2d}]
    query: {mongo: {pipeline: [{$geoNear: {near: [0, 0], distanceField: d, key: xy, includeLocs: where}}, {$project: {xy: 0}}]}}
    expect: {documents: [{_id: 2, d: 1.0, where: [0, 1]}, {_id: 1, d: 5.0, where: [3, 4]}]}
  - name: both bounds
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, minDistance: 200, maxDistance: 2000}}]}}
    expect: {order: [2]}
  - name: a query beside near
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, query: {tags: tea}}}]}}
    expect: {order: [1, 3]}
  - name: the multiplier scales the field, but neither the bounds nor $meta
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, distanceMultiplier: 0.001, maxDistance: 500}}, {$project: {d: 1, m: {$meta: geoNearDistance}}}]}}
    expect: {documents: [{_id: 1, d: 0.13233218520681964, m: 132.33218520681964}]}
  - name: a dotted distance field replaces an array on its way
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: tags.far}}, {$limit: 1}, {$project: {tags: 1}}]}}
    expect: {documents: [{_id: 1, tags: {far: 132.33218520681964}}]}
  - name: a match on the distance
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$match: {d: {$gt: 500}}}]}}
    expect: {order: [2, 3]}
  - name: a match on a field that the distance has replaced
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: stars}}, {$match: {stars: {$gt: 500}}}]}}
    expect: {order: [2, 3]}
  - name: farthest first
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$sort: {d: -1}}, {$limit: 2}]}}
    expect: {order: [3, 2]}
  - name: the best of the two nearest
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$limit: 2}, {$sort: {stars: 1}}]}}
    expect: {order: [2, 1]}
  - name: $meta alone keeps only _id
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$limit: 1}, {$project: {m: {$meta: geoNearDistance}}}]}}
    expect: {documents: [{_id: 1, m: 132.33218520681964}]}
  - name: a count of what is near
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, maxDistance: 2000}}, {$count: near}]}}
    expect: {documents: [{near: 2}]}
  - name: an empty match may stand before $geoNear
    query: {mongo: {pipeline: [{$match: {}}, {$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}]}}
    expect: {order: [1, 2, 3]}

  - name: no stages
    query: {mongo: {pipeline: []}}
    expect: {order: [1, 2, 3, 4]}
  - name: a match after a limit sees only what the limit let through
    query: {mongo: {pipeline: [{$sort: {stars: -1}}, {$limit: 2}, {$match: {stars: {$lt: 5}}}]}}
    expect: {order: [3]}
  - name: a skip after a limit
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$limit: 3}, {$skip: 1}]}}
    expect: {order: [2, 3]}
  - name: a skip past a limit
    query: {mongo: {pipeline: [{$limit: 2}, {$skip: 2}]}}
    expect: {order: []}
  - name: a match after a projection misses what was dropped
    query: {mongo: {pipeline: [{$project: {name: 1}}, {$match: {stars: 5}}]}}
    expect: {order: []}
  - name: a match after a projection sees a constant
    query: {mongo: {pipeline: [{$project: {stars: {$literal: 9}}}, {$match: {stars: 9}}, {$count: n}]}}
    expect: {documents: [{n: 4}]}
  - name: two projections
    query: {mongo: {pipeline: [{$match: {_id: 1}}, {$project: {tags: 0}}, {$project: {_id: 0, name: 1, tags: 1}}]}}
    expect: {documents: [{name: Mill}]}
  - name: the later sort wins
    query: {mongo: {pipeline: [{$sort: {name: 1}}, {$sort: {stars: 1}}]}}
    expect: {order: [4, 2, 3, 1]}
  - name: a count heeds skip and limit
    query: {mongo: {pipeline: [{$skip: 1}, {$limit: 9}, {$count: n}]}}
    expect: {documents: [{n: 3}]}
  - name: a count of nothing is no document
    query: {mongo: {pipeline: [{$match: {stars: 0}}, {$count: n}]}}
    expect: {documents: []}
  - name: stages go on after a count
    query: {mongo: {pipeline: [{$count: n}, {$match: {n: 4}}, {$count: m}]}}
    expect: {documents: [{m: 1}]}

  - name: $geoNear after another stage
    query: {mongo: {pipeline: [{$match: {stars: 5}}, {$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}]}}
    expect: {error: invalid-query}
  - name: $geoNear without a distance field
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}}}]}}
    expect: {error: invalid-query}
  - name: the old limit option
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, num: 5}}]}}
    expect: {error: invalid-query}
  - name: a negative multiplier
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, distanceMultiplier: -1}}]}}
    expect: {error: invalid-query}
  - name: a negative bound
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, maxDistance: -1}}]}}
    expect: {error: invalid-geometry}
  - name: a point under $geometry
    query: {mongo: {pipeline: [{$geoNear: {near: {$geometry: {type: Point, coordinates: [0, 0]}}, distanceField: d}}]}}
    expect: {error: invalid-geometry}
  - name: near in a match
    query: {mongo: {pipeline: [{$match: {at: {$nearSphere: [10, 50]}}}]}}
    expect: {error: invalid-query}
  - name: a limit of zero
    query: {mongo: {pipeline: [{$limit: 0}]}}
    expect: {error: invalid-query}
  - name: a fraction to skip
    query: {mongo: {pipeline: [{$skip: 1.5}]}}
    expect: {error: invalid-query}
  - name: an empty sort
    query: {mongo: {pipeline: [{$sort: {}}]}}
    expect: {error: invalid-query}
  - name: an empty projection
    query: {mongo: {pipeline: [{$project: {}}]}}
    expect: {error: invalid-query}
  - name: find's $slice in a stage
    query: {mongo: {pipeline: [{$project: {tags: {$slice: 1}}}]}}
    expect: {error: invalid-query}
  - name: a distance with no $geoNear
    query: {mongo: {pipeline: [{$project: {m: {$meta: geoNearDistance}}}]}}
    expect: {error: invalid-query}
  - name: a count under a dotted name
    query: {mongo: {pipeline: [{$count: a.b}]}}
    expect: {error: invalid-query}
  - name: two stages in one object
    query: {mongo: {pipeline: [{$skip: 1, $limit: 1}]}}
    expect: {error: invalid-query}
  - name: any other stage
    query: {mongo: {pipeline: [{$sample: {size: 1}}]}}
    expect: {error: unsupported}
  - name: a $match on the distance keeps a place at its bound
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, distanceMultiplier: 0.001}}, {$match: {d: {$lte: 0.7155437426}}}]}}
    expect: {order: [1, 2]}
  - name: a $match on the distance after a skip and a limit
    query: {mongo: {pipeline: [{$geoNear: {near: [10, 50], spherical: true, distanceField: d}}, {$skip: 1}, {$limit: 2}, {$match: {d: {$lt: 0.001}}}]}}
    expect: {order: [2]}
