# Parse Server's options and triggers, and what is closed without them. No server recorded these.
spec: 2
name: Options, triggers and identities
collections:
  _SCHEMA:
    - {_id: _User, email: string}
    - {_id: _Session}
    - {_id: Drink, name: string, cost: number, maker: "*Maker", _metadata: {class_permissions: {find: {"*": true}, get: {"*": true}, count: {"*": true}, protectedFields: {"*": [cost], Kim: []}}}}
    - {_id: Maker, name: string, logo: file, drinks: "relation<Drink>"}
    - {_id: Vault, _metadata: {class_permissions: {find: {Kim: true}}}}
    - {_id: Hooked}
  _Hooks:
    - {_id: h1, className: Hooked, triggerName: beforeFind, url: "https://example.com/hook"}
    - {_id: h2, functionName: greet, url: "https://example.com/greet"}
  _User:
    - {_id: Kim, email: "kim@example.com", _auth_data_mfa: {secret: Tea, recovery: [a, b]}}
    - {_id: "\u212aim"}
  _Session:
    - {_id: s1, _session_token: "r:kim", _p_user: _User$Kim}
    - {_id: s2, _session_token: "r:kelvin", _p_user: "_User$\u212aim"}
  Drink:
    - {_id: a, name: Tea, cost: 2, _p_maker: Maker$m}
    - {_id: b, name: Rum, _rperm: []}
  Maker:
    - {_id: m, name: Mill, logo: m.png}
  Vault:
    - {_id: v}
  Stray:
    - {_id: a}
    - {_id: b, _rperm: [Kim]}
  shop__SCHEMA:
    - {_id: Till, _metadata: {class_permissions: {count: {requiresAuthentication: true}}}}
  shop__User:
    - {_id: clerk}
  shop__Session:
    - {_id: s, _session_token: "r:shop", _p_user: _User$clerk}
  shop_Till:
    - {_id: t}
keys: {applicationId: app, masterKey: master}
cases:
  - name: a collection that no schema covers is closed
    request: {path: "/parse/classes/Stray", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: public opens it, but for its ACLs
    keys: {applicationId: app, public: true}
    request: {path: "/parse/classes/Stray?count=1&limit=0", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: public opens no class that the schema closes
    keys: {applicationId: app, public: true}
    request: {path: "/parse/classes/Vault", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: nor the sessions of an app under a prefix
    keys: {applicationId: app, public: true}
    request: {path: "/parse/classes/shop__Session", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: nor its other classes
    keys: {applicationId: app, public: true}
    request: {path: "/parse/classes/shop_Till", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: collectionPrefix finds the schema, the sessions and the objects
    keys: {applicationId: app, collectionPrefix: shop_}
    request: {path: "/parse/classes/Till?count=1&limit=0", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:shop"}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: and nothing outside the prefix
    keys: {applicationId: app, collectionPrefix: shop_, public: true}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: a class that a client may create is empty
    keys: {applicationId: app, allowClientClassCreation: true}
    request: {path: "/parse/classes/Alert?count=1", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [], count: 0}}
  - name: unless the data has it, with unknown permissions
    keys: {applicationId: app, allowClientClassCreation: true}
    request: {path: "/parse/classes/Stray", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 119}
  - name: a system class that has no objects yet is empty
    request: {path: "/parse/roles", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: []}}
  - name: the read-only key reads as master
    keys: {applicationId: app, readOnlyMasterKey: reader}
    request: {path: "/parse/classes/Drink?count=1&limit=0", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: reader, X-Forwarded-For: "192.0.2.7"}}
    expect: {status: 200, body: {results: [], count: 2}}
  - name: from its own addresses
    keys: {applicationId: app, readOnlyMasterKey: reader, readOnlyMasterKeyIps: [10.0.0.0/8]}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: reader}}
    expect: {status: 403}
  - name: the maintenance key reads as master
    keys: {applicationId: app, maintenanceKey: mend}
    request: {path: "/parse/classes/Drink?count=1&limit=0", headers: {X-Parse-Application-Id: app, X-Parse-Maintenance-Key: mend}}
    expect: {status: 200, body: {results: [], count: 2}}
  - name: from loopback alone
    keys: {applicationId: app, maintenanceKey: mend}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Maintenance-Key: mend, X-Forwarded-For: "192.0.2.7"}}
    expect: {status: 403}
  - name: and its internal fields are left to the old server
    keys: {applicationId: app, maintenanceKey: mend}
    request: {path: "/parse/users", headers: {X-Parse-Application-Id: app, X-Parse-Maintenance-Key: mend}}
    expect: {status: 405, code: 119}
  - name: a client key counts in its own header
    keys: {applicationId: app, clientKey: ios, restAPIKey: rest}
    request: {path: "/parse/classes/Drink?count=1&limit=0", headers: {X-Parse-Application-Id: app, X-Parse-Client-Key: ios}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: and in no other
    keys: {applicationId: app, clientKey: ios, restAPIKey: rest}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-REST-API-Key: ios}}
    expect: {status: 403}
  - name: maxLimit does not cut the default limit
    keys: {applicationId: app, maxLimit: 1}
    request: {path: "/parse/users?keys=&order=objectId", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: Kim}, {objectId: "\u212aim"}]}}
  - name: a File's url starts with the request's host
    request: {path: "/parse/classes/Maker/m?keys=logo", headers: {X-Parse-Application-Id: app, Host: example.org}}
    expect: {status: 200, body: {objectId: m, logo: {__type: File, name: m.png, url: "http://example.org/parse/files/app/m.png"}, drinks: {__type: Relation, className: Drink}}}
  - name: with a files adapter, a File is left to the old server
    keys: {applicationId: app, filesAdapter: s3}
    request: {path: "/parse/classes/Drink?include=maker", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: but not a reply without one
    keys: {applicationId: app, filesAdapter: s3}
    request: {path: "/parse/classes/Maker?keys=name", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200}
  - name: a class with triggers is declined
    keys: {applicationId: app, triggerClasses: [Maker]}
    request: {path: "/parse/classes/Maker?limit=0", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: for master too
    keys: {applicationId: app, triggerClasses: [Maker], masterKey: master}
    request: {path: "/parse/aggregate/Maker?distinct=name", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
  - name: and through an include
    keys: {applicationId: app, triggerClasses: [Maker]}
    request: {path: "/parse/classes/Drink?include=maker", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: and through a sub-query
    keys: {applicationId: app, triggerClasses: [Maker]}
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {maker: {$inQuery: {className: Maker, where: {}}}}}}
    expect: {status: 405, code: 119}
  - name: and as the owner of a relation
    keys: {applicationId: app, triggerClasses: [Maker]}
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {$relatedTo: {object: {__type: Pointer, className: Maker, objectId: m}, key: drinks}}}}
    expect: {status: 405, code: 119}
  - name: and as the target of a redirect
    keys: {applicationId: app, triggerClasses: [Drink]}
    request: {path: "/parse/classes/Maker?redirectClassNameForKey=drinks", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a pointer to it is no read
    keys: {applicationId: app, triggerClasses: [Maker]}
    request: {path: "/parse/classes/Drink?count=1&limit=0", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [], count: 1}}
  - name: triggers on users decline the current user
    keys: {applicationId: app, triggerClasses: [_User]}
    request: {path: "/parse/users/me", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kim"}}
    expect: {status: 405, code: 119}
  - name: triggers on sessions decline any token
    keys: {applicationId: app, triggerClasses: [_Session]}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kim"}}
    expect: {status: 405, code: 119}
  - name: a class in _Hooks is declined
    request: {path: "/parse/classes/Hooked", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a name that the data lacks declines every read
    keys: {applicationId: app, triggerClasses: [drink]}
    request: {path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app}}
    expect: {status: 405, code: 119}
  - name: a policy holds in its own class, also in an include
    keys: {applicationId: app, policies: {Maker: {require: {name: Quay}}}}
    request: {path: "/parse/classes/Drink?keys=maker.name", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [{objectId: a}]}}
  - name: an id that only looks the same is another user
    request: {path: "/parse/users/Kim?keys=email", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kelvin"}}
    expect: {status: 200, body: {objectId: Kim}}
  - name: and has none of the other's permissions
    request: {path: "/parse/classes/Vault", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kelvin"}}
    expect: {status: 400, code: 119}
  - name: nor their lists of protected fields
    request: {path: "/parse/classes/Drink/a?keys=cost", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kelvin"}}
    expect: {status: 200, body: {objectId: a}}
  - name: which that user has
    request: {path: "/parse/classes/Drink/a?keys=cost", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kim"}}
    expect: {status: 200, body: {objectId: a, cost: 2}}
  - name: a second factor shows only that it is on
    request: {path: "/parse/users/me", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kim"}}
    expect: {status: 200, body: {objectId: Kim, email: "kim@example.com", authData: {mfa: {status: enabled}}, __type: Object, className: _User, sessionToken: "r:kim"}}
  - name: and a sub-query cannot select it
    request: {method: POST, path: "/parse/classes/Drink", headers: {X-Parse-Application-Id: app, X-Parse-Session-Token: "r:kim"}, body: {_method: GET, where: {name: {$select: {key: authData.mfa.secret, query: {className: _User}}}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 0}}
  - name: master gets it from the old server
    request: {path: "/parse/users/Kim", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}}
    expect: {status: 405, code: 119}
