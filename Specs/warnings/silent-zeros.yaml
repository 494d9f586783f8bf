spec: 2
name: Warnings about answers that cannot be what was meant
data:
  - {_id: {$oid: "650000000000000000000001"}, stars: 4, zip: "02130", opened: {$date: "2024-06-01T00:00:00Z"},
     open: true, at: [10, 50], staff: [{age: 30}]}
cases:
  - name: a hex string against ObjectIds
    query: {mongo: {filter: {_id: "650000000000000000000001"}}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: text against dates
    query: {mongo: {filter: {opened: {$gte: "2024-01-01"}}}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: a predicate's date, which is text, against dates
    query: {kinvey: {format: "opened >= %@", args: [{$date: "2024-01-01T00:00:00Z"}]}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: text against numbers
    query: {kinvey: {format: "stars == '4'"}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: a list of numbers against text
    query: {parse: {where: {zip: {$in: [2130, 2131]}}}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: text against Booleans
    query: {parse: {where: {open: "true"}}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: a pattern against numbers
    query: {kinvey: {format: "stars BEGINSWITH '4'"}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: text against numbers inside $elemMatch
    query: {mongo: {filter: {staff: {$elemMatch: {age: "30"}}}}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: a type that only hidden documents have
    data: [{_id: 1, n: 1}, {_id: 2, n: a}]
    policy: {require: {_id: 1}}
    query: {mongo: {filter: {n: a}}}
    expect: {ids: [], warnings: [type-mismatch]}

  - name: GeoJSON coordinates as text
    data: [{_id: 1, at: {type: Point, coordinates: ["10", "50"]}}]
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.1]}}}}}
    expect: {ids: [], warnings: [unusable-locations]}
  - name: a pair as text
    data: [{_id: 1, at: ["10", "50"]}]
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.1]}}}}}
    expect: {ids: [], warnings: [unusable-locations]}
  - name: projected coordinates on the sphere
    data: [{_id: 1, at: {x: 1113194.9, y: 6446275.8}}]
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.1]}}}}}
    expect: {ids: [], warnings: [unusable-locations]}
  - name: a point in Parse's REST form
    data: ../data/rest-point.jsonl
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.1]}}}}}
    expect: {ids: [], warnings: [unusable-locations]}
  - name: a place's name
    data: [{_id: 1, at: Ghent}, {_id: 2}]
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [[10, 50], 0.1]}}}}}
    expect: {ids: [], warnings: [unusable-locations]}

  - name: a field named latlng, even when something matches
    data: [{_id: 1, latlng: [50, 10]}]
    query: {mongo: {filter: {latlng: {$geoWithin: {$box: [[0, 0], [60, 60]]}}}}}
    expect: {warnings: [swapped-coordinates]}
  - name: stored keys y and x
    data: [{_id: 1, at: {y: 50, x: 10}}]
    query: {mongo: {filter: {at: {$geoWithin: {$box: [[0, 0], [60, 60]]}}}}}
    expect: {warnings: [swapped-coordinates]}
  - name: a centre that names its latitude first
    indexes: [{at: 2dsphere}]
    query: {mongo: {filter: {at: {$nearSphere: {lat: 50, lon: 10}}}}}
    expect: {warnings: [swapped-coordinates]}
  - name: likewise a circle's
    query: {mongo: {filter: {at: {$geoWithin: {$centerSphere: [{lat: 50, lng: 10}, 3]}}}}}
    expect: {warnings: [swapped-coordinates]}
  - name: likewise $geoNear's
    indexes: [{at: 2dsphere}]
    query: {mongo: {pipeline: [{$geoNear: {near: {lat: 50, lng: 10}, spherical: true, distanceField: d}}]}}
    expect: {warnings: [swapped-coordinates]}

  - name: distinct values of a misspelt field
    query: {mongo: {distinct: star}}
    expect: {ids: [], warnings: [unknown-field]}

  - name: a misspelt field in a $match after $limit
    query: {mongo: {pipeline: [{$limit: 5}, {$match: {star: 4}}]}}
    expect: {ids: [], warnings: [unknown-field]}
  - name: a field that an earlier $project dropped
    query: {mongo: {pipeline: [{$project: {zip: 1}}, {$match: {stars: 4}}]}}
    expect: {ids: [], warnings: [unknown-field]}
  - name: text against $geoNear's distance
    indexes: [{at: 2dsphere}]
    query:
      mongo:
        pipeline:
          - $geoNear: {near: {type: Point, coordinates: [10, 50]}, distanceField: d}
          - $match: {d: {$lt: "500"}}
    expect: {ids: [], warnings: [type-mismatch]}
  - name: exchanged coordinates in a later $match
    query: {mongo: {pipeline: [{$limit: 5}, {$match: {at: {$geoWithin: {$centerSphere: [[50, 10], 0.01]}}}}]}}
    expect: {ids: [], warnings: [swapped-coordinates]}
