import Foundation
import GeoQuery
import TestSupport
import Testing

@testable import GeoQuerySpec

@Suite struct ImportTests {
  private struct Imported {
    let text: String
    let summary: String
    let cases: [SpecCase]

    var requests: [SpecRequest] {
      cases.compactMap { if case .request(let exchange) = $0.form { exchange.request } else { nil } }
    }
  }

  private func importing(_ text: String, sampleSize: Int? = nil) throws -> Imported {
    let folder = try ScratchFolder()
    var importer = SpecImporter(sampleSize: sampleSize)
    try importer.read(folder.write(text, to: "traffic"))
    return Imported(
      text: importer.spec,
      summary: importer.summary.joined(separator: "\n").replacing(folder.path + "/", with: ""),
      cases: importer.caseCount == 0 ? [] : try SpecFile(yaml: importer.spec, path: "t.yaml").cases)
  }

  private func log(_ requests: String...) -> String {
    requests.map { "192.0.2.1 - - [05/Jan/2024:10:00:00 +0000] \"\($0) HTTP/1.1\" 200 12\n" }.joined()
  }

  @Test func `lines may end in a carriage return alone`() throws {
    let text = log("GET /parse/classes/A", "GET /parse/classes/B").replacing("\n", with: "\r")
    #expect(try importing(text).cases.count == 2)
  }

  private func har(_ requests: Value...) -> String {
    let entries = requests.map { ["request": $0, "response": ["status": 200]] as Value }
    return Value.document(["log": ["version": "1.2", "pages": [], "entries": .array(entries)]]).json
  }

  private func headers(_ pairs: KeyValuePairs<String, String>) -> Value {
    .array(pairs.map { ["name": .string($0), "value": .string($1)] })
  }

  @Test(arguments: [
    #"a - - [t] "GET /parse/classes/A?where=%7B%22b%22:%22%C3%A9%22%7D HTTP/1.1" 200 1"#,
    #"a - - [t] "GET /parse/classes/A?where={\x22b\x22:\x22\xC3\xA9\x22} HTTP/2.0" 200 1 "-" "curl/8""#,
    #"a - bob [t] "GET /parse/classes/A?where={\"b\":\"\xc3\xa9\"} HTTP/1.0" 200 - "http://a/" "a \"b\"""#,
    #"host:443 a - "" [t] "GET https://me:pw@host:443/parse/classes/A?where={"b":"é"} HTTP/1.1" 304 0"#,
    #"t heroku[router]: at=info method=GET path="/parse/classes/A?where=%7B%22b%22:%22%C3%A9%22%7D" host=a fwd="b""#,
    #"{"level":"verbose","method":"GET","url":"/parse/classes/A?where=%7B%22b%22:%22%C3%A9%22%7D","body":{}}"#,
    "\u{FEFF}a - - [t] \"GET /parse/classes/A?where={\"b\":\"é\"} HTTP/1.1\" 200 1\r\n\r\n",
  ])
  func `a log's escapes are undone`(line: String) throws {
    let imported = try importing(line)
    #expect(imported.requests.map(\.path) == ["/parse/classes/A?where=%7B%22b%22:%22%C3%A9%22%7D"])
    #expect(imported.requests.first?.header("x-parse-application-id") == "${PARSE_SERVER_APPLICATION_ID}")
  }

  @Test func `each line that is skipped is counted with its reason`() throws {
    let imported = try importing(
      log(
        "GET /parse/classes/A?limit=1&skip=2", "GET /parse/classes/A?skip=2&limit=1",
        "PUT /parse/classes/A/b",
        "GET /parse/login?username=a&password=hunter2", "POST /parse/classes/A", "OPTIONS /parse/classes/A",
        "GET /favicon.ico") + "\\x16\\x03\\x01\n")
    #expect(
      imported.summary == """
        kept 1 request, and skipped 7
          1 repeating an earlier request (first at traffic:2)
          2 writes, logins or function calls (first at traffic:3)
          1 POSTs without a body, which may be reads; a HAR file has the bodies (first at traffic:5)
          1 OPTIONS or HEAD requests (first at traffic:6)
          1 not for Parse or Kinvey (first at traffic:7)
          1 not in a known format (first at traffic:8)
        """)
  }

  @Test(arguments: [
    ("/parse/classes/Cafe/c1", "get Cafe c1"), ("/1/users/me", "get the current user"),
    ("/parse/config", "get config"), ("/parse/schemas/Cafe", "get schemas Cafe"),
    ("/user/kid_a/u1", "get user u1"),
    ("/parse/classes/Cafe?count=1&limit=0", "count Cafe"), ("/appdata/kid/events/_count", "count events"),
    (
      #"/parse/classes/Cafe?where={"at":{"$nearSphere":[0,0],"$maxDistance":1},"stars":{"$gte":4}}&include=owner"#,
      "find Cafe where at near, stars >=; include owner"
    ),
    (#"/appdata/kid/events?query={"a":1}&sort={"b":-1}"#, "find events where a =; sort -b"),
  ])
  func `a case is named for what it asks`(path: String, name: String) throws {
    #expect(try importing(log("GET \(path)")).cases.map(\.name) == [name])
  }

  @Test func `a sample keeps the first requests of each shape`() throws {
    let lines = (1...5).map {
      log(#"GET /parse/classes/A?where={"a":\#($0)}"#, "GET /parse/classes/A/id\($0)", "GET /parse/classes/B")
    }
    let names = try importing(lines.joined(), sampleSize: 2).cases.map(\.name)
    #expect(names == ["find A where a =", "get A id1", "find B", "find A where a = (2)", "get A id2"])
  }

  @Test func `no key, token or cookie is kept, and the variables give the request back`() throws {
    let body =
      #"{"_method":"GET","where":"{\"password\":\"hunter/two\"}","_ApplicationId":"my-app-id","#
      + #""_MasterKey":"master-key-1","_InstallationId":"device-1"}"#
    let imported = try importing(
      har(
        [
          "method": "GET",
          "url":
            #"https://a.example/parse/sessions?where={"sessionToken":"r:in%2Bthe-path"}&api_key=query-key-1"#,
          "headers": headers([
            ":path": "/parse/sessions", "x-parse-application-id": "my-app-id",
            "X-Parse-Session-Token": "r:token-one",
            "Cookie": "sid=cookie-1", "Authorization": "Basic bWU6cGFzc3dvcmQ=",
            "Referer": "https://a.example/?t=referer-1",
          ]),
        ],
        [
          "method": "POST", "url": "https://a.example/parse/classes/A", "headers": [],
          "postData": [
            "mimeType": "text/plain", "encoding": "base64", "text": .string(Base64.encode(body.utf8)),
          ],
        ],
        [
          "method": "GET", "url": "https://a.example/parse/users/me",
          "headers": headers(["X-Parse-Application-Id": "my-app-id", "X-Parse-Session-Token": "r:token-two"]),
        ],
        [
          "method": "POST", "url": "https://a.example/parse/login",
          "postData": ["text": #"{"_method":"GET","password":"login-1"}"#],
        ],
        ["method": "GET", "url": "https://other.example/users/5", "headers": []]))
    let secrets = [
      "my-app-id", "master-key-1", "token-one", "token-two", "the-path", "query-key-1", "cookie-1", "bWU6",
      "referer-1",
      "hunter", "device-1", "login-1",
    ]
    #expect(secrets.filter((imported.text + imported.summary).contains) == [], "\(imported.text)")
    try #require(imported.requests.count == 3)
    let variables = try Variables(
      usedBy: imported.cases,
      environment: [
        "PARSE_SERVER_APPLICATION_ID": "id", "PARSE_SERVER_MASTER_KEY": "master",
        "PARSE_SESSION_TOKEN": "one",
        "PARSE_SESSION_TOKEN_2": "r:in+the-path", "PARSE_SESSION_TOKEN_3": "two", "APP_API_KEY": "key",
        "APP_AUTHORIZATION": "basic", "APP_PASSWORD": "pw",
      ])
    let requests = imported.requests.map(variables.expanding)
    #expect(requests[0].pathParameters.map(\.value) == [#"{"sessionToken":"r:in+the-path"}"#, "key"])
    #expect(requests[0].header("authorization") == "Basic basic")
    #expect(
      requests[1].body == [
        "_method": "GET", "where": #"{"password":"pw"}"#, "_ApplicationId": "id", "_MasterKey": "master",
      ])
    #expect(requests[2].header("x-parse-session-token") == "two")
  }

  @Test(arguments: ["%22r:0123456789abcdef%22,", "%7B%22$in%22:[%22r:0123456789abcdef"])
  func `a token in JSON that was cut short is not kept`(rest: String) throws {
    let imported = try importing(log("GET /parse/sessions?where=%7B%22sessionToken%22:" + rest))
    #expect(imported.cases.count == 1)
    #expect(!imported.text.contains("0123456789abcdef"))
  }

  @Test func `traffic cannot name a variable of the environment`() throws {
    let text = #"{"_method":"GET","where":{"a":"${HOME}"},"_ApplicationId":"my-app-id"}"#
    let imported = try importing(
      har([
        "method": "POST", "url": "https://a.example/parse/classes/A?b=${PATH}",
        "postData": ["text": .string(text)],
      ]))
    let variables = try Variables(
      usedBy: imported.cases, environment: ["PARSE_SERVER_APPLICATION_ID": "my-app-id"])
    let request = try variables.expanding(#require(imported.requests.first))
    #expect(try request.body == Value(json: text))
    #expect(request.pathParameters.map(\.value) == ["${PATH}"])
  }

  @Test(arguments: ["name,city\nAnn,Bern\n", #"{"a": 1}"#])
  func `a file of something else is refused`(text: String) {
    #expect(throws: QueryError.self) { try importing(text) }
  }

  @Test func `the error for an archive that is cut short does not quote it`() throws {
    let text =
      #"{"log": {"entries": [{"request": {"url": "/parse/users?token=my-token", "method": "GET"}}, {"req"#
    let error = try #require(throws: QueryError.self) { try importing(text) }
    #expect(error.message.hasSuffix("after entry 1") && !error.description.contains("my-token"))
  }

  @Test(arguments: [
    "token=abcdefgh%24&keys=abcdefgh%24%7BHOME%7D", "token=%24%7BHOME%7D", "token=abcdefgh&a=$abcdefgh",
    #"where={"my_masterKey":"x","a":"\u0024{HOME}"}"#,
  ])
  func `nor can a secret take the escape off a name, or call up a credential`(query: String) throws {
    let imported = try importing(log("GET /parse/classes/A?" + query))
    let names = Variables.names(in: .document(imported.requests[0].document))
    #expect(names.allSatisfy { $0.hasPrefix("APP_") || $0 == SecretNames.applicationID }, "\(names)")
  }

  @Test func `a name that means something else in the environment is not taken`() throws {
    var importer = SpecImporter(environment: ["APP_KEY": "the framework's"])
    let folder = try ScratchFolder()
    try importer.read(folder.write(log("GET /parse/classes/A?key=x"), to: "traffic"))
    #expect(importer.spec.contains("key=${APP_KEY_2}"))
  }

  @Test func `each tenant and each user is kept, also in a sample`() throws {
    func request(_ tenant: String, _ token: String) -> Value {
      let headers = headers([
        "X-Tenant": tenant, "X-Parse-Session-Token": token, "traceparent": tenant + token,
      ])
      return ["method": "GET", "url": "https://a.example/parse/classes/A", "headers": headers]
    }
    let imported = try importing(
      har(request("acme", "r:1"), request("zenith", "r:1"), request("acme", "r:2")), sampleSize: 1)
    #expect(
      imported.requests.map { $0.header("x-tenant") } == [
        "${APP_TENANT}", "${APP_TENANT_2}", "${APP_TENANT}",
      ])
    #expect(!imported.text.contains("acme") && !imported.text.contains("traceparent"))
  }

  @Test(arguments: [#"{"a":{"$gt":1},"a":{"$lt":5}}"#, #"{"\#(String(repeating: "k", count: 1100))":1}"#])
  func `a body that YAML cannot simply hold is kept as it was sent`(filter: String) throws {
    let text = #"{"_method":"GET","where":\#(filter)}"#
    let imported = try importing(
      har(["method": "POST", "url": "/parse/classes/A", "postData": ["text": .string(text)]]))
    #expect(try imported.requests.map { try $0.wireForm.body } == [Array(text.utf8)])
  }

  @Test func `Parse Server's log gives the bodies, and a batch of reads is a read`() throws {
    let imported = try importing(
      """
      {"method":"GET","url":"/parse/users","body":{"where":{"authData":{"anonymous":{"id":"sesame"}}}}}
      {"message":"RESPONSE from [GET] /parse/users","result":{}}
      {"method":"POST","url":"/parse/batch","body":{"requests":[{"method":"GET","path":"/parse/classes/A"}]}}
      """)
    #expect(imported.cases.map(\.name) == ["find _User where authData =", "batch of 1"])
    #expect(imported.requests.allSatisfy(\.isRead) && !imported.text.contains("sesame"))
  }
}
