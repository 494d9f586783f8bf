# The gateway only reads, and bounds what one request may ask for.
spec: 2
name: Writes, unknown routes and limits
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
    expect: {status: 400}
  - name: a web form
    request: {method: POST, path: "/parse/classes/Cafe", headers: {X-Parse-Application-Id: app, Content-Type: "application/x-www-form-urlencoded"}, body: "_method=GET&where=%7B%22stars%22%3A4%7D&count=1&limit=0"}
    expect: {status: 200, body: {results: [], count: 3}}
  - name: an unknown route
    request: {path: "/parse/1/classes/Cafe", headers: {X-Parse-Application-Id: app}}
    expect: {status: 404}
  - name: health needs no credentials
    request: {path: "/parse/health"}
    expect: {status: 200, body: {status: ok}}
  - name: nor does a preflight
    request: {method: OPTIONS, path: "/parse/classes/Cafe"}
    expect: {status: 200}
  - name: a pipeline
    request: {method: POST, path: "/parse/aggregate/Cafe", headers: {X-Parse-Application-Id: app, X-Parse-Master-Key: master}, body: {_method: GET, pipeline: [{$count: "n"}]}}
    expect: {status: 400, code: 108}
  - name: an include that goes too deep
    request: {path: "/parse/classes/Cafe?include=owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor.owner.home.mayor", headers: {X-Parse-Application-Id: app}}
    expect: {status: 400, code: 154}
