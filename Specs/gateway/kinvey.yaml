# No Kinvey server confirmed these. They follow Kinvey's REST guides and the sources of its SDKs.
spec: 2
name: Kinvey's routes and _acl
collections:
  books:
    - {_id: {$oid: "650000000000000000000001"}, "n": 1, _geoloc: [10.1, 50], _acl: {creator: jo}, _kmd: {ect: "2021-01-01T00:00:00.000Z"}}
    - {_id: mine, "n": 2, _geoloc: [10, 50], _acl: {creator: ida, gr: false}}
    - {_id: hidden, "n": 3, _geoloc: [10, 50], _acl: {creator: jo, gr: false}}
    - {_id: lent, "n": 4, _geoloc: [11, 50], _acl: {creator: jo, gr: false, r: [ida]}}
    - {_id: staff, "n": 5, _acl: {gr: false, roles: {r: [r1]}}}
    - {_id: {$oid: "7477656c76652d6279746573"}, "n": 6}
  notes:
    - {_id: a, "n": 1, _acl: {creator: ida}}
    - {_id: b, "n": 2, _acl: {creator: jo}}
    - {_id: c, "n": 3, _acl: {creator: jo, gr: true}}
  pay:
    - {_id: p, "n": 1, _acl: {gr: false}}
  covers:
    - {_id: c, image: {_type: KinveyFile, _id: f1}}
  user:
    - {_id: ida, username: ida, password: hash, _kmd: {authtoken: stored, roles: [{roleId: r1}]}}
    - {_id: al, _socialIdentity: {facebook: {access_token: t}}, _kmd: {roles: [{roleId: r1}, {roleId: r2}]}}
keys: {applicationId: kid, masterKey: secret, kinvey: true, userHeader: X-User, public: true, collectionPermissions: {notes: {"*": entity}, pay: {r1: always, r2: never}}}
cases:
  - name: a list omits what _acl hides
    request: {path: "/appdata/kid/books?fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: "650000000000000000000001"}, {_id: mine}, {_id: lent}, {_id: staff}, {_id: "7477656c76652d6279746573"}]}
  - name: the master secret reads everything
    request: {path: "/appdata/kid/books/_count", headers: {Authorization: "Basic a2lkOnNlY3JldA=="}}
    expect: {status: 200, body: {count: 6}}
  - name: a count ignores the page
    request: {path: "/appdata/kid/books/_count?query=%7B%22n%22:%7B%22$lte%22:5%7D%7D&limit=1&skip=1&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {count: 4}}
  - name: a limit of 0 is none
    request: {path: "/appdata/kid/books/?query=%7B%22n%22:%7B%22$in%22:%5B4,5%5D%7D%7D&limit=0&fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: lent}, {_id: staff}]}
  - name: near is in miles, nearest first
    request: {path: "/appdata/kid/books?query=%7B%22_geoloc%22:%7B%22$nearSphere%22:%5B10,50%5D,%22$maxDistance%22:%2210%22%7D%7D&fields=_id", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: mine}, {_id: "650000000000000000000001"}]}
  - name: near is counted
    request: {path: "/appdata/kid/books/_count?query=%7B%22_geoloc%22:%7B%22$nearSphere%22:%5B10,50%5D,%22$maxDistance%22:%2210%22%7D%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {count: 2}}
  - name: an ObjectId is found and given as text
    request: {path: "/appdata/kid/books/650000000000000000000001", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {_id: "650000000000000000000001", "n": 1, _geoloc: [10.1, 50], _acl: {creator: jo}, _kmd: {ect: "2021-01-01T00:00:00.000Z"}}}
  - name: an id of twelve characters is an ObjectId too
    request: {path: "/appdata/kid/books/twelve-bytes", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {_id: "7477656c76652d6279746573", "n": 6}}
  - name: a query finds ObjectIds by their text
    request: {path: "/appdata/kid/books?query=%7B%22$or%22:%5B%7B%22_id%22:%22650000000000000000000001%22%7D,%7B%22_id%22:%7B%22$in%22:%5B%22mine%22%5D%7D%7D%5D%7D&fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: "650000000000000000000001"}, {_id: mine}]}
  - name: and excludes them so
    request: {path: "/appdata/kid/books/_count?query=%7B%22_id%22:%7B%22$ne%22:%22650000000000000000000001%22%7D%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {count: 4}}
  - name: _acl can be queried
    request: {path: "/appdata/kid/books?query=%7B%22_acl.creator%22:%22ida%22%7D&fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: mine}]}
  - name: a hidden entity
    request: {path: "/appdata/kid/books/hidden", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 401, code: InsufficientCredentials}
  - name: a missing entity
    request: {path: "/appdata/kid/books/nothing", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 404, code: EntityNotFound}
  - name: an unknown collection is empty
    request: {path: "/appdata/kid/films", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: []}
  - name: a private collection shows only what is granted
    request: {path: "/appdata/kid/notes?fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: a}, {_id: c}]}
  - name: a role with always passes _acl
    request: {path: "/appdata/kid/pay?fields=_id&sort=%7B%22n%22:1%7D", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: [{_id: p}]}
  - name: never wins over another role
    request: {path: "/appdata/kid/pay", headers: {Authorization: "Kinvey token", X-User: al}}
    expect: {status: 401, code: InsufficientCredentials}
  - name: no role is no access
    request: {path: "/appdata/kid/pay", headers: {Authorization: "Kinvey token", X-User: jo}}
    expect: {status: 401, code: InsufficientCredentials}
  - name: the users cannot be listed
    request: {path: "/appdata/kid/user", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 401, code: InsufficientCredentials}
  - name: the current user has the token that they sent, and no stored secret
    request: {path: "/user/kid/_me", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {_id: ida, username: ida, _kmd: {authtoken: token, roles: [{roleId: r1}]}}}
  - name: a token alone names no user
    request: {path: "/appdata/kid/books", headers: {Authorization: "Kinvey token"}}
    expect: {status: 401, code: InvalidCredentials}
  - name: the ping
    request: {path: "/appdata/kid", headers: {Authorization: "Kinvey token"}}
    expect: {status: 200, body: {version: "4", kinvey: hello kid, appName: kid, environmentName: kid}}
  - name: another app
    request: {path: "/appdata/other/books", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 404, code: AppNotFound}
  - name: a query that is not JSON
    request: {path: "/appdata/kid/books?query=%7B", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 400, code: InvalidQuerySyntax}
  - name: a negative limit
    request: {path: "/appdata/kid/books?limit=-1", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 400, code: ParameterValueOutOfRange}
  - name: a write
    request: {method: DELETE, path: "/appdata/kid/books/mine", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: delta sync falls back to a whole read
    request: {path: "/appdata/kid/books/_deltaset?since=2021-01-01T00:00:00.000Z", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 403, code: MissingConfiguration}
  - name: a user who is not in the data is declined
    request: {path: "/user/kid/_me", headers: {Authorization: "Kinvey token", X-User: jo}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: so is one with a social identity
    request: {path: "/user/kid/_me", headers: {Authorization: "Kinvey token", X-User: al}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: and an entity that refers to a file
    request: {path: "/appdata/kid/covers", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: and references to resolve
    request: {path: "/appdata/kid/books?resolve=author", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: and a route that the gateway lacks
    request: {path: "/blob/kid/f1", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: and a reply in a wrapper
    request: {path: "/appdata/kid/books", headers: {Authorization: "Kinvey token", X-User: ida, X-Kinvey-ResponseWrapper: "true"}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: a collection whose permissions are unknown is closed
    keys: {applicationId: kid, kinvey: true, userHeader: X-User, public: false}
    request: {path: "/appdata/kid/books", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 401, code: InsufficientCredentials}
  - name: business logic is left to the old server
    keys: {applicationId: kid, kinvey: true, userHeader: X-User, public: true, triggerClasses: [books]}
    request: {path: "/appdata/kid/books/_count", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: a policy holds in its own collection
    keys: {applicationId: kid, kinvey: true, userHeader: X-User, public: true, policies: {books: {require: {"n": 2}}}}
    request: {path: "/appdata/kid/books/_count", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 200, body: {count: 1}}
  - name: a user whose roles are unknown may have one with never
    keys: {applicationId: kid, kinvey: true, userHeader: X-User, collectionPermissions: {books: {"*": grant, r2: never}}}
    request: {path: "/appdata/kid/books", headers: {Authorization: "Kinvey token", X-User: jo}}
    expect: {status: 405, code: MethodNotAllowed}
  - name: users with stored secrets stay closed, whatever their permissions
    keys: {applicationId: kid, kinvey: true, userHeader: X-User, collectionPermissions: {user: {"*": always}}}
    request: {path: "/appdata/kid/user", headers: {Authorization: "Kinvey token", X-User: ida}}
    expect: {status: 401, code: InsufficientCredentials}
