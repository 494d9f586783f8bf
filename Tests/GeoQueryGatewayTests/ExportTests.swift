import GeoQuery
import GeoQueryFiles
import GeoQueryGateway
import TestSupport
import Testing

/// An export that may have lost or garbled what decides who reads is closed, even in a public app.
@Suite struct ExportTests {
  /// Gateways to the files in memory, and to the same files as they lie.
  private func gateways(_ files: [String: String], configure: (inout Gateway.Options) -> Void = { _ in })
    throws -> [Gateway]
  {
    let scratch = try ScratchFolder()
    for (name, text) in files { try scratch.write(text, to: name) }
    var options = Gateway.Options(applicationID: "app")
    options.isPublic = true
    configure(&options)
    let folder = try DataFolder(path: scratch.path)
    let unloaded = try files.filter { folder.files[String($0.key.prefix { $0 != "." })] != nil }.map {
      (String($0.key.prefix { $0 != "." }), try DataFile(bytes: $0.value.utf8) as QueryDatabase.Collection)
    }
    return [try folder.load(), QueryDatabase(Dictionary(uniqueKeysWithValues: unloaded))].map {
      Gateway($0, options: options)
    }
  }

  @Test(arguments: [
    "_id,_rperm,_rperm[0],name\na,,*,Open\nb,,ann,Secret\nc,[],,Closed\n",
    "_id,_rperm[0],name\na,*,Open\nb,,Secret\n",
    "_id,_wperm,name\na,[],Secret\n", "_id,_rperm,name\na,*;ann,Secret\n",
    #"{"_id": "a", "ACL": {"ann": {"read": true}}, "name": "Secret"}"#,
    #"{"_id": "a", "_acl": {"creator": "ann", "gr": false}, "name": "Secret"}"#,
    #"{"_id": "a", "_rperm": ["*"], "_rperm": [], "name": "Secret"}"#,
  ])
  func `a doubtful ACL closes its class to all but master`(text: String) throws {
    for gateway in try gateways(["Note.txt": text]) {
      let response = gateway.get("/classes/Note")
      #expect(response["code"] == 119 && response.text.contains("is closed: its record"))
      #expect(gateway.get("/classes/Note", as: .master).text.contains("Secret"))
    }
  }

  @Test(arguments: [
    "_id,_rperm,name\na,,Open\nb,[],Secret\n", "_id,_rperm[0],_rperm[1],name\na,ann,*,Open\nb,ann,,Secret\n",
    "objectId,ACL,name\na,,Open\nb,{},Secret\n", "name,lat,lng\nOpen,1,2\n",
  ])
  func `a table whose ACLs are certain is served`(text: String) throws {
    for gateway in try gateways(["Note.csv": text]) {
      let reply = gateway.get("/classes/Note").text
      #expect(reply.contains("Open") && !reply.contains("Secret"))
    }
  }

  @Test func `a table with no column of ACLs is open only in a public app`() throws {
    let files = ["Note.csv": "_id,name\na,Secret\n", "_SCHEMA.jsonl": #"{"_id": "Note"}"#]
    for gateway in try gateways(files, configure: { $0.isPublic = false }) {
      #expect(gateway.get("/classes/Note").text.contains("has no column of ACLs"))
    }
    for gateway in try gateways(files) { #expect(gateway.get("/classes/Note").status == 200) }
  }

  @Test(arguments: [("", 200), (#", "stars": "number""#, 400)])
  func `a dashboard's table is typed by its schema, and open if it has every field`(more: String, status: Int)
    throws
  {
    let stamp = "2021-01-01T00:00:00.000Z"
    let files = [
      "Note.csv": "objectId,createdAt,updatedAt,zip,owner\na,\(stamp),\(stamp),10115,ann\n",
      "_SCHEMA.jsonl": #"{"_id": "Note", "zip": "string", "owner": "*_User"\#(more)}"#,
    ]
    let reply = try gateways(files) { $0.isPublic = false }[0].get("/classes/Note")
    #expect(reply.status == status)
    #expect(reply.text.contains(#""zip":"10115","owner":{"__type":"Pointer""#) == (status == 200))
  }

  @Test(arguments: [
    ("_id,stars\na,many\n", 405), ("_id,_created_at\na,2022-01-02T00:00:00.000Z\n", 405),
    ("_id,zip,stars,_p_owner\na,N1,4,_User$ann\n", 200),
  ])
  func `a table that lacks its schema's types is declined`(text: String, status: Int) throws {
    let schema = #"{"_id": "Note", "zip": "string", "stars": "number", "owner": "*_User"}"#
    for gateway in try gateways(["Note.csv": text, "_SCHEMA.jsonl": schema]) {
      #expect(gateway.get("/classes/Note").status == status)
    }
  }

  @Test func `a table of sessions without their ends opens none`() throws {
    let request = Gateway.Request(
      path: "/parse/users/me",
      headers: [("X-Parse-Application-Id", "app"), ("X-Parse-Session-Token", "r:ann")])
    let files = [
      "_Session.csv": "_id,_session_token,_p_user\ns,r:ann,_User$ann\n", "_User.jsonl": #"{"_id": "ann"}"#,
    ]
    for gateway in try gateways(files) {
      #expect(gateway.blockingResponse(to: request).text.contains("no column expiresAt"))
    }
  }

  @Test(arguments: [
    "_id,_acl,_acl.creator,_acl.gr,name\na,{},,,Open\nb,,ann,false,Secret\n",
    #"{"_id": "a", "_acl": {"gr": "false"}, "name": "Secret"}"#,
    #"{"_id": "a", "_rperm": [], "name": "Secret"}"#,
  ])
  func `a doubtful _acl closes its Kinvey collection`(text: String) throws {
    for gateway in try gateways(["notes.txt": text], configure: { $0.api = .kinvey }) {
      let response = gateway.blockingResponse(
        to: Gateway.Request(path: "/appdata/app/notes", caller: .user("bob")))
      #expect(response.status == 401 && response.text.contains("is closed: its record"))
    }
  }

  @Test(arguments: [
    ("Note.json", #"[{"results": [{"objectId": "b", "name": "Secret", "ACL": {}}]}, {"results": []}]"#),
    ("Note.json", #"{"appId": "app", "masterKey": "Secret"}"#),
    ("Note.json", #"{"apps": [{"masterKey": "Secret"}]}"#),
    ("Note.yaml", "appId: app\nmasterKey: Secret\n"),
  ])
  func `what holds no objects is sent to no one`(name: String, text: String) throws {
    for gateway in try gateways([name: text, "Other.jsonl": #"{"_id": "a"}"#]) {
      #expect(gateway.get("/classes/Note")["code"] == 119)
      #expect(!gateway.get("/classes/Note", as: .master).text.contains("Secret"))
    }
  }

  @Test func `a text file of variables stops the load`() {
    let error = #expect(throws: QueryError.self) {
      try gateways(["Note.txt": "APP_ID=app\nMASTER_KEY=Secret\n"])
    }
    #expect(error?.code == .invalidData)
  }

  @Test(arguments: ["", #""location": "geopoint","#])
  func `a table's location is protected with its columns`(field: String) throws {
    let permissions = #"{"find": {"*": true}, "protectedFields": {"*": ["lat"]}}"#
    let schema = #"{"_id": "Member", \#(field) "_metadata": {"class_permissions": \#(permissions)}}"#
    for gateway in try gateways(["Member.csv": "_id,lat,lng\na,48.85,2.35\n", "_SCHEMA.jsonl": schema]) {
      #expect(gateway.get("/classes/Member").text == #"{"results":[{"objectId":"a","lng":2.35}]}"#)
      #expect(gateway.get("/classes/Member", ["where": ["location.1": ["$gt": 48]]])["code"] == 119)
    }
  }

  @Test(arguments: [
    ("_SCHEMA.csv", "_id,name\nNote,string\n"),
    ("_SCHEMA.jsonl", #"{"_id": "Note", "_metadata": {"class_permissions": {}}}\#n{"_id": "Note"}"#),
    ("_Hooks.json", #"{"hooks": [{"className": "Note", "triggerName": "beforeFind"}]}"#),
  ])
  func `a doubtful schema or hook declines every read`(name: String, text: String) throws {
    for gateway in try gateways([name: text, "Note.jsonl": #"{"_id": "a"}"#]) {
      let response = gateway.get("/classes/Note")
      #expect(response.status == 405 && response.failure?.code == .invalidData)
    }
  }

  @Test func `a token is declined, and not refused, where the export has no sessions`() throws {
    let request = Gateway.Request(
      path: "/parse/users/me",
      headers: [("X-Parse-Application-Id", "app"), ("X-Parse-Session-Token", "r:ann")])
    #expect(Gateway(["_User": [["_id": "ann"]]]).blockingResponse(to: request).status == 405)
  }
}
