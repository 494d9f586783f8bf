import GeoQuery
import Testing

@testable import GeoQuerySpec

/// Answers requests with these replies in turn, over and over, and keeps what it was sent.
private final class ScriptedTarget: SpecTarget {
  private let replies: [SpecReply]
  private(set) var requests: [SpecRequest] = []

  init(status: Int = 200, _ bodies: [String]) throws {
    replies = try bodies.map {
      SpecReply(status: status, body: try Value(yaml: Array($0.utf8), name: "body"))
    }
  }

  var name: String { "script" }

  func reply(to question: Question, over data: DataSet) -> Answer { Answer(result: .success(.null)) }

  func reply(to request: SpecRequest, over data: DataSet, keys: Document) -> Result<SpecReply, QueryError> {
    defer { requests.append(request) }
    return .success(replies[requests.count % replies.count])
  }
}

@Suite struct ReplyTests {
  private static let token = "r:0123456789abcdef0123456789abcdef"
  private static let otherToken = "r:fedcba9876543210fedcba9876543210"

  private func spec(query: String = "", expect: String?) -> String {
    let request = "{path: '/parse/classes/A?\(query)', headers: {X-Parse-Session-Token: '${TOKEN}'}}"
    return "spec: 2\ncases:\n  - name: a\n    request: \(request)\n"
      + (expect.map { "    expect: \($0)\n" } ?? "")
  }

  private func options(for cases: [SpecCase], ignoring patterns: [String] = []) throws -> RunOptions {
    var options = RunOptions()
    options.variables = try Variables(usedBy: cases, environment: ["TOKEN": Self.token])
    options.salt = 1
    options.ignoredPaths = try patterns.map(ReplyPath.init(pattern:))
    return options
  }

  private func report(_ yaml: String, on target: ScriptedTarget, ignoring patterns: [String] = []) throws
    -> SpecReport
  {
    let file = try SpecFile(yaml: yaml, path: "t.yaml")
    return try SpecReport(
      running: [file], on: [target], options: options(for: file.cases, ignoring: patterns))
  }

  private func record(_ yaml: String, from target: ScriptedTarget, ignoring patterns: [String] = []) throws
    -> (
      text: String, refusals: [String]
    )
  {
    var recorder = try SpecRecorder(text: Array(yaml.utf8), path: "t.yaml")
    try recorder.record(from: target, options: options(for: recorder.cases, ignoring: patterns))
    return (String(decoding: recorder.text, as: UTF8.self), recorder.refusals.map(\.message))
  }

  @Test(arguments: [
    ("{status: 200, body: {a: 1, b: 2}}", "{b: 2.0, a: 1}", ""),
    ("{body: {results: [1, 2, 2]}, anyOrder: true}", "{results: [2, 1, 2]}", ""),
    ("{body: [{_id: a}, {_id: b}], anyOrder: true}", "[{_id: b}, {_id: a}]", ""),
    ("{body: {results: [1, 1, 2]}, anyOrder: true}", "{results: [2, 1, 2]}", "results[1]: missing 1"),
    ("{body: {results: [{a: [1, 2]}]}, anyOrder: true}", "{results: [{a: [2, 1]}]}", "missing {a: [1, 2]}"),
    ("{body: {results: [1, 2]}}", "{results: [2, 1]}", "results[0]: expected 1, actual 2"),
    ("{body: {a: null}}", "{}", "a: expected null, actual nothing"),
    ("{body: {}}", "{count: 0}", "count: expected nothing, actual 0"),
    ("{body: {a: \"\\u00e9\"}}", "{a: \"e\\u0301\"}", "e\\u0301"),
    (
      "{body: {results: [{objectId: a}, {objectId: b, owner: {name: Ann}}]}}",
      "{results: [{objectId: b, owner: {name: Bob}}]}",
      "results[0]: missing a\n  results[1].owner.name: expected Ann, actual Bob"
    ),
    (
      "{body: {results: [{objectId: a}, {objectId: b}]}}", "{results: [{objectId: b}, {objectId: a}]}",
      "results[0]: in another order: expected a, actual b"
    ),
    ("{status: 404}", "{}", "status\n  expected: 404\n  actual:   200"),
    ("{code: 101}", "{code: 101}", "actual:   none"),
  ])
  func `a difference is shown with its path`(expect: String, body: String, shown: String) throws {
    let failures = try report(spec(expect: expect), on: ScriptedTarget([body])).entries[0].outcome.failures
    #expect(shown.isEmpty ? failures.isEmpty : failures.joined().contains(shown), "\(failures)")
  }

  @Test(arguments: [
    ("119", "{code: 119, error: any words}", true), ("119", "{code: 101, error: a}", false),
    ("EntityNotFound", "{error: EntityNotFound, description: a}", true),
  ])
  func `an error is known by its code`(code: String, body: String, passes: Bool) throws {
    let target = try ScriptedTarget(status: 400, [body])
    #expect(try report(spec(expect: "{status: 400, code: \(code)}"), on: target).isSuccess == passes)
  }

  @Test(arguments: [
    ("seen", true), ("owner.seen", true), ("results[*].owner.seen", true), ("results[].owner", true),
    ("results.*.seen", true), ("results[0].owner.seen", true), ("results[1].owner.seen", false),
    ("results.seen", false), ("name", false),
  ])
  func `an ignored field may differ`(pattern: String, passes: Bool) throws {
    let yaml = spec(expect: "{body: {results: [{owner: {seen: 1}}]}}")
    let target = try ScriptedTarget(["{results: [{owner: {seen: 2}}]}"])
    #expect(try report(yaml, on: target, ignoring: [pattern]).isSuccess == passes)
  }

  @Test func `a geo failure gives distances, and the summary names the feature`() throws {
    func point(_ latitude: Double) -> String {
      #"{"__type":"GeoPoint","latitude":\#(latitude),"longitude":8}"#
    }
    let yaml = spec(
      query: #"where={"at":{"$nearSphere":\#(point(47))}}"#,
      expect: "{body: {results: [{objectId: a, at: \(point(47.001))}]}}")
    let report = try report(yaml, on: ScriptedTarget(["{results: [{objectId: b, at: \(point(47.1))}]}"]))
    let problem = try #require(report.entries[0].problem)
    #expect(problem.contains("missing a (111.") && problem.contains("extra b (11.1"), "\(problem)")
    #expect(report.summary.hasPrefix("failed requests by feature:\n  near            1 of 1\n"))
  }

  @Test func `no report holds a token`() throws {
    let body =
      "{sessionToken: '\(Self.token)', error: 'bad \(Self.token)', b: {_kmd: {authtoken: opensesame}}}"
    for expect in ["{status: 404}", "{body: {sessionToken: '\(Self.otherToken)'}}"] {
      let report = try report(spec(expect: expect), on: ScriptedTarget([body]))
      let text = report.junit + (report.entries[0].problem ?? "")
      #expect(text.contains("${TOKEN}"))
      #expect(![Self.token, Self.otherToken, "opensesame"].contains(where: text.contains), "\(text)")
    }
  }

  @Test func `a variable that is not set is named before anything is sent`() throws {
    let cases = try SpecFile(yaml: spec(expect: "{status: 200}"), path: "t.yaml").cases
    let error = try #require(throws: QueryError.self) {
      try Variables(usedBy: cases, environment: ["TOKEN": ""])
    }
    #expect(error.message == "t.yaml:3: the environment variable TOKEN is not set")
  }

  @Test func `a request with no recorded reply fails, and is not sent`() throws {
    let target = try ScriptedTarget(["{}"])
    #expect(try !report(spec(expect: nil), on: target).isSuccess)
    #expect(target.requests.isEmpty)
  }

  @Test(arguments: [
    ("", 200, "{results: [1]}", "{status: 200, anyOrder: true, body: {results: [1]}}"),
    ("order=a", 200, "{results: [1]}", "{status: 200, body: {results: [1]}}"),
    (#"where={"a":{"$nearSphere":[0,0]}}"#, 200, "{results: []}", "{status: 200, body: {results: []}}"),
    ("", 400, "{code: 119, error: words}", "{status: 400, code: 119}"),
    ("", 403, "{error: 'unauthorized: master key is required'}", "{status: 403}"),
    ("", 200, "{a: 'is ${HOME}'}", #"{status: 200, body: {a: "is $${HOME}"}}"#),
    ("", 200, "{a: '$\(token)'}", #"{status: 200, body: {a: "${$}${TOKEN}"}}"#),
    ("", 200, "{sessionToken: '\(token)'}", #"{status: 200, body: {sessionToken: "${TOKEN}"}}"#),
  ])
  func `a reply is recorded so that it passes`(query: String, status: Int, body: String, expect: String)
    throws
  {
    let target = try ScriptedTarget(status: status, [body])
    for before in [nil, "{status: 500, code: 1}", "{status: , body: }"] {
      let text = try record(spec(query: query, expect: before), from: target).text
      #expect(text == spec(query: query, expect: expect))
      #expect(try report(text, on: target).isSuccess)
    }
    #expect(target.requests[0].header("x-parse-session-token") == Self.token)
  }

  @Test func `a reply that is not stable is reported, unless what changes is ignored or free`() throws {
    let (blank, bodies) = (spec(expect: nil), ["{results: [1, 2], now: 1}", "{results: [2, 1], now: 2}"])
    let unstable = try record(blank, from: ScriptedTarget(bodies))
    #expect(unstable.text == blank)
    #expect(unstable.refusals.joined().contains("t.yaml:3: a: the reply is not stable"))
    #expect(unstable.refusals.joined().contains("now: expected 1, actual 2"))
    #expect(try record(blank, from: ScriptedTarget(bodies), ignoring: ["now"]).refusals == [])
  }

  @Test(arguments: [
    "{signature: X}", "{authData: {anonymous: {id: X}}}", "{link: 'https://a.example/?access_token=X'}",
    #"'{"note": "\ud83d", "sessionToken": "X"}'"#, "[{_socialIdentity: {a: {b: X}}}]",
  ])
  func `a secret is not stored, and is still compared`(body: String) throws {
    let (same, other) = (body.replacing("X", with: "sesame"), body.replacing("X", with: "barley"))
    for before in [nil, "{status: 200, body: \(body.replacing("X", with: "<secret>"))}"] {
      let text = try record(spec(expect: before), from: ScriptedTarget([same])).text
      #expect(!text.contains("sesame") && text.contains("<secret:00000001:"))
      #expect(try report(text, on: ScriptedTarget([same])).isSuccess)
      let failure = try #require(report(text, on: ScriptedTarget([other])).entries[0].problem)
      #expect(!failure.contains("barley"))
    }
  }

  @Test(arguments: ["{password: 73541X}", "{sessionToken: a-73541X-z, note: 'was a-73541X-z'}"])
  func `a secret that is a number, or is repeated, is not stored`(body: String) throws {
    let (same, other) = (body.replacing("X", with: "1"), body.replacing("X", with: "2"))
    let text = try record(spec(expect: nil), from: ScriptedTarget([same])).text
    #expect(!text.contains("73541") && text.contains("<secret:"))
    #expect(try report(text, on: ScriptedTarget([same])).isSuccess)
    #expect(try !report(text, on: ScriptedTarget([other])).isSuccess)
  }

  @Test(arguments: [
    (500, "{code: 1}"), (522, "{}"), (405, "{code: 119}"), (400, "{code: 124}"), (200, "down"),
  ])
  func `an outage replaces no reply`(status: Int, body: String) throws {
    let yaml = spec(expect: "{status: 200, body: {results: []}}")
    let recorded = try record(yaml, from: ScriptedTarget(status: status, [body]))
    #expect(recorded.text == yaml && recorded.refusals.joined().contains("says that it failed"))
  }

  @Test func `a bare mask matches any secret`() throws {
    #expect(
      try report(spec(expect: "{body: {token: <secret>}}"), on: ScriptedTarget(["{token: a}"])).isSuccess)
  }

  @Test func `a key from the environment is needed to check a mask`() throws {
    var recorder = try SpecRecorder(text: Array(spec(expect: nil).utf8), path: "t.yaml")
    var options = RunOptions()
    options.variables = try Variables(
      usedBy: recorder.cases, environment: ["TOKEN": "t", Mask.keyVariable: "pepper"])
    let target = try ScriptedTarget(["{password: '1234'}"])
    try recorder.record(from: target, options: options)
    let text = String(decoding: recorder.text, as: UTF8.self)
    #expect(!text.contains("pepper"))
    #expect(
      try SpecReport(running: [SpecFile(yaml: text, path: "t.yaml")], on: [target], options: options)
        .isSuccess)
    #expect(
      #expect(throws: QueryError.self) { try report(text, on: target) }?.message.contains(Mask.keyVariable)
        == true)
  }

  @Test func `the keyed hash gives its authors' test vector`() {
    let hash = SipHash(key: (0x0706_0504_0302_0100, 0x0f0e_0d0c_0b0a_0908)).hash(of: Array(0..<15))
    #expect(hash == 0xa129_ca61_49be_45e5)
  }

  @Test(arguments: [
    (403, "{error: unauthorized}"), (400, "{code: 209}"), (401, "{error: InvalidCredentials}"),
    (403, "Forbidden"),
  ])
  func `a refusal of the credentials replaces no reply`(status: Int, body: String) throws {
    let yaml = spec(expect: "{status: 200, body: {results: []}}")
    let recorded = try record(yaml, from: ScriptedTarget(status: status, [body]))
    #expect(recorded.text == yaml && recorded.refusals.joined().contains("the server refuses"))
  }

  @Test func `a variable that the server refuses fails, even if that was recorded`() throws {
    let target = try ScriptedTarget(status: 400, ["{code: 209}"])
    #expect(try report(spec(expect: "{status: 400, code: 209}"), on: target).entries[0].verdict == .failed)
  }

  @Test(arguments: [301, 404, 429, 503])
  func `a redirect or a busy server is not recorded`(status: Int) throws {
    let recorded = try record(spec(expect: nil), from: ScriptedTarget(status: status, ["{}"]))
    #expect(recorded.text == spec(expect: nil) && recorded.refusals.count == 1)
  }

  @Test(
    arguments: [
      ("GET", "/parse/classes/A", nil, true), ("POST", "/parse/classes/A", ["_method": "GET"], true),
      ("POST", "/parse/classes/A", ["a": 1], false),
      ("POST", "/parse/classes/A/b", ["_method": "DELETE"], false),
      ("POST", "/appdata/kid/users", ["_method": "GET"], false), ("DELETE", "/parse/classes/A/b", nil, false),
      ("POST", "/parse/classes/../functions", ["_method": "GET"], false),
      ("POST", "/parse/functions/users", ["_method": "GET"], false),
      ("POST", "/parse/batch", ["requests": [["method": "GET", "path": "/parse/classes/A"]]], true),
      ("POST", "/parse/batch", ["requests": [["method": "DELETE", "path": "/parse/classes/A/b"]]], false),
      ("POST", "/parse/batch", ["requests": [["method": "GET", "path": "/parse/login"]]], false),
      ("POST", "/parse/files/batch", ["requests": [["method": "GET", "path": "/parse/classes/A"]]], false),
      ("POST", "/parse/config", ["_method": "GET"], true),
      ("POST", "/parse/schemas/A", ["fields": [:]], false),
      ("GET", "/parse/login?username=a&password=b", nil, false),
    ] as [(String, String, Value?, Bool)])
  func `only a read may be sent to a server`(method: String, path: String, body: Value?, isRead: Bool) {
    #expect(SpecRequest(method: method, path: path, body: body).isRead == isRead)
  }
}
