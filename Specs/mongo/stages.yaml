# Documents and refusals are recorded from MongoDB 8.0.23. The rules are in docs/mongodb.md.
spec: 2
name: MongoDB stages that compute, join and group
indexes: [{at: 2dsphere}]
collections:
  shops:
    - {_id: 1, name: Mill, owner: 10, reach: 200, stars: 5, tags: [tea, cake], at: {type: Point, coordinates: [10.001, 50.001]}}
    - {_id: 2, name: Quay, owner: 11, reach: 500, stars: 3, tags: [], at: {type: Point, coordinates: [10.01, 50.0]}}
    - {_id: 3, name: Birch, owner: [10, 12], reach: 90000, stars: 3, tags: tea, at: {type: Point, coordinates: [10.5, 50.5]}}
    - {_id: 4, name: Van}
  people:
    - {_id: 10, name: north, pay: 40, team: a}
    - {_id: 11.0, name: south, pay: 55, team: b}
    - {_id: 12, name: east, pay: 70}
cases:
  - name: within each shop's own reach
    collection: shops
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at}}, {$match: {$expr: {$lte: [$d, $reach]}}}, {$project: {name: 1}}]}}
    expect: {documents: [{_id: 1, name: Mill}, {_id: 3, name: Birch}]}
  - name: $expr in a filter
    collection: shops
    query: {mongo: {filter: {$expr: {$gt: [$reach, {$multiply: [$stars, 100]}]}}}}
    expect: {ids: [2, 3]}
  - name: $expr under $or
    collection: shops
    query: {mongo: {filter: {$or: [{name: Van}, {$expr: {$eq: [$tags, tea]}}]}}}
    expect: {ids: [3, 4]}
  - name: $expr inside $elemMatch
    collection: shops
    query: {mongo: {filter: {tags: {$elemMatch: {$expr: true}}}}}
    expect: {error: invalid-query}
  - name: $set keeps a place, and reads the document as it came
    collection: shops
    query: {mongo: {pipeline: [{$limit: 1}, {$unset: [at, tags]}, {$set: {name: $stars, stars: $name, owner: $$REMOVE, extra.n: 1}}]}}
    expect: {documents: [{_id: 1, name: 5, reach: 200, stars: Mill, extra: {n: 1}}]}
  - name: $addFields through an array
    collection: shops
    query: {mongo: {pipeline: [{$limit: 1}, {$project: {tags: 1}}, {$addFields: {tags.n: $_id}}]}}
    expect: {documents: [{_id: 1, tags: [{n: 1}, {n: 1}]}]}
  - name: a computed $project
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$project: {_id: $name, km: {$divide: [$reach, 1000]}}}]}}
    expect: {documents: [{_id: Mill, km: 0.2}, {_id: Quay, km: 0.5}, {_id: Birch, km: 90.0}, {_id: Van, km: null}]}
  - name: a computed field beside an exclusion
    collection: shops
    query: {mongo: {pipeline: [{$project: {name: 0, km: $reach}}]}}
    expect: {error: invalid-query}
  - name: $unwind drops what is empty, and keeps a scalar
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$unwind: $tags}, {$project: {tags: 1}}]}}
    expect: {documents: [{_id: 1, tags: tea}, {_id: 1, tags: cake}, {_id: 3, tags: tea}]}
  - name: $unwind with its options
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$unwind: {path: $tags, includeArrayIndex: n, preserveNullAndEmptyArrays: true}}, {$project: {tags: 1, n: 1}}]}}
    expect: {documents: [{_id: 1, tags: tea, n: {"$numberLong": "0"}}, {_id: 1, tags: cake, n: {"$numberLong": "1"}}, {_id: 2, n: null}, {_id: 3, tags: tea, n: null}, {_id: 4, n: null}]}
  - name: $lookup by a value, a list or nothing
    collection: shops
    query: {mongo: {pipeline: [{$lookup: {from: people, localField: owner, foreignField: _id, as: who}}, {$unwind: {path: $who, preserveNullAndEmptyArrays: true}}, {$project: {who: $who.name}}, {$sort: {_id: 1, who: 1}}]}}
    expect: {documents: [{_id: 1, who: north}, {_id: 2, who: south}, {_id: 3, who: east}, {_id: 3, who: north}, {_id: 4}]}
  - name: a missing key joins with missing keys
    collection: shops
    query: {mongo: {pipeline: [{$match: {_id: 4}}, {$lookup: {from: people, localField: team, foreignField: team, as: who}}]}}
    expect: {documents: [{_id: 4, name: Van, who: [{_id: 12, name: east, pay: 70}]}]}
  - name: $lookup with variables
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$lookup: {from: people, let: {most: {$multiply: [$stars, 15]}}, pipeline: [{$match: {$expr: {$lt: [$pay, $$most]}}}, {$sort: {pay: -1}}, {$limit: 1}], as: who}}, {$project: {who._id: 1}}]}}
    expect: {documents: [{_id: 1, who: [{_id: 12}]}, {_id: 2, who: [{_id: 10}]}, {_id: 3, who: [{_id: 10}]}, {_id: 4, who: []}]}
  - name: $lookup with keys and a pipeline
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$lookup: {from: people, localField: owner, foreignField: _id, pipeline: [{$count: n}], as: who}}, {$project: {who: 1}}]}}
    expect: {documents: [{_id: 1, who: [{n: 1}]}, {_id: 2, who: [{n: 1}]}, {_id: 3, who: [{n: 2}]}, {_id: 4, who: []}]}
  - name: the nearest for each row
    collection: shops
    query: {mongo: {pipeline: [{$match: {at: {$exists: true}}}, {$sort: {_id: 1}}, {$lookup: {from: shops, let: {here: $at}, pipeline: [{$geoNear: {near: $$here, distanceField: d, key: at, maxDistance: 5000}}, {$skip: 1}, {$project: {d: {$round: $d}}}], as: next}}, {$project: {next: 1}}]}}
    expect: {documents: [{_id: 1, next: [{_id: 2, d: 654.0}]}, {_id: 2, next: [{_id: 1, d: 654.0}]}, {_id: 3, next: []}]}
  - name: the nearest for a row with no point
    collection: shops
    query: {mongo: {pipeline: [{$lookup: {from: shops, let: {here: $at}, pipeline: [{$geoNear: {near: $$here, distanceField: d, key: at}}], as: next}}]}}
    expect: {error: invalid-query}
  - name: a constant in a join fails only for a row
    collection: shops
    query: {mongo: {pipeline: [{$match: {stars: 9}}, {$lookup: {from: people, pipeline: [{$set: {n: {$size: 1}}}], as: who}}]}}
    expect: {documents: []}
  - name: $lookup with one key
    collection: shops
    query: {mongo: {pipeline: [{$lookup: {from: people, localField: owner, as: who}}]}}
    expect: {error: invalid-query}
  - name: every accumulator
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$group: {_id: $stars, n: {$count: {}}, sum: {$sum: $reach}, mean: {$avg: $reach}, least: {$min: $name}, most: {$max: $name}, first: {$first: $owner}, last: {$last: $owner}, all: {$push: $owner}, set: {$addToSet: $stars}}}, {$sort: {_id: 1}}]}}
    expect: {documents: [{_id: null, n: 1, sum: 0, mean: null, least: Van, most: Van, first: null, last: null, all: [], set: []}, {_id: 3, n: 2, sum: 90500, mean: 45250.0, least: Birch, most: Quay, first: 11, last: [10, 12], all: [11, [10, 12]], set: [3]}, {_id: 5, n: 1, sum: 200, mean: 200.0, least: Mill, most: Mill, first: 10, last: 10, all: [10], set: [5]}]}
  - name: no documents make no group
    collection: shops
    query: {mongo: {pipeline: [{$match: {stars: 9}}, {$group: {_id: null, n: {$sum: 1}}}]}}
    expect: {documents: []}
  - name: $first evaluates only the first document
    collection: shops
    query: {mongo: {pipeline: [{$sort: {_id: 1}}, {$group: {_id: null, n: {$first: {$size: $tags}}}}]}}
    expect: {documents: [{_id: null, n: 2}]}
  - name: a group without its key
    collection: shops
    query: {mongo: {pipeline: [{$group: {n: {$sum: 1}}}]}}
    expect: {error: invalid-query}
  - name: any other accumulator
    collection: shops
    query: {mongo: {pipeline: [{$group: {_id: null, n: {$stdDevPop: $stars}}}]}}
    expect: {error: unsupported}
  - name: $sortByCount
    collection: shops
    query: {mongo: {pipeline: [{$unwind: $tags}, {$sortByCount: $tags}]}}
    expect: {documents: [{_id: tea, count: 2}, {_id: cake, count: 1}]}
  - name: a page and its total
    collection: shops
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at}}, {$facet: {page: [{$skip: 1}, {$limit: 1}, {$project: {name: 1}}], total: [{$count: n}]}}]}}
    expect: {documents: [{page: [{_id: 2, name: Quay}], total: [{n: 3}]}]}
  - name: a facet of no documents
    collection: shops
    query: {mongo: {pipeline: [{$match: {stars: 9}}, {$facet: {total: [{$count: n}]}}]}}
    expect: {documents: [{total: []}]}
  - name: a facet inside a facet
    collection: shops
    query: {mongo: {pipeline: [{$facet: {a: [{$facet: {b: []}}]}}]}}
    expect: {error: invalid-query}
  - name: a new root
    collection: shops
    query: {mongo: {pipeline: [{$limit: 1}, {$replaceRoot: {newRoot: $at}}, {$replaceWith: {kind: $type}}]}}
    expect: {documents: [{kind: Point}]}
  - name: a new root that is missing
    collection: shops
    query: {mongo: {pipeline: [{$replaceWith: $at}]}}
    expect: {error: invalid-query}
