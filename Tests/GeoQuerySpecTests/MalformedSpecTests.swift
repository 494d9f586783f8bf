import GeoQuery
import GeoQuerySpec
import TestSupport
import Testing

@Suite struct MalformedSpecTests {
  private func message(of yaml: String) throws -> String {
    try #require(throws: QueryError.self) { try SpecFile(yaml: yaml, path: "t.yaml") }.description
  }

  @Test(arguments: [
    ("- 1", "t.yaml:1: a spec must be keys and values"),
    ("cases: []", "t.yaml:1: a spec needs the key 'spec'"),
    ("spec: 3\ncases: []", "t.yaml:1: spec format 3 is not known"),
    (
      "spec: 1\ncases: []\nkeys: {}",
      "t.yaml:3: unknown key 'keys' in a spec of format 1\n  hint: write spec: 2"
    ),
    ("spec: 2\ncases: []\ncollections: absent", "t.yaml:3: absent"),
    ("spec: 2\ncases: []\ncollections: [a]", "t.yaml:3: collections must be a folder"),
    (
      "spec: 2\ncases: []\ncollections:\n  A: [{objectId: a, ACL: 5}]",
      "t.yaml:4: an object in Parse's REST form"
    ),
    ("spec: 2\ncases:\n\t- name: a", "t.yaml:3: a tab"),
    ("spec: 2\ncases:\n  - name: a\n\tquery: {}", "t.yaml:4: a tab"),
    ("spec: 2\ncases:\n\u{A0}\u{A0}- name: a", "t.yaml:3: a no-break space"),
    ("spec:\u{A0}2\ncases: []", "t.yaml:1: a no-break space"),
    ("spec: 2\ncases:\n  -\u{A0}name: a", "t.yaml:3: a no-break space"),
    ("spec: 2\ncases: [{name:\u{A0}a}]", "t.yaml:2: a no-break space"),
    ("```yaml\nspec: 2\ncases: []\n```", "t.yaml:1: a Markdown code fence"),
    ("spec: 2\r\ncases: []\r\n```\r\n", "t.yaml:3: a Markdown code fence"),
    ("spec: 1", "t.yaml:1: a spec needs the key 'cases'"),
    ("spec: 1\ncases: []\ndate: []", "t.yaml:3: unknown key 'date' in a spec\n  hint: did you mean 'data'?"),
    ("spec: 1\ncases: {}", "t.yaml:2: cases must be a list"),
    ("spec: 1\ncases: []\ndata:\n  - {}\n  - 5", "t.yaml:5: each item of data must be keys and values"),
    ("spec: 1\ncases: []\ndata: absent.jsonl", "t.yaml:3: "),
    ("spec: 1\ncases: []\nindexes: {a: 2d}", "t.yaml:3: indexes must be a list"),
    ("spec: 1\ncases:\n  - query: {mongo: {}}", "t.yaml:3: a case needs the key 'name'"),
  ])
  func `a malformed file is refused at its line`(yaml: String, expected: String) throws {
    #expect(try message(of: yaml).contains(expected))
  }

  @Test(arguments: [
    ("note: a\nexpect: {ids: []}", "3: a case needs the key 'query'"),
    ("query: {mongo: {}}", "3: a case needs the key 'expect'"),
    ("query: {mongo: {}}\nexpects: {}", "5: unknown key 'expects' in a case"),
    ("query: {mongo: {}}\nexpect: {}", "5: expect is empty"),
    ("query: {mongo: {}}\nexpect:\n  id: [1]", "6: unknown key 'id' in expect"),
    ("query: {mongo: {}}\nexpect: {ids: 1}", "5: ids must be a list"),
    ("query: {mongo: {}}\nexpect: {order: }", "5: order must be a list"),
    ("query: {mongo: {}}\nexpect: {count: -1}", "5: count must be a whole number"),
    ("query: {mongo: {}}\nexpect: {documents: [1]}", "5: each item of documents must be"),
    ("query: {mongo: {}}\nexpect: {parse: 1}", "5: parse must be keys and values"),
    ("query: {mongo: {}}\nexpect: {error: sintax}", "5: unknown error 'sintax'"),
    ("query: {mongo: {}}\nexpect: {warnings: [capped]}", "5: unknown warning 'capped'"),
    ("query: {mongo: {}}\nexpect: {error: syntax, ids: []}", "5: error must stand alone"),
    ("query: {mongo: {}}\nexpect: {ids: []}\nto: sql", "6: unknown dialect 'sql'"),
    ("query: {mongo: {}}\nexpect: {ids: []}\npolicy:\n  maxLimit: 1\n  maxLimt: 1", "t.yaml:8: "),
    ("query: {mongo: {}}\nexpect:\n  mongo:\n    filtre: {}", "7: unknown key 'filtre'"),
    ("query: {mongo: }\nexpect: {ids: []}", "4: mongo must be keys and values"),
    ("query: {mango: {}}\nexpect: {ids: []}", "4: unknown key 'mango' in query"),
    ("query: {mongo: {}, parse: {}}\nexpect: {ids: []}", "4: query needs exactly one"),
    ("query:\n  mongo:\n    limit: 1\n    filtre: {}\nexpect: {ids: []}", "t.yaml:7: "),
  ])
  func `a malformed case is refused at its line`(keys: String, expected: String) throws {
    let yaml = "spec: 1\ncases:\n  - name: a\n    " + keys.replacing("\n", with: "\n    ")
    #expect(try message(of: yaml).contains(expected))
  }

  @Test(arguments: [
    ("request: {}", "request needs the key 'path'"),
    ("request: {path: 'http://a/b'}", "path must start with /"),
    ("request: {path: /a, header: {}}", "unknown key 'header' in request"),
    (#"request: {path: /a, headers: {A: "b\r\nC: d"}}"#, "the header A holds a line break"),
    ("request: {path: /a, headers: {A: [b]}}", "the header 'A' must be text"),
    ("request: {path: /a, method: 'GET /b'}", "is no HTTP method"),
    ("request: {path: /a}, query: {mongo: {}}", "cannot have the key 'query'"),
    ("request: {path: /a}, expect: {ids: []}", "unknown key 'ids'"),
    ("request: {path: /a}, expect: {status: ok}", "status must be a whole number"),
    ("request: {path: /a}, expect: {status: 200, anyOrder: 1}", "anyOrder must be true or false"),
    ("query: {mongo: {}}, collection: Cafes, expect: {count: 0}", "did you mean 'Cafe'?"),
  ])
  func `a malformed case of format 2 is refused`(keys: String, expected: String) throws {
    let message = try message(of: "spec: 2\ncollections: {Cafe: []}\ncases:\n  - {name: a, \(keys)}")
    #expect(message.contains("t.yaml:4: ") && message.contains(expected))
  }

  @Test func `data is found beside the spec, and specs anywhere in a folder`() throws {
    let folder = try ScratchFolder()
    try folder.write("{\"a\": 1}\n{\"a\": 2}\n", to: "rows.jsonl")
    try folder.write("not a spec", to: "notes.txt")
    try folder.write(
      "{spec: 1, data: rows.jsonl, cases: [{name: a, query: {mongo: {filter: {a: 2}}}, expect: {ids: [2]}}]}",
      to: "a.yml")
    let report = try SpecReport(running: SpecFile.load([folder.path]), on: LocalTarget.everyPath)
    #expect(report.summary == "\(folder.path)/a.yml  1 passed, 0 failed\n1 passed, 0 failed\n")
    #expect(throws: QueryError.self) { try SpecFile.load([folder.path + "/absent"]) }
  }
}
