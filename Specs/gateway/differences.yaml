# Where Parse Server leaks, the gateway refuses on purpose. No server recorded these.
spec: 2
name: Leaks that are not copied
collections: ../apps/cafes
keys: {applicationId: app, masterKey: master}
cases:
  - name: a protected field cannot be sorted by
    request: {path: "/parse/classes/Cafe?order=-takings", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: a protected field cannot be tested under $or
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: [{takings: {$gt: 2000}}, {stars: 9}]}}}
    expect: {status: 400, code: 119}
  - name: nor under $nor inside $and
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$and: [{$nor: [{phone: "555-0101"}]}]}}}
    expect: {status: 400, code: 119}
  - name: nor by a dotted key
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {"phone.0": {$exists: true}}}}
    expect: {status: 400, code: 119}
  - name: nor against null
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {phone: null}}}
    expect: {status: 400, code: 119}
  - name: nor in a count alone
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$or: [{phone: "555-0101"}]}, count: 1, limit: 0}}
    expect: {status: 400, code: 119}
  - name: $select of a protected field selects null
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:cat"}, body: {_method: GET, where: {price: {$select: {query: {className: Cafe}, key: takings}}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 0}}
  - name: a login cannot be searched for
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {"authData.anonymous.id": {$regex: "^0"}}}}
    expect: {status: 400, code: 119}
  - name: master may search for a login
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}, body: {_method: GET, where: {"authData.anonymous.id": {$regex: "^0"}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: the relation of a hidden owner is empty
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: _Role, objectId: rAdmin}, key: users}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 0}}
  - name: the same relation for one who can read its owner
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ann"}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: _Role, objectId: rAdmin}, key: users}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: explain is refused
    request: {path: "/parse/classes/Cafe?explain=true", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: an expired token has no current session
    request: {path: "/parse/sessions/me", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:eve-expired"}}
    expect: {status: 400, code: 209}
  - name: nor has it beside the master key
    request: {path: "/parse/sessions/me", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master, X-Parse-Session-Token: "r:eve-expired"}}
    expect: {status: 400, code: 209}
  - name: a token that is an operator opens no session
    request: {method: POST, path: "/parse/users/me", body: {_method: GET, _ApplicationId: app, _SessionToken: {$ne: ""}}}
    expect: {status: 400, code: 209}
  - name: the master key is refused from behind a proxy
    request: {path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master, X-Forwarded-For: "192.0.2.7"}}
    expect: {status: 403}
  - name: a join table is no class
    request: {path: "/parse/classes/_Join:users:_Role", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ann"}}
    expect: {status: 400, code: 119}
  - name: nor is the schema
    request: {path: "/parse/classes/_SCHEMA", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ann"}}
    expect: {status: 400, code: 119}
  - name: explain that is off is a plain find
    request: {path: "/parse/classes/Cafe?explain=false&count=1&limit=0", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [], count: 10}}
  - name: the master key is refused behind a proxy that sends X-Real-IP
    request: {path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master, X-Real-IP: "192.0.2.7"}}
    expect: {status: 403}
  - name: or Forwarded
    request: {path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master, Forwarded: "proto=https; For=192.0.2.7"}}
    expect: {status: 403}
  - name: or a tab before the address in Forwarded
    request: {path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master, Forwarded: "proto=https,\tfor=192.0.2.7"}}
    expect: {status: 403}
