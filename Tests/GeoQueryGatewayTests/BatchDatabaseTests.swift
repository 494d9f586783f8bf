import GeoQuery
import GeoQueryGateway
import Testing

@Suite struct BatchDatabaseTests {
  private static let request =
    #"{"op":"request","request":{"path":"/parse/classes/Pie?keys=","headers":{"X-Parse-Application-Id":"app"}}}"#

  private func replies(
    to lines: String..., in collections: [String: [Document]], applicationID: String = "app",
    policies: [String: Policy] = [:]
  ) throws
    -> [String]
  {
    var options = Gateway.Options(applicationID: applicationID)
    (options.isPublic, options.policies) = (true, policies)
    var session = BatchSession(QueryDatabase(collections.mapValues { LocalCollection($0) }), options: options)
    var (rest, output) = (Array(lines.joined(separator: "\n").utf8)[...], [UInt8]())
    try session.serve { buffer in
      let piece = rest.prefix(buffer.count)
      piece.withUnsafeBytes { buffer.copyMemory(from: $0) }
      rest = rest.dropFirst(piece.count)
      return piece.count
    } writing: {
      output += $0
    }
    return output.split(separator: 10).map { String(decoding: $0, as: UTF8.self) }
  }

  @Test(arguments: [
    (#""op":"count","collection":"Stamp","query":{"mongo":{}}"#, #"{"ok":{"count":105}}"#),
    (#""op":"ids","query":{"url":"/parse/users/ann"}"#, #"{"ok":{"ids":["ann"]}}"#),
    (
      #""op":"ids","collection":"District","query":{"parse":{"where":{"mayor":"dan"}}}"#,
      #"{"ok":{"ids":["d2"]}}"#
    ),
    (#""op":"translate","query":{"url":"/classes/Cafe?where={\"owner\":null}"}"#, #"{"_p_owner":null}"#),
    (#""op":"count","collection":"Caffe","query":{"mongo":{}}"#, "did you mean 'Cafe'?"),
    (#""op":"count","query":{"mongo":{}}"#, "names no collection"),
    (#""op":"request","request":{"path":"/parse/classes/Cafe"}"#, #"{"ok":{"status":403,"body":{"#),
    (#""op":"request","request":{"path":"/parse/health"},"policy":{}"#, "invalid-query"),
  ])
  func `a request on a folder gets its reply`(fields: String, part: String) throws {
    #expect(try replies(to: "{\(fields)}", in: cafes())[0].contains(part))
  }

  @Test func `the op request sees what was loaded since`() throws {
    let lines = try replies(
      to: Self.request, #"{"op":"load","collection":"Pie","data":[{"_id":"p"}]}"#, Self.request, in: [:])
    #expect(lines[0].contains(#""code":119"#))
    #expect(lines[2] == #"{"ok":{"status":200,"body":{"results":[{"objectId":"p"}]}}}"#)
  }

  @Test(arguments: [#""collection":"Pie","#, ""])
  func `a collection's policy holds for every op`(name: String) throws {
    let lines = try replies(
      to: #"{"op":"count",\#(name)"query":{"mongo":{}}}"#, in: ["Pie": [["_id": 1], ["_id": 2]]],
      policies: ["Pie": Policy(require: ["_id": 1])])
    #expect(lines == [#"{"ok":{"count":1}}"#])
  }

  @Test func `the op request needs an application id`() throws {
    #expect(try replies(to: Self.request, in: [:], applicationID: "")[0].hasPrefix(#"{"error":"#))
  }
}
