import CZlib
import Foundation
import GeoQuery
import Testing

@testable import GeoQueryFiles

/// The bytes under the text: gzip, BSON, encodings, folders, and files that change.
final class InputTests {
  private let folder = FileManager.default.temporaryDirectory.path + "/geoquery-\(UUID())"
  private static let lines = (0..<9000).map { "{\"n\":\($0)}\n" }.joined()

  init() throws { try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: folder) }

  @discardableResult
  private func write(_ bytes: some Sequence<UInt8>, to name: String = "data") throws -> String {
    try Data(bytes).write(to: URL(fileURLWithPath: folder + "/" + name))
    return folder + "/" + name
  }

  private func bytes(of number: some BinaryInteger) -> [UInt8] {
    (0..<4).map { UInt8(truncatingIfNeeded: number >> ($0 * 8)) }
  }

  /// zlib's own format, with gzip's header and trailer in place of its own.
  private func gzip(_ plain: some Sequence<UInt8>) throws -> [UInt8] {
    let plain = Array(plain)
    var length = compressBound(uLong(plain.count))
    var packed = [UInt8](repeating: 0, count: Int(length))
    try #require(compress(&packed, &length, plain, uLong(plain.count)) == Z_OK)
    let trailer = bytes(of: crc32(0, plain, uInt(plain.count))) + bytes(of: plain.count)
    return [0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 3] + packed[2..<Int(length) - 4] + trailer
  }

  /// The document `{key: number}`.
  private func bson(_ key: String, _ number: Int) -> [UInt8] {
    let field = [0x10] + Array(key.utf8) + [0] + bytes(of: number)
    return bytes(of: field.count + 5) + field + [0]
  }

  @Test(arguments: SampleFileTests.names)
  func `every form reads the same inside gzip`(name: String) throws {
    let plain = try Data(contentsOf: URL(fileURLWithPath: samplePath("inputs/\(name)")))
    #expect(
      try DataFile(bytes: gzip(plain), options: .init(forSample: name)).json()
        == DataFile(sample: name).json())
  }

  @Test(arguments: [lines, "\u{FEFF}n,m\n" + (0..<9000).map { "\($0),some text\n" }.joined()])
  func `a long gzip file is streamed, as often as needed, across its members`(text: String) throws {
    let half = text.utf8.count / 2
    let file = try DataFile(
      path: write(gzip(text.utf8.prefix(half)) + gzip(text.utf8.dropFirst(half)) + [0, 0]))
    #expect(file.text.source.size == nil)
    for _ in 1...2 { #expect(try file.count(Query(filter: #"{"n": {"$gte": 0}}"#)) == 9000) }
  }

  @Test func `gzip that is cut off or damaged is an error, even when bad records are skipped`() throws {
    var (packed, options) = (try gzip(Self.lines.utf8), ReadOptions())
    options.skipsInvalidRecords = true
    for length in [4, packed.count / 2, packed.count - 1] {
      let error = try failure { try DataFile(bytes: packed.prefix(length), options: options).count(Query()) }
      #expect(error.message.hasSuffix("the gzip data ends early"))
    }
    packed[packed.count - 6] ^= 1
    #expect(try failure { try DataFile(bytes: packed).count(Query()) }.message.contains("damaged"))
  }

  @Test func `BSON is read, and a bad document is named by its number`() throws {
    let documents = bson("_id", 1) + bson("a", 2)
    for size in [1, 7, 1000] {
      #expect(try DataFile(bytes: documents).inBlocks(of: size).json() == [#"{"_id":1}"#, #"{"a":2}"#])
    }
    #expect(try DataFile(bytes: bson("a", 2)).json() == [#"{"a":2}"#])
    #expect(
      try failure { try DataFile(bytes: documents.dropLast()).json() }.message
        == "data:2: the BSON ends early")
    #expect(
      try failure { try DataFile(bytes: documents + [0, 0, 0, 0]).json() }.message.hasPrefix("data:3: "))
    #expect(try failure { try DataFile(bytes: documents.dropLast() + [9]).json() }.remedies == [.skipInvalid])
  }

  @Test(
    arguments: [
      ("windows-1251", [0xD7, 0xE0, 0xE9], "Чай"), ("Shift_JIS", [0x93, 0x8C, 0x8B, 0x9E], "東京"),
      ("macintosh", [0x8E], "é"), ("latin1", [0x80], "€"),
    ] as [(String, [UInt8], String)])
  func `any encoding that iconv knows can be named`(name: String, cell: [UInt8], text: String) throws {
    var options = ReadOptions()
    options.encoding = try TextEncoding(name: name)
    let file = try DataFile(bytes: Array("n,v\n1,".utf8) + cell, options: options)
    #expect(try file.documents().map { $0["v"] } == [.string(text)])
  }

  @Test func `an unknown encoding is refused, and so is half a character`() throws {
    for name in ["klingon", ""] { #expect(try failure { try TextEncoding(name: name) }.code == .argument) }
    let units = Array("\u{FEFF}n,v\na,1\n".utf16) + [0xD800] + ",2\nc,3\n".utf16
    let bytes = units.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] }
    #expect(try failure { try DataFile(bytes: bytes) }.message == "data: line 3 is not valid utf-16le")
    #expect(try failure { try DataFile(bytes: bytes.dropFirst(2)) }.remedies == [.encoding(nil)])
  }

  @Test func `a folder's files are its collections`() throws {
    try write(gzip(bson("_id", 1)), to: "_Join%3Ausers%3A_Role.bson.gz")
    try write([], to: "fs.files.bson")
    try write("n,v\na,1\nb,2\n".utf8, to: "100%.csv")
    for name in ["fs.files.metadata.json.gz", "prelude.json", ".DS_Store", "README.md"] {
      try write([0], to: name)
    }
    let database = try DataFolder(path: folder).load()
    #expect(try database.collectionNames() == ["100%", "_Join:users:_Role", "fs.files"])
    let counts = try database.collectionNames().map { try database.collection(named: $0)?.count(Query()) }
    #expect(counts == [2, 1, 0])

    try write([], to: "100%25.json")
    let error = try failure { try DataFolder(path: folder) }
    #expect(
      error.message.hasSuffix(
        "both hold the collection '100%'"))
  }

  @Test func `a folder's progress counts all its files`() throws {
    for name in ["a.jsonl", "b.jsonl", "c.jsonl"] { try write("{\"a\":1}\n".utf8, to: name) }
    var heard: [ReadProgress] = []
    _ = try DataFolder(path: folder).load(progress: { heard.append($0) }, onWarning: { _ in })
    #expect(heard.map(\.bytesRead) == [8, 16, 24, 24] && heard.allSatisfy { $0.totalBytes == 24 })
  }

  @Test(arguments: [
    ("my+places", "my places"), ("a%2Bb", "a+b"), ("_Join\u{A789}fans\u{A789}Cafe", "_Join:fans:Cafe"),
  ])
  func `an exporter's escapes in a file's name are undone`(stem: String, name: String) throws {
    try write([], to: stem + ".json")
    #expect(try Array(DataFolder(path: folder).files.keys) == [name])
  }

  @Test func `a file that changes between queries is read afresh`() throws {
    let file = try DataFile(path: write("a,b\n1,2\n".utf8))
    #expect(try file.json() == [#"{"a":1,"b":2}"#])
    try write("b,a\n1,2\n".utf8)
    #expect(try file.json() == [#"{"b":1,"a":2}"#])
    try write(Self.lines.utf8)
    #expect(try file.count(Query()) == 9000)
    try write([])
    #expect(try file.documents() == [])
    try FileManager.default.removeItem(atPath: folder + "/data")
    #expect(try failure { try file.json() }.code == .invalidData)
  }

  @Test(arguments: ["", String(lines.reversed()) + lines])
  func `a file that is cut short or rewritten during a query fails it`(replacement: String) throws {
    let file = try DataFile(path: write(Self.lines.utf8)).inBlocks(of: 50)
    var isChanged = false
    let error = try failure {
      try file.forEach(matching: Query()) { _ in
        if !exchange(&isChanged, with: true) { try write(replacement.utf8) }
      }
    }
    #expect(error.code == .invalidData)
  }

  @Test func `a file that grows during a query is read as it was`() throws {
    let path = try write(Self.lines.utf8)
    var count = 0
    try DataFile(path: path).inBlocks(of: 50).forEach(matching: Query()) { _ in
      count += 1
      guard count == 1 else { return }
      let handle = try FileHandle(forWritingTo: URL(fileURLWithPath: path))
      try handle.seekToEnd()
      try handle.write(contentsOf: Data("{\"n\":".utf8))
      try handle.close()
    }
    #expect(count == 9000)
  }
}
