import GeoQuery

/// A scalar, list or mapping of a YAML text, with its place. Aliases and merges are already resolved.
struct YAMLNode {
  /// A place in the text. Both numbers count from 0, and the column counts code points.
  struct Mark: Equatable {
    private let numbers: (line: UInt32, column: UInt32)

    init(line: Int, column: Int) { numbers = (UInt32(line), UInt32(column)) }

    var line: Int { Int(numbers.line) }
    var column: Int { Int(numbers.column) }

    static func == (a: Mark, b: Mark) -> Bool { a.numbers == b.numbers }
  }

  struct Entry {
    let keyNode: YAMLNode
    let value: YAMLNode

    /// The key as written, whatever its type would be.
    var key: String { keyNode.spelling ?? "" }
    var keyStart: Mark { keyNode.start }
    var keyEnd: Mark { keyNode.end }
  }

  let tree: YAMLTree
  let index: YAMLTree.Index

  var record: YAMLTree.Record { tree.records[Int(index)] }

  var start: Mark { record.start }
  /// Just after the last character that belongs to the node.
  var end: Mark { record.end }
  /// Whether it is laid out by indentation, and not in brackets.
  var isBlock: Bool { record.isBlock }
  /// Whether it was written as `*name`. The marks are then the alias's, and those inside are the anchor's.
  var isAlias: Bool { record.isAlias }
  var anchor: String? { tree.anchors[index] }

  /// The line of its start, from 1.
  var line: Int { start.line + 1 }

  var elements: [YAMLNode]? { record.kind == .list ? record.range.map(child(at:)) : nil }

  var entries: [Entry]? {
    guard record.kind == .mapping else { return nil }
    return stride(from: record.range.lowerBound, to: record.range.upperBound, by: 2).map {
      Entry(keyNode: child(at: $0), value: child(at: $0 + 1))
    }
  }

  /// The value of a scalar, or of an Extended JSON wrapper.
  var scalar: Value? {
    switch record.kind {
    case .plain: CoreSchema.value(ofPlain: storedText)
    case .quoted: .string(storedText)
    case .tagged, .wrapper: tree.values[record.range.lowerBound]
    case .list, .mapping: nil
    }
  }

  /// The text of a scalar that can serve as a key.
  var spelling: String? {
    switch record.kind {
    case .plain, .quoted: storedText
    case .tagged: scalar.map { $0.stringValue ?? $0.json }
    case .wrapper, .list, .mapping: nil
    }
  }

  /// The text of a scalar that has neither quotes nor a tag.
  var plainText: String? { record.kind == .plain ? storedText : nil }

  var isNull: Bool { if case .null? = scalar { true } else { false } }

  subscript(key: String) -> YAMLNode? { entries?.first { $0.key == key }?.value }

  /// The plain data that the node stands for. All of its documents share one allocation.
  var value: Value {
    if let scalar { return scalar }
    var writer = PackedWriter()
    let mark = writer.begin(.document)
    writer.key(text: "")
    write(to: &writer)
    writer.end(mark)
    return writer.finish()[""] ?? .null
  }

  private var storedText: String { String(decoding: tree.text[record.range], as: UTF8.self) }

  private func child(at offset: Int) -> YAMLNode { YAMLNode(tree: tree, index: tree.children[offset]) }

  private func write(to writer: inout PackedWriter) {
    if let scalar { return writer.append(scalar) }
    let mark = writer.begin(record.kind == .list ? .array : .document)
    if let entries {
      for entry in entries {
        writer.key(text: entry.key)
        entry.value.write(to: &writer)
      }
    } else {
      for offset in record.range { child(at: offset).write(to: &writer) }
    }
    writer.end(mark)
  }
}
