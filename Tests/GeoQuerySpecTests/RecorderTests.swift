import Foundation
import GeoQuery
import GeoQuerySpec
import TestSupport
import Testing

@Suite struct RecorderTests {
  private static let head = "# Café\nspec: 1\ndata: [{_id: 1, a: é}, {_id: 2}]\ncases:\n"
  private static let start = "- name: é\n  query: {mongo: {}}\n"

  private func record(_ text: String) throws -> SpecRecorder {
    var recorder = try SpecRecorder(text: Array(text.utf8), path: "t.yaml")
    try recorder.record(from: LocalTarget(usesIndexes: false))
    return recorder
  }

  @Test(arguments: [
    ("", "  expect: {ids: [1, 2]}\n"),
    ("  note: |\n    text\n", "  note: |\n    text\n  expect: {ids: [1, 2]}\n"),
    ("  expect:  # later\n", "  expect: {ids: [1, 2]}  # later\n"),
    ("  expect: {}\n", "  expect: {ids: [1, 2]}\n"),
    ("  expect: {ids: [2,   1]}\n", "  expect: {ids: [2,   1]}\n"),
    ("  expect: {error: syntax}\n", "  expect: {error: syntax}\n"),
    ("  expect: {ids: [é], count: ~} # é\n", "  expect: {ids: [1, 2], count: 2} # é\n"),
    (
      "  expect:\n    count:   # how many\n\n    order: [2, 1]\n",
      "  expect:\n    count: 2   # how many\n\n    order: [1, 2]\n"
    ),
    (
      "  expect:\n    documents:\n    - {}\n# end\n",
      "  expect:\n    documents:\n    - {_id: 1, a: \"é\"}\n    - {_id: 2}\n# end\n"
    ),
    (
      "  expect:\n    ids: [\n      '#', # one\n      3] # two\n",
      "  expect:\n    # one\n    ids: [1, 2] # two\n"
    ),
    (
      "  expect:\n    ids: &a [3]\n\(start)  expect: {order: *a}\n",
      "  expect:\n    ids: &a [1, 2]\n\(start)  expect: {order: [1, 2]}\n"
    ),
    (
      "  expect:\n    order:  # key\n      # second\n      - 2 # two\n      - 3 # gone\n      - 1  # one\n    count:\n",
      "  expect:\n    order:  # key\n      - 1  # one\n      # gone\n      # second\n      - 2 # two\n    count: 2\n"
    ),
    ("  expect:\n    ids:\n    -\n      2 # two\n", "  expect:\n    ids:\n    -\n      2 # two\n    - 1\n"),
    (
      "  expect:\n    documents:\n    - _id: 1\n      a: |-\n        é\n    - _id: 3\n",
      "  expect:\n    documents:\n    - _id: 1\n      a: |-\n        é\n    - {_id: 2}\n"
    ),
    (
      "  expect: &e {ids: [1]}\n- {name: b, query: {mongo: {limit: 1}}, expect: *e}\n",
      "  expect: &e {ids: [1, 2]}\n- {name: b, query: {mongo: {limit: 1}}, expect: {ids: [1]}}\n"
    ),
    (
      "  expect: {count: 2}\n- &c {name: b, query: {mongo: {}}}\n- *c\n",
      "  expect: {count: 2}\n- &c {name: b, query: {mongo: {}}, expect: {ids: [1, 2]}}\n- *c\n"
    ),
    ("  expect:\n    <<: {count: 2}\n    ids:\n", "  expect:\n    <<: {count: 2}\n    ids: [1, 2]\n"),
  ])
  func `only what is blank or wrong changes`(before: String, after: String) throws {
    for newline in ["\n", "\r\n"] {
      let (old, new) = ((Self.head + Self.start + before), (Self.head + Self.start + after))
      let recorded = try record(old.replacing("\n", with: newline)).text
      #expect(String(decoding: recorded, as: UTF8.self) == new.replacing("\n", with: newline))
    }
  }

  @Test func `a sorted query gets its order`() throws {
    let text = try record(Self.head + "- {name: a, query: {mongo: {sort: {_id: -1}}}}").text
    #expect(String(decoding: text, as: UTF8.self).hasSuffix("{_id: -1}}}, expect: {order: [2, 1]}}"))
  }

  @Test func `a refused query is reported and left alone`() throws {
    let recorder = try record(Self.head + "- {name: a, query: {kinvey: {format: 'a >'}}}")
    #expect(recorder.changedCount == 0)
    #expect(recorder.refusals.map { $0.message.hasPrefix("t.yaml:5: ") } == [true])
  }

  @Test func `an edit that would spoil another case is refused`() {
    let cases =
      Self.start
      + "  expect: {ids: &a [1]}\n- {name: b, query: {mongo: {filter: {_id: {$in: *a}}}}, expect: {count: 1}}"
    #expect(throws: QueryError.self) { try record(Self.head + cases) }
  }

  @Test func `a file that was edited meanwhile is not replaced`() throws {
    let folder = try ScratchFolder()
    var recorder = try SpecRecorder(path: folder.write(Self.head + Self.start, to: "a.yaml"))
    try recorder.record(from: LocalTarget(usesIndexes: false))
    try folder.write(Self.head + Self.start + "# an edit\n", to: "a.yaml")
    let error = try #require(throws: QueryError.self) { try recorder.save() }
    #expect(error.message.contains("was changed"))
    #expect(try folder.read("a.yaml").hasSuffix("# an edit\n"))
  }

  @Test func `a replaced file keeps its permissions and its links`() throws {
    let folder = try ScratchFolder()
    let (path, link) = (try folder.write("old", to: "a.yaml"), folder.path + "/link.yaml")
    try FileManager.default.setAttributes([.posixPermissions: 0o640], ofItemAtPath: path)
    try FileManager.default.createSymbolicLink(atPath: link, withDestinationPath: path)
    try Data("new".utf8).replaceFile(at: link)
    #expect(try folder.read("a.yaml") == "new")
    #expect(try FileManager.default.attributesOfItem(atPath: path)[.posixPermissions] as? Int == 0o640)
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: folder.path).sorted() == ["a.yaml", "link.yaml"])
  }
}
