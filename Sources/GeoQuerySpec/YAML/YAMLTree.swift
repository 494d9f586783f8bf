import GeoQuery

/// The nodes of one YAML text in flat arrays, so that each takes 32 bytes beside its text.
final class YAMLTree {
  typealias Index = UInt32

  enum Kind: UInt8 {
    /// A scalar whose range is in `text`. A plain one means what the core schema says.
    case plain, quoted
    /// A scalar with a tag, or an Extended JSON wrapper such as `{$date: …}`. Its range is in `values`.
    case tagged, wrapper
    /// A collection whose range is in `children`. A mapping has a key and a value in turn.
    case list, mapping
  }

  struct Record {
    var start: YAMLNode.Mark
    var end: YAMLNode.Mark
    private let first: Index
    private let count: Index
    let kind: Kind
    var isBlock = false
    var isAlias = false

    init(_ kind: Kind, _ range: Range<Int>, from start: YAMLNode.Mark, to end: YAMLNode.Mark) {
      (self.kind, self.start, self.end) = (kind, start, end)
      (first, count) = (Index(range.lowerBound), Index(range.count))
    }

    var range: Range<Int> { Int(first)..<Int(first) + Int(count) }
  }

  // Checking each access would take a tenth of the time of reading.
  @exclusivity(unchecked) var records: [Record] = []
  @exclusivity(unchecked) var text = ByteBuffer()
  @exclusivity(unchecked) var values: [Value] = []
  @exclusivity(unchecked) var children: [Index] = []
  var anchors: [Index: String] = [:]

  /// Keeps a scalar's text, and returns its range.
  func store(_ scalar: Bytes) -> Range<Int> {
    text.append(scalar)
    return text.count - scalar.count..<text.count
  }

  func add(_ record: Record) -> YAMLNode {
    records.append(record)
    return YAMLNode(tree: self, index: Index(records.count - 1))
  }
}

extension Array {
  /// Appends `elements`, and returns their range.
  mutating func store(_ elements: some Sequence<Element>) -> Range<Int> {
    let start = count
    append(contentsOf: elements)
    return start..<count
  }
}
