import GeoQuery
import GeoQueryGateway
import Testing

/// How options are read. What each does to a reply is in `Specs/gateway/options.yaml`.
@Suite struct OptionsTests {
  private func options(_ json: String, _ environment: [String: String] = [:]) throws -> Gateway.Options {
    try Gateway.Options(document: Document(json: #"{"appId": "app", \#(json)}"#), environment: environment)
  }

  @Test(arguments: [
    ("masterKey", #"["hush"]"#), ("masterKeyIps", #"["hush"]"#), ("protectedFields", #"{"Cafe": ["hush"]}"#),
    ("allowOrigin", #""hush\r\nX: y""#), ("public", #""hush""#), ("protectedFeilds", #""hush""#),
    ("cloud", #""hush.js""#),
    ("middleware", #""hush.js""#), ("schema", #"{"definitions": ["hush"]}"#),
    ("rateLimit", #"[{"hush": 1}]"#),
    ("extendSessionOnUse", "true"), ("trustProxy", "true"), ("databaseAdapter", #""hush""#),
    ("routeAllowList", "[]"),
    ("protectedFieldsOwnerExempt", "false"), ("requestComplexity", #"{"hush": 1}"#),
    ("collectionPermissions", #"{"hush": {"*": "never"}}"#),
  ])
  func `an option that cannot be honoured is refused by its name, and not quoted`(name: String, value: String)
    throws
  {
    let error = try #require(throws: QueryError.self) { try options(#""\#(name)": \#(value)"#) }
    #expect(
      error.code == .invalidQuery && error.message.contains(name) && !error.description.contains("hush"))
  }

  @Test(arguments: [
    #""port": 1337, "databaseURI": "mongodb://localhost/app", "liveQuery": {"classNames": ["Chat"]}"#,
    #""expireInactiveSessions": false, "emailAdapter": {"module": "mail"}, "maxUploadSize": "50mb""#,
    #""extendSessionOnUse": false, "rateLimit": [], "trustProxy": [], "protectedFieldsOwnerExempt": true"#,
    #""cloud": "main.js", "triggerClasses": []"#, #""middleware": null"#,
  ])
  func `options that change no read are taken`(json: String) throws {
    #expect(try options(json).applicationID == "app")
  }

  @Test func `the environment wins over the file`() throws {
    let options = try options(
      #""maxLimit": 5, "protectedFields": {"Cafe": {"*": ["name"]}}"#,
      [
        "PARSE_SERVER_MAX_LIMIT": "7", "PARSE_SERVER_PROTECTED_FIELDS": #"{"Drink": {"*": ["cost"]}}"#,
        "PARSE_SERVER_REST_API_KEY": "123", "PARSE_SERVER_MASTER_KEY_IPS": "10.0.0.0/8,::1",
        "PARSE_SERVER_ALLOW_CLIENT_CLASS_CREATION": "1", "PARSE_PUBLIC_SERVER_URL": "https://example.com/1",
        "PARSE_SERVER_PASSWORD_POLICY_MAX_PASSWORD_AGE": "9", "PARSE_SERVER_URL": "x", "HOME": "/",
      ])
    #expect(options.maxLimit == 7 && options.protectedFields == ["Drink": ["*": ["cost"]]])
    #expect(options.clientKeys == [.restAPIKey: "123"] && options.masterKeyAddresses.count == 2)
    #expect(options.allowsClientClassCreation && options.publicServerURL == "https://example.com/1")
  }

  @Test(arguments: [
    "PARSE_SERVER_MIDDLEWARE", "PARSE_SERVER_DATABASE_ADAPTER", "PARSE_SERVER_PROTECTED_FEILDS",
    "PARSE_SERVER_PUBLIC",
    "PARSE_SERVER_REQUEST_COMPLEXITY_INCLUDE_DEPTH",
  ])
  func `a variable that cannot be honoured is refused by its name`(variable: String) throws {
    let error = try #require(throws: QueryError.self) { try options(#""port": 1"#, [variable: "true"]) }
    #expect(error.message.hasPrefix(variable))
  }

  @Test(arguments: [
    #""protectedFields": {"cafe": {"*": ["phone"]}}"#, #""triggerClasses": ["cafe"]"#,
    #""policies": {"cafe": {}}"#,
    #""kinvey": true, "collectionPermissions": {"cafe": {"*": "never"}}"#,
  ])
  func `a class that the data lacks fails the check`(json: String) throws {
    let gateway = Gateway(QueryDatabase(["Cafe": LocalCollection()]), options: try options(json))
    let error = try #require(throws: QueryError.self) { try gateway.checkOptions() }
    #expect(error.message.contains("'cafe'") && error.hint == "did you mean 'Cafe'?")
  }

  @Test(arguments: [
    (#""collectionPrefix": "other_""#, #"{"_id": "Pet"}"#, "no collection that starts with 'other_'"),
    (#""public": true"#, nil, "_SCHEMA defines no class"),
    (
      #""policies": {"Pet": {"require": {"owner": {"$ne": "x"}}}}"#, #"{"_id": "Pet", "owner": "*_User"}"#,
      "'_p_owner'"
    ),
    (#""policy": {"require": {"$nor": [{"objectId": "x"}]}}"#, #"{"_id": "Pet"}"#, "stores as '_id'"),
  ])
  func `a likely slip fails the check, and declines reads`(json: String, schema: String?, cause: String)
    throws
  {
    let classes = LocalCollection(try schema.map { [try Document(json: $0)] } ?? [])
    let gateway = Gateway(
      QueryDatabase(["_SCHEMA": classes, "Pet": LocalCollection()]), options: try options(json))
    let error = try #require(throws: QueryError.self) { try gateway.checkOptions() }
    #expect(error.message.contains(cause))
    #expect(gateway.get("/classes/Pet").status == 405)
  }

  @Test func `a server's database is declined until it has a collection`() {
    let database = ChangingDatabase([:])
    let gateway = database.gateway { $0.allowsClientClassCreation = true }
    #expect(gateway.get("/classes/Pet").failure?.message == "the database has no collection")
    database.state.withLock { $0.collections = ["_SCHEMA": [["_id": "_User"]]] }
    #expect(gateway.get("/classes/Pet").status == 200)
  }

  @Test func `the variables that Parse Server reads win over their look-alikes`() throws {
    let options = try options(
      #""port": 1"#,
      [
        "PARSE_SERVER_APPLICATION_ID": "real", "PARSE_SERVER_APP_ID": "other",
        "PARSE_PUBLIC_SERVER_URL": "https://real.example",
        "PARSE_SERVER_PUBLIC_SERVER_URL": "https://other.example",
      ])
    #expect(options.applicationID == "real" && options.publicServerURL == "https://real.example")
  }

  @Test(arguments: [("https://b.example", "https://b.example"), ("https://c.example", "https://a.example")])
  func `a page is told its own origin only if that is allowed`(origin: String, told: String) throws {
    let options = try options(
      #""allowOrigin": ["https://a.example", "https://b.example"], "allowHeaders": ["X-Tenant"]"#)
    for method in ["OPTIONS", "GET", "PUT"] {
      let request = Gateway.Request(method: method, path: "/parse/classes/A", headers: [("origin", origin)])
      let headers = Gateway(QueryDatabase(), options: options).blockingResponse(to: request).headers
      #expect(headers.filter { $0.name == "Access-Control-Allow-Origin" }.map(\.value) == [told])
      #expect(
        headers.contains { $0.name == "Access-Control-Allow-Headers" && $0.value.hasSuffix(", X-Tenant") })
    }
  }
}
