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
    case .plain: CoreSchema.value(ofPlain: storedBytes)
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

  /// The text of a scalar that has no tag. It is valid until the tree grows.
  var bytes: Bytes? { record.kind == .plain || record.kind == .quoted ? storedBytes : nil }

  var isMergeKey: Bool { record.kind == .plain && storedBytes.equals(literal: "<<") }

  subscript(key: String) -> YAMLNode? {
    guard record.kind == .mapping else { return nil }
    return key.withBytes { wanted in
      stride(from: record.range.lowerBound, to: record.range.upperBound, by: 2).first { place in
        child(at: place).bytes?.equals(wanted) ?? (child(at: place).spelling == key)
      }
    }.map { child(at: $0 + 1) }
  }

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

  private var storedBytes: Bytes { tree.text.bytes.part(record.range) }
  private var storedText: String { storedBytes.string }

  private func child(at offset: Int) -> YAMLNode { YAMLNode(tree: tree, index: tree.children[offset]) }

  private func write(to writer: inout PackedWriter) {
    let record = record
    if record.kind == .quoted { return writer.append(string: storedBytes) }
    if let scalar { return writer.append(scalar) }
    let mark = writer.begin(record.kind == .list ? .array : .document)
    for place in record.range {
      let child = child(at: place)
      if record.kind == .list || !(place - record.range.lowerBound).isMultiple(of: 2) {
        child.write(to: &writer)
      } else if let key = child.bytes {
        writer.key(bytes: key)
      } else {
        writer.key(text: child.spelling ?? "")
      }
    }
    writer.end(mark)
  }
}
