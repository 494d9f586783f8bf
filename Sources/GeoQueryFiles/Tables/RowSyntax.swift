import CByteMasks
import GeoQuery

/// How a table's text divides into rows and cells. A row ends at LF, CRLF or a lone CR.
struct RowSyntax: Framer {
  enum Quoting {
    /// RFC 4180.
    case strict
    /// A cell that is not properly quoted is plain text, since many writers of TSV never quote.
    case lenient
    case none
  }

  struct Cell {
    /// Without the quotes or the spaces around it.
    var range: Range<Int>
    var hasDoubledQuotes = false
  }

  enum Row {
    case whole(end: Int)
    /// A quoted cell is not closed, or text follows it. The row ends with the line that opened it.
    case badQuote(at: Int, end: Int)
    case needsMore

    /// Where the next row starts.
    var end: Int? {
      switch self {
      case .whole(let end), .badQuote(_, let end): end
      case .needsMore: nil
      }
    }
  }

  /// A row may have no more cells than this, so that a line of delimiters takes little memory.
  static var mostCells: Int { 250_000 }

  static var tooWide: QueryError { QueryError(.limit, "the row has more than \(mostCells) cells") }

  static func badQuote(at place: Int?) -> QueryError {
    QueryError(
      .invalidData, "a quoted cell is not closed, or has text after its closing quote",
      hint: "write a quote inside quotes as \"\"", span: place.map { $0..<$0 + 1 })
  }

  let delimiter: UInt8
  var quoting: Quoting

  init(delimiter: UInt8) {
    self.delimiter = delimiter
    quoting = delimiter == UInt8(ascii: "\t") ? .lenient : .strict
  }

  /// Calls `take` with each cell of the row at `start`.
  @inline(__always)
  func split(_ text: Bytes, from start: Int, isLast: Bool = true, take: (Cell) -> Void) -> Row {
    var (offset, fault) = (start, Int?.none)
    while true {
      offset = skippingSpaces(text, from: offset)
      var cell: Cell?
      if offset < text.count, text[offset] == UInt8(ascii: "\""), quoting != .none, fault == nil {
        let quoted = quotedCell(text, at: offset)
        let end = quoted.map { skippingSpaces(text, from: $0.range.upperBound + 1) } ?? text.count
        if end == text.count, !isLast { return .needsMore }
        if quoted != nil, end == text.count || endsCell(text[end]) {
          (cell, offset) = (quoted, end)
        } else if quoting == .strict {
          fault = offset
        }
      }
      take(cell ?? plainCell(text, at: &offset))
      guard offset < text.count, text[offset] == delimiter else { break }
      offset &+= 1
    }
    let isReturn = offset < text.count && text[offset] == UInt8(ascii: "\r")
    if !isLast, offset + (isReturn ? 1 : 0) >= text.count { return .needsMore }
    let end = min(
      text.count,
      offset + (isReturn && offset + 1 < text.count && text[offset + 1] == UInt8(ascii: "\n") ? 2 : 1))
    return fault.map { .badQuote(at: $0, end: end) } ?? .whole(end: end)
  }

  /// The same for a row with no quote and no padded cell, as most are, whose cells one mask shows all at once.
  ///
  /// It returns where the next row starts, or `nil` for any other row, and for one near the end of `text`.
  @inline(__always)
  func splitPlain(_ text: Bytes, from start: Int, take: (Cell) -> Void) -> Int? {
    guard let base = text.baseAddress else { return nil }
    var (window, cellStart) = (start, start)
    while text.count &- window > 64 {
      var stops = wide_mask_of_any(base + window, delimiter, 0x0A, 0x0D, UInt8(ascii: "\""))
      while stops != 0 {
        let stop = window &+ stops.trailingZeroBitCount
        stops &= stops &- 1
        if stop > cellStart, text[cellStart] == 0x20 || text[stop &- 1] == 0x20 { return nil }
        take(Cell(range: Range(uncheckedBounds: (cellStart, stop))))
        cellStart = stop &+ 1
        guard text[stop] != delimiter else { continue }
        guard text[stop] != UInt8(ascii: "\"") else { return nil }
        return text[stop] == 0x0D && text[cellStart] == 0x0A ? cellStart &+ 1 : cellStart
      }
      window &+= 64
    }
    return nil
  }

  func cut(_ bytes: Bytes, isLast: Bool, into cut: inout Cut) {
    var end = isLast ? bytes.count : 0
    while end < bytes.count, bytes.count - end <= Limits.maxBytes * 2 {
      // Up to the next quote, each line is a row.
      let quote = quoting == .none ? nil : bytes.offset(of: UInt8(ascii: "\""), from: end)
      let lineEnd = bytes[end..<(quote ?? bytes.count)].lastIndex { $0 == 0x0A || $0 == 0x0D }
      end = lineEnd.map { $0 + 1 } ?? end
      guard quote != nil, let next = split(bytes, from: end, isLast: false, take: { _ in }).end else { break }
      end = next
    }
    cut.range = 0..<end
    guard bytes.count - end > Limits.maxBytes else { return }
    var error = Limits.tooLarge("the row")
    if bytes.offset(of: UInt8(ascii: "\""), from: end) != nil {
      error.hint = "a quoted cell may not be closed"
    }
    cut.problem = Cut.Problem(error: error)
  }

  @inline(__always)
  private func endsCell(_ byte: UInt8) -> Bool {
    byte == delimiter || byte == UInt8(ascii: "\n") || byte == UInt8(ascii: "\r")
  }

  @inline(__always)
  private func skippingSpaces(_ text: Bytes, from start: Int) -> Int {
    var offset = start
    while offset < text.count, text[offset] == UInt8(ascii: " "), delimiter != UInt8(ascii: " ") {
      offset &+= 1
    }
    return offset
  }

  @inline(__always)
  private func plainCell(_ text: Bytes, at offset: inout Int) -> Cell {
    let start = offset
    offset = text.offset(from: start) { mask_of_any($0, delimiter, UInt8(ascii: "\n"), UInt8(ascii: "\r")) }
    var end = offset
    while end > start, text[end &- 1] == UInt8(ascii: " ") { end &-= 1 }
    return Cell(range: start..<end)
  }

  @inline(__always)
  private func quotedCell(_ text: Bytes, at open: Int) -> Cell? {
    var (next, hasDoubledQuotes) = (open + 1, false)
    while case let quote = text.offset(from: next, markedBy: { mask_of_byte($0, UInt8(ascii: "\"")) }),
      quote < text.count
    {
      guard quote + 1 < text.count, text[quote + 1] == UInt8(ascii: "\"") else {
        return Cell(range: open + 1..<quote, hasDoubledQuotes: hasDoubledQuotes)
      }
      (next, hasDoubledQuotes) = (quote + 2, true)
    }
    return nil
  }
}

extension RowSyntax.Cell {
  /// The cell's text, valid until `scratch` changes.
  @inline(__always)
  func text(in row: Bytes, scratch: inout ByteBuffer) -> Bytes {
    guard hasDoubledQuotes else { return row.part(range) }
    scratch.truncate(to: 0)
    var start = range.lowerBound
    while let quote = row.offset(of: UInt8(ascii: "\""), from: start), quote < range.upperBound {
      scratch.append(row.part(start..<quote + 1))
      start = quote + 2
    }
    scratch.append(row.part(start..<range.upperBound))
    return scratch.bytes
  }
}

extension UnsafeBufferPointer<UInt8> {
  /// The first place from `start` that is neither LF nor CR.
  func skippingLineEnds(from start: Int) -> Int {
    offset(from: start) { mask_of_any($0, 0x0A, 0x0D, 0x0D) ^ 0xFFFF }
  }
}
