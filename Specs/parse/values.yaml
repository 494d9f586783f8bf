spec: 2
name: Parse values, names and schemas
data:
  - {_id: a, _p_owner: _User$u1, score: 1, photo: map.png, blob: {$binary: {base64: "AQI=", subType: "00"}}, _updated_at: {$date: "2020-01-01T00:00:00Z"}, _rperm: ["*"], days: [{$date: "2020-01-01T00:00:00Z"}], info: {lead: {__type: Pointer, className: _User, objectId: u1}, size: {w: 1}}}
  - {_id: b, _p_owner: _User$u2, score: 2, _updated_at: {$date: "2021-01-01T00:00:00Z"}, _rperm: [u2], _session_token: t, times_used: 3, _auth_data_github: {id: g7}, stops: [{__type: GeoPoint, latitude: 1, longitude: 2}]}
  - {_id: c, score: 3, tags: [x, z], due: {$date: "2999-01-01T00:00:00Z"}, _last_used: {$date: "2020-01-01T00:00:00Z"}}
cases:
  - name: a nested list is flattened one level
    query:
      parse: {where: {score: {$in: [[1, 2], 9]}}}
    expect: {mongo: {filter: {score: {$in: [1, 2, 9]}}}, ids: [a, b]}
  - name: a list two levels down
    query:
      parse: {where: {score: {$in: [[[1]]]}}}
    expect: {error: invalid-query}
  - name: an empty $all matches nothing
    query:
      parse: {where: {tags: {$all: []}}}
    expect: {ids: []}
  - name: equality on an Array field is $all
    query:
      parse: {where: {tags: x}, schema: {tags: {type: Array}}}
    expect: {mongo: {filter: {tags: {$all: [x]}}}, ids: [c]}
  - name: a file is its name
    query:
      parse: {where: {photo: {__type: File, name: map.png}}}
    expect: {mongo: {filter: {photo: map.png}}, ids: [a]}
  - name: bytes are binary
    query:
      parse: {where: {blob: {__type: Bytes, base64: "AQI="}}}
    expect: {ids: [a]}
  - name: a date inside $all is converted
    query:
      parse: {where: {days: {$all: [{__type: Date, iso: "2020-01-01T00:00:00.000Z"}]}}}
    expect: {ids: [a]}
  - name: a GeoPoint inside $all keeps its REST form
    query:
      parse: {where: {stops: {$all: [{__type: GeoPoint, latitude: 1, longitude: 2}]}}}
    expect: {ids: [b]}
  - name: and so it does on an Array field
    query:
      parse: {where: {stops: {$in: [{__type: GeoPoint, latitude: 1, longitude: 2}]}}, schema: {stops: {type: Array}}}
    expect: {ids: [b]}
  - name: a pointer on a dotted key keeps its REST form
    query:
      parse: {where: {info.lead: {__type: Pointer, className: _User, objectId: u1}}}
    expect: {ids: [a]}
  - name: an object is a value on a dotted key
    query:
      parse: {where: {info.size: {w: 1}}}
    expect: {ids: [a]}
  - name: a list is no value on an undotted key
    query:
      parse: {where: {tags: [x, z]}}
    expect: {error: invalid-query}
  - name: a bare id equals a pointer
    note: Parse Server matches nothing here, though $in works.
    query:
      parse: {where: {owner: u1}, schema: {owner: {type: Pointer, targetClass: _User}}}
    expect: {mongo: {filter: {_p_owner: _User$u1}}, ids: [a]}
  - name: a pointer field exists
    query:
      parse: {where: {owner: {$exists: false}}, schema: {owner: {type: Pointer, targetClass: _User}}}
    expect: {ids: [c]}
  - name: pointers in $nin mark the field
    query:
      parse: {where: {owner: {$nin: [{__type: Pointer, className: _User, objectId: u1}]}}}
    expect: {ids: [b, c]}
  - name: a marked field is a pointer field throughout
    query:
      parse: {where: {$or: [{owner: {$exists: false}}, {owner: {__type: Pointer, className: _User, objectId: u2}}]}, order: -owner}
    expect: {order: [b, c]}
  - name: a pointer without its class
    query:
      parse: {where: {owner: {__type: Pointer, objectId: u1}}}
    expect: {error: invalid-query}
  - name: a bare ISO string on updatedAt is a date
    query:
      parse: {where: {updatedAt: "2020-01-01T00:00:00.000Z"}}
    expect: {ids: [a]}
  - name: also under an operator
    note: Parse Server leaves it as text, which matches nothing.
    query:
      parse: {where: {updatedAt: {$gt: "2020-06-01T00:00:00.000Z"}}}
    expect: {ids: [b]}
  - name: a date that is no date
    query:
      parse: {where: {due: {__type: Date, iso: soon}}}
    expect: {error: invalid-query}
  - name: the session fields have storage names
    query:
      parse: {where: {sessionToken: t, timesUsed: 3}}
    expect: {mongo: {filter: {_session_token: t, times_used: 3}}, ids: [b]}
  - name: so has lastUsed
    query:
      parse: {where: {lastUsed: {$exists: true}}}
    expect: {ids: [c]}
  - name: and a login's id
    query:
      parse: {where: {authData.github.id: g7}}
    expect: {mongo: {filter: {_auth_data_github.id: g7}}, ids: [b]}
  - name: the permission lists may be tested
    query:
      parse: {where: {_rperm: {$in: ["*", u9]}}}
    expect: {ids: [a]}
  - name: the ACL may not
    query:
      parse: {where: {ACL: {$exists: true}}}
    expect: {error: invalid-query}
  - name: a key with a hyphen
    query:
      parse: {where: {first-name: a}}
    expect: {error: invalid-query}
  - name: contained by keeps a $nor beside it
    query:
      parse: {where: {$nor: [{score: 1}], tags: {$containedBy: [x]}}}
    expect: {ids: [b]}
  - name: contained by keeps the other operators of its key
    query:
      parse: {where: {tags: {$containedBy: [x, z], $exists: true}}}
    expect: {ids: [c]}
  - name: a relative time in the future, in several units
    query:
      parse: {where: {due: {$gt: {$relativeTime: "in 1 yr 2 wks 3 d 4 hrs 5 min 6 seconds"}}}}
    expect: {ids: [c]}
  - name: now
    query:
      parse: {where: {updatedAt: {$lte: {$relativeTime: now}}}}
    expect: {ids: [a, b]}
  - name: a relative time in both directions
    query:
      parse: {where: {due: {$lt: {$relativeTime: "in 2 days ago"}}}}
    expect: {error: invalid-query}
  - name: a relative time with a fraction
    query:
      parse: {where: {due: {$lt: {$relativeTime: "1.5 days ago"}}}}
    expect: {error: invalid-query}
  - name: a relative time in months
    query:
      parse: {where: {due: {$lt: {$relativeTime: "2 months ago"}}}}
    expect: {error: invalid-query}
  - name: a relative time under $ne
    query:
      parse: {where: {due: {$ne: {$relativeTime: now}}}}
    expect: {error: invalid-query}
  - name: $not
    query:
      parse: {where: {score: {$not: {$gt: 1}}}}
    expect: {error: invalid-query}
  - name: $elemMatch
    query:
      parse: {where: {tags: {$elemMatch: {$eq: x}}}}
    expect: {error: invalid-query}
  - name: an operator hidden in $all
    query:
      parse: {where: {tags: {$all: [{$elemMatch: {$eq: x}}]}}}
    expect: {error: invalid-query}
  - name: $where
    query:
      parse: {where: {$where: "true"}}
    expect: {error: invalid-query}
  - name: $all needs a list
    query:
      parse: {where: {tags: {$all: x}}}
    expect: {error: invalid-query}
  - name: $containedBy needs a list
    query:
      parse: {where: {tags: {$containedBy: x}}}
    expect: {error: invalid-query}
  - name: $regex needs a string
    query:
      parse: {where: {photo: {$regex: 5}}}
    expect: {error: invalid-query}
  - name: $options needs a pattern
    query:
      parse: {where: {photo: {$options: i}}}
    expect: {error: invalid-query}
  - name: $or needs a list
    query:
      parse: {where: {$or: {score: 1}}}
    expect: {error: invalid-query}
  - name: $notInQuery
    query:
      parse: {where: {owner: {$notInQuery: {className: _User, where: {}}}}}
    expect: {error: unsupported}
  - name: $select
    query:
      parse: {where: {score: {$select: {query: {className: Team}, key: score}}}}
    expect: {error: unsupported}
  - name: $dontSelect
    query:
      parse: {where: {score: {$dontSelect: {query: {className: Team}, key: score}}}}
    expect: {error: unsupported}
  - name: a Relation field
    query:
      parse: {where: {fans: {__type: Pointer, className: _User, objectId: u1}}, schema: {fans: {type: Relation, targetClass: _User}}}
    expect: {error: unsupported}
  - name: an order by text score
    query:
      parse: {order: $score}
    expect: {error: unsupported}
  - name: include
    query:
      parse: {include: owner}
    expect: {error: unsupported}
  - name: an order by a key that Parse refuses
    query:
      parse: {order: _geoloc}
    expect: {error: invalid-query}
  - name: a negative limit
    query:
      parse: {limit: -1}
    expect: {error: invalid-query}
  - name: keys name the fields that are always returned
    query:
      parse: {keys: score}
    expect: {mongo: {projection: {score: 1, _id: 1, _created_at: 1, _updated_at: 1, _rperm: 1, _wperm: 1}}}
  - name: a dotted key is trimmed
    query:
      parse: {where: {score: 1}, keys: info.size}
    expect: {documents: [{_id: a, _updated_at: {$date: "2020-01-01T00:00:00Z"}, _rperm: ["*"], info: {size: {w: 1}}}]}
  - name: keys find a pointer through the schema
    query:
      parse: {where: {score: 2}, keys: owner, schema: {owner: {type: Pointer, targetClass: _User}}}
    expect: {documents: [{_id: b, _p_owner: _User$u2, _updated_at: {$date: "2021-01-01T00:00:00Z"}, _rperm: [u2]}]}
  - name: excludeKeys leaves fields out
    query:
      parse: {where: {score: 3}, excludeKeys: "tags,due,lastUsed"}
    expect: {documents: [{_id: c, score: 3}]}
  - name: excludeKeys cannot leave the id out
    query:
      parse: {where: {score: 3}, excludeKeys: "objectId,tags,due,lastUsed"}
    expect: {documents: [{_id: c, score: 3}], warnings: [ignored-key]}
  - name: excludeKeys takes from keys
    query:
      parse: {where: {score: 3}, keys: "score,tags", excludeKeys: tags}
    expect: {documents: [{_id: c, score: 3}]}
