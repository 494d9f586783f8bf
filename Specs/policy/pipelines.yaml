spec: 2
name: A policy through pipelines and projection operators
indexes: [{at: 2dsphere}]
data:
  - {_id: 1, name: Mill, stars: 5, tags: [tea, cake], at: {type: Point, coordinates: [10.001, 50.001]}}
  - {_id: 2, name: Quay, stars: 3, tags: [soup], at: {type: Point, coordinates: [10.01, 50.0]}}
  - {_id: 3, name: Birch, stars: 4, tags: [tea], at: {type: Point, coordinates: [10.5, 50.5]}}
  - {_id: 4, name: Van, stars: 2}
cases:
  - name: require holds before a limit
    policy: {require: {tags: tea}}
    query: {mongo: {pipeline: [{$sort: {stars: 1}}, {$limit: 1}, {$match: {name: {$exists: true}}}]}}
    expect: {order: [3]}
  - name: require holds in $geoNear
    policy: {require: {tags: tea}}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}]}}
    expect: {order: [1, 3]}
  - name: require holds in a count
    policy: {require: {tags: tea}}
    query: {mongo: {pipeline: [{$count: n}]}}
    expect: {documents: [{n: 2}]}
  - name: a constant cannot meet require
    policy: {require: {tags: tea}}
    query: {mongo: {pipeline: [{$project: {tags: tea}}, {$count: n}]}}
    expect: {documents: [{n: 2}]}
  - name: hidden fields are gone after every stage
    policy: {fields: [name, at, tags]}
    query: {mongo: {pipeline: [{$limit: 1}, {$match: {name: Mill}}, {$project: {at: 0}}]}}
    expect: {documents: [{_id: 1, name: Mill, tags: [tea, cake]}]}
  - name: the pipeline's own fields may be read
    policy: {fields: [name, at, tags]}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at}}, {$match: {d: {$gt: 500}}}, {$sort: {d: -1}}]}}
    expect: {order: [3, 2]}
  - name: a late match on a hidden field
    policy: {fields: [name, at, tags]}
    query: {mongo: {pipeline: [{$limit: 9}, {$match: {stars: 5}}]}}
    expect: {error: forbidden}
  - name: a late sort by a hidden field
    policy: {fields: [name, at, tags]}
    query: {mongo: {pipeline: [{$limit: 9}, {$sort: {stars: 1}}]}}
    expect: {error: forbidden}
  - name: a late projection of a hidden field
    policy: {fields: [name, at, tags]}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$project: {stars: 1}}]}}
    expect: {error: forbidden}
  - name: a distance to a hidden field
    policy: {fields: [name]}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d, key: at}}]}}
    expect: {error: forbidden}
  - name: maxLimit bounds the results, not what the stages see
    policy: {maxLimit: 1}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$sort: {d: -1}}]}}
    expect: {order: [3]}
  - name: maxLimit does not bound a count
    policy: {maxLimit: 1}
    query: {mongo: {pipeline: [{$limit: 3}, {$count: n}]}}
    expect: {documents: [{n: 3}]}
  - name: a limit above maxLimit
    policy: {maxLimit: 1}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$limit: 2}]}}
    expect: {error: forbidden}
  - name: maxDistance bounds $geoNear
    policy: {maxDistance: 1000}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}]}}
    expect: {order: [1, 2]}
  - name: conditions count over all stages
    policy: {maxConditions: 1}
    query: {mongo: {pipeline: [{$match: {stars: 5}}, {$limit: 9}, {$match: {name: Mill}}]}}
    expect: {error: forbidden}
  - name: a late pattern
    policy: {patterns: false}
    query: {mongo: {pipeline: [{$limit: 9}, {$match: {name: {$regex: M.*l}}}]}}
    expect: {error: forbidden}

  - name: distinct values come from required documents
    policy: {require: {tags: tea}}
    query: {mongo: {distinct: name}}
    expect: {order: [Birch, Mill]}
  - name: distinct values of a hidden field
    policy: {fields: [name, at, tags]}
    query: {mongo: {distinct: stars}}
    expect: {error: forbidden}
  - name: a slice alone returns no hidden field
    policy: {fields: [name, tags]}
    query: {mongo: {filter: {_id: 1}, projection: {tags: {$slice: 1}}}}
    expect: {documents: [{_id: 1, name: Mill, tags: [tea]}]}
  - name: nor does it without _id
    policy: {fields: [tags]}
    query: {mongo: {projection: {tags: {$slice: 1}, _id: 0}}}
    expect: {error: forbidden}
  - name: a slice of a hidden field
    policy: {fields: [name, at, tags]}
    query: {mongo: {projection: {stars: {$slice: 1}}}}
    expect: {error: forbidden}
  - name: an element of a hidden field
    policy: {fields: [name]}
    query: {mongo: {projection: {tags: {$elemMatch: {$eq: tea}}}}}
    expect: {error: forbidden}
  - name: a pattern in a projection
    policy: {patterns: false}
    query: {mongo: {projection: {tags: {$elemMatch: {$regex: t.a}}}}}
    expect: {error: forbidden}
  - name: a distance alone returns no hidden field
    policy: {fields: [at]}
    query: {mongo: {filter: {at: {$nearSphere: [10.01, 50]}}, limit: 1, projection: {d: {$meta: geoNearDistance}}}}
    expect: {documents: [{_id: 2, at: {type: Point, coordinates: [10.01, 50]}, d: 0}]}
  - name: a sort after the first counts as a condition
    policy: {maxConditions: 1}
    query: {mongo: {pipeline: [{$sort: {name: 1}}, {$skip: 1}, {$sort: {name: -1}}, {$skip: 1}, {$sort: {name: 1}}]}}
    expect: {error: forbidden}
  - name: a bound on the distance past the policy's is no breach
    policy: {maxDistance: 500}
    query: {mongo: {pipeline: [{$geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}}, {$match: {d: {$lt: 9000}}}]}}
    expect: {order: [1]}
