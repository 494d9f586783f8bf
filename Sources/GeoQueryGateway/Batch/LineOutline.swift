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
  private var scanner = JSONScanner()
  private var greatestDepth = 0
  private var lastString = Key.other
  /// The top-level value that is being read.
  private var field: (key: Key, start: Int)?
  /// Where the current item of `data` starts.
  private var itemStart: Int?
  /// Of the items that have ended.
  private var (longestItem, bytesInItems) = (0, 0)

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

  /// Reads on in a line that is past 16 MiB and still growing. Returns the error once it cannot be valid.
  mutating func check(_ line: Bytes) -> QueryError? {
    read(line) { $0.isLoad == false }
    let openItem = itemStart.map { line.count - $0 } ?? 0
    if isLoad == false || line.count - bytesInItems - openItem > Limits.maxBytes {
      return Limits.tooLarge("the line")
    }
    if max(longestItem, openItem) > Limits.maxBytes { return Limits.tooLarge("a document") }
    if greatestDepth > Limits.maxDepth + 4 { return Limits.tooDeep("the line") }
    guard line.count > Self.maxBytes else { return nil }
    return QueryError(
      .limit, "the line is larger than 1 GiB", hint: "name the data as a file when starting batch")
  }

  private mutating func read(_ line: Bytes, until isDone: (LineOutline) -> Bool) {
    while !isDone(self), let token = scanner.next(in: line) {
      switch (token, scanner.depth) {
      case (.string(let range), 1):
        let text = line.part(range)
        if field?.key == .op { isLoad = text.equals(literal: "load") }
        lastString =
          switch text {
          case "op": .op
          case "id": .id
          case "data": .data
          default: .other
          }
      case (.colon, 1): field = (lastString, scanner.offset)
      case (.comma, 1), (.close, 0):
        if let field, field.key == .id { idRange = field.start..<scanner.offset - 1 }
        field = nil
      case (.open(isArray: true), 2) where field?.key == .data: itemStart = scanner.offset
      case (.comma, 2), (.close, 1):
        guard let start = itemStart else { break }
        (longestItem, bytesInItems) = (
          max(longestItem, scanner.offset - 1 - start), bytesInItems + scanner.offset - start
        )
        itemStart = token == .comma ? scanner.offset : nil
      default: greatestDepth = max(greatestDepth, scanner.depth)
      }
    }
  }
}
