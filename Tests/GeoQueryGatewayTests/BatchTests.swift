import GeoQuery
import GeoQueryGateway
import Testing

@Suite struct BatchTests {
  private static let all = #""query":{"mongo":{}}"#

  /// The replies to `input`, and how many bytes had been read when each write came.
  private func serve(_ input: String, policy: Policy? = nil, chunk: Int = .max) throws -> (
    lines: [String], marks: [Int]
  ) {
    var session = BatchSession(
      collection: LocalCollection([["_id": 1, "a": 1], ["id": "x", "a": 2], ["a": 3]]), policy: policy)
    var (rest, output, marks) = (Array(input.utf8)[...], [UInt8](), [Int]())
    try session.serve { buffer in
      let piece = rest.prefix(min(chunk, buffer.count))
      piece.withUnsafeBytes { buffer.copyMemory(from: $0) }
      rest = rest.dropFirst(piece.count)
      return piece.count
    } writing: {
      output += $0
      marks.append(rest.startIndex)
    }
    return (output.split(separator: 10).map { String(decoding: $0, as: UTF8.self) }, marks)
  }

  @Test(arguments: [
    (#"{"op":"ids",\#(all)}"#, #"{"ok":{"ids":[1,"x",3]}}"#),
    (#"{"op":"ids","query":{"mongo":{"skip":9}}}"#, #"{"ok":{"ids":[]}}"#),
    (#"{"id":{"n":[1]},"op":"count",\#(all)}"#, #"{"ok":{"count":3},"id":{"n":[1]}}"#),
    (
      #"{"op":"find","query":{"parse":{"limit":1,"count":1}}}"#,
      #"{"ok":{"documents":[{"_id":1,"a":1}],"count":3}}"#
    ),
    (
      #"{"op":"translate","query":{"kinvey":{"format":"b > 1"}},"rename":{"b":"c"}}"#,
      #"{"ok":{"mongo":{"filter":{"c":{"$gt":1}}}}}"#
    ),
    (#"{"op":"ids",\#(all),"policy":{"require":{"a":2}}}"#, #"{"ok":{"ids":["x"]}}"#),
    ("\u{FEFF}" + #"{"op":"count",\#(all)}"#, #"{"ok":{"count":3}}"#),
    (#"{"op":"translate",\#(all),"to":null}"#, #"{"ok":{"mongo":{}}}"#),
    (#"{"op":"load","data":[{},{}],"indexes":[]}"#, #"{"ok":{"count":2}}"#),
  ])
  func `a request gets its reply`(request: String, reply: String) throws {
    #expect(try serve(request).lines == [reply])
  }

  @Test(arguments: [
    ("", "syntax"), ("{", "syntax"), ("[1]", "syntax"), ("{}", "invalid-query"),
    (#"{"op":"drop"}"#, "invalid-query"),
    (#"{"op":"ids"}"#, "invalid-query"), (#"{"op":"ids",\#(all),"polcy":{}}"#, "invalid-query"),
    (#"{"op":"ids",\#(all),"policy":{},"policy":{}}"#, "invalid-query"),
    (#"{"op":"ids",\#(all),"rename":{"a":1}}"#, "invalid-query"),
    (#"{"op":"translate",\#(all),"to":"sql"}"#, "invalid-query"),
    (#"{"op":"load","data":[{},5]}"#, "invalid-data"),
    (#"{"op":"watch",\#(all)}"#, "invalid-query"), (#"{"op":"ids","name":"a",\#(all)}"#, "invalid-query"),
    (#"{"op":"watch","name":"a","query":{"mongo":{"limit":1}}}"#, "unsupported"),
    (#"{"op":"watch","name":"a","query":{"mongo":{"pipeline":[]}}}"#, "unsupported"),
    (#"{"op":"unwatch","name":1}"#, "invalid-query"), (#"{"op":"change","new":[]}"#, "invalid-query"),
    (#"{"op":"change","new":{},"policy":{}}"#, "invalid-query"),
    (#"{"op":"load"}"#, "invalid-data"), (String(repeating: "[", count: 101), "limit"),
  ])
  func `a bad line gets an error, and changes nothing`(line: String, code: String) throws {
    let lines = try serve(line + "\n" + #"{"op":"count",\#(Self.all)}"# + "\r\n").lines
    #expect(lines.first?.hasPrefix(#"{"error":{"code":"\#(code)","message":""#) == true)
    #expect(lines.dropFirst() == [#"{"ok":{"count":3}}"#])
  }

  @Test func `an error echoes the id, and warnings stand beside ok`() throws {
    let lines = try serve(
      #"{"op":"ids","id":7}"# + "\n" + #"{"op":"ids","query":{"mongo":{"filter":{"b":1}}}}"#
    ).lines
    #expect(lines[0].hasSuffix(#"},"id":7}"#))
    #expect(lines[1].hasPrefix(#"{"ok":{"ids":[]},"warnings":[{"code":"unknown-field","message":"#))
  }

  @Test(arguments: [
    #"{"op":"ids","query":{"id":1,"a":{"$oid":"\",x"}}, "id" : [7] }"#, #"{"id":[7],"op":"ids","query":{"#,
    #"{"query":\#(String(repeating: "[", count: 200) + String(repeating: "]", count: 200)),"id":[7]}"#,
  ])
  func `a line that cannot be parsed still gets its id back`(line: String) throws {
    let reply = try #require(serve(line).lines.first)
    #expect(reply.hasPrefix(#"{"error":"#) && reply.hasSuffix(#"},"id":[7]}"#))
  }

  @Test(arguments: [
    (#""query":{"mongo":{}},"policy":{"maxLimit":9}"#, #""ids":[2]"#),
    (#""query":{"mongo":{}},"policy":{"require":{"a":3}}"#, #""ids":[3]"#),
    (#""query":{"mongo":{"limit":2}},"policy":{"maxLimit":9}"#, "forbidden"),
    (#""query":{"mongo":{"filter":{"a":"x"}}},"rename":{"a":"id"}"#, "forbidden"),
  ])
  func `a request cannot loosen the session's policy`(keys: String, expected: String) throws {
    let policy = try Policy(fields: ["a"], maxLimit: 1, require: ["a": ["$gt": 1]])
    #expect(try serve(#"{"op":"ids",\#(keys)}"#, policy: policy).lines[0].contains(expected))
  }

  @Test func `standing queries are under the session's policy, and their names are bytes`() throws {
    let requests = [
      #"{"op":"watch","name":"\u00e9",\#(Self.all)}"#,
      #"{"op":"watch","name":"e\u0301","query":{"parse":{"where":{"b":1}}},"rename":{"b":"c"}}"#,
      #"{"op":"change","old":{"_id":1,"a":1,"c":1},"new":{"_id":1,"a":2,"c":1}}"#,
      #"{"op":"unwatch","name":"\u00e9"}"#, #"{"op":"change","old":{"_id":1,"a":2,"c":1},"new":null}"#,
    ]
    let policy = try Policy(maxLimit: 1, require: ["a": ["$gt": 1]])
    let expected = [
      #"{"ok":{"count":1}}"#, #"{"ok":{"count":2}}"#,
      #"{"ok":{"enter":["e\#u{301}","\#u{e9}"],"update":[],"leave":[]}}"#, #"{"ok":{"count":1}}"#,
      #"{"ok":{"enter":[],"update":[],"leave":["e\#u{301}"]}}"#,
    ]
    #expect(try serve(requests.joined(separator: "\n"), policy: policy).lines == expected)
  }

  @Test(arguments: [
    #"{"owner":{"$exists":true}}"#, #"{"owner":{"$exists":false}}"#, #"{"owner":"u1"}"#,
    #"{"owner":{"__type":"Pointer","className":"_User","objectId":"u1"}}"#,
  ])
  func `a standing Parse query takes its fields' types from the document, as a find does`(
    where constraints: String
  ) throws {
    let query = #""query":{"parse":{"where":\#(constraints)}}"#
    let documents = [
      #"{"_id":1,"_p_owner":"_User$u1"}"#, #"{"_id":1}"#, #"{"_id":1,"owner":"u1"}"#,
      #"{"_id":1,"owner":[{"__type":"Pointer","className":"_User","objectId":"u1"}]}"#,
      #"{"_id":1,"_p_owner":"Team$u1"}"#,
    ]
    let finds = try serve(
      documents.map { #"{"op":"load","data":[\#($0)]}\#n{"op":"ids",\#(query)}"# }.joined(separator: "\n"))
    let changes = try serve(
      ([#"{"op":"watch","name":"w",\#(query)}"#] + documents.map { #"{"op":"change","new":\#($0)}"# }).joined(
        separator: "\n"))
    let expected = finds.lines.filter { $0.contains("ids") }.map { $0.contains(#""ids":[1]"#) }
    #expect(expected.contains(true) && expected.contains(false))
    #expect(changes.lines.dropFirst().map { $0.contains(#""enter":["w"]"#) } == expected)
  }

  @Test func `a standing query cannot name a collection that is not there`() throws {
    let requests = [
      #"{"op":"load","collection":"cafes","data":[]}"#,
      #"{"op":"watch","name":"a","collection":"cafez",\#(Self.all)}"#,
    ]
    #expect(try serve(requests.joined(separator: "\n")).lines[1].contains("did you mean 'cafes'"))
  }

  @Test func `replies are written before each wait, and only then`() throws {
    let line = #"{"op":"count",\#(Self.all)}"# + "\n"
    #expect(try serve(line + line, chunk: 1).marks == [line.count, 2 * line.count])
    #expect(try serve(line + line).marks == [2 * line.count])
  }

  @Test(arguments: [("query", "xx"), ("data", "1,")])
  func `a line past 16 MiB is refused before its end, and the next is answered`(key: String, filler: String)
    throws
  {
    let input =
      #"{"id":7,"op":"ids","\#(key)":["# + String(repeating: filler, count: 9 << 20) + "1]}\n"
      + #"{"op":"count",\#(Self.all)}"#
    let (lines, marks) = try serve(input)
    #expect(lines[0].contains(#""code":"limit""#) && lines[0].hasSuffix(#""id":7}"#))
    #expect(marks[0] < 17 << 20)
    #expect(lines.dropFirst() == [#"{"ok":{"count":3}}"#])
  }

  @Test(arguments: [(2, 9, "load", #"{"ok":{"count":2}}"#), (1, 17, "load", "limit"), (2, 9, "ids", "limit")])
  func `a load is limited by the document`(count: Int, mebibytes: Int, op: String, expected: String) throws {
    let document = #"{"s":"\",]"# + String(repeating: "x", count: mebibytes << 20) + #""}"#
    let data = Array(repeating: document, count: count).joined(separator: ",")
    #expect(try serve(#"{"data":[\#(data)],"op":"\#(op)"}"#).lines.map { $0.contains(expected) } == [true])
  }
}
