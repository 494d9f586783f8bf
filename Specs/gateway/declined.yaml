# Each of these is a write, or a read whose reply the gateway does not know for certain. A proxy asks the old server.
spec: 2
name: Requests that are declined
collections: ../apps/cafes
keys: {applicationId: app, masterKey: master}
cases:
  - name: creating an object
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {name: New}}
    expect: {status: 405, code: 119}
  - name: an update
    request: {method: PUT, path: "/parse/classes/Cafe/c1", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}, body: {stars: 1}}
    expect: {status: 405, code: 119}
  - name: a delete that a POST stands for
    request: {method: POST, path: "/parse/classes/Cafe/c1", headers: {X-Parse-Application-Id: app}, body: {_method: DELETE}}
    expect: {status: 405, code: 119}
  - name: logging in, even by GET
    request: {path: "/parse/login?username=ann&password=x", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a body that is not JSON
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: "{\"_method\":"}
    expect: {status: 405, code: 119}
  - name: an unknown route
    request: {path: "/parse/1/classes/Cafe", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a stage that is not supported
    request: {method: POST, path: "/parse/aggregate/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}, body: {_method: GET, pipeline: [{$sample: {size: 1}}]}}
    expect: {status: 405, code: 119}
  - name: an anonymous count under pointer permissions
    request: {method: POST, path: "/parse/classes/Order", headers: {X-Parse-Application-Id: app}, body: {_method: GET, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: a count of near without a bound
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {location: {$nearSphere: {__type: GeoPoint, latitude: 47.01, longitude: 8.01}}}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: $relatedTo beside $or
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:cat"}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: Cafe, objectId: c1}, key: menu}, $or: [{name: Espresso}, {name: Lemonade}]}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: $relatedTo under $nor
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:cat"}, body: {_method: GET, where: {$nor: [{$relatedTo: {object: {__type: Pointer, className: Cafe, objectId: c1}, key: menu}}], objectId: {$in: [k1, k5]}}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: $eq on a relation
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {menu: {$eq: {__type: Pointer, className: Drink, objectId: k1}}, objectId: c1}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: $all on a relation
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {menu: {$all: [{__type: Pointer, className: Drink, objectId: k1}, {__type: Pointer, className: Drink, objectId: k4}]}, objectId: {$in: [c1, c2]}}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: a relation under $nor
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$nor: [{menu: {__type: Pointer, className: Drink, objectId: k1}}], objectId: c1}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: an operator beside a pointer under $or
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: [{owner: {__type: Pointer, className: _User, objectId: ann, $exists: false}}]}, count: 1, limit: 0}}
    expect: {status: 405, code: 119}
  - name: distinct GeoPoints
    request: {method: POST, path: "/parse/aggregate/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}, body: {_method: GET, distinct: location, where: {objectId: c1}}}
    expect: {status: 405, code: 119}
  - name: where that is not JSON
    request: {path: "/parse/classes/Cafe?where=%7B", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: an empty $or
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: []}}}
    expect: {status: 405, code: 119}
  - name: near under $or
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: [{location: {$nearSphere: {__type: GeoPoint, latitude: 47.01, longitude: 8.01}}}, {stars: 5}]}}}
    expect: {status: 405, code: 119}
  - name: a negative skip
    request: {path: "/parse/classes/Cafe?skip=-1", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a pattern that does not compile
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {name: {$regex: "("}}}}
    expect: {status: 405, code: 119}
  - name: a file, which needs no credentials
    request: {path: "/parse/files/app/spoon.png"}
    expect: {status: 405, code: 119}
  - name: an upload
    request: {method: POST, path: "/parse/files/a.png", headers: {X-Parse-Application-Id: app}, body: "PNG"}
    expect: {status: 405, code: 119}
  - name: the config
    request: {path: "/parse/config", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: the schemas
    request: {path: "/parse/schemas", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
  - name: a batch of reads
    request: {method: POST, path: "/parse/batch", headers: {X-Parse-Application-Id: app}, body: {requests: []}}
    expect: {status: 405, code: 119}
  - name: a path outside the mount
    request: {path: "/graphql"}
    expect: {status: 405, code: 119}
  - name: a search of text
    request: {method: POST, path: "/parse/classes/Review", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {text: {$text: {$search: {$term: good}}}}}}
    expect: {status: 405, code: 119}
  - name: the score of a search
    request: {path: "/parse/classes/Review?order=$score", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: explain for master
    request: {path: "/parse/classes/Cafe?explain=true", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
  - name: a class that the server keeps for master
    request: {path: "/parse/classes/_PushStatus", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
  - name: a parameter that is given twice
    request: {path: "/parse/classes/Cafe/c1?excludeKeys=name&excludeKeys=stars", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a parameter in brackets
    request: {path: "/parse/classes/Cafe?where%5Bstars%5D=4", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a stored name in keys
    request: {path: "/parse/classes/Cafe/c1?keys=_p_owner", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a negative limit
    request: {path: "/parse/classes/Cafe?limit=-1", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a fractional limit
    request: {path: "/parse/classes/Cafe?limit=1.5", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: the natural order as a hint
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, hint: {$natural: -1}}}
    expect: {status: 405, code: 119}
  - name: an empty list in $or
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: [[], {stars: 4}]}}}
    expect: {status: 405, code: 119}
  - name: a pointer without an id
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {owner: {__type: Pointer, className: _User}}}}
    expect: {status: 405, code: 119}
  - name: a pointer without a class on a relation
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {menu: {$in: [{__type: Pointer, objectId: k1}]}}}}
    expect: {status: 405, code: 119}
  - name: near a point without its type
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {location: {$nearSphere: {latitude: 47, longitude: 8}}}}}
    expect: {status: 405, code: 119}
  - name: a pointer that equals a bare id
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {owner: ann}}}
    expect: {status: 405, code: 119}
  - name: a timestamp that is compared with text
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {createdAt: {$gt: "2021-01-01T00:00:00.000Z"}}}}
    expect: {status: 405, code: 119}
  - name: a list of GeoPoints
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {location: {$in: [{__type: GeoPoint, latitude: 47.011, longitude: 8.012}]}}}}
    expect: {status: 405, code: 119}
  - name: $containedBy beside another operator
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {tags: {$containedBy: [wifi], $exists: true}}}}
    expect: {status: 405, code: 119}
  - name: $containedBy beside $nor
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {tags: {$containedBy: [wifi]}, $nor: [{stars: 4}]}}}
    expect: {status: 405, code: 119}
  - name: a page of $relatedTo by createdAt
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:cat"}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: Cafe, objectId: c1}, key: menu}}, order: createdAt, limit: 1}}
    expect: {status: 405, code: 119}
  - name: distinct objects
    request: {path: "/parse/aggregate/Cafe?distinct=details", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
  - name: an empty where
    request: {path: "/parse/classes/Cafe?where=", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a save that is nested too deeply to read
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: '{"a":[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}'}
    expect: {status: 405, code: 119}
