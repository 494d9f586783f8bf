spec: 2
name: "Policy: fields"
indexes: [{location: 2dsphere}, {home: 2dsphere}]
data:
  - _id: 1
    name: Mill
    names: secret
    location: [3.731, 51.058]
    home: [3.7, 51.0]
    salary: 90
    owner: {name: Ada, email: ada@example.com}
    staff: [{role: cook, pay: 10}, {role: host, pay: 20}]
    hours: {open: 9, close: 17}
  - {_id: 2, name: Quay, location: [3.722, 51.054], salary: 40, owner: {email: bo@example.com}}
cases:
  - name: a query with no projection returns only the allowed fields
    policy: &policy {fields: [name, location, owner.name, staff.role, hours]}
    query: {mongo: {filter: {name: Mill}}}
    expect:
      documents: &mill
        - _id: 1
          name: Mill
          location: [3.731, 51.058]
          owner: {name: Ada}
          staff: [{role: cook}, {role: host}]
          hours: {open: 9, close: 17}
  - name: so does a Kinvey query
    policy: *policy
    query: {kinvey: {format: "name == 'Mill'"}}
    expect: {documents: *mill}
  - name: so does a Parse query
    policy: *policy
    query: {parse: {where: {name: Mill}}}
    expect: {documents: *mill}
  - name: with no allowed fields only _id is returned
    policy: {fields: []}
    query: {mongo: {filter: {_id: 2}}}
    expect: {documents: [{_id: 2}]}
  - name: what lies under an allowed path is allowed
    policy: *policy
    query: {kinvey: {format: "hours.open < 10", sort: {hours.close: 1}, fields: [hours.open]}}
    expect: {documents: [{_id: 1, hours: {open: 9}}]}

  - name: a MongoDB filter on a hidden field
    policy: *policy
    query: {mongo: {filter: {salary: {$gt: 50}}}}
    expect: &forbidden {error: forbidden}
  - name: a predicate on a hidden field
    policy: *policy
    query: {kinvey: {format: "%K > 50", args: [salary]}}
    expect: *forbidden
  - name: Kinvey's query form on a hidden field
    policy: *policy
    query: {kinvey: {query: {salary: {$exists: true}}}}
    expect: *forbidden
  - name: a Parse constraint on a hidden field
    policy: *policy
    query: {parse: {where: {salary: {$containedBy: [90]}}}}
    expect: *forbidden
  - name: a name that only starts like an allowed one
    policy: *policy
    query: {mongo: {filter: {names: secret}}}
    expect: *forbidden
  - name: a hidden field deep in groups
    policy: *policy
    query: {mongo: {filter: {$and: [{$or: [{name: Mill}, {$nor: [{salary: {$not: {$gt: 50}}}]}]}]}}}
    expect: *forbidden
  - name: a hidden field in a Parse $or
    policy: *policy
    query: {parse: {where: {$or: [{name: Quay}, {salary: 90}]}}}
    expect: *forbidden
  - name: a hidden field under NOT
    policy: *policy
    query: {kinvey: {format: "NOT (name == 'Quay' OR salary > 50)"}}
    expect: *forbidden
  - name: the sibling of an allowed path
    policy: *policy
    query: {parse: {where: {owner.email: ada@example.com}}}
    expect: *forbidden
  - name: comparing the parent of an allowed path would reveal the rest of it
    policy: *policy
    query: {mongo: {filter: {owner: {$gt: {name: Ada, email: a}}}}}
    expect: *forbidden
  - name: a position does not lead to an allowed path, since it may be a key
    policy: *policy
    query: {mongo: {filter: {staff.0.role: cook}}}
    expect: *forbidden
  - name: counting the parent of an allowed path
    policy: *policy
    query: {kinvey: {format: "staff.@count == 2"}}
    expect: *forbidden

  - name: $elemMatch may reach an allowed path through its parent
    policy: *policy
    query: {mongo: {filter: {staff: {$elemMatch: {role: cook}}}}}
    expect: {ids: [1]}
  - name: so may SUBQUERY
    policy: *policy
    query: {kinvey: {format: "SUBQUERY(staff, $s, $s.role == 'cook').@count > 0"}}
    expect: {ids: [1]}
  - name: $elemMatch on a hidden field of the elements
    policy: *policy
    query: {mongo: {filter: {staff: {$elemMatch: {role: cook, pay: {$gt: 5}}}}}}
    expect: *forbidden
  - name: SUBQUERY on a hidden field of the elements
    policy: *policy
    query: {kinvey: {format: "SUBQUERY(staff, $s, $s.pay > 5).@count > 0"}}
    expect: *forbidden
  - name: $elemMatch under $all and $not
    policy: *policy
    query: {mongo: {filter: {staff: {$not: {$all: [{$elemMatch: {$or: [{pay: 10}]}}]}}}}}
    expect: *forbidden
  - name: $elemMatch comparing whole elements
    policy: *policy
    query: {mongo: {filter: {staff: {$elemMatch: {$gte: {role: cook, pay: 10}}}}}}
    expect: *forbidden
  - name: an empty $elemMatch on a hidden field
    policy: *policy
    query: {mongo: {filter: {salary: {$elemMatch: {}}}}}
    expect: *forbidden
  - name: an allowed name inside a hidden array
    policy: *policy
    query: {mongo: {filter: {secrets: {$elemMatch: {name: Mill}}}}}
    expect: *forbidden

  - name: MongoDB's near on a hidden field
    policy: *policy
    query: {mongo: {filter: {home: {$nearSphere: [3.7, 51]}}}}
    expect: *forbidden
  - name: Parse's near on a hidden field, only to count
    policy: *policy
    query:
      parse: {where: {home: {$nearSphere: {__type: GeoPoint, latitude: 51, longitude: 3.7}}}, count: 1, limit: 0}
    expect: *forbidden
  - name: a Kinvey circle on a hidden field
    policy: *policy
    query: {kinvey: {format: "home = %@", args: [{circle: {latitude: 51, longitude: 3.7, radius: 10}}]}}
    expect: *forbidden

  - name: a MongoDB sort on a hidden field
    policy: *policy
    query: {mongo: {sort: {name: 1, salary: -1}}}
    expect: *forbidden
  - name: a Parse order on a hidden field
    policy: *policy
    query: {parse: {order: "-salary"}}
    expect: *forbidden
  - name: a Kinvey sort on the parent of an allowed path
    policy: *policy
    query: {kinvey: {sort: {owner: 1}}}
    expect: *forbidden

  - name: a projection of a hidden field
    policy: *policy
    query: {mongo: {projection: {name: 1, salary: 1}}}
    expect: *forbidden
  - name: Kinvey fields with a hidden field
    policy: *policy
    query: {kinvey: {fields: [salary]}}
    expect: *forbidden
  - name: Parse keys with the parent of an allowed path
    policy: *policy
    query: {parse: {keys: "owner"}}
    expect: *forbidden
  - name: a nested projection of a hidden field
    policy: *policy
    query: {mongo: {projection: {owner: {email: 1}}}}
    expect: *forbidden
  - name: a constant under a hidden name
    policy: *policy
    query: {mongo: {projection: {salary: none}}}
    expect: *forbidden
  - name: the fields that Parse adds to keys are trimmed
    policy: {fields: [name, _created_at]}
    data: [{_id: a, name: Mill, _created_at: {$date: "2024-01-05T00:00:00Z"}, _rperm: ["*"], _wperm: [ada]}]
    query: {parse: {keys: "name"}}
    expect: {documents: [{_id: a, name: Mill, _created_at: {$date: "2024-01-05T00:00:00Z"}}]}
  - name: an exclusion returns the other allowed fields
    policy: *policy
    query: {mongo: {filter: {_id: 1}, projection: {location: 0, staff: 0, hours: 0, salary: 0}}}
    expect: {documents: [{_id: 1, name: Mill, owner: {name: Ada}}]}
  - name: so does Parse's excludeKeys
    policy: *policy
    query: {parse: {where: {name: Quay}, excludeKeys: "location,owner"}}
    expect: {documents: [{_id: 2, name: Quay}]}
  - name: excluding only _id does not open the rest
    policy: {fields: [name]}
    query: {mongo: {filter: {_id: 1}, projection: {_id: 0}}}
    expect: {documents: [{name: Mill}]}
  - name: excluding every allowed field leaves _id
    policy: {fields: [name]}
    query: {mongo: {filter: {_id: 1}, projection: {name: 0}}}
    expect: {documents: [{_id: 1}]}
  - name: excluding _id as well leaves nothing to return
    policy: {fields: [name]}
    query: {mongo: {projection: {_id: 0, name: 0}}}
    expect: *forbidden
  - name: excluding part of an allowed field cannot be said as an inclusion
    policy: *policy
    query: {mongo: {projection: {hours.open: 0}}}
    expect: *forbidden
  - name: a literal that looks like a hidden field stays text
    policy: {fields: [name]}
    data: [{_id: 1, name: Mill, salary: 9}]
    query: {mongo: {projection: {name: {$literal: $salary}}}}
    expect: {documents: [{_id: 1, name: $salary}]}
