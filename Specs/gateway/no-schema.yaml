# With no _SCHEMA the types come from the stored fields. The policy holds for all but master, in every collection.
spec: 2
name: A public app with no schema, under a policy
collections:
  Shop:
    - {_id: s1, town: Ely, name: A, at: [8, 47], _p_firm: Firm$f1, cost: 1}
    - {_id: s2, town: Ely, name: B, _p_firm: Firm$f2}
    - {_id: s3, town: Ely, name: C}
    - {_id: s4, town: Rye, name: D}
  Firm:
    - {_id: f1, town: Ely, name: One}
    - {_id: f2, town: Rye, name: Two}
  "_Join:partners:Shop":
    - {_id: 1, owningId: s1, relatedId: f1}
keys: {applicationId: app, masterKey: master, public: true, policy: {fields: [name, at, _p_firm], maxLimit: 2, require: {town: Ely}}}
cases:
  - name: pointers, points and relations are learnt
    request: {path: "/parse/classes/Shop/s1", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 200, body: {objectId: s1, town: Ely, name: A, at: {__type: GeoPoint, latitude: 47, longitude: 8}, firm: {__type: Pointer, className: Firm, objectId: f1}, cost: 1, partners: {__type: Relation, className: Firm}}}
  - name: a test on a learnt pointer
    request: {method: POST, path: "/parse/classes/Shop", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {firm: {$exists: true}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 2}}
  - name: the policy hides objects and fields
    request: {path: "/parse/classes/Firm", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: f1, name: One}]}}
  - name: it holds in an include
    request: {path: "/parse/classes/Shop?order=name&keys=firm.name", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: s1, firm: {objectId: f1, name: One, __type: Object, className: Firm}, partners: {__type: Relation, className: Firm}}, {objectId: s2, partners: {__type: Relation, className: Firm}}]}}
  - name: a hidden field cannot be tested
    request: {method: POST, path: "/parse/classes/Shop", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {cost: 1}}}
    expect: {status: 400, code: 119}
  - name: nor can a relation that the policy does not list
    request: {method: POST, path: "/parse/classes/Shop", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {partners: {__type: Pointer, className: Firm, objectId: f1}}}}
    expect: {status: 400, code: 119}
  - name: a limit past the policy's
    request: {path: "/parse/classes/Shop?limit=3", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: the policy's limit does not cut a sub-query
    request: {method: POST, path: "/parse/classes/Shop", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {name: {$select: {query: {className: Shop}, key: name}}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: a collection that is missing
    request: {path: "/parse/classes/Bakery", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
