import GeoQuery
import Synchronization
import Testing

@testable import GeoQuerySpec

/// A gateway over whatever objects `objects` gives at the moment of each request.
private final class Server: SpecTarget, Sendable {
  private let objects: @Sendable () -> [Document]

  init(_ objects: @escaping @Sendable () -> [Document]) { self.objects = objects }

  var name: String { "server" }

  func reply(to question: Question, over data: DataSet) -> Answer { Answer(result: .success(.null)) }

  func reply(to request: SpecRequest, over data: DataSet, keys: Document) -> Result<SpecReply, QueryError> {
    Result { () throws(QueryError) in
      try QueryDatabase(["Cafe": LocalCollection(objects()), "_Session": LocalCollection([])])
        .reply(to: request, keys: ["applicationId": "app", "public": true])
    }
  }
}

/// Ties and limits, in a recording and between two live servers.
@Suite struct LiveComparisonTests {
  /// `a` and `b` tie by stars, and `c` and `d` by distance.
  private static let cafes: [Document] = [
    ["_id": "a", "stars": 4, "at": [0.1, 0.0]], ["_id": "b", "stars": 4, "at": [0.2, 0.0]],
    ["_id": "c", "stars": 5, "at": [0.3, 0.0]], ["_id": "d", "stars": 6, "at": [-0.3, 0.0]],
  ]
  private static let near = #"where={"at":{"$nearSphere":{"__type":"GeoPoint","latitude":0,"longitude":0}}}"#

  private func spec(_ query: String, headers: String = "") -> String {
    "spec: 2\ncases:\n- name: a\n  request: {path: '/parse/classes/Cafe?\(query)', headers: {X-Parse-Application-Id: app\(headers)}}\n"
  }

  private func verdict(_ yaml: String, on new: Server, against old: Server? = nil) throws
    -> SpecReport.Verdict
  {
    var options = RunOptions()
    (options.reference, options.pauses) = (old, options.pauses.map { _ in .zero })
    return try SpecReport(running: [SpecFile(yaml: yaml, path: "t.yaml")], on: [new], options: options)
      .entries[0].verdict
  }

  private func recording(_ yaml: String, from old: Server) throws -> String {
    var recorder = try SpecRecorder(text: Array(yaml.utf8), path: "t.yaml")
    try recorder.record(from: old)
    return String(decoding: recorder.text, as: UTF8.self)
  }

  private static func changing(_ id: String, _ key: String, to value: Value) -> [Document] {
    cafes.map { cafe in
      var cafe = cafe
      if cafe["_id"] == .string(id) { cafe[key] = value }
      return cafe
    }
  }

  @Test(arguments: [
    ("order=stars", SpecReport.Verdict.passed, SpecReport.Verdict.passed),
    ("order=stars&keys=at", .passed, .passed),
    (near, .passed, .passed), (near + "&keys=stars", .passed, .passed), ("limit=2", .undecided, .passed),
    ("order=stars&limit=1", .undecided, .passed), ("order=stars&skip=1&keys=at", .undecided, .passed),
    (near + "&limit=3", .undecided, .undecided), ("order=unknown", .undecided, .undecided),
  ])
  func `the same objects in another order never fail`(
    query: String, recorded: SpecReport.Verdict, live: SpecReport.Verdict
  ) throws {
    let (old, new) = (Server { Self.cafes }, Server { Self.cafes.reversed() })
    #expect(try verdict(recording(spec(query), from: old), on: new) == recorded)
    #expect(try verdict(spec(query), on: new, against: old) == live)
  }

  @Test(arguments: [
    ("order=stars&keys=at", changing("a", "stars", to: 9)), ("limit=2", changing("a", "_rperm", to: [])),
    ("order=stars&limit=1", changing("a", "_rperm", to: [])),
    (near + "&keys=stars", changing("a", "at", to: [1.0, 0.0])),
  ])
  func `no tie excuses a wrong order or a lost object`(query: String, cafes: [Document]) throws {
    let (old, new) = (Server { Self.cafes }, Server { cafes })
    #expect(try verdict(recording(spec(query), from: old), on: new) == .failed)
    #expect(try verdict(spec(query), on: new, against: old) == .failed)
  }

  @Test func `an object that only the new server shows is found behind a limit`() throws {
    let old = Server { Self.changing("d", "_rperm", to: []) }
    #expect(try verdict(spec("limit=2"), on: Server { Self.cafes.reversed() }, against: old) == .failed)
  }

  @Test func `data that changes between any two reads fails nothing, and hides no fault`() throws {
    final class Clock: Sendable { let ticks = Atomic(0) }
    let clock = Clock()
    let live: @Sendable () -> [Document] = {
      Self.changing("b", "stars", to: Value(clock.ticks.add(1, ordering: .relaxed).newValue))
    }
    #expect(try verdict(spec(""), on: Server(live), against: Server(live)) == .undecided)
    #expect(try verdict(spec(""), on: Server { Array(live().dropFirst()) }, against: Server(live)) == .failed)
  }

  @Test func `a server that is right every second time does not pass`() throws {
    final class Turns: Sendable { let count = Atomic(0) }
    let turns = Turns()
    let flaky = Server { Array(Self.cafes.dropFirst(turns.count.add(1, ordering: .relaxed).newValue % 2)) }
    #expect(try verdict(spec(""), on: flaky, against: Server { Self.cafes }) == .undecided)
  }

  @Test func `a request that both servers decline is undecided`() throws {
    let (yaml, server) = (spec("").replacing("/parse/", with: "/v2/"), Server { Self.cafes })
    #expect(try verdict(yaml, on: server, against: server) == .undecided)
  }

  @Test func `a token that both servers refuse fails`() throws {
    let (yaml, server) = (spec("", headers: ", X-Parse-Session-Token: dead"), Server { Self.cafes })
    #expect(try verdict(yaml, on: server, against: server) == .failed)
    #expect(try recording(yaml, from: server) == yaml)
    #expect(try verdict(yaml + "  expect: {code: 209}\n", on: server, against: server) == .passed)
  }
}
