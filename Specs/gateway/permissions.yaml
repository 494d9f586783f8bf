# Permissions beyond those of the sample app. One that cannot be applied refuses the request.
spec: 2
name: Failing closed, and protected fields
collections:
  _SCHEMA:
    - {_id: _User, username: string, phone: string}
    - {_id: _Session}
    - {_id: _Role, name: string}
    - {_id: Novel, _metadata: {class_permissions: {find: {"*": true}, readOnlyOnSundays: true}}}
    - {_id: Odd, _metadata: {class_permissions: {find: {"*": "yes"}}}}
    - {_id: Text, title: string, _metadata: {class_permissions: {find: {pointerFields: [title]}}}}
    - {_id: Diary, owner: "*_User", entry: string, place: geopoint, friend: "*Closed", fans: "relation<_User>", _metadata: {class_permissions: {find: {"*": true}, get: {"*": true}, protectedFields: {"*": [entry, place, friend, fans], "userField:owner": [place]}}}}
    - {_id: Closed, _metadata: {class_permissions: {}}}
    - {_id: Both, owner: "*_User", _metadata: {class_permissions: {find: {requiresAuthentication: true, pointerFields: [owner]}}}}
    - {_id: Crew}
  _User:
    - {_id: ida, username: ida, phone: "1", _perishable_token: t, _session_token: old}
    - {_id: jo, username: jo, phone: "2"}
  _Session:
    - {_id: sida, _session_token: "r:ida", _p_user: _User$ida, expiresAt: {$date: "2099-01-01T00:00:00Z"}}
    - {_id: sjo, _session_token: "r:jo", _p_user: _User$jo, expiresAt: {$date: "2099-01-01T00:00:00Z"}}
    - {_id: s3, _session_token: "r:endless", _p_user: _User$jo}
  _Role:
    - {_id: r1, name: one}
    - {_id: r2, name: two}
    - {_id: r3, name: three}
  "_Join:users:_Role":
    - {_id: 1, owningId: r1, relatedId: ida}
    - {_id: 2, owningId: deleted, relatedId: jo}
  "_Join:roles:_Role":
    - {_id: 1, owningId: r2, relatedId: r1}
    - {_id: 2, owningId: r1, relatedId: r2}
    - {_id: 3, owningId: r2, relatedId: deleted}
  "_Join:fans:Diary":
    - {_id: 1, owningId: d1, relatedId: jo}
  Novel:
    - {_id: a}
  Odd:
    - {_id: a}
  Text:
    - {_id: a, title: ida}
  Stray:
    - {_id: a}
  Closed:
    - {_id: x}
  Diary:
    - {_id: d1, _p_owner: _User$ida, entry: "dear diary", place: [1, 2], _p_friend: Closed$x}
  Both:
    - {_id: a, _p_owner: _User$ida}
    - {_id: b, _p_owner: _User$jo}
  Crew:
    - {_id: b, _rperm: ["role:two"]}
keys: {applicationId: app, masterKey: master, protectedFields: {_User: {"*": [phone]}}, defaultLimit: 1, maxLimit: 2}
cases:
  - name: an unknown kind of permission closes the class
    request: {path: "/parse/classes/Novel", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ida"}}
    expect: {status: 400, code: 119}
  - name: but not to master
    request: {path: "/parse/classes/Novel", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 200, body: {results: [{objectId: a}]}}
  - name: a grant that is no Boolean closes the class
    request: {path: "/parse/classes/Odd", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: a pointer permission on a field that is no pointer
    request: {path: "/parse/classes/Text", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ida"}}
    expect: {status: 400, code: 119}
  - name: a collection that the schema lacks
    request: {path: "/parse/classes/Stray", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: roles in a cycle are inherited
    request: {path: "/parse/classes/Crew?keys=", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ida"}}
    expect: {status: 200, body: {results: [{objectId: b, ACL: {"role:two": {read: true}}}]}}
  - name: a deleted role passes nothing on
    request: {path: "/parse/classes/Crew", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}}
    expect: {status: 200, body: {results: []}}
  - name: a session without expiresAt never expires
    request: {path: "/parse/users/me", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:endless"}}
    expect: {status: 200, body: {objectId: jo, username: jo, phone: "2", __type: Object, className: _User, sessionToken: "r:endless"}}
  - name: pointer permissions hold beside requiresAuthentication
    request: {path: "/parse/classes/Both?keys=&limit=2", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}}
    expect: {status: 200, body: {results: [{objectId: b}]}}
  - name: protected points, pointers and relations are hidden
    request: {path: "/parse/classes/Diary/d1", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}}
    expect: {status: 200, body: {objectId: d1, owner: {__type: Pointer, className: _User, objectId: ida}}}
  - name: userField shows more to the user that it points to
    request: {path: "/parse/classes/Diary/d1?keys=entry,place", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:ida"}}
    expect: {status: 200, body: {objectId: d1, entry: "dear diary", fans: {__type: Relation, className: _User}}}
  - name: near on a protected field
    request: {method: POST, path: "/parse/classes/Diary", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}, body: {_method: GET, where: {place: {$nearSphere: {__type: GeoPoint, latitude: 47.01, longitude: 8.01}}}}}
    expect: {status: 400, code: 119}
  - name: near on another name does not reach it
    request: {method: POST, path: "/parse/classes/Diary", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}, body: {_method: GET, where: {location: {$nearSphere: {__type: GeoPoint, latitude: 47.01, longitude: 8.01}}}}}
    expect: {status: 200, body: {results: []}}
  - name: an include does not follow a protected pointer
    request: {path: "/parse/classes/Diary/d1?include=friend&keys=friend", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}}
    expect: {status: 200, body: {objectId: d1}}
  - name: $relatedTo does not list a protected relation
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: Diary, objectId: d1}, key: fans}}}}
    expect: {status: 400, code: 119}
  - name: the options' protected fields are hidden too
    request: {path: "/parse/users/ida", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:jo"}}
    expect: {status: 200, body: {objectId: ida, username: ida}}
  - name: internal fields are hidden even from master
    request: {path: "/parse/users/ida", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 200, body: {objectId: ida, username: ida, phone: "1"}}
  - name: an old server's token on a user cannot be searched for
    request: {method: POST, path: "/parse/users", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {sessionToken: {$regex: "^o"}}}}
    expect: {status: 400, code: 119}
  - name: defaultLimit
    request: {path: "/parse/users?order=username&keys=", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: ida}]}}
  - name: maxLimit cuts a larger limit
    request: {path: "/parse/roles?order=name&excludeKeys=name&limit=9", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: r1, users: {__type: Relation, className: _User}, roles: {__type: Relation, className: _Role}}, {objectId: r3, users: {__type: Relation, className: _User}, roles: {__type: Relation, className: _Role}}]}}
