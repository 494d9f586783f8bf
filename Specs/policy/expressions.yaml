spec: 2
name: A policy through expressions, groups and joins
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
  - name: $expr on a hidden field
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {filter: {$expr: {$gt: [$stars, 4]}}}}
    expect: {error: forbidden}
  - name: $expr on the whole document
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {filter: {$expr: {$gt: [$$ROOT, {_id: 1}]}}}}
    expect: {error: forbidden}
  - name: a hidden field through $$ROOT
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$set: {s: $$ROOT.stars}}]}}
    expect: {error: forbidden}
  - name: a group by a hidden field
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$sortByCount: $stars}]}}
    expect: {error: forbidden}
  - name: a hidden field inside a facet
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$facet: {a: [{$unwind: $tags}]}}]}}
    expect: {error: forbidden}
  - name: $$ROOT holds only what is allowed
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$limit: 1}, {$group: {_id: null, all: {$push: $$ROOT}}}]}}
    expect: {documents: [{_id: null, all: [{_id: 1, name: Mill, owner: 10}]}]}
  - name: a variable of $$ROOT has no hidden field
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$limit: 1}, {$project: {s: {$let: {vars: {all: $$ROOT}, in: $$all.stars}}}}]}}
    expect: {documents: [{_id: 1}]}
  - name: a join returns only allowed fields
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$limit: 1}, {$lookup: {from: people, localField: owner, foreignField: _id, as: who}}]}}
    expect: {documents: [{_id: 1, name: Mill, owner: 10, who: [{_id: 10, name: north}]}]}
  - name: a join by a hidden field of the other collection
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$lookup: {from: people, localField: owner, foreignField: pay, as: who}}]}}
    expect: {error: forbidden}
  - name: a hidden field in a join's pipeline
    collection: shops
    policy: {fields: [name, owner]}
    query: {mongo: {pipeline: [{$lookup: {from: people, pipeline: [{$match: {pay: 40}}], as: who}}]}}
    expect: {error: forbidden}
  - name: require holds in the other collection too
    collection: shops
    policy: {require: {name: {$ne: north}}}
    query: {mongo: {pipeline: [{$match: {_id: 3}}, {$lookup: {from: people, localField: owner, foreignField: _id, as: who}}, {$project: {who._id: 1}}]}}
    expect: {documents: [{_id: 3, who: [{_id: 12}]}]}
  - name: a hidden document cannot make an expression fail
    collection: shops
    policy: {require: {_id: {$lte: 2}}}
    query: {mongo: {filter: {$expr: {$gt: [{$size: $tags}, 0]}}}}
    expect: {ids: [1]}
  - name: the limit holds for what $unwind makes
    collection: shops
    policy: {maxLimit: 1}
    query: {mongo: {pipeline: [{$limit: 1}, {$unwind: $tags}, {$project: {tags: 1}}]}}
    expect: {documents: [{_id: 1, tags: tea}]}
  - name: the limit does not cut a group short
    collection: shops
    policy: {maxLimit: 1}
    query: {mongo: {pipeline: [{$group: {_id: null, n: {$sum: 1}}}]}}
    expect: {documents: [{_id: null, n: 4}]}
  - name: each operator is a condition
    collection: shops
    policy: {maxConditions: 2}
    query: {mongo: {pipeline: [{$set: {n: {$add: [{$abs: $stars}, {$abs: $reach}]}}}]}}
    expect: {error: forbidden}
