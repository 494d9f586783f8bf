import GeoQuery

/// The top level of a request that cannot be parsed, or not yet, found from its brackets and quotes alone.
///
/// It tells whether a line past 16 MiB can still be a valid `load`, whose length is all in the documents under
/// `data`, and which `id` an error should echo.
struct LineOutline {
  /// A line is parsed into one block, whose lengths have 32 bits.
  static var maxBytes: Int { 1 << 30 }

  private enum Key {
    case op, id, data, other
  }

  /// `nil` until the value of `op` has been read.
  private(set) var isLoad: Bool?
  private var idRange: Range<Int>?
  private var offset = 0
  private var (depth, greatestDepth) = (0, 0)
  private var (isInString, isEscaped) = (false, false)
  private var stringStart = 0
  private var lastString = Key.other
  /// The top-level value that is being read.
  private var field: (key: Key, start: Int)?
  /// Where the current item of `data` starts.
  private var itemStart: Int?
  private var (longestItem, bytesInData) = (0, 0)

  /// Whether `line` says that it is a `load`.
  static func isLoad(_ line: Bytes) -> Bool {
    var outline = LineOutline()
    outline.read(line) { $0.isLoad != nil }
    return outline.isLoad == true
  }

  /// The `id` of `line`, if that much of it can be read.
  static func id(of line: Bytes) -> Value? {
    var outline = LineOutline()
    outline.read(line) { $0.idRange != nil }
    return outline.idRange.flatMap { try? Value(jsonBytes: Bytes(rebasing: line[$0])) }
  }

  /// Reads on in a line that is past 16 MiB and still growing. Returns the error once it is beyond hope.
  mutating func check(_ line: Bytes) -> QueryError? {
    read(line) { $0.isLoad == false }
    if isLoad == false || offset - bytesInData > Limits.maxBytes { return Limits.tooLarge("the line") }
    if longestItem > Limits.maxBytes { return Limits.tooLarge("a document") }
    if greatestDepth > Limits.maxDepth + 4 { return Limits.tooDeep("the line") }
    guard offset > Self.maxBytes else { return nil }
    return QueryError(
      .limit, "the line is larger than 1 GiB", hint: "name the data as a file when starting batch")
  }

  private mutating func read(_ line: Bytes, until isDone: (LineOutline) -> Bool) {
    while offset < line.count, !isDone(self) {
      if let itemStart {
        (longestItem, bytesInData) = (max(longestItem, offset - itemStart), bytesInData + 1)
      }
      if isInString { takeInString(line) } else { take(line) }
      offset += 1
    }
  }

  private mutating func takeInString(_ line: Bytes) {
    if isEscaped || line[offset] == UInt8(ascii: "\\") { return isEscaped.toggle() }
    guard line[offset] == UInt8(ascii: "\"") else { return }
    isInString = false
    guard depth == 1 else { return }
    let text = Bytes(rebasing: line[stringStart..<offset])
    if field?.key == .op { isLoad = text.equals(literal: "load") }
    lastString =
      text.equals(literal: "op")
      ? .op : text.equals(literal: "id") ? .id : text.equals(literal: "data") ? .data : .other
  }

  private mutating func take(_ line: Bytes) {
    switch line[offset] {
    case "\"": (isInString, stringStart) = (true, offset + 1)
    case ":" where depth == 1: field = (lastString, offset + 1)
    case "," where depth == 1: endField()
    case "," where depth == 2 && itemStart != nil: itemStart = offset + 1
    case "[", "{":
      depth += 1
      greatestDepth = max(greatestDepth, depth)
      if depth == 2, field?.key == .data, line[offset] == UInt8(ascii: "[") { itemStart = offset + 1 }
    case "]", "}":
      depth -= 1
      if depth < 2 { itemStart = nil }
      if depth == 0 { endField() }
    default: break
    }
  }

  private mutating func endField() {
    if let field, field.key == .id { idRange = field.start..<offset }
    field = nil
  }
}
