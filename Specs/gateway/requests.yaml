# No server recorded these.
spec: 2
name: Forms of requests, errors and limits
collections: ../apps/cafes
keys: {applicationId: app, masterKey: master}
cases:
  - name: a web form
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, Content-Type: "application/x-www-form-urlencoded"}, body: "_method=GET&where=%7B%22stars%22%3A4%7D&count=1&limit=0"}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: health needs no credentials
    request: {path: "/parse/health"}
    expect: {status: 200, body: {status: ok}}
  - name: nor does a preflight
    request: {method: OPTIONS, path: "/parse/classes/Cafe"}
    expect: {status: 200}
  - name: an include that goes too deep
    request: {path: "/parse/classes/Cafe?include=owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 154}
  - name: a client's _rperm gives way to their ACL
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {_rperm: nobody}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 10}}
  - name: the last of a repeated key counts
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: '{"_method":"GET","count":0,"count":1,"limit":0,"where":{"stars":9,"stars":4}}'}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: also in a where that is text
    request: {path: "/parse/classes/Cafe?count=1&limit=0&where=%7B%22stars%22:%7B%22$eq%22:9,%22$eq%22:4%7D%7D", headers: {X-Parse-Application-Id: app}}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: a sub-query's where may be text
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {objectId: {$select: {key: objectId, query: {className: Cafe, where: '{"stars":4}'}}}}, count: 1, limit: 0}}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: a list as a value
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {stars: [4]}}}
    expect: {status: 400, code: 107}
  - name: a plain object as a value
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {details: {seats: 4}}}}
    expect: {status: 400, code: 107}
  - name: $all of patterns and values
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app}, body: {_method: GET, where: {tags: {$all: [wifi, {$regex: "^\\Qw\\E"}]}}}}
    expect: {status: 400, code: 107}
